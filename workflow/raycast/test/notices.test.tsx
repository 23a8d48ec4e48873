import { waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import Drafts from "../src/drafts";
import SearchMail from "../src/search-mail";
import { backendAnswers, calls, choose, launch, row, titles, view } from "./mac";
import { closeMainWindow } from "./raycast";

function listing(codes: string[], again_after = 0, remedy?: { name: string }) {
  const rows = codes.map((code) => ({
    id: code,
    kind: "notice",
    section: "Status",
    title: `About ${code}`,
    subtitle: `Hint for ${code}`,
    offers: remedy ? [remedy.name] : [],
  }));
  return { rows, actions: remedy && { [remedy.name]: remedy }, again_after };
}

test("the first build shows its progress before anything is typed", async () => {
  backendAnswers(listing(["indexing"], 0.5));
  launch(<SearchMail />);
  (await row("About indexing")).getByText("Hint for indexing", { selector: "small" });
});

test("no notice hides another, and progress without a sync is not polled", async () => {
  backendAnswers(listing(["reading_attachments", "no_match"]));
  launch(<SearchMail fallbackText="devis" />);
  await waitFor(() => expect(titles()).toEqual(["About reading_attachments", "About no_match"]));
  await new Promise((resolve) => setTimeout(resolve, 1000));
  expect(calls("backend")).toHaveLength(1);
});

test("Return on a notice performs its remedy and searches again", async () => {
  const remedy = { name: "force-sync", title: "Sync Anyway", effect: "run" };
  backendAnswers({ ...listing(["check_failed"], 0, remedy), summary: "Syncing anyway." });
  launch(<SearchMail />);
  expect((await view().findAllByRole("button"))[0].textContent).toBe("Sync Anyway");
  await choose("Sync Anyway");
  await waitFor(() => expect(calls("backend")).toHaveLength(3));
  expect(calls("backend")[1]).toMatch(/^raycast run force-sync /);
  expect(closeMainWindow).not.toHaveBeenCalled();
});

test("notices that share a code have a row each", async () => {
  backendAnswers(listing(["bad_draft", "bad_draft"]));
  launch(<Drafts />);
  await waitFor(() => expect(titles()).toHaveLength(2));
});
