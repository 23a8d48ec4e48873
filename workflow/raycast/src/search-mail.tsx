import { LaunchProps } from "@raycast/api";
import { Screen } from "./components/Screen";

export default function SearchMail({ fallbackText }: Partial<LaunchProps>) {
  const placeholder = "Search mail. Type ? for the syntax, > for the status and upkeep";
  return <Screen name="mail" query={fallbackText} placeholder={placeholder} staysReady />;
}
