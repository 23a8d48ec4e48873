import { updateCommandMetadata } from "@raycast/api";
import { ask, noticeOf } from "./api/backend";

/** The sync runs detached, since Raycast ends a background command that takes long. */
export default async function refreshIndex() {
  const subtitle = await ask<{ status: string }>(["raycast", "refresh"]).then(
    ({ status }) => status,
    (error) => noticeOf(error).message,
  );
  await updateCommandMetadata({ subtitle });
}
