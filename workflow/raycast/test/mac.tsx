/** A Mac in a folder for each test: the demo store, the built backend, and stand-ins for Mail. */
import {
  cleanup,
  configure,
  fireEvent,
  render,
  screen,
  waitFor,
  within,
} from "@testing-library/react";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ReactNode } from "react";
import { afterEach, beforeEach, expect, inject, vi } from "vitest";
import { environment, preferences, Window } from "./raycast";

configure({ asyncUtilTimeout: 30_000 });

const PATH = process.env.PATH;
export const mac = { folder: "" };

beforeEach(() => {
  const folder = (mac.folder = mkdtempSync(join(tmpdir(), "Camille’s Mac ")));
  environment.assetsPath = resolve("dist/assets");
  environment.supportPath = join(folder, "support");
  environment.launchType = "userInitiated";
  mkdirSync(join(folder, "bin"));
  for (const program of ["open", "osascript"]) {
    standIn(program, `printf '%s\\n' "$*" >> "${folder}/${program}.log"`);
  }
  vi.stubEnv("PATH", `${folder}/bin:${PATH}`);
  Object.keys(preferences).forEach((name) => delete preferences[name]);
  preferences.MAILSPUR_MAIL_ROOT = join(inject("demoMac"), "demo/Library/Mail");
  preferences.MAILSPUR_HOME = join(folder, "demo/home");
  copyFromDemo("demo/home");
  copyFromDemo("support");
});

function copyFromDemo(path: string) {
  const options = { recursive: true, preserveTimestamps: true };
  cpSync(join(inject("demoMac"), path), join(mac.folder, path), options);
}

/** For a test that changes Mail's store, which the others share. Returns its folder. */
export function ownStore(): string {
  copyFromDemo("demo/Library");
  const store = (preferences.MAILSPUR_MAIL_ROOT = join(mac.folder, "demo/Library/Mail"));
  cli("sync"); // The index learns where the store now is, and keeps the attachments' text.
  return store;
}

afterEach(async () => {
  cleanup();
  vi.clearAllMocks();
  // A detached sync may still be adding files, and `maxRetries` would not list the folder again.
  await waitFor(() => rmSync(mac.folder, { recursive: true, force: true }));
});

export function standIn(program: string, script: string) {
  writeFileSync(join(mac.folder, "bin", program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

export function calls(program: string): string[] {
  const log = join(mac.folder, `${program}.log`);
  return existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : [];
}

export function cli(...words: string[]) {
  return askBackend("cli", ...words, "--json");
}

export function askBackend(...words: string[]) {
  const env = { ...process.env, ...preferences, MAILSPUR_LAUNCHER_CACHE: environment.supportPath };
  const launcher = join(environment.assetsPath, "backend/launch.sh");
  return JSON.parse(execFileSync("/bin/sh", [launcher, ...words], { env, encoding: "utf8" }));
}

export function file(name: string, content = "data"): string {
  writeFileSync(join(mac.folder, name), content);
  return join(mac.folder, name);
}

export const launch = (command: ReactNode) => render(<Window>{command}</Window>);
export const view = () => within(screen.getByTestId("view"));
export const titles = () =>
  view()
    .queryAllByRole("listitem")
    .map((row) => row.getAttribute("aria-label"));
export const row = async (title: string | RegExp) =>
  within((await view().findAllByLabelText(title))[0]);

export const selectedTitle = () =>
  view().queryByRole("listitem", { current: true })?.getAttribute("aria-label");

/** Puts a shell script in the backend's place, for states that it reaches only under strain. */
export function backendAnswers(reply: object) {
  const assets = join(mac.folder, "assets");
  mkdirSync(join(assets, "backend"), { recursive: true });
  const script = [
    `[ "$1" = resident ] && exit`,
    `echo "$*" >> "${mac.folder}/backend.log"`,
    `cat "${file("reply.json", JSON.stringify(reply))}"`,
  ].join("\n");
  writeFileSync(join(assets, "backend/launch.sh"), script);
  environment.assetsPath = assets;
}

export function type(label: string, value: string) {
  fireEvent.change(view().getByLabelText(label), { target: { value } });
}

export async function search(query: string) {
  type("Search", query);
  await waitFor(() => expect(view().getByRole("main").getAttribute("aria-busy")).toBe("false"));
}

export async function choose(action: string, title?: string | RegExp) {
  fireEvent.click(
    await (title ? await row(title) : view()).findByText(action, { selector: "button" }),
  );
}
