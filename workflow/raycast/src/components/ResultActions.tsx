import { Action, ActionPanel, Keyboard } from "@raycast/api";
import { perform } from "../api/perform";
import { DeclaredAction, Result } from "../api/types";
import { Surroundings } from "./SearchList";

/** The actions that the backend declares for a result. */
export function ResultActions({ result, around }: { result: Result; around: Surroundings }) {
  return (
    <ActionPanel>
      {around.actions
        .filter(({ name }) => name in result.actions)
        .map((action) => (
          <ResultAction key={action.name} action={action} result={result} around={around} />
        ))}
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
  }
}

function shortcutOf(keys: string): Keyboard.Shortcut | undefined {
  const modifiers = keys.split("+");
  const key = modifiers.pop();
  return key ? ({ modifiers, key } as Keyboard.Shortcut) : undefined;
}
