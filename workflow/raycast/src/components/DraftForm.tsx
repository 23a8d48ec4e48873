import {
  Action,
  ActionPanel,
  Form,
  popToRoot,
  showToast,
  Toast,
  useNavigation,
} from "@raycast/api";
import { ComponentType, useState } from "react";
import { ask, noticeOf } from "../api/backend";
import { perform, tell } from "../api/perform";
import { NewDraft, Picking, Written } from "../api/types";
import { CompleteRecipient, RecipientFields, SenderField, useRecipients } from "./Addressing";

interface Props extends NewDraft {
  Picker: ComponentType<{ name: string; placeholder: string; onChoose: Picking }>;
  onDone?: () => void;
}

/** A new draft or a reply. For files to add to a draft, it has that one field. */
export function DraftForm({ plan, drafts, Picker, onDone }: Props) {
  const [files, setFiles] = useState(plan.files);
  const [sender, setSender] = useState("");
  const { pop } = useNavigation();
  const planned = (fields: object, more: object = {}) =>
    JSON.stringify({ ...plan, files, fields: { ...plan.fields, ...fields }, ...more });
  const recipients = useRecipients(planned, { to: plan.fields.to, cc: "", bcc: "" });

  const finish = async (name: string, value: string) => {
    if (!(await perform({ name, title: "Writing the draft", value }))) return;
    if (plan.add_to) {
      pop();
      onDone?.();
    } else {
      // Raycast would otherwise reopen on this form, with these files and this recipient.
      await popToRoot();
    }
  };
  const write = ({ subject, body, signature }: Written) =>
    finish("write-draft", planned({ ...recipients.addresses, sender, subject, body, signature }));
  const addTo = (path: string) => finish("add-to-draft", planned({}, { add_to: path }));

  const attach: Picking = async ({ name, value }, { title }, pickAnother) => {
    try {
      const { form } = await ask<{ form: NewDraft }>(["screen", "attach", { value }]);
      setFiles((earlier) => [...new Set([...earlier, ...form.plan.files])]);
    } catch (error) {
      return tell([noticeOf(error)]);
    }
    await showToast({ style: Toast.Style.Success, title: `Attached ${title}` });
    if (name === "picker") pickAnother();
    else pop();
  };
  const placeholder = "Words of a file’s name, a path, or a search of attachments";

  const actions = (
    <ActionPanel>
      {plan.add_to ? (
        <Action.SubmitForm title="Add to Draft" onSubmit={() => addTo(plan.add_to)} />
      ) : (
        <Action.SubmitForm title="Open Draft in Mail" icon="draft.png" onSubmit={write} />
      )}
      <Action.Push
        title="Find Files to Attach"
        icon="attach.png"
        shortcut={{ modifiers: ["cmd"], key: "f" }}
        target={<Picker name="picker" placeholder={placeholder} onChoose={attach} />}
      />
      {!plan.add_to && <CompleteRecipient {...recipients} />}
      {files.length > 0 &&
        drafts.map(({ path, title }) => (
          <Action
            key={path}
            title={`Add to “${title}”`}
            icon="attach.png"
            onAction={() => addTo(path)}
          />
        ))}
    </ActionPanel>
  );
  const placeholders = {
    to: plan.fields.reply_to ? "The sender" : "Names or addresses, separated by commas",
    cc: plan.fields.reply_all ? "Everyone else on the message, and those you add" : "Nobody",
    bcc: "Nobody",
  };
  const headersAndText = (
    <>
      <RecipientFields
        {...recipients}
        placeholders={placeholders}
        autoFocus={plan.files.length > 0}
      />
      <SenderField help={recipients.help} value={sender} onChange={setSender} />
      <Form.TextField
        id="subject"
        title="Subject"
        placeholder={plan.fields.reply_to ? "Re: …" : "The names of the files"}
      />
      <Form.TextArea id="body" title="Text" placeholder="You can also write it in Mail" />
      <Form.Checkbox id="signature" label="Add the signature from Mail" />
    </>
  );
  const warnings = [...plan.left_out, ...recipients.warnings];

  return (
    <Form actions={actions}>
      <Form.FilePicker
        id="files"
        title="Files"
        canChooseDirectories
        value={files}
        onChange={setFiles}
      />
      <Form.Description text="⌘F finds files by name, on disk and in received mail." />
      {warnings.map(({ message, hint }, position) => (
        <Form.Description key={position} title="⚠︎" text={`${message} ${hint}`} />
      ))}
      {!plan.add_to && headersAndText}
    </Form>
  );
}
