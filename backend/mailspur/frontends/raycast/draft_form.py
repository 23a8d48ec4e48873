"""What the form for a new draft shows while it is being filled in."""

from __future__ import annotations

from mailspur.drafts import sizes
from mailspur.frontends.deferred import completion
from mailspur.frontends.raycast.replies import Reply
from mailspur.frontends.request import Request

_PEOPLE_SHOWN = 8


def draft_form(_: Request, typed: str, *paths: str) -> Reply:
    people = completion.complete_recipients(typed, _PEOPLE_SHOWN)
    warnings = sizes.warnings(sizes.encoded(sizes.measure(list(paths))))
    return {
        "completions": [{"title": str(person), "text": f"{text}, "} for person, text in people],
        "senders": completion.senders(),
        "notices": [warning.to_json() for warning in warnings],
    }
