import { Action, ActionPanel, Form, Icon } from "@raycast/api";
import { useState } from "react";
import { draftCommand } from "../api/backend";
import { perform } from "../api/perform";
import { DraftHelp } from "../api/types";
import { useBackend } from "../hooks/useBackend";

interface Fields {
  cc: string;
  from: string;
  subject: string;
  body: string;
}

export function DraftForm({ initialFiles = [], replyTo = "" }: { initialFiles?: string[]; replyTo?: string }) {
  const [files, setFiles] = useState(initialFiles);
  const [to, setTo] = useState("");
  const { data, problem } = useBackend<DraftHelp>(["raycast", "draft-form", to, ...files]);
  const completions = data?.completions ?? [];
  const submit = async ({ cc, from, subject, body }: Fields) => {
    await perform(
      "Writing the draft",
      draftCommand("new", { to, cc, from, subject, body, "reply-to": replyTo }, ...files),
    );
  };

  return (
    <Form
      actions={
        <ActionPanel>
          <Action.SubmitForm title="Open Draft in Mail" icon="draft.png" onSubmit={submit} />
          {completions[0] && (
            <Action
              title="Complete Recipient"
              icon={Icon.Person}
              shortcut={{ modifiers: ["cmd"], key: "l" }}
              onAction={() => setTo(completions[0].text)}
            />
          )}
        </ActionPanel>
      }
    >
      <Form.FilePicker id="files" title="Files" canChooseDirectories value={files} onChange={setFiles} />
      {(problem ? [problem] : data?.notices)?.map(({ code, message, hint }) => (
        <Form.Description key={code} title="⚠︎" text={`${message} ${hint}`} />
      ))}
      <Form.TextField
        id="to"
        title="To"
        placeholder={replyTo ? "The sender" : "Names or addresses, separated by commas"}
        autoFocus={initialFiles.length > 0}
        value={to}
        onChange={setTo}
      />
      <Form.Dropdown id="completion" title="Suggestions" value="" onChange={(text) => text && setTo(text)}>
        <Form.Dropdown.Item value="" title={completions[0] ? `⌘L adds ${completions[0].title}` : "None"} />
        {completions.map(({ title, text }) => (
          <Form.Dropdown.Item key={text} value={text} title={title} icon={Icon.Person} />
        ))}
      </Form.Dropdown>
      <Form.TextField id="cc" title="Cc" />
      <Form.Dropdown id="from" title="From" defaultValue="">
        <Form.Dropdown.Item value="" title="As Last Time with This Recipient" />
        {data?.senders.map((address) => (
          <Form.Dropdown.Item key={address} value={address} title={address} />
        ))}
      </Form.Dropdown>
      <Form.TextField id="subject" title="Subject" placeholder={replyTo ? "Re: …" : "The names of the files"} />
      <Form.TextArea id="body" title="Text" />
    </Form>
  );
}
