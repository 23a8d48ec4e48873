import { environment, getPreferenceValues } from "@raycast/api";
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Resident } from "./resident";
import { Notice, Request } from "./types";

// Raycast passes little or no PATH.
const PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin";
const MAX_REPLY_BYTES = 32 * 1024 * 1024;

/** Every failure reaches the views as a cause and a remedy. */
export class BackendError extends Error {
  constructor(readonly notice: Notice) {
    super(notice.message);
  }
}

export function noticeOf(error: unknown): Notice {
  if (error instanceof BackendError) return error.notice;
  const message = `Mailspur did not answer: ${error}`;
  return { code: "no_backend", message, hint: "Check the Python preference." };
}

let resident: Resident | undefined;
let openViews = 0;

/** Keeps a backend running until every view that called this has called the function returned. */
export function stayReady(): () => void {
  openViews += 1;
  return () => {
    openViews -= 1;
    if (openViews > 0) return;
    resident?.end();
    resident = undefined;
  };
}

/** launcher/raycast.py has the verbs, and launcher/catalog.py the names. */
export type Call = [verb: "screen" | "run" | "read" | "data", name: string, request: Request];

export async function ask<T>([verb, name, request]: Call, signal?: AbortSignal): Promise<T> {
  const values = [verb, name, JSON.stringify(request)];
  const output = await currentResident()?.ask(values, signal);
  signal?.throwIfAborted();
  const reply = output ? JSON.parse(output) : await askOwnProcess(values, signal);
  if (reply.error) throw new BackendError(reply.error);
  return reply;
}

function currentResident(): Resident | undefined {
  const env = backendEnvironment();
  if (resident && !isDeepStrictEqual(resident.env, env)) {
    resident.end();
    resident = undefined;
  }
  if (openViews === 0 || env.MAILSPUR_STAY_READY === "0") return undefined;
  // One that ended without ever answering is not replaced, since the next would fail as well.
  if (!resident || (resident.hasEnded && resident.hasAnswered)) {
    resident = new Resident(launcher(), env);
  }
  return resident.hasEnded ? undefined : resident;
}

/** Not `useExec`, which would keep mail in Raycast's cache. */
function askOwnProcess(values: string[], signal?: AbortSignal): Promise<unknown> {
  const options = { env: backendEnvironment(), signal, maxBuffer: MAX_REPLY_BYTES };
  return new Promise((resolve, reject) => {
    execFile("/bin/sh", [launcher(), "raycast", ...values], options, (failure, stdout, stderr) => {
      try {
        resolve(JSON.parse(stdout));
      } catch {
        reject(stderr.trim().split("\n").pop() || failure);
      }
    });
  });
}

/** To be run by a shell, since installed assets lose their execute bit. */
function launcher(): string {
  return join(environment.assetsPath, "backend", "launch.sh");
}

/** Each preference is named after its environment variable. */
function backendEnvironment(): NodeJS.ProcessEnv {
  const settings = Object.entries(getPreferenceValues<Preferences>())
    .filter(([, value]) => value !== "" && value !== undefined)
    .map(([name, value]) => [name, String(value)]);
  return {
    HOME: homedir(),
    ...process.env,
    ...Object.fromEntries(settings),
    PATH: [process.env.PATH, PATH].filter(Boolean).join(":"),
    MAILSPUR_LAUNCHER: "Raycast",
    MAILSPUR_LAUNCHER_CACHE: environment.supportPath,
  };
}
