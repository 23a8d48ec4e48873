import { Detail, List } from "@raycast/api";
import { ReactNode } from "react";
import { escaped, markedUp, markedUpSheets } from "../api/text";
import { Offer, Row, Text } from "../api/types";
import { useBackend } from "../hooks/useBackend";

interface Props {
  row: Row;
  /** One whose effect is to read. */
  offer: Pick<Offer, "name" | "target">;
  /** The search that found the row. */
  query: string;
}

/** A row's text and fields, beside the list. */
export function Pane(props: Props) {
  const labels = Object.entries(props.row.fields ?? {}).map(([title, text]) => (
    <List.Item.Detail.Metadata.Label key={title} title={title} text={text} />
  ));
  const metadata = <List.Item.Detail.Metadata>{labels}</List.Item.Detail.Metadata>;
  return <List.Item.Detail {...useText(props)} metadata={metadata} />;
}

/** A row's text, in the whole window. */
export function Reader(props: Props & { actions: ReactNode }) {
  return (
    <Detail {...useText(props)} navigationTitle={props.row.subtitle} actions={props.actions} />
  );
}

function useText({ row, offer: { name, target }, query }: Props) {
  const { data, problem, isLoading } = useBackend<Text>(["read", name, { target, query }]);
  const draw = data?.is_table ? markedUpSheets : markedUp;
  const text = problem ? escaped(`${problem.message} ${problem.hint}`) : draw(data?.pieces ?? []);
  return { markdown: `### ${escaped(row.title)}\n\n${text}`, isLoading };
}
