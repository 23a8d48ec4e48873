import { waitFor } from "@testing-library/react";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { markedUpSheets } from "../src/api/text";
import { Piece } from "../src/api/types";
import SearchAttachments from "../src/search-attachments";
import SearchMail from "../src/search-mail";
import { calls, choose, launch, ownStore, search, view } from "./mac";
import { Clipboard } from "./raycast";

/** Text is read from Mail's file when it is shown. The length stays, since the file states it. */
function rewriteMessage(text: string, replacement: string) {
  const store = ownStore();
  const names = readdirSync(store, { recursive: true, encoding: "utf8" });
  for (const name of names.filter((each) => each.endsWith(".emlx"))) {
    const stored = readFileSync(join(store, name), "latin1");
    const changed = stored.replace(text, replacement.padEnd(text.length));
    if (changed !== stored) writeFileSync(join(store, name), changed, "latin1");
  }
}

test("a message is one key from its row, and a link or a code two", async () => {
  rewriteMessage("Ci-joint la facture des travaux.", "Code: 048213 http://a.example/f");
  launch(<SearchMail fallbackText="FA-2023/0412" />);
  await choose("Read", "Notre facture");
  await view().findByText(/Attachments: facture\.pdf/);

  await choose("Open or Copy a Link in It");
  await choose("Copy", "a.example");
  expect(Clipboard.copy).toHaveBeenLastCalledWith("http://a.example/f");
  await choose("Open Link", "a.example");
  await waitFor(() => expect(calls("open")).toEqual(["http://a.example/f"]));

  await choose("Copy Code, Phone or IBAN");
  await choose("Copy", "048213");
  expect(Clipboard.copy).toHaveBeenLastCalledWith("048213");
});

test("a spreadsheet is read as a table, one key from its row", async () => {
  launch(<SearchAttachments />);
  await search("decompte xlsx");
  await choose("Read", "Décompte.xlsx");
  await view().findByText(
    /\| Poste \| Montant \| Date \|\s\| --- \| --- \| --- \|\s\| Gros œuvre \|/,
  );
});

test("a table keeps its empty cells, and no cell can add one", () => {
  const pieces: Piece[] = [
    ["Sheet: Lots\nTitre\tA\n\t\t", false],
    ["zinc", true],
    ["\na|b\t\t3\n\nTotal", false],
  ];
  expect(markedUpSheets(pieces).split("\n")).toEqual([
    "Sheet&#58; Lots",
    "",
    "| Titre | A |  |",
    "| --- | --- | --- |",
    "|  |  | **zinc** |",
    "| a&#124;b |  | 3 |",
    "",
    "Total",
  ]);
});
