/** The fields of a draft's form that say whom it is to and from. */

import { Action, Form, Icon } from "@raycast/api";
import { Fragment, useState } from "react";
import { Notice, Recipients } from "../api/types";
import { useBackend } from "../hooks/useBackend";

const TITLES: Recipients = { to: "To", cc: "Cc", bcc: "Bcc" };
type Field = keyof Recipients;

interface Help {
  /** Each list of recipients, with its names as addresses. */
  addresses: Recipients;
  completions: { title: string; text: string }[];
  /** Set if the completions are the addresses that an earlier name may stand for. */
  question: string;
  senders: string[];
  /** The From unless another is chosen. Empty if it would be left to Mail. */
  sender: string;
  notices: Notice[];
}

/** `planned` gives the draft's plan, with these recipients. */
export function useRecipients(
  planned: (typed: Recipients) => string,
  initial: Recipients = { to: "", cc: "", bcc: "" },
) {
  const [typed, setTyped] = useState(initial);
  const [lastTyped, setLastTyped] = useState<Field>("to");
  const { data, problem, isLoading } = useBackend<Help>([
    "data",
    "form-help",
    { value: planned(typed), query: typed[lastTyped] },
  ]);
  const type = (field: Field, text: string) => {
    setTyped((earlier) => ({ ...earlier, [field]: text }));
    setLastTyped(field);
  };
  return {
    typed,
    type,
    complete: (text: string) => type(lastTyped, text),
    // A guess stands for a name only while it is in sight.
    addresses: data && !isLoading ? data.addresses : typed,
    likeliest: data?.question ? undefined : data?.completions[0],
    help: data,
    warnings: problem ? [problem] : (data?.notices ?? []),
  };
}

type Typing = ReturnType<typeof useRecipients>;

export function RecipientFields(
  props: Typing & { placeholders?: Recipients; autoFocus?: boolean },
) {
  const { typed, type, complete, addresses, likeliest, help, placeholders, autoFocus } = props;
  return (
    <>
      {(Object.keys(TITLES) as Field[]).map((field) => (
        <Fragment key={field}>
          <Form.TextField
            id={field}
            title={TITLES[field]}
            placeholder={placeholders?.[field]}
            autoFocus={field === "to" && autoFocus}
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
        onChange={(text) => text && complete(text)}
      >
        <Form.Dropdown.Item
          value=""
          title={likeliest ? `⌘L adds ${likeliest.title}` : help?.question || "None"}
        />
        {help?.completions.map(({ title, text }) => (
          <Form.Dropdown.Item key={text} value={text} title={title} icon={Icon.Person} />
        ))}
      </Form.Dropdown>
    </>
  );
}

export function CompleteRecipient({ likeliest, complete }: Typing) {
  if (!likeliest) return null;
  return (
    <Action
      title="Complete Recipient"
      icon={Icon.Person}
      shortcut={{ modifiers: ["cmd"], key: "l" }}
      onAction={() => complete(likeliest.text)}
    />
  );
}

interface SenderProps {
  help?: Help;
  value: string;
  onChange: (address: string) => void;
  /** The one that a draft has already. */
  current?: string;
}

export function SenderField({ help, value, onChange, current }: SenderProps) {
  const addresses = new Set([...(current ? [current] : []), ...(help?.senders ?? [])]);
  // A draft that is edited gets no sender unless one is chosen.
  const automatic = current === undefined && help?.sender;
  return (
    <Form.Dropdown id="from" title="From" value={value} onChange={onChange}>
      {!current && (
        <Form.Dropdown.Item
          value=""
          title={automatic ? `${automatic} (Automatic)` : "⚠︎ Mail Chooses the Sender"}
        />
      )}
      {[...addresses].map((address) => (
        <Form.Dropdown.Item key={address} value={address} title={address} />
      ))}
    </Form.Dropdown>
  );
}
