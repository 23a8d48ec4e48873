"""What only Raycast has a place for: the help in its form, and the line under its timer."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from mailspur.drafts import attaching, completion, names, recipients, senders
from mailspur.drafts.draft import Draft
from mailspur.errors import MailspurError, Notice
from mailspur.launcher.draft_plan import DraftPlan
from mailspur.launcher.screen import Request
from mailspur.search.find import find_messages
from mailspur.sync.freshness import CHECKING
from mailspur.system import places
from mailspur.system.log import explain
from mailspur.system.pacing import AbandonedError

_PEOPLE_SHOWN = 8
# Raycast stores the status outside the guard, so it must not name a mailbox or quote a message.
_SAFE_AS_STATUS = ("indexing", "reading_attachments", "stale", "no_access", "newer_index")


def form_help(request: Request) -> dict[str, Any]:
    """The value is the form's plan, and the query is the list of recipients being typed."""
    plan = DraftPlan.unpack(request.value)
    addresses = {
        name: completion.complete_names(text)[0] for name, text in plan.fields.recipients.items()
    }
    draft = Draft(sender=plan.reply_sender())
    with suppress(MailspurError):  # They may be half typed.
        draft.to = recipients.parse_recipients(addresses["to"])
        draft.cc = recipients.parse_recipients(addresses["cc"])
        draft.bcc = recipients.parse_recipients(addresses["bcc"])
    sender = senders.choose(draft).person
    completions = completion.complete_recipients(request.query, _PEOPLE_SHOWN)
    warnings = attaching.size_warnings(attaching.encoded_size(attaching.measure(plan.files)))
    if plan.files:
        warnings += names.stranger_warnings(draft.everyone)
    return {
        "addresses": addresses,
        "completions": [{"title": each.title, "text": each.text} for each in completions],
        "question": completions[0].question if completions else "",
        "senders": senders.available(),
        "sender": sender.address if sender else "",
        "notices": [warning.to_json() for warning in warnings],
    }


def status(request: Request) -> dict[str, Any]:
    """It starts a sync if one is due. The value says whether the user or the timer asks."""
    # Only the user starts a first build, or the timer would undo a removal.
    if request.value == "background" and not (places.has_index() or places.obstacle()):
        return {"status": "No index. A search builds it."}
    try:
        answer = find_messages("", limit=1, live=True)
    except AbandonedError:
        raise
    except Exception as error:  # noqa: BLE001 - whatever it says must not become the status
        return _status_of(explain(error))
    # The status stays until the next run, long after a check for new mail has ended.
    if lasting := [notice for notice in answer.notices if notice.code != CHECKING]:
        return _status_of(lasting[0])
    return {"status": f"{answer.coverage['messages']:,} messages"}


def _status_of(notice: Notice) -> dict[str, Any]:
    if notice.code in _SAFE_AS_STATUS:
        return {"status": notice.message}
    return {"status": "Something is wrong. Search Mail says what."}
