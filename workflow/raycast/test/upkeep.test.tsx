import { waitFor } from "@testing-library/react";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { perform } from "../src/api/perform";
import ManageMailspur from "../src/manage-mailspur";
import refreshIndex from "../src/refresh-index";
import SearchMail from "../src/search-mail";
import {
  calls,
  choose,
  cli,
  file,
  launch,
  mac,
  ownStore,
  row,
  search,
  standIn,
  titles,
  view,
} from "./mac";
import {
  Clipboard,
  environment,
  openExtensionPreferences,
  preferences,
  showToast,
  updateCommandMetadata,
} from "./raycast";

const home = () => preferences.MAILSPUR_HOME as string;
const toasted = (toast: object) =>
  waitFor(() => expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining(toast)));

test("the status and the actions, and a rebuild that cannot be done", async () => {
  launch(<ManageMailspur />);
  await row(/^Gmail: \d+ messages/);
  expect(titles().slice(2, 10)).toEqual([
    "Check This Mac",
    "Refresh",
    "Rebuild",
    "Index Access",
    "Edit Equivalents",
    "Open Log",
    "Open Data Folder",
    "Remove Mailspur’s Data",
  ]);
  await choose("Open Data Folder");
  await waitFor(() => expect(calls("open")).toEqual([home()]));

  preferences.MAILSPUR_MAIL_ROOT = "/gone";
  await choose("Rebuild");
  await toasted({
    title: expect.stringContaining("cannot be rebuilt, so it is kept"),
    primaryAction: { title: "Open Preferences", onAction: openExtensionPreferences },
  });
  await choose("Read in Full", /on disk$/);
  expect(view().getByRole("article").textContent).toMatch(/Index .* Cache .* Drafts/);
});

test("the check runs once, offers the pane, and copies a report with nothing private", async () => {
  const record = `echo "$*" >> "${mac.folder}/osascript.log"`;
  standIn("osascript", `${record}; echo "execution error: Non (-1743)" >&2; exit 1`);
  launch(<ManageMailspur />);
  await choose("Check This Mac");
  await row("SQLite");
  const asked = calls("osascript");
  await choose("Copy Report");
  const [report] = Clipboard.copy.mock.calls[0];
  expect(report).toContain("SQLite");
  expect(report).not.toMatch(/camille|dupont|northbridge|urssaf|administratif|\.example/i);

  (await view().findAllByText("Open Automation"))[0].click();
  await waitFor(() => expect(calls("open").at(-1)).toMatch(/Privacy_Automation$/));
  expect(calls("osascript")).toEqual(asked);
});

test("removal asks first, keeps drafts, and is not undone by the timer", async () => {
  vi.stubEnv("HOME", mac.folder);
  const alfred = "Library/Caches/com.runningwithcrayons.Alfred/Workflow Data/app.mailspur.alfred";
  mkdirSync(join(mac.folder, alfred, "previews"), { recursive: true });
  writeFileSync(join(mac.folder, alfred, "previews/0123456789abcdef.txt"), "A message");
  cli("draft", "new", "--no-open", file("plan.txt"));
  launch(<ManageMailspur />);
  await choose("Remove Mailspur’s Data");
  await row(/^Remove \d+ KB of/);
  expect(existsSync(join(home(), "index.sqlite"))).toBe(true);
  await choose("Remove, and Keep Drafts");
  await waitFor(() => expect(titles()[0]).toBe("There is no index yet."));

  environment.launchType = "background";
  await refreshIndex();
  expect(updateCommandMetadata).toHaveBeenCalledWith({ subtitle: "No index. A search builds it." });
  expect(readdirSync(home())).toEqual(["drafts"]);
  expect(readdirSync(join(mac.folder, alfred))).toEqual(["removed"]);
});

test("> in Search Mail lists the same, and removing from there ends its resident process", async () => {
  vi.stubEnv("HOME", mac.folder);
  launch(<SearchMail fallbackText="?" />);
  await choose("Search", ">");
  await row("Check This Mac");
  await search("> rebuild");
  expect(titles()).toEqual(["Rebuild"]);
  await search("> remove");
  const resident = readdirSync(home()).find((name) => name.startsWith("running."));
  await choose("Remove Mailspur’s Data");
  await choose("Remove, and Keep Drafts");
  await toasted({ title: expect.stringMatching(/^Removed/) });
  await waitFor(() =>
    expect(() => process.kill(Number(resident!.split(".")[1]), 0)).toThrow("ESRCH"),
  );
  await search("");
  expect(view().getByRole("status").textContent).toContain("There is no index yet.");
  expect(existsSync(home())).toBe(false);
});

/** With the default folders, and so with an index that is to be guarded. */
function asInstalled() {
  ownStore();
  vi.stubEnv("HOME", join(mac.folder, "demo"));
  vi.stubEnv("XDG_DATA_HOME", "");
  const indexed = home();
  delete preferences.MAILSPUR_HOME;
  delete preferences.MAILSPUR_MAIL_ROOT;
  const guarded = join(mac.folder, "demo/Library/Mail/Mailspur.noindex");
  return { indexed, guarded };
}

test("the index is opened after a warning, and guarded again", async () => {
  const { indexed, guarded } = asInstalled();
  renameSync(indexed, guarded);
  launch(<ManageMailspur />);
  await choose("Index Access");
  await row("Let any program read the index?");
  await choose("Open the Index");
  await toasted({ title: expect.stringMatching(/^The index is open/) });
  expect(existsSync(join(guarded, "index.sqlite"))).toBe(false);
  await choose("Index Access");
  await choose("Guard the Index");
  await toasted({ title: expect.stringMatching(/^The index is guarded/) });
  expect(cli("status").index.path).toBe(join(guarded, "index.sqlite"));
});

test("the reason why the index cannot be guarded can be read in full", async () => {
  launch(<ManageMailspur />);
  await choose("Index Access");
  await choose("Read in Full", /^The index is open, because/);
  expect(view().getByRole("article").textContent).toContain("Empty that setting");
});

test("a guard that cannot be made leads to the question, and its cause is not stored", async () => {
  writeFileSync(asInstalled().guarded, "In the way");
  launch(<SearchMail />);
  await choose("Index Access");
  await row("Let any program read the index?");
  await refreshIndex();
  const subtitle = "Something is wrong. Search Mail says what.";
  expect(updateCommandMetadata).toHaveBeenCalledWith({ subtitle });
});

test("with no Python, Return starts Apple's installer", async () => {
  standIn("xcode-select", `echo "$*" >> "${mac.folder}/xcode-select.log"`);
  const env = { PATH: join(mac.folder, "bin") };
  const launcher = join(environment.assetsPath, "backend/launch.sh");
  const reply = execFileSync("/bin/sh", [launcher, "raycast", "screen"], { env, encoding: "utf8" });
  const { name, title, effect } = JSON.parse(reply).error.remedies[0];
  expect([title, effect]).toEqual(["Install Python", "run"]);
  expect(await perform({ name, title })).toBe(true);
  expect(calls("xcode-select")).toEqual(["--install"]);
});
