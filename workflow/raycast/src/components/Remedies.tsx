import { Action, ActionPanel, Icon, List, openExtensionPreferences } from "@raycast/api";
import { ReactNode } from "react";
import { perform } from "../api/perform";
import { escaped } from "../api/text";
import { DeclaredAction, Notice } from "../api/types";
import { Lines } from "./Lines";

// The Python preference may cure these two, whatever else does.
const WITHOUT_BACKEND = ["no_python", "no_backend"];

interface Props {
  notice: Notice;
  reload: () => void;
  setQuery?: (query: string) => void;
  /** Actions to offer after the remedies. */
  children?: ReactNode;
}

export function NoticeView(props: Props) {
  const { message, hint } = props.notice;
  return (
    <List.EmptyView
      icon={iconOf(props.notice)}
      title={message}
      description={hint}
      actions={<Remedies {...props} />}
    />
  );
}

/** A long notice is cut short in its row, and whole in the detail pane and the tooltips. */
export function NoticeItem(props: Props & { id?: string }) {
  const { message, hint } = props.notice;
  const detail = <List.Item.Detail markdown={escaped(`${message}\n\n${hint}`)} />;
  return (
    <List.Item
      id={props.id}
      icon={iconOf(props.notice)}
      title={{ value: message, tooltip: message }}
      subtitle={{ value: hint, tooltip: hint }}
      detail={detail}
      actions={<Remedies {...props} />}
    />
  );
}

function Remedies(props: Props) {
  const { code, remedy } = props.notice;
  return (
    <ActionPanel>
      {remedy && <Remedy {...props} action={remedy} />}
      {WITHOUT_BACKEND.includes(code) && remedy?.kind !== "preferences" && (
        <OpenPreferences title="Open Preferences" />
      )}
      <Action title="Try Again" icon={Icon.ArrowClockwise} onAction={props.reload} />
      {props.children}
    </ActionPanel>
  );
}

function Remedy({ action, reload, setQuery }: Props & { action: DeclaredAction }) {
  const shown = { title: action.title, icon: `${action.icon}.png` };
  switch (action.kind) {
    case "run":
      return <Action {...shown} onAction={() => perform(action).then(reload)} />;
    case "confirm":
      return <Action.Push {...shown} target={<Lines openedBy={action} />} onPop={reload} />;
    case "preferences":
      return <OpenPreferences title={action.title} />;
    case "syntax":
      return setQuery && <Action {...shown} onAction={() => setQuery("?")} />;
    default:
      throw new Error(`A remedy cannot be of the kind ${action.kind}`);
  }
}

export function OpenPreferences({ title }: { title: string }) {
  return <Action title={title} icon={Icon.Gear} onAction={openExtensionPreferences} />;
}

function iconOf({ icon = "warning" }: Notice): string {
  return `${icon}.png`;
}
