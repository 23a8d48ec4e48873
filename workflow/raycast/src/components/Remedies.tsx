import { Action, ActionPanel, Icon, List, openExtensionPreferences } from "@raycast/api";
import { perform } from "../api/perform";
import { escaped } from "../api/text";
import { Notice } from "../api/types";

const ICONS: Record<string, string> = {
  no_access: "lock.png",
  indexing: "progress.png",
  damaged_index: "progress.png",
  no_match: "search.png",
};
const ABOUT_THE_QUERY = ["no_match", "bad_query", "no_such_mailbox", "no_such_account", "query_too_big"];
const ABOUT_A_SETTING = ["no_python", "no_backend", "no_fts5", "no_store", "bad_setting", "ambiguous_date"];

interface Props {
  notice: Notice;
  reload: () => void;
  setQuery?: (query: string) => void;
}

export function NoticeView(props: Props) {
  const { code, message, hint } = props.notice;
  return <List.EmptyView icon={iconOf(code)} title={message} description={hint} actions={<Remedies {...props} />} />;
}

export function NoticeItem(props: Props) {
  const { code, message, hint } = props.notice;
  const detail = <List.Item.Detail markdown={escaped(`${message}\n\n${hint}`)} />;
  return (
    <List.Item icon={iconOf(code)} title={message} subtitle={hint} detail={detail} actions={<Remedies {...props} />} />
  );
}

function Remedies({ notice: { code }, reload, setQuery }: Props) {
  const remedy = (title: string, icon: Icon, name: string) => (
    <Action title={title} icon={icon} onAction={() => perform(title, ["raycast", "perform", name, "", ""])} />
  );
  return (
    <ActionPanel>
      {code === "no_access" && remedy("Open Full Disk Access", Icon.Lock, "grant-access")}
      {code === "crash" && remedy("Open Log", Icon.Document, "open-log")}
      {code === "no_python" && <Action.CopyToClipboard title="Copy Install Command" content="xcode-select --install" />}
      {ABOUT_A_SETTING.includes(code) && (
        <Action title="Open Preferences" icon={Icon.Gear} onAction={openExtensionPreferences} />
      )}
      {ABOUT_THE_QUERY.includes(code) && setQuery && (
        <Action title="Show Syntax" icon={Icon.QuestionMark} onAction={() => setQuery("?")} />
      )}
      <Action title="Try Again" icon={Icon.ArrowClockwise} onAction={reload} />
    </ActionPanel>
  );
}

function iconOf(code: string): string {
  return ICONS[code] ?? "warning.png";
}
