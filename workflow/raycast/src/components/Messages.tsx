import { Detail, List } from "@raycast/api";
import { escaped, markedUp, people } from "../api/text";
import { Message, Piece } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { Fields } from "./Fields";
import { ResultActions } from "./ResultActions";
import { SearchList, Surroundings } from "./SearchList";

export function Messages({ request = ["raycast", "search"], query }: { request?: string[]; query?: string }) {
  return (
    <SearchList<Message>
      request={request}
      initialQuery={query}
      placeholder="Search mail, or type ? for the syntax"
      showsDetail
      row={(message, around) => <MessageItem key={message.id} message={message} around={around} />}
    />
  );
}

function MessageItem({ message, around }: { message: Message; around: Surroundings }) {
  return (
    <List.Item
      id={message.id}
      icon={`${message.icon}.png`}
      title={message.title}
      subtitle={message.matched_file ? `in ${message.matched_file}` : message.who}
      accessories={[...(message.thread_size > 1 ? [{ tag: `${message.thread_size}` }] : []), { text: message.when }]}
      detail={around.isSelected && <MessageDetail message={message} query={around.query} />}
      actions={<ResultActions result={message} around={around} />}
    />
  );
}

function MessageDetail({ message, query }: { message: Message; query: string }) {
  const { markdown, isLoading } = useMessageText(message, query);
  const fields = {
    From: people([message.from]),
    To: people(message.to),
    Cc: people(message.cc),
    Date: new Date(message.date).toLocaleString(),
    In: message.locations.map(({ account, mailbox }) => `${account} ▸ ${mailbox}`).join(", "),
    Attachments: message.attachments.map(({ name }) => name).join(", "),
  };
  return <List.Item.Detail isLoading={isLoading} markdown={markdown} metadata={<Fields fields={fields} />} />;
}

/** The message in the whole window. */
export function Reader({ message, around }: { message: Message; around: Surroundings }) {
  const actions = around.actions.filter(({ kind }) => kind !== "read");
  return (
    <Detail
      {...useMessageText(message, around.query)}
      navigationTitle={`${message.who} · ${message.when}`}
      actions={<ResultActions result={message} around={{ ...around, actions, complete: undefined }} />}
    />
  );
}

function useMessageText({ id, title }: { id: string; title: string }, query: string) {
  const { data, problem, isLoading } = useBackend<{ pieces: Piece[] }>(["raycast", "read", id, query]);
  const text = problem ? escaped(`${problem.message} ${problem.hint}`) : markedUp(data?.pieces ?? []);
  return { markdown: `### ${escaped(title)}\n\n${text}`, isLoading };
}
