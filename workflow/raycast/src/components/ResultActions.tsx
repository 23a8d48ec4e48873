import {
  Action,
  ActionPanel,
  Alert,
  confirmAlert,
  Form,
  Keyboard,
  List,
  useNavigation,
} from "@raycast/api";
import { PropsWithChildren, useState } from "react";
import { perform } from "../api/perform";
import { Choice, DeclaredAction, Found, Result } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { DraftForm } from "./DraftForm";
import { useFiles } from "./FileSearch";
import { Messages, Reader } from "./Messages";
import { PassOn } from "./PassOn";
import { NoticeView } from "./Remedies";
import { RowContext } from "./SearchList";

/** The actions that the backend declares for a result. */
export function ResultActions({
  result,
  context,
  children,
}: PropsWithChildren<{ result: Result; context: RowContext }>) {
  const offered = context.actions.filter(({ name }) => name in result.actions);
  const draw = (action: DeclaredAction) => (
    <ResultAction key={action.name} action={action} result={result} context={context} />
  );
  // What is grave enough for a question comes last.
  return (
    <ActionPanel>
      {offered.filter(({ question }) => !question).map(draw)}
      {children}
      {offered.filter(({ question }) => question).map(draw)}
      {context.complete}
    </ActionPanel>
  );
}

export function ResultAction({
  action,
  result,
  context,
}: {
  action: DeclaredAction;
  result: Result;
  context: RowContext;
}) {
  const id = result.targets?.[action.name] ?? result.id;
  const value = result.actions[action.name];
  const shown = {
    title: action.title,
    icon: `${action.icon}.png`,
    shortcut: shortcutOf(action.shortcut),
  };
  const run = async (value: string) => {
    if (action.question && !(await confirm(action))) return;
    await perform(action, { target: id, value });
    context.reload();
  };
  const style = action.question ? Action.Style.Destructive : undefined;
  switch (action.kind) {
    case "run":
      return <Action {...shown} style={style} onAction={() => run(value)} />;
    case "copy":
      return <Action.CopyToClipboard {...shown} content={value} />;
    case "choose":
    case "choose-to-copy":
      return <Action.Push {...shown} target={<Choices action={action} id={id} onChoose={run} />} />;
    case "read":
      return (
        <Action.Push
          {...shown}
          target={<Reader action={action} result={result as Found} context={context} />}
        />
      );
    case "thread":
      return <Action.Push {...shown} target={<Messages request={["raycast", "thread", id]} />} />;
    case "search":
      return <Action.Push {...shown} target={<Messages query={value} />} />;
    case "reply":
      return <Action.Push {...shown} target={<DraftForm replyTo={id} />} />;
    case "reply-all":
      return <Action.Push {...shown} target={<DraftForm replyTo={id} replyAll />} />;
    case "draft":
      return <Action.Push {...shown} target={<PassOn id={id} />} />;
    case "pick-files":
      return (
        <Action.Push
          {...shown}
          target={<PickFiles action={action} id={id} />}
          onPop={context.reload}
        />
      );
    default:
      throw new Error(`An action on a result cannot be of the kind ${action.kind}`);
  }
}

function confirm({ title, question, note }: DeclaredAction): Promise<boolean> {
  const primaryAction = { title, style: Alert.ActionStyle.Destructive };
  return confirmAlert({ title: question, message: note, primaryAction });
}

function PickFiles({ action, id }: { action: DeclaredAction; id: string }) {
  const { pop } = useNavigation();
  const { files, filesField, findFiles } = useFiles();
  const submit = async () => {
    if (await perform(action, { target: id, form: { files } })) pop();
  };
  return (
    <Form
      actions={
        <ActionPanel>
          <Action.SubmitForm title="Add to Draft" onSubmit={submit} />
          {findFiles}
        </ActionPanel>
      }
    >
      {filesField}
    </Form>
  );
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
    <List
      searchText={typed}
      onSearchTextChange={setTyped}
      searchBarPlaceholder={action.title}
      isLoading={isLoading}
    >
      {problem && <NoticeView notice={problem} reload={reload} />}
      {data?.choices.map(({ value, title, detail }) => (
        <List.Item
          key={value}
          icon={`${action.icon}.png`}
          title={title}
          subtitle={detail}
          actions={
            <ActionPanel>
              {action.kind === "choose-to-copy" ? (
                <Action.CopyToClipboard title={action.title} content={value} />
              ) : (
                <Action title={action.title} onAction={() => choose(value)} />
              )}
            </ActionPanel>
          }
        />
      ))}
    </List>
  );
}

function shortcutOf(keys: string): Keyboard.Shortcut | undefined {
  const modifiers = keys.split("+");
  const key = modifiers.pop();
  return key ? ({ modifiers, key } as Keyboard.Shortcut) : undefined;
}
