"""Acting on a message, or on a conversation."""

from __future__ import annotations

from mailspur.handoff.apps import open_item
from mailspur.launcher.screen import Outcome, Request
from mailspur.messages import filing, in_mail
from mailspur.messages.read import require_openable
from mailspur.messages.selection import Selection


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


def archive(request: Request) -> Outcome:
    return _outcome(filing.archive(Selection.of_row(request.target, request.value)))


def mark_read(request: Request) -> Outcome:
    return _outcome(filing.mark(Selection.of_row(request.target, request.value), read=True))


def mark_unread(request: Request) -> Outcome:
    return _outcome(filing.mark(Selection.of_row(request.target, request.value), read=False))


def set_flag(request: Request) -> Outcome:
    """The value is the colour. Without one, the flag is cleared."""
    return _outcome(filing.flag(Selection([request.target]), request.value or None))


def move(request: Request) -> Outcome:
    """The value starts with the mailbox's key."""
    key, _, shown = request.value.partition(" ")
    return _outcome(filing.move(Selection.of_row(request.target, shown), int(key)))


def trash(request: Request) -> Outcome:
    return _outcome(filing.trash(Selection.of_row(request.target, request.value)))


def _outcome(filed: filing.Filed) -> Outcome:
    if filed.failure:
        raise filed.failure
    return Outcome(filed.summary)


def open_web_link(request: Request) -> Outcome:
    open_item(require_openable(request.value))
    return Outcome()
