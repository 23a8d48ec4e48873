import { closeMainWindow, openExtensionPreferences, showToast, Toast } from "@raycast/api";
import { ask, noticeOf } from "./backend";
import { Notice, Offer } from "./types";

interface Outcome {
  summary?: string;
  notices?: Notice[];
}

/** Perform an action, and only afterwards say how it went. Returns whether it worked. */
export async function perform(
  offer: Pick<Offer, "name" | "title" | "target" | "value">,
): Promise<boolean> {
  const { name, title, target, value } = offer;
  const progress = await showToast({ style: Toast.Style.Animated, title: `${title}…` });
  try {
    const { summary, notices = [] } = await ask<Outcome>(["run", name, { target, value }]);
    if (notices.length > 0) {
      await tell(notices);
    } else if (summary) {
      await showToast({ style: Toast.Style.Success, title: summary });
    } else {
      // Another app has come to the front.
      await progress.hide();
      await closeMainWindow();
    }
    return true;
  } catch (error) {
    await tell([noticeOf(error)]);
    return false;
  }
}

export async function tell(notices: Notice[]) {
  const [title, ...rest] = notices.flatMap(({ message, hint }) => [message, hint]);
  await showToast({
    style: Toast.Style.Failure,
    title,
    message: rest.join(" "),
    primaryAction: onToast(notices[0].remedies?.[0]),
  });
}

/** A toast has no list to lead to, so it takes only some remedies. */
function onToast(remedy?: Offer): Toast.ActionOptions | undefined {
  if (remedy?.effect === "run") return { title: remedy.title, onAction: () => perform(remedy) };
  if (remedy?.effect === "preferences") {
    return { title: remedy.title, onAction: openExtensionPreferences };
  }
  return undefined;
}
