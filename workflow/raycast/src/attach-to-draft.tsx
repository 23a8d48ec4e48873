import { Form, getSelectedFinderItems } from "@raycast/api";
import { useEffect, useState } from "react";
import { Screen } from "./components/Screen";

export default function AttachToDraft() {
  const [selection, setSelection] = useState<string[]>();
  useEffect(() => {
    getSelectedFinderItems().then(
      (items) => setSelection(items.map(({ path }) => path)),
      // It rejects unless Finder is in front. The form's picker is then the way.
      () => setSelection([]),
    );
  }, []);
  if (!selection) return <Form isLoading />;
  return <Screen name="compose" value={JSON.stringify({ files: selection })} staysReady />;
}
