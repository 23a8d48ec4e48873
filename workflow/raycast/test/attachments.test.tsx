import { fireEvent, waitFor } from "@testing-library/react";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import SearchAttachments from "../src/search-attachments";
import SearchMail from "../src/search-mail";
import { calls, choose, cli, launch, mac, row, search, titles, view } from "./mac";
import { preferences, showToast } from "./raycast";

function toldThatMailChoosesTheSender() {
  const toast = expect.objectContaining({ title: expect.stringMatching(/^Mail will choose/) });
  return waitFor(() => expect(showToast).toHaveBeenLastCalledWith(toast));
}

test("a file is found by what it says, previewed, opened and saved", async () => {
  preferences.MAILSPUR_SAVE_FOLDER = `${mac.folder}/Saved`;
  launch(<SearchAttachments />);
  await search("greffe nantes");
  expect(titles()).toEqual(["Kbis.pdf"]);
  await (await row("Kbis.pdf")).findByText("Quick Look");
  const preview = view().getByRole("listitem").dataset.quickLook;
  expect(preview).toMatch(/\/home\/cache\/.*\/Kbis\.pdf$/);

  await choose("Open", "Kbis.pdf");
  await waitFor(() => expect(calls("open")[0]).toMatch(/\/opened\.noindex\/.*\/Kbis\.pdf$/));
  await choose("Save", "Kbis.pdf");
  await waitFor(() =>
    expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ style: "Success" })),
  );
  expect(readFileSync(`${mac.folder}/Saved/Kbis.pdf`)).toEqual(readFileSync(preview!));
});

test("a file is passed on in a new draft", async () => {
  launch(<SearchAttachments />);
  await search("kbis");
  await choose("Attach to New Draft", "Kbis.pdf");
  await choose("Open Draft in Mail");
  await toldThatMailChoosesTheSender();
  expect(cli("draft", "list").drafts).toMatchObject([{ attachments: [{ name: "Kbis.pdf" }] }]);
});

test("a message's row names the file that matched", async () => {
  launch(<SearchMail fallbackText="lucarnes" />);
  (await row("Devis lot 4")).getByText(/ match: 11 Apr 2023 · 📎 Plan toiture.pdf/);
  view().getByText("Found In: Plan toiture.pdf");
});

test("every match is saved with one key after the query, and identical files once", async () => {
  preferences.MAILSPUR_SAVE_FOLDER = `${mac.folder}/Saved`;
  launch(<SearchAttachments />);
  await search("decompte xlsx");
  const [saveAll] = view().getAllByText(/^Save All \(2 files, \d+ KB\)$/);
  fireEvent.click(saveAll);
  await waitFor(() =>
    expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ style: "Success" })),
  );
  expect(readdirSync(`${mac.folder}/Saved`)).toEqual([
    "2024-01-15 Noé Lefèvre - Décompte.xlsx",
    "2024-02-19 Noé Lefèvre - Décompte.xlsx",
  ]);
});

test("every match is attached to one draft with two keys after the query", async () => {
  launch(<SearchAttachments />);
  await search("decompte xlsx");
  fireEvent.click(view().getAllByText(/^Attach All to New Draft \(2 files/)[0]);
  await choose("Open Draft in Mail");
  await toldThatMailChoosesTheSender();
  expect(cli("draft", "list").drafts[0].attachments).toMatchObject([
    { name: "2024-01-15 Noé Lefèvre - Décompte.xlsx" },
    { name: "2024-02-19 Noé Lefèvre - Décompte.xlsx" },
  ]);
});
