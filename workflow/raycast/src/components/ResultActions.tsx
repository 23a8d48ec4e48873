import { Action, ActionPanel, Keyboard, List, useNavigation } from "@raycast/api";
import { PropsWithChildren, useState } from "react";
import { perform } from "../api/perform";
import { Choice, DeclaredAction, Message, Result } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { DraftForm } from "./DraftForm";
import { Messages, Reader } from "./Messages";
import { NoticeView } from "./Remedies";
import { Surroundings } from "./SearchList";

/** The actions that the backend declares for a result. */
export function ResultActions({
  result,
  around,
  children,
}: PropsWithChildren<{ result: Result; around: Surroundings }>) {
  return (
    <ActionPanel>
      {around.actions
        .filter(({ name }) => name in result.actions)
        .map((action) => (
          <ResultAction key={action.name} action={action} result={result} around={around} />
        ))}
      {children}
      {around.complete}
    </ActionPanel>
  );
}

function ResultAction({ action, result, around }: { action: DeclaredAction; result: Result; around: Surroundings }) {
  const value = result.actions[action.name];
  const shown = { title: action.title, icon: `${action.icon}.png`, shortcut: shortcutOf(action.shortcut) };
  const run = async (value: string) => {
    await perform(action.title, ["raycast", "perform", action.name, result.id, value]);
    around.reload();
  };
  switch (action.kind) {
    case "run":
      return <Action {...shown} onAction={() => run(value)} />;
    case "copy":
      return <Action.CopyToClipboard {...shown} content={value} />;
    case "choose":
      return <Action.Push {...shown} target={<Choices action={action} id={result.id} onChoose={run} />} />;
    case "read":
      return <Action.Push {...shown} target={<Reader message={result as Message} around={around} />} />;
    case "thread":
      return <Action.Push {...shown} target={<Messages request={["raycast", "thread", result.id]} />} />;
    case "search":
      return <Action.Push {...shown} target={<Messages query={value} />} />;
    case "reply":
      return <Action.Push {...shown} target={<DraftForm replyTo={result.id} />} />;
    case "draft":
      return <Action.Push {...shown} target={<PassOn id={result.id} />} />;
  }
}

function Choices(props: { action: DeclaredAction; id: string; onChoose: (value: string) => void }) {
  const { action, id, onChoose } = props;
  const [typed, setTyped] = useState("");
  const { data, problem, isLoading, reload } = useBackend<{ choices: Choice[] }>([
    "raycast",
    "choices",
    action.name,
    id,
    typed,
  ]);
  const { pop } = useNavigation();
  const choose = (value: string) => {
    pop();
    onChoose(value);
  };
  return (
    <List searchText={typed} onSearchTextChange={setTyped} searchBarPlaceholder={action.title} isLoading={isLoading}>
      {problem && <NoticeView notice={problem} reload={reload} />}
      {data?.choices.map(({ value, title, detail }) => (
        <List.Item
          key={value}
          icon={`${action.icon}.png`}
          title={title}
          subtitle={detail}
          actions={
            <ActionPanel>
              <Action title={action.title} onAction={() => choose(value)} />
            </ActionPanel>
          }
        />
      ))}
    </List>
  );
}

function PassOn({ id }: { id: string }) {
  const { data, problem, isLoading, reload } = useBackend<{ path: string }>(["raycast", "copy-of", id]);
  if (data) return <DraftForm initialFiles={[data.path]} />;
  return <List isLoading={isLoading}>{problem && <NoticeView notice={problem} reload={reload} />}</List>;
}

function shortcutOf(keys: string): Keyboard.Shortcut | undefined {
  const modifiers = keys.split("+");
  const key = modifiers.pop();
  return key ? ({ modifiers, key } as Keyboard.Shortcut) : undefined;
}
