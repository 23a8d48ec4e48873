"""What the form for a new draft shows while it is being filled in."""

from __future__ import annotations

from contextlib import suppress

from mailspur.drafts import sizes
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError
from mailspur.launcher.deferred import completion
from mailspur.launcher.raycast.replies import Reply
from mailspur.launcher.request import Request

_PEOPLE_SHOWN = 8


def draft_form(_: Request, to: str, cc: str = "", reply_to: str = "", *paths: str) -> Reply:
    # A search has no use for these, and should not pay for them.
    from mailspur.drafts import senders
    from mailspur.drafts.draft import Draft

    completions = completion.complete_recipients(to, _PEOPLE_SHOWN)
    warnings = sizes.warnings(sizes.encoded(sizes.measure(list(paths))))
    draft = Draft(sender=senders.of_reply(reply_to) if reply_to else None)
    with suppress(MailspurError):  # They may be half typed.
        draft.to = parse_recipients(to)
        draft.cc = parse_recipients(cc)
    sender = senders.choose(draft)
    return {
        "completions": [{"title": each.title, "text": each.text} for each in completions],
        "question": completions[0].question if completions else "",
        "senders": senders.available(),
        "sender": sender.person.address if sender.person else "",
        "notices": [warning.to_json() for warning in warnings],
    }
