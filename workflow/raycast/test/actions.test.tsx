import { waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import SearchMail from "../src/search-mail";
import {
  calls,
  choose,
  cli,
  file,
  launch,
  mac,
  row,
  search,
  standIn,
  titles,
  type,
  view,
} from "./mac";
import { closeMainWindow, showToast } from "./raycast";

const QUOTE = "Devis lot 4";

test("read, then the thread, then all mail with the person", async () => {
  launch(<SearchMail fallbackText="lucarnes" />);
  await choose("Read", QUOTE);
  await view().findByText(/charpente et couverture/);
  await choose("Show Thread");
  await waitFor(() => expect(titles()).toEqual([QUOTE, `Re: ${QUOTE}`, `Re: ${QUOTE}`]));
  await choose("All Mail with This Person", QUOTE);
  await waitFor(() => expect(titles()[0]).toBe("Relance : solde du lot 4"));
});

test("reply is Mail's own, and a reply with a file is a draft", async () => {
  launch(<SearchMail fallbackText="lucarnes" />);
  await choose("Reply All", QUOTE);
  await waitFor(() =>
    expect(calls("osascript")[0]).toMatch(/message.applescript mailspur reply-all \d+ /),
  );

  await choose("Reply with a File", QUOTE);
  await view().findByLabelText("Files");
  type("Files", file("Signé.pdf"));
  await choose("Open Draft in Mail");
  await waitFor(() => expect(closeMainWindow).toHaveBeenCalledTimes(2));
  expect(cli("draft", "list").drafts).toMatchObject([
    { subject: `Re: ${QUOTE}`, to: [{ name: "Jean Dupont" }] },
  ]);
});

test("a conversation's row is answered at its latest message", async () => {
  launch(<SearchMail fallbackText="lucarnes" />);
  const latest = cli("thread", cli("search", "lucarnes").results[0].id).results.at(-1);
  await view().findAllByText(/match: /);
  await choose("Reply", QUOTE);
  await waitFor(() => expect(calls("osascript")[0]).toContain(latest.message_id));
});

test("Archive takes what is in an Inbox, which on Gmail goes to All Mail", async () => {
  standIn(
    "osascript",
    `echo "$*" >> "${mac.folder}/osascript.log"; echo '1:2: error: (-600)' >&2; exit 1`,
  );
  launch(<SearchMail fallbackText="lucarnes" />);
  await choose("Archive (1 message)", QUOTE);
  await waitFor(() =>
    expect(calls("osascript")[0]).toMatch(/ move \d+ \S+ INBOX .*Tous les messages$/),
  );
  await row(QUOTE);
});

test("a message with no link and no code offers neither", async () => {
  launch(<SearchMail fallbackText="subject:cave" />);
  const actions = await row("Clés de la cave");
  await waitFor(() => expect(actions.queryByText(/Link in It|Copy Code/)).toBeNull());
  actions.getByText("Flag with a Color");
});

test("a name offers its person, to write to", async () => {
  launch(<SearchMail fallbackText="hélène" />);
  await choose("Write to This Person", "Hélène Martin");
  const to = await view().findByLabelText<HTMLInputElement>("To");
  expect(to.value).toBe("helene.martin@cabinet-martin.example");
});

test("mailboxes are completed as one types, and a refusal is said", async () => {
  standIn("osascript", "echo '1:2: execution error: Not authorized (-1743)' >&2; exit 1");
  launch(<SearchMail fallbackText="lucarnes" />);
  await choose("Move to Mailbox (2 messages)", QUOTE);
  await search("corb");
  expect(titles()).toEqual(["Corbeille"]);
  await choose("Move to Mailbox", "Corbeille");
  const refusal = {
    style: "Failure",
    title: expect.stringMatching(/^Raycast may not control Mail/),
  };
  await waitFor(() => expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining(refusal)));
  await row(QUOTE);
});
