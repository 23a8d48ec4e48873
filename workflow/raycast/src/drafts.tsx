import { Action, ActionPanel, Icon, Keyboard, List } from "@raycast/api";
import { useState } from "react";
import { escaped, people } from "./api/text";
import { Draft, DraftListing } from "./api/types";
import { DraftForm } from "./components/DraftForm";
import { Fields } from "./components/Fields";
import { NoticeItem, NoticeView } from "./components/Remedies";
import { ResultActions } from "./components/ResultActions";
import { useBackend } from "./hooks/useBackend";

const { Common } = Keyboard.Shortcut;
const SHELVES = { waiting: "Waiting", sent: "Sent", discarded: "Discarded" };

export default function Drafts() {
  const [shelf, setShelf] = useState("waiting");
  const request = ["raycast", "drafts", shelf];
  const { data, problem, isLoading, reload } = useBackend<DraftListing>(request);
  const [selected, setSelected] = useState<string | null>(null);
  const drafts = data?.drafts ?? [];
  const previewed = drafts.find(({ path }) => path === selected) ?? drafts[0];
  const context = { query: "", actions: data?.actions ?? [], reload };
  return (
    <List
      isLoading={isLoading}
      isShowingDetail={drafts.length > 0}
      onSelectionChange={setSelected}
      searchBarPlaceholder="Filter drafts"
      searchBarAccessory={
        <List.Dropdown tooltip="Drafts" value={shelf} onChange={setShelf}>
          {Object.entries(SHELVES).map(([value, title]) => (
            <List.Dropdown.Item key={value} value={value} title={title} />
          ))}
        </List.Dropdown>
      }
    >
      {problem ? (
        <NoticeView notice={problem} reload={reload} />
      ) : (
        <List.EmptyView
          icon="draft.png"
          title="No Drafts"
          actions={
            <ActionPanel>
              <NewDraft reload={reload} />
            </ActionPanel>
          }
        />
      )}
      {drafts.map((draft) => (
        <List.Item
          key={draft.path}
          id={draft.path}
          icon="draft.png"
          title={draft.title}
          subtitle={people(draft.to)}
          keywords={[people(draft.to), ...draft.attachments.map(({ name }) => name)]}
          quickLook={{ path: draft.path }}
          detail={draft === previewed && <Preview draft={draft} />}
          actions={
            <ResultActions result={draft} context={context}>
              <Action.ToggleQuickLook shortcut={Common.ToggleQuickLook} />
              <NewDraft reload={reload} />
            </ResultActions>
          }
        />
      ))}
      {data?.notices.map((notice, position) => (
        <NoticeItem key={position} notice={notice} reload={reload}>
          <NewDraft reload={reload} />
        </NoticeItem>
      ))}
    </List>
  );
}

function Preview({ draft }: { draft: Draft }) {
  const { data, isLoading } = useBackend<{ draft: { body: string } }>([
    "raycast",
    "draft",
    draft.path,
  ]);
  const fields = {
    From: draft.from ? people([draft.from]) : "Left to Mail",
    To: people(draft.to),
    Cc: people(draft.cc),
    Bcc: people(draft.bcc),
    Attachments: draft.attachments.map(({ name }) => name).join(", "),
    Warning: draft.notices.map(({ message }) => message).join(" "),
  };
  const markdown = `### ${escaped(draft.subject)}\n\n${escaped(data?.draft.body ?? "")}`;
  return (
    <List.Item.Detail
      isLoading={isLoading}
      markdown={markdown}
      metadata={<Fields fields={fields} />}
    />
  );
}

function NewDraft({ reload }: { reload: () => void }) {
  return (
    <Action.Push
      title="New Draft"
      icon={Icon.Plus}
      shortcut={Common.New}
      target={<DraftForm />}
      onPop={reload}
    />
  );
}
