import { Detail, List } from "@raycast/api";
import { escaped, markedUp, markedUpSheets, people } from "../api/text";
import { DeclaredAction, Found, Message, Piece, Result } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { Fields } from "./Fields";
import { ResultActions } from "./ResultActions";
import { SearchList, RowContext } from "./SearchList";

export function Messages({
  request = ["raycast", "search"],
  query,
}: {
  request?: string[];
  query?: string;
}) {
  return (
    <SearchList<Message>
      request={request}
      initialQuery={query}
      placeholder="Search mail. Type ? for the syntax, > for the status and upkeep"
      showsDetail
      row={(message, context) => (
        <MessageItem key={message.id} message={message} context={context} />
      )}
    />
  );
}

/** No accessories: the detail pane leaves them no room, and shows the same facts. */
function MessageItem({ message, context }: { message: Message; context: RowContext }) {
  const about = message.matched_file ? `in ${message.matched_file}` : message.who;
  return (
    <List.Item
      id={message.id}
      icon={`${message.icon}.png`}
      title={message.title}
      subtitle={[message.shortfall || about, message.match_label].filter(Boolean).join(" · ")}
      detail={context.isSelected && <MessageDetail message={message} query={context.query} />}
      actions={<ResultActions result={message} context={context} />}
    />
  );
}

function MessageDetail({ message, query }: { message: Message; query: string }) {
  const { markdown, isLoading } = useText("read", message, query);
  const conversation = `${message.thread_size} messages. Latest: ${message.who}, ${message.when}`;
  const fields = {
    Conversation: message.thread_size > 1 ? conversation : "",
    From: people([message.from]),
    To: people(message.to),
    Cc: people(message.cc),
    Date: new Date(message.date).toLocaleString(),
    In: message.locations.map(({ account, mailbox }) => `${account} ▸ ${mailbox}`).join(", "),
    Attachments: message.attachments.map(({ name }) => name).join(", "),
  };
  return (
    <List.Item.Detail
      isLoading={isLoading}
      markdown={markdown}
      metadata={<Fields fields={fields} />}
    />
  );
}

/** The text that an action gives, in the whole window. */
export function Reader({
  action,
  result,
  context,
}: {
  action: DeclaredAction;
  result: Found;
  context: RowContext;
}) {
  const actions = context.actions.filter(({ name }) => name !== action.name);
  return (
    <Detail
      {...useText(action.name, result, context.query)}
      navigationTitle={result.match_label || `${result.who} · ${result.when}`}
      actions={
        <ResultActions result={result} context={{ ...context, actions, complete: undefined }} />
      }
    />
  );
}

function useText(action: string, result: Result, query: string) {
  const { id, title } = result;
  const draw = "kind" in result && result.kind === "spreadsheet" ? markedUpSheets : markedUp;
  const request = ["raycast", "read", action, id, query];
  const { data, problem, isLoading } = useBackend<{ pieces: Piece[] }>(request);
  const text = problem ? escaped(`${problem.message} ${problem.hint}`) : draw(data?.pieces ?? []);
  return { markdown: `### ${escaped(title)}\n\n${text}`, isLoading };
}
