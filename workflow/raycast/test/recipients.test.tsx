import { expect, test } from "vitest";
import AttachToDraft from "../src/attach-to-draft";
import { cli, file, launch, type, view } from "./mac";
import { getSelectedFinderItems } from "./raycast";

test("people come before the drafts to add to", async () => {
  cli("draft", "new", "--no-open", "--subject=Pièces", "--to=Jean Dupont");
  getSelectedFinderItems.mockResolvedValue([{ path: file("Solde.csv") }]);
  launch(<AttachToDraft />);
  await view().findByLabelText("To");
  type("To", "dup");
  await view().findByText(/^⌘L adds Jean Dupont/);
  const actions = view().getAllByRole("button");
  expect(actions.slice(-2).map((action) => action.textContent)).toEqual([
    "Complete Recipient",
    "Add to “Pièces”",
  ]);
});
