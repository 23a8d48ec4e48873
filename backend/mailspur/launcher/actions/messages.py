"""Acting on a message."""

from __future__ import annotations

from mailspur.handoff.apps import open_item
from mailspur.launcher.screen import Outcome, Request
from mailspur.messages import in_mail
from mailspur.messages.read import require_openable
from mailspur.model import FlagColor


def open_in_mail(request: Request) -> Outcome:
    in_mail.open_message(request.target)
    return Outcome()


def reply(request: Request) -> Outcome:
    in_mail.respond(request.target, "reply")
    return Outcome()


def reply_all(request: Request) -> Outcome:
    in_mail.respond(request.target, "reply-all")
    return Outcome()


def forward(request: Request) -> Outcome:
    in_mail.respond(request.target, "forward")
    return Outcome()


def mark_read(request: Request) -> Outcome:
    """The value has the id of each unread message, since a row is unread if any is."""
    ids = request.value.split()
    summaries = [in_mail.mark(id, read=True) for id in ids]
    if len(ids) == 1:
        return Outcome(summaries[0])
    return Outcome(" ".join([f"{len(ids)} messages:", *dict.fromkeys(summaries)]))


def mark_unread(request: Request) -> Outcome:
    return Outcome(in_mail.mark(request.target, read=False))


def set_flag(request: Request) -> Outcome:
    """The value is the colour. Without one, the flag is cleared."""
    color = FlagColor(request.value) if request.value else None
    return Outcome(in_mail.flag(request.target, color))


def move(request: Request) -> Outcome:
    """The value is the mailbox's key."""
    return Outcome(in_mail.move(request.target, int(request.value)))


def trash(request: Request) -> Outcome:
    return Outcome(in_mail.trash(request.target))


def open_web_link(request: Request) -> Outcome:
    open_item(require_openable(request.value))
    return Outcome()
