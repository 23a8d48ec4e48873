import { useEffect, useState } from "react";
import { ask, noticeOf, stayReady } from "../api/backend";
import { Notice } from "../api/types";

const POLL_MS = 500;

interface Answered<T> {
  key?: string;
  data?: T;
  problem?: Notice;
}

/**
 * The backend's reply to a request. The previous reply stays until the next arrives, and a newer
 * request ends the one before it. While a sync is under way the request is repeated.
 *
 * A view that is not `typedInto` starts no resident process, which would make the data folder.
 * The request also takes the `untilAnswered` arguments for as long as the view has had no reply.
 */
export function useBackend<T extends object>(
  request: string[] | undefined,
  { typedInto = true, untilAnswered = [] as string[] } = {},
) {
  const key = JSON.stringify(request);
  const [answered, setAnswered] = useState<Answered<T>>({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((previous) => previous + 1);

  useEffect(() => (typedInto ? stayReady() : undefined), []);
  useEffect(() => {
    if (!request) return;
    const abort = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const settle = (outcome: Answered<T>, again: boolean) => {
      if (abort.signal.aborted) return;
      setAnswered({ key, ...outcome });
      if (again) timer = setTimeout(reload, POLL_MS);
    };
    ask<T>(answered.key ? request : [...request, ...untilAnswered], abort.signal).then(
      (data) => settle({ data }, "syncing" in data && data.syncing === true),
      (error) => settle({ problem: noticeOf(error) }, noticeOf(error).code === "damaged_index"),
    );
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, round]);

  const { data, problem } = answered;
  return { data, problem, isLoading: key !== answered.key, reload };
}
