import { fireEvent, waitFor } from "@testing-library/react";
import { mkdirSync, renameSync, truncateSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import AttachToDraft from "../src/attach-to-draft";
import Drafts from "../src/drafts";
import SearchMail from "../src/search-mail";
import { calls, choose, cli, file, launch, row, search, titles, type, view } from "./mac";
import {
  closeMainWindow,
  confirmAlert,
  getSelectedFinderItems,
  popToRoot,
  showToast,
} from "./raycast";

test("the Finder selection becomes a draft, with a completed recipient", async () => {
  getSelectedFinderItems.mockResolvedValue([{ path: file("-Décompte.xlsx") }]);
  launch(<AttachToDraft />);
  await view().findByText("camille@icloud.example");
  type("To", "helene.martin@cabinet-martin.example, dup");
  await view().findByText(/^⌘L adds Jean Dupont/);
  await choose("Complete Recipient");
  type("From", "camille@icloud.example");
  type("Text", "--help");
  await choose("Open Draft in Mail");
  await waitFor(() => expect(popToRoot).toHaveBeenCalled());
  expect(closeMainWindow).toHaveBeenCalled();

  const { draft } = cli("draft", "show", cli("draft", "list").drafts[0].path);
  expect(draft).toMatchObject({
    subject: "-Décompte.xlsx",
    body: "--help",
    from: { address: "camille@icloud.example" },
    to: [
      { address: "helene.martin@cabinet-martin.example" },
      { address: "jean.dupont@dupont-toitures.example" },
    ],
  });
  expect(calls("open")).toEqual([`-a Mail ${draft.path}`]);
});

test("without Finder there is a picker, a size warning, and no draft for a bad address", async () => {
  getSelectedFinderItems.mockRejectedValue(new Error("Finder isn't the frontmost application"));
  launch(<AttachToDraft />);
  await view().findByLabelText("Files");
  const plans = file("plans.pdf");
  truncateSync(plans, 20_000_000);
  type("Files", plans);
  await view().findByText(/27.4 MB once encoded/);
  type("To", "nobody");
  await choose("Open Draft in Mail");
  const refusal = {
    title: "“nobody” is not an email address, nor a correspondent in your indexed mail.",
  };
  await waitFor(() => expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining(refusal)));
  expect(cli("draft", "list").drafts).toEqual([]);
  expect(popToRoot).not.toHaveBeenCalled();
});

test("names in Cc and Bcc stand for the addresses shown under them", async () => {
  getSelectedFinderItems.mockResolvedValue([]);
  launch(<AttachToDraft />);
  await view().findByLabelText("Cc");
  type("Cc", "martin");
  type("Bcc", "dupont");
  await view().findByText("→ helene.martin@cabinet-martin.example");
  await view().findByText("→ jean.dupont@dupont-toitures.example");
  await choose("Open Draft in Mail");
  await waitFor(() => expect(popToRoot).toHaveBeenCalled());
  expect(cli("draft", "list").drafts).toMatchObject([
    {
      cc: [{ address: "helene.martin@cabinet-martin.example" }],
      bcc: [{ address: "jean.dupont@dupont-toitures.example" }],
    },
  ]);
});

test("a draft is corrected in a form, and what is not touched stays", async () => {
  const { id } = cli("search", "from:dupont").results[0];
  const files = [file("Plan.pdf"), file("Tarifs.xlsx")];
  const before = cli(
    "draft",
    "new",
    "--no-open",
    `--reply-to=${id}`,
    "--body=Voici.",
    ...files,
  ).draft;
  launch(<Drafts />);
  await choose("Edit", before.subject);
  expect(await view().findByLabelText("Text")).toHaveProperty("value", "Voici.");
  type("Cc", "martin");
  await view().findByText("→ helene.martin@cabinet-martin.example");
  type("Text", "Voici le plan.");
  fireEvent.click(view().getByLabelText("Tarifs.xlsx"));
  await choose("Save Changes");
  await waitFor(() => expect(titles()).toContain(before.subject));

  expect(cli("draft", "show", before.path).draft).toMatchObject({
    subject: before.subject,
    from: before.from,
    to: before.to,
    cc: [{ address: "helene.martin@cabinet-martin.example" }],
    body: before.body.replace("Voici.", "Voici le plan."),
    attachments: [{ name: "Plan.pdf" }],
  });
  expect(calls("open")).toEqual([]);
});

