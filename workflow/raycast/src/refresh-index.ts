import { environment, updateCommandMetadata } from "@raycast/api";
import { ask, noticeOf } from "./api/backend";

/** The sync runs detached, since Raycast ends a background command that takes long. */
export default async function refreshIndex() {
  const request = { value: environment.launchType };
  const subtitle = await ask<{ status: string }>(["data", "status", request]).then(
    ({ status }) => status,
    (error) => noticeOf(error).message,
  );
  await updateCommandMetadata({ subtitle });
}
