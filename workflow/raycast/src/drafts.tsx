import { Action, ActionPanel, Alert, confirmAlert, Form, Icon, Keyboard, List, useNavigation } from "@raycast/api";
import { useState } from "react";
import { draftCommand } from "./api/backend";
import { perform } from "./api/perform";
import { escaped, people } from "./api/text";
import { Draft } from "./api/types";
import { DraftForm } from "./components/DraftForm";
import { Fields } from "./components/Fields";
import { NoticeView } from "./components/Remedies";
import { useBackend } from "./hooks/useBackend";

const { Common } = Keyboard.Shortcut;

export default function Drafts() {
  const { data, problem, isLoading, reload } = useBackend<{ drafts: Draft[] }>(draftCommand("list", {}));
  const [selected, setSelected] = useState<string | null>(null);
  const drafts = data?.drafts ?? [];
  return (
    <List isLoading={isLoading} isShowingDetail={drafts.length > 0} onSelectionChange={setSelected}>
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
          title={draft.subject || "(No subject)"}
          subtitle={people(draft.to)}
          keywords={[people(draft.to), ...draft.attachments.map(({ name }) => name)]}
          quickLook={{ path: draft.path }}
          detail={draft.path === (selected ?? drafts[0].path) && <Preview draft={draft} />}
          actions={<DraftActions path={draft.path} reload={reload} />}
        />
      ))}
    </List>
  );
}

function Preview({ draft }: { draft: Draft }) {
  const { data, isLoading } = useBackend<{ draft: Draft }>(draftCommand("show", {}, draft.path));
  const fields = {
    From: draft.from ? people([draft.from]) : "Left to Mail",
    To: people(draft.to),
    Cc: people(draft.cc),
    Bcc: people(draft.bcc),
    Attachments: draft.attachments.map(({ name }) => name).join(", "),
    Warning: draft.notices.map(({ message }) => message).join(" "),
  };
  const markdown = `### ${escaped(draft.subject)}\n\n${escaped(data?.draft.body ?? "")}`;
  return <List.Item.Detail isLoading={isLoading} markdown={markdown} metadata={<Fields fields={fields} />} />;
}

function DraftActions({ path, reload }: { path: string; reload: () => void }) {
  const discard = async () => {
    const primaryAction = { title: "Discard", style: Alert.ActionStyle.Destructive };
    if (await confirmAlert({ title: "Discard this draft?", message: "This cannot be undone.", primaryAction })) {
      await perform("Discarding", draftCommand("discard", {}, path));
      reload();
    }
  };
  return (
    <ActionPanel>
      <Action
        title="Open in Mail"
        icon="message.png"
        onAction={() => perform("Opening", draftCommand("open", {}, path))}
      />
      <Action.Push title="Add Files" icon="attach.png" target={<AddFiles path={path} />} onPop={reload} />
      <Action.ToggleQuickLook shortcut={Common.ToggleQuickLook} />
      <Action.ShowInFinder path={path} shortcut={Common.OpenWith} />
      <NewDraft reload={reload} />
      <Action
        title="Discard"
        icon={Icon.Trash}
        style={Action.Style.Destructive}
        shortcut={Common.Remove}
        onAction={discard}
      />
    </ActionPanel>
  );
}

function NewDraft({ reload }: { reload: () => void }) {
  return <Action.Push title="New Draft" icon={Icon.Plus} shortcut={Common.New} target={<DraftForm />} onPop={reload} />;
}

function AddFiles({ path }: { path: string }) {
  const { pop } = useNavigation();
  const submit = async ({ files }: { files: string[] }) => {
    if (await perform("Adding files", draftCommand("attach", {}, path, ...files), "Added")) pop();
  };
  return (
    <Form
      actions={
        <ActionPanel>
          <Action.SubmitForm title="Add to Draft" onSubmit={submit} />
        </ActionPanel>
      }
    >
      <Form.FilePicker id="files" title="Files" canChooseDirectories />
    </Form>
  );
}