test("the Finder selection can join a draft that waits", async () => {
  const { path } = cli("draft", "new", "--no-open", "--subject=Pièces").draft;
  getSelectedFinderItems.mockResolvedValue([{ path: file("Solde.csv") }]);
  launch(<AttachToDraft />);
  await choose("Add to “Pièces”");
  await waitFor(() => expect(popToRoot).toHaveBeenCalled());
  expect(calls("open")).toEqual([`-a Mail ${path}`]);
  expect(cli("draft", "list").drafts).toMatchObject([{ attachments: [{ name: "Solde.csv" }] }]);
});

test("with no draft, Return is for a new one and attaches no file unasked", async () => {
  launch(<Drafts />);
  await row("New Draft");
  expect(titles()[0]).toBe("New Draft");
  expect(titles().length).toBeGreaterThan(1);
});

test("the list of drafts finds a file to start one from", async () => {
  launch(<Drafts />);
  await search("kbis");
  await choose("Attach", "Kbis.pdf");
  await choose("Open Draft in Mail");
  await waitFor(() => expect(popToRoot).toHaveBeenCalled());
  expect(cli("draft", "list").drafts).toMatchObject([{ attachments: [{ name: "Kbis.pdf" }] }]);
});

test("a draft is previewed, added to, opened, discarded and restored", async () => {
  const { path } = cli("draft", "new", "--no-open", "--subject=Pièces", "--body=*Bonjour*").draft;
  launch(<Drafts />);
  await (await row("Pièces")).findByText("*Bonjour*");
  await choose("Add Files", "Pièces");
  await view().findByLabelText("Files");
  type("Files", file("Solde.csv"));
  await choose("Find Files to Attach");
  await search("kbis");
  await choose("Attach", "Kbis.pdf");
  await waitFor(() => view().getByLabelText("Files"));
  await choose("Add to Draft");
  await waitFor(() => view().getByText("Attachments: Solde.csv, Kbis.pdf"));

  await choose("Open in Mail", "Pièces");
  await waitFor(() => expect(calls("open")).toEqual([`-a Mail ${path}`]));
  confirmAlert.mockResolvedValue(true);
  await choose("Discard", "Pièces");

  await choose("Search", "Discarded drafts");
  await (await row("Restore “Pièces”")).findByText("*Bonjour*");
  await choose("Restore", "Restore “Pièces”");
  await waitFor(() => expect(titles()).toEqual([]));
  expect(cli("draft", "list").drafts).toMatchObject([{ path }]);
});

test("a draft that was filed as sent is listed and restored", async () => {
  const { path } = cli("draft", "new", "--no-open", "--subject=Pièces").draft;
  mkdirSync(join(dirname(path), "sent"));
  renameSync(path, join(dirname(path), "sent", basename(path)));
  launch(<Drafts />);
  await choose("Search", "Sent drafts");
  await choose("Restore", "Restore “Pièces”");
  await waitFor(() => expect(titles()).toEqual([]));
  await search("");
  await (await row("Pièces")).findByText("Open in Mail");
});

test("a reply to all takes a file from disk and a received one", async () => {
  const path = file("Solde.csv");
  launch(<SearchMail fallbackText="relance dupont" />);
  await choose("Reply All with a File", /^Relance/);
  await choose("Find Files to Attach");
  await search(path);
  await choose("Attach and Pick Another", "Solde.csv");
  await waitFor(() => expect(view().getByLabelText<HTMLInputElement>("Search").value).toBe(""));
  await search(path);
  (await row("Solde.csv")).getByText("Attached");
  await search("kbis");
  await choose("Attach", "Kbis.pdf");
  await waitFor(() => view().getByLabelText("Files"));
  await choose("Open Draft in Mail");
  await waitFor(() => expect(popToRoot).toHaveBeenCalled());
  expect(cli("draft", "list").drafts).toMatchObject([
    {
      subject: "Re: Relance : solde du lot 4",
      to: [{ address: "jean.dupont@dupont-toitures.example" }],
      cc: [],
      attachments: [{ name: "Solde.csv" }, { name: "Kbis.pdf" }],
    },
  ]);
});

test("the form shows the sender, and says before and after what is in doubt", async () => {
  getSelectedFinderItems.mockResolvedValue([{ path: file("Solde.csv") }]);
  launch(<AttachToDraft />);
  await view().findByText("camille@icloud.example");
  type("To", "jean.dupont@dupont-toitures.example");
  await view().findByText(/^camille@.* \(Automatic\)$/);
  type("To", "stranger@x.example");
  await view().findByText("⚠︎ Mail Chooses the Sender");
  await view().findByText(/^You have never exchanged mail with stranger@x.example/);
  await choose("Open Draft in Mail");
  const notice = { message: expect.stringContaining("Mail will choose the sender.") };
  await waitFor(() => expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining(notice)));
});
