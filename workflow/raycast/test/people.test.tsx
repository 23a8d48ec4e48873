import { waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import AttachToDraft from "../src/attach-to-draft";
import { choose, file, launch, type, view } from "./mac";
import { getSelectedFinderItems, showToast } from "./raycast";

test("the form shows the sender, and says before and after when Mail will choose it", async () => {
  getSelectedFinderItems.mockResolvedValue([{ path: file("Solde.csv") }]);
  launch(<AttachToDraft />);
  await view().findByText("camille@icloud.example");
  type("To", "jean.dupont@dupont-toitures.example");
  await view().findByText(/^camille@.* \(Automatic\)$/);
  type("To", "stranger@x.example");
  await view().findByText("⚠︎ Mail Chooses the Sender");
  await choose("Open Draft in Mail");
  const notice = { title: "Mail will choose the sender." };
  await waitFor(() => expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining(notice)));
});
