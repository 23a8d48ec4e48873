import { environment, getPreferenceValues } from "@raycast/api";
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { Notice } from "./types";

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
  return { code: "no_backend", message: `Mailspur did not answer: ${error}`, hint: "Check the Python preference." };
}

/** Not `useExec`, which would keep mail in Raycast's cache. */
export function ask<T>(request: string[], signal?: AbortSignal): Promise<T> {
  // Installed assets lose their execute bit.
  const launcher = join(environment.assetsPath, "backend", "launch.sh");
  const options = { env: backendEnvironment(), signal, maxBuffer: MAX_REPLY_BYTES };
  return new Promise((resolve, reject) => {
    execFile("/bin/sh", [launcher, ...request], options, (failure, stdout, stderr) => {
      try {
        const reply = JSON.parse(stdout);
        if (reply.error) reject(new BackendError(reply.error));
        else resolve(reply);
      } catch {
        reject(stderr.trim().split("\n").pop() || failure);
      }
    });
  });
}

/** A `mailspur draft` command. Values are joined to their options, so that none is taken for one. */
export function draftCommand(verb: string, options: Record<string, string>, ...paths: string[]): string[] {
  const given = Object.entries(options).filter(([, value]) => value);
  return ["cli", "draft", verb, "--json", ...given.map(([name, value]) => `--${name}=${value}`), "--", ...paths];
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
