import { useEffect, useState } from "react";
import { ask, noticeOf } from "../api/backend";
import { Notice } from "../api/types";

const POLL_MS = 500;

interface Answered<T> {
  key?: string;
  data?: T;
  problem?: Notice;
}

/**
 * The backend's reply to a request. The previous reply stays until the next arrives, and a newer request
 * ends the one before it. While a sync is under way the request is repeated.
 */
export function useBackend<T extends object>(request: string[] | undefined) {
  const key = JSON.stringify(request);
  const [answered, setAnswered] = useState<Answered<T>>({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((previous) => previous + 1);

  useEffect(() => {
    if (!request) return;
    const abort = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const settle = (outcome: Answered<T>, again: boolean) => {
      if (abort.signal.aborted) return;
      setAnswered({ key, ...outcome });
      if (again) timer = setTimeout(reload, POLL_MS);
    };
    ask<T>(request, abort.signal).then(
      (data) => settle({ data }, "syncing" in data && data.syncing === true),
      (error) => settle({ problem: noticeOf(error) }, noticeOf(error).code === "damaged_index"),
    );
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, round]);

  return { data: answered.data, problem: answered.problem, isLoading: key !== answered.key, reload };
}
