import { List } from "@raycast/api";
import { escaped } from "../api/text";
import { Row } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { Actions, Surroundings } from "./Actions";
import { Pane } from "./Reading";

interface Props {
  row: Row;
  around: Surroundings;
  isSelected: boolean;
  isPicked: boolean;
}

/** Only the selected row has its text read, or its file copied out of Mail's store. */
export function Item({ row, around, isSelected, isPicked }: Props) {
  const { data: copy } = useBackend<{ path: string }>(
    isSelected && row.can_be_copied ? ["data", "preview", { target: row.id }] : undefined,
  );
  const preview = row.preview || copy?.path;
  const reading = hasFields(row) && row.offers.find(({ effect }) => effect === "read");
  const isMessage = reading && reading.name === "read";
  // Read gives a message's whole conversation, which is too slow for each selection.
  const inPane = isMessage ? { name: "pane", target: row.id } : reading;
  const { data: idle } = useBackend<{ names: string[] }>(
    isSelected && isMessage ? ["data", "idle", { target: row.id }] : undefined,
  );
  const offers = row.offers.filter(({ name }) => !idle?.names.includes(name));
  const inFull = <List.Item.Detail markdown={escaped(`${row.title}\n\n${row.subtitle}`)} />;
  return (
    <List.Item
      id={row.id}
      icon={row.is_file && row.preview ? { fileIcon: row.preview } : `${row.icon}.png`}
      title={{ value: row.title, tooltip: row.title }}
      subtitle={{ value: row.subtitle, tooltip: row.subtitle }}
      accessories={isPicked ? [{ tag: "Attached" }] : undefined}
      keywords={[row.section, ...row.subtitle.split(" ")]}
      quickLook={preview ? { path: preview, name: row.title } : undefined}
      detail={
        inPane ? isSelected && <Pane row={row} offer={inPane} query={around.query} /> : inFull
      }
      actions={<Actions row={{ ...row, offers, preview }} around={around} />}
    />
  );
}

export function hasFields({ fields = {} }: Row): boolean {
  return Object.keys(fields).length > 0;
}
