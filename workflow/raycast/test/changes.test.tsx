import { fireEvent, waitFor } from "@testing-library/react";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import SearchAttachments from "../src/search-attachments";
import SearchMail from "../src/search-mail";
import { choose, cli, launch, mac, ownStore, search, selectedTitle, titles, view } from "./mac";
import { preferences, showToast } from "./raycast";

const CHECKING = "Checking for new mail…";
const NEWEST = "Clés de la cave";
const MARK_DELETED = `
import sqlite3, sys
database, deleted, subject = sys.argv[1:]
with sqlite3.connect(database) as db:
    db.execute(
        "UPDATE messages SET deleted = ? WHERE subject IN (SELECT ROWID FROM subjects WHERE subject = ?)",
        (deleted, subject),
    )`;

/** Takes mail out of the store and the index. The function returned has it arrive in Mail. */
function holdBack(subject: string) {
  const database = `${ownStore()}/V10/MailData/Envelope Index`;
  const mark = (deleted: string) =>
    execFileSync("python3", ["-c", MARK_DELETED, database, deleted, subject]);
  mark("1");
  cli("sync");
  return () => mark("0");
}

test("the first row is the new mail, or says that it is being checked for", async () => {
  holdBack(NEWEST)();
  launch(<SearchMail />);
  await waitFor(() => expect(titles().length).toBeGreaterThan(0));
  expect([NEWEST, CHECKING]).toContain(titles()[0]);
  await waitFor(() => expect(selectedTitle()).toBe(NEWEST));
});

test("mail that comes while the view is open takes the selection from that row", async () => {
  const arrive = holdBack(NEWEST);
  launch(<SearchMail />);
  await search("cav");
  arrive();
  writeFileSync(`${preferences.MAILSPUR_HOME}/sync.requested`, "");
  fireEvent.change(view().getByLabelText("Search"), { target: { value: "" } });
  await waitFor(() => expect(selectedTitle()).toBe(CHECKING));
  await waitFor(() => expect(selectedTitle()).toBe(NEWEST));
});

async function matchesChangeUnderTheRow() {
  const arrive = holdBack(cli("files", "pdf").results[0].message.subject);
  launch(<SearchAttachments />);
  await search("pdf");
  arrive();
  cli("sync");
  return cli("files", "pdf").total;
}

test("Save All saves nothing but what its row said, and then shows the new figures", async () => {
  preferences.MAILSPUR_SAVE_FOLDER = `${mac.folder}/Saved`;
  const count = await matchesChangeUnderTheRow();
  fireEvent.click(view().getAllByText(/^Save All/)[0]);
  const [again] = await view().findAllByText(new RegExp(`^Save All \\(${count} files`));
  expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ style: "Failure" }));
  expect(existsSync(`${mac.folder}/Saved`)).toBe(false);
  fireEvent.click(again);
  await waitFor(() =>
    expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ style: "Success" })),
  );
  expect(existsSync(`${mac.folder}/Saved`)).toBe(true);
});

test("Attach All asks again", async () => {
  const count = await matchesChangeUnderTheRow();
  fireEvent.click(view().getAllByText(/^Attach All to New Draft/)[0]);
  await choose("Attach All to New Draft", new RegExp(`^Attach ${count} files`));
  await view().findByText("Open Draft in Mail");
});
