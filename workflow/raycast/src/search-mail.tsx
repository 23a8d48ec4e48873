import { LaunchProps } from "@raycast/api";
import { Messages } from "./components/Messages";

export default function SearchMail({ fallbackText }: Partial<LaunchProps>) {
  return <Messages query={fallbackText} />;
}
