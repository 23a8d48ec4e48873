import { Action, ActionPanel, Form, Icon, popToRoot } from "@raycast/api";
import { useState } from "react";
import { perform } from "../api/perform";
import { Notice } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { useFiles } from "./FileSearch";

const NEW_DRAFT = { name: "new-draft", title: "Writing the draft" };
const NEW_REPLY_TO_ALL = { name: "new-reply-all", title: "Writing the reply" };

interface DraftHelp {
  completions: { title: string; text: string }[];
  /** Set if the completions are the addresses that an earlier name may stand for. */
  question: string;
  senders: string[];
  /** The From unless another is chosen. Empty if it would be left to Mail. */
  sender: string;
  notices: Notice[];
}

interface Fields {
  subject: string;
  body: string;
}

export function DraftForm({
  initialFiles = [],
  leftOut = [],
  replyTo = "",
  replyAll = false,
}: {
  initialFiles?: string[];
  /** Names the files that could not be attached. */
  leftOut?: Notice[];
  replyTo?: string;
  replyAll?: boolean;
}) {
  const { files, filesField, findFiles } = useFiles(initialFiles);
  const [to, setTo] = useState("");
  const [cc, setCc] = useState("");
  const [from, setFrom] = useState("");
  const request = ["raycast", "draft-form", to, cc, replyTo, ...files];
  const { data, problem } = useBackend<DraftHelp>(request);
  const completions = data?.completions ?? [];
  const likeliest = data?.question ? undefined : completions[0];
  const notices = [...leftOut, ...(problem ? [problem] : (data?.notices ?? []))];
  const submit = async ({ subject, body }: Fields) => {
    const form = { files, cc, sender: from, subject, body };
    const action = replyAll ? NEW_REPLY_TO_ALL : NEW_DRAFT;
    const written = await perform(action, { target: replyTo, value: to, form });
    // Raycast would otherwise reopen on this form, with these files and this recipient.
    if (written) await popToRoot();
  };

  return (
    <Form
      actions={
        <ActionPanel>
          <Action.SubmitForm title="Open Draft in Mail" icon="draft.png" onSubmit={submit} />
          {findFiles}
          {likeliest && (
            <Action
              title="Complete Recipient"
              icon={Icon.Person}
              shortcut={{ modifiers: ["cmd"], key: "l" }}
              onAction={() => setTo(likeliest.text)}
            />
          )}
        </ActionPanel>
      }
    >
      {filesField}
      {notices.map(({ message, hint }, position) => (
        <Form.Description key={position} title="⚠︎" text={`${message} ${hint}`} />
      ))}
      <Form.TextField
        id="to"
        title="To"
        placeholder={replyTo ? "The sender" : "Names or addresses, separated by commas"}
        autoFocus={initialFiles.length > 0}
        value={to}
        onChange={setTo}
      />
      <Form.Dropdown
        id="completion"
        title="Suggestions"
        value=""
        onChange={(text) => text && setTo(text)}
      >
        <Form.Dropdown.Item
          value=""
          title={likeliest ? `⌘L adds ${likeliest.title}` : data?.question || "None"}
        />
        {completions.map(({ title, text }) => (
          <Form.Dropdown.Item key={text} value={text} title={title} icon={Icon.Person} />
        ))}
      </Form.Dropdown>
      <Form.TextField
        id="cc"
        title="Cc"
        placeholder={replyAll ? "Everyone else on the message, and those you add" : "Nobody"}
        value={cc}
        onChange={setCc}
      />
      <Form.Dropdown id="from" title="From" value={from} onChange={setFrom}>
        <Form.Dropdown.Item
          value=""
          title={data?.sender ? `${data.sender} (Automatic)` : "⚠︎ Mail Chooses the Sender"}
        />
        {data?.senders.map((address) => (
          <Form.Dropdown.Item key={address} value={address} title={address} />
        ))}
      </Form.Dropdown>
      <Form.TextField
        id="subject"
        title="Subject"
        placeholder={replyTo ? "Re: …" : "The names of the files"}
      />
      <Form.TextArea id="body" title="Text" placeholder="You can also write it in Mail" />
    </Form>
  );
}
