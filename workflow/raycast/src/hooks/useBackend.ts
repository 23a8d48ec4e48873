import { useEffect, useState } from "react";
import { ask, Call, noticeOf, stayReady } from "../api/backend";
import { Notice } from "../api/types";

const SECONDS_WHILE_REBUILDING = 0.5;

interface Answered<T> {
  key?: string;
  data?: T;
  problem?: Notice;
}

/**
 * The backend's reply to a call. The previous reply stays until the next arrives, and a newer call
 * ends the one before it. It is repeated for as long as the reply says so.
 *
 * `staysReady` starts a resident process, which makes the data folder.
 */
export function useBackend<T extends object>(call: Call | undefined, { staysReady = false } = {}) {
  const key = JSON.stringify(call);
  const [answered, setAnswered] = useState<Answered<T>>({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((previous) => previous + 1);

  useEffect(() => (staysReady ? stayReady() : undefined), []);
  useEffect(() => {
    if (!call) return;
    const [verb, name, request] = call;
    const abort = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const settle = (outcome: Answered<T>, againAfter: number) => {
      if (abort.signal.aborted) return;
      setAnswered({ key, ...outcome });
      if (againAfter) timer = setTimeout(reload, againAfter * 1000);
    };
    ask<T>([verb, name, { ...request, is_first: !answered.key }], abort.signal).then(
      (data) => settle({ data }, "again_after" in data ? Number(data.again_after) : 0),
      (error) => {
        const problem = noticeOf(error);
        settle({ problem }, problem.code === "damaged_index" ? SECONDS_WHILE_REBUILDING : 0);
      },
    );
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, round]);

  const { data, problem } = answered;
  return { data, problem, isLoading: key !== answered.key, reload };
}
