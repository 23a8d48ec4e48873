import { Screen } from "./components/Screen";

export default function ManageMailspur() {
  return <Screen name="upkeep" effect="list" placeholder="Filter by name" />;
}
