import { closeMainWindow, showToast, Toast } from "@raycast/api";
import { ask, noticeOf } from "./backend";
import { Notice } from "./types";

interface Outcome {
  summary?: string;
  notices?: Notice[];
}

/** Run a request that does something, and only afterwards say how it went. Returns whether it worked. */
export async function perform(title: string, request: string[], done?: string): Promise<boolean> {
  const progress = await showToast({ style: Toast.Style.Animated, title: `${title}…` });
  try {
    const { summary = done, notices = [] } = await ask<Outcome>(request);
    if (notices.length > 0) {
      const rest = notices.flatMap((notice) => [notice.message, notice.hint]).slice(1);
      await showToast({ style: Toast.Style.Failure, title: notices[0].message, message: rest.join(" ") });
    } else if (summary) {
      await showToast({ style: Toast.Style.Success, title: summary });
    } else {
      // Another app has come to the front.
      await progress.hide();
      await closeMainWindow();
    }
    return true;
  } catch (error) {
    const { message, hint } = noticeOf(error);
    await showToast({ style: Toast.Style.Failure, title: message, message: hint });
    return false;
  }
}
