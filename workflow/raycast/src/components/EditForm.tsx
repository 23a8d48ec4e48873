import { Action, ActionPanel, Form, useNavigation } from "@raycast/api";
import { useState } from "react";
import { perform } from "../api/perform";
import { EditedDraft, Written } from "../api/types";
import { CompleteRecipient, RecipientFields, SenderField, useRecipients } from "./Addressing";

interface Props {
  draft: EditedDraft;
  onDone?: () => void;
}

/** Corrects a draft that waits. Only the fields that were changed are passed on. */
export function EditForm({ draft, onDone }: Props) {
  const recipients = useRecipients((fields) => JSON.stringify({ fields }), draft.recipients);
  const [sender, setSender] = useState(draft.sender);
  const [remove, setRemove] = useState<string[]>([]);
  const { pop } = useNavigation();

  const save = async ({ subject, body, signature }: Written) => {
    const before: Record<string, unknown> = { ...draft, ...draft.recipients };
    const after = { ...recipients.addresses, sender, subject, body, signature };
    const changed = Object.entries(after).filter(([name, value]) => value !== before[name]);
    const value = JSON.stringify({ ...Object.fromEntries(changed), remove });
    if (await perform({ name: "change-draft", title: "Saving", target: draft.path, value })) {
      pop();
      onDone?.();
    }
  };
  const keep = (file: string, isKept: boolean) =>
    setRemove((earlier) => (isKept ? earlier.filter((each) => each !== file) : [...earlier, file]));

  return (
    <Form
      actions={
        <ActionPanel>
          <Action.SubmitForm title="Save Changes" icon="draft.png" onSubmit={save} />
          <CompleteRecipient {...recipients} />
        </ActionPanel>
      }
    >
      <RecipientFields {...recipients} />
      <SenderField
        help={recipients.help}
        value={sender}
        onChange={setSender}
        current={draft.sender}
      />
      <Form.TextField id="subject" title="Subject" defaultValue={draft.subject} />
      <Form.TextArea
        id="body"
        title="Text"
        defaultValue={draft.body}
        info="The signature, and a quoted or forwarded message, stay below it."
      />
      <Form.Checkbox
        id="signature"
        label="Add the signature from Mail"
        defaultValue={draft.signature}
      />
      {draft.files.map((file, position) => (
        <Form.Checkbox
          key={file}
          id={`file-${position}`}
          title={position === 0 ? "Files" : undefined}
          label={file}
          value={!remove.includes(file)}
          onChange={(isKept) => keep(file, isKept)}
        />
      ))}
    </Form>
  );
}
