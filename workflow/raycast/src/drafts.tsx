import { Screen } from "./components/Screen";

export default function Drafts() {
  const placeholder = "Search drafts, or a file to start one from";
  return <Screen name="drafts" placeholder={placeholder} staysReady />;
}
