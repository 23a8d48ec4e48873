import { Screen } from "./components/Screen";

export default function SearchAttachments() {
  const placeholder = "Search attachments by name, content or sender";
  return <Screen name="files" placeholder={placeholder} staysReady />;
}
