import { Action, ActionPanel, List } from "@raycast/api";
import { useState } from "react";
import { Choice, Picked } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { DraftForm } from "./DraftForm";
import { NoticeView } from "./Remedies";

/** The form for a draft with one received file, or with every match of a search. */
export function PassOn({ id }: { id: string }) {
  const [target, setTarget] = useState(id);
  const { data, problem, isLoading, reload } = useBackend<Picked>(["raycast", "passed-on", target]);
  if (data) return <DraftForm initialFiles={data.paths} leftOut={data.notices} />;
  if (problem?.code === "set_changed" && !isLoading) {
    return <AttachAnyway target={target} onChoose={setTarget} />;
  }
  return (
    <List isLoading={isLoading}>
      {problem && !isLoading && <NoticeView notice={problem} reload={reload} />}
    </List>
  );
}

/** Asks again, when the matches are no longer those that the row showed. */
function AttachAnyway({ target, onChoose }: { target: string; onChoose: (now: string) => void }) {
  const request = ["raycast", "choices", "pass-on-all", target, ""];
  const { data, problem, isLoading, reload } = useBackend<{ choices: Choice[] }>(request);
  return (
    <List isLoading={isLoading}>
      {problem && <NoticeView notice={problem} reload={reload} />}
      {data?.choices.map(({ value, title, detail }) => (
        <List.Item
          key={value}
          icon="attach.png"
          title={title}
          subtitle={detail}
          actions={
            <ActionPanel>
              <Action title="Attach All" onAction={() => onChoose(value)} />
            </ActionPanel>
          }
        />
      ))}
    </List>
  );
}
