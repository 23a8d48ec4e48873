import { Form, getSelectedFinderItems } from "@raycast/api";
import { useEffect, useState } from "react";
import { DraftForm } from "./components/DraftForm";

export default function AttachToDraft() {
  const [selection, setSelection] = useState<string[]>();
  useEffect(() => {
    getSelectedFinderItems().then(
      (items) => setSelection(items.map(({ path }) => path)),
      // It rejects unless Finder is in front. The form's picker is then the way.
      () => setSelection([]),
    );
  }, []);
  return selection ? <DraftForm initialFiles={selection} /> : <Form isLoading />;
}
