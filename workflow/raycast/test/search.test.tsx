import { fireEvent, render, waitFor, within } from "@testing-library/react";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { markedUp } from "../src/api/text";
import { Piece } from "../src/api/types";
import refreshIndex from "../src/refresh-index";
import SearchMail from "../src/search-mail";
import {
  askBackend,
  calls,
  choose,
  launch,
  mac,
  row,
  search,
  selectedTitle,
  standIn,
  titles,
  type,
  view,
} from "./mac";
import {
  Clipboard,
  Detail,
  environment,
  openExtensionPreferences,
  preferences,
  showToast,
  updateCommandMetadata,
} from "./raycast";

const CERTIFICATE = "Votre attestation de vigilance";

test("a message is found, shown with its words marked, opened and linked", async () => {
  launch(<SearchMail />);
  await search("ATTESTATION valab");
  const message = await row(CERTIFICATE);
  await message.findByText("valable", { selector: "strong" });
  message.getByText("From: Urssaf <contact@urssaf.example>");
  message.getByText(/^In: Gmail ▸ Administratif/);
  message.getByText("Attachments: attestation-2018.pdf");

  await choose("Copy Link", CERTIFICATE);
  await choose("Open in Mail", CERTIFICATE);
  await waitFor(() => expect(calls("open")).toEqual(Clipboard.copy.mock.calls[0]));
  expect(calls("open")[0]).toMatch(/^message:\/\/%3Cdemo-\d+@mail.example%3E$/);
});

test("results are in the backend's order, in sections, page after page", async () => {
  launch(<SearchMail />);
  await search("toiture");
  expect(within(view().getByLabelText("Top Hits")).getAllByRole("listitem")).toHaveLength(3);
  expect(titles()).toHaveLength(30);
  await choose("Scroll");
  const request = JSON.stringify({ query: "toiture", limit: 60 });
  const { rows } = askBackend("raycast", "screen", "mail", request);
  const expected = rows.map(({ title }: { title: string }) => title);
  await waitFor(() => expect(titles()).toEqual(expected));
});

test("the detail follows the selection", async () => {
  launch(<SearchMail />);
  await search("");
  fireEvent.click((await row("Harbour Yard drawings")).getByText("Harbour Yard drawings"));
  await view().findByText("Revision C is attached.");
});

test("each query selects its first row, and another page does not", async () => {
  launch(<SearchMail />);
  await search("toitur");
  const [first, second] = view().getAllByRole("listitem");
  const selected = () => view().getByRole("listitem", { current: true });
  fireEvent.click(second.querySelector("span")!);
  await choose("Scroll");
  await waitFor(() => expect(titles().length).toBeGreaterThan(30));
  expect(selected()).toBe(second);

  // The same row is first, and the selected one is still there.
  await search("toiture");
  await waitFor(() => expect(selected()).toBe(first));
  expect(second.isConnected).toBe(true);

  await search("toiture is:");
  await waitFor(() => expect(selectedTitle()).toBe("is:unread"));
});

test("the dropdown narrows to an account, and completions and suggestions change the query", async () => {
  launch(<SearchMail />);
  await search("");
  type("Account", "Gmail");
  await search("from:dup");
  expect(titles()).toEqual(["Devis lot 4", "from:jean.dupont@dupont-toitures.example"]);
  await choose("Complete Search", "Devis lot 4");
  view().getByDisplayValue("from:jean.dupont@dupont-toitures.example");

  await search("atestation");
  await choose("Search", "Did you mean “attestation”?");
  await row(CERTIFICATE);
});

test("a slow answer never overwrites a newer one", async () => {
  const python = readFileSync(join(environment.supportPath, "python"), "utf8").trim();
  const slowly = `trap '' TERM; sleep 1; "${python}" "$@"; exit`;
  standIn("slow", `case "$*" in *kbis*) ${slowly};; esac; exec "${python}" "$@"`);
  writeFileSync(join(environment.supportPath, "python"), `\n${mac.folder}/bin/slow\n`);
  launch(<SearchMail />);
  type("Search", "kbis");
  await new Promise((resolve) => setTimeout(resolve, 200));
  await search("vigilance");
  await new Promise((resolve) => setTimeout(resolve, 2000));
  expect(titles()).toEqual([CERTIFICATE]);
});

test("mail text loads nothing and formats nothing", () => {
  const text =
    "![](https://t.example/p.gif) <img src=x> [a](b) `c` *d* \\(e\\) &amp;\n# f\n    g\n- h\n===";
  const pieces: Piece[] = [
    ["mot", true],
    [` ${text}`, false],
  ];
  const article = render(<Detail markdown={markedUp(pieces)} />).container.querySelector(
    "article",
  )!;
  expect(new Set([...article.querySelectorAll("*")].map((each) => each.tagName))).toEqual(
    new Set(["P", "STRONG", "BR"]),
  );
  expect(article.textContent!.replaceAll("\u00a0", " ").trim()).toBe(`mot ${text}`);
});

test("the first search builds the index and shows its progress", async () => {
  rmSync(preferences.MAILSPUR_HOME as string, { recursive: true });
  launch(<SearchMail fallbackText="vigilance" />);
  await row(/^Indexing your mail/);
  await row(CERTIFICATE);
  await search("vigilance");
});

test("no Python, no match and a stale index each come with a remedy", async () => {
  launch(<SearchMail />);
  preferences.MAILSPUR_PYTHON = "/no/python";
  await search("x");
  await choose("Open Preferences");
  expect(openExtensionPreferences).toHaveBeenCalled();

  preferences.MAILSPUR_PYTHON = "";
  await search("zzzz $(x) '");
  expect(view().getByRole("status").textContent).toContain("No match");
  await choose("Show Syntax");
  await row("is:unread");

  preferences.MAILSPUR_MAIL_ROOT = "/gone";
  await search("vigilance");
  expect(titles()[0]).toBe(CERTIFICATE);
  (await row(/^Results are stale/)).getByText("Open Preferences");
});

test("a refused disk is remedied by the settings pane", async () => {
  writeFileSync(`${preferences.MAILSPUR_HOME}/sync.requested`, "");
  const failure = { code: "no_access", message: "No access.", hint: "Turn it on." };
  const state = `${preferences.MAILSPUR_HOME}/cache/mailspur-state`;
  mkdirSync(state, { recursive: true });
  writeFileSync(`${state}/sync.attempts.Raycast`, JSON.stringify({ failure }));
  launch(<SearchMail />);
  await choose("Open Full Disk Access");
  await waitFor(() => expect(calls("open")[0]).toMatch(/Privacy_AllFiles$/));
});

test("a failure of an action is said", async () => {
  standIn("open", "echo broken >&2; exit 1");
  launch(<SearchMail fallbackText="vigilance" />);
  await choose("Open in Mail", CERTIFICATE);
  const failure = { style: "Failure", title: "macOS could not open it: broken" };
  await waitFor(() => expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining(failure)));
});

test("the background command builds the index without Mail", async () => {
  rmSync(preferences.MAILSPUR_HOME as string, { recursive: true });
  await waitFor(
    async () => {
      await refreshIndex();
      expect(updateCommandMetadata).toHaveBeenLastCalledWith({
        subtitle: expect.stringMatching(/^\d+ messages$/),
      });
    },
    { interval: 300 },
  );
  expect([...calls("osascript"), ...calls("open")]).toEqual([]);
});
