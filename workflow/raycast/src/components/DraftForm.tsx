import {
  Action,
  ActionPanel,
  Form,
  Icon,
  popToRoot,
  showToast,
  Toast,
  useNavigation,
} from "@raycast/api";
import { ComponentType, Fragment, useState } from "react";
import { ask, noticeOf } from "../api/backend";
import { perform, tell } from "../api/perform";
import { FormReply, Notice, Picking } from "../api/types";
import { useBackend } from "../hooks/useBackend";

const RECIPIENTS = { to: "To", cc: "Cc", bcc: "Bcc" };
type Recipients = keyof typeof RECIPIENTS;

interface Help {
  /** Each list of recipients, with its names as addresses. */
  addresses: Record<Recipients, string>;
  completions: { title: string; text: string }[];
  /** Set if the completions are the addresses that an earlier name may stand for. */
  question: string;
  senders: string[];
  /** The From unless another is chosen. Empty if it would be left to Mail. */
  sender: string;
  notices: Notice[];
}

interface Props extends FormReply {
  Picker: ComponentType<{ name: string; placeholder: string; onChoose: Picking }>;
  onDone?: () => void;
}

/** A new draft or a reply. For files to add to a draft, it has that one field. */
export function DraftForm({ plan, drafts, Picker, onDone }: Props) {
  const [files, setFiles] = useState(plan.files);
  const [typed, setTyped] = useState({ to: "", cc: "", bcc: "" });
  const [lastTyped, setLastTyped] = useState<Recipients>("to");
  const [sender, setSender] = useState("");
  const { pop } = useNavigation();
  const planned = (fields: object, more: object = {}) =>
    JSON.stringify({ ...plan, files, fields: { ...plan.fields, ...fields }, ...more });
  const help = useBackend<Help>([
    "data",
    "form-help",
    { value: planned(typed), query: typed[lastTyped] },
  ]);
  const { completions = [], question = "", senders = [], notices = [] } = help.data ?? {};
  // A name stands for an address only while that address is in sight.
  const addresses = help.data && !help.isLoading ? help.data.addresses : typed;
  const likeliest = question ? undefined : completions[0];
  const type = (field: Recipients, text: string) => {
    setTyped((earlier) => ({ ...earlier, [field]: text }));
    setLastTyped(field);
  };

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
  const write = ({ subject, body }: { subject: string; body: string }) =>
    finish("write-draft", planned({ ...addresses, sender, subject, body }));
  const addTo = (path: string) => finish("add-to-draft", planned({}, { add_to: path }));

  const attach: Picking = async ({ name, value }, { title }, pickAnother) => {
    try {
      const { form } = await ask<{ form: FormReply }>(["screen", "attach", { value }]);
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
      {likeliest && !plan.add_to && (
        <Action
          title="Complete Recipient"
          icon={Icon.Person}
          shortcut={{ modifiers: ["cmd"], key: "l" }}
          onAction={() => type(lastTyped, likeliest.text)}
        />
      )}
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
      {(Object.keys(RECIPIENTS) as Recipients[]).map((field) => (
        <Fragment key={field}>
          <Form.TextField
            id={field}
            title={RECIPIENTS[field]}
            placeholder={placeholders[field]}
            autoFocus={field === "to" && plan.files.length > 0}
            value={typed[field]}
            onChange={(text) => type(field, text)}
          />
          {addresses[field].includes("@") && addresses[field] !== typed[field] && (
            <Form.Description text={`→ ${addresses[field]}`} />
          )}
        </Fragment>
      ))}
      <Form.Dropdown
        id="completion"
        title="Suggestions"
        value=""
        onChange={(text) => text && type(lastTyped, text)}
      >
        <Form.Dropdown.Item
          value=""
          title={likeliest ? `⌘L adds ${likeliest.title}` : question || "None"}
        />
        {completions.map(({ title, text }) => (
          <Form.Dropdown.Item key={text} value={text} title={title} icon={Icon.Person} />
        ))}
      </Form.Dropdown>
      <Form.Dropdown id="from" title="From" value={sender} onChange={setSender}>
        <Form.Dropdown.Item
          value=""
          title={
            help.data?.sender ? `${help.data.sender} (Automatic)` : "⚠︎ Mail Chooses the Sender"
          }
        />
        {senders.map((address) => (
          <Form.Dropdown.Item key={address} value={address} title={address} />
        ))}
      </Form.Dropdown>
      <Form.TextField
        id="subject"
        title="Subject"
        placeholder={plan.fields.reply_to ? "Re: …" : "The names of the files"}
      />
      <Form.TextArea id="body" title="Text" placeholder="You can also write it in Mail" />
    </>
  );
  const warnings = [...plan.left_out, ...(help.problem ? [help.problem] : notices)];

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
