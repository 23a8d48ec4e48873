"""Acting on an attachment, or on every match of a search for some."""

from __future__ import annotations

from mailspur.index.records import File
from mailspur.launcher.screen import Outcome, Request
from mailspur.messages import attachments, in_mail
from mailspur.search.answer import EveryMatch


def open_file(request: Request) -> Outcome:
    attachments.open_file(request.target)
    return Outcome()


def open_its_message(request: Request) -> Outcome:
    message_id, _, _ = request.target.partition(File.SEPARATOR)
    in_mail.open_message(message_id)
    return Outcome()


def copy(request: Request) -> Outcome:
    return Outcome(attachments.copy_to_clipboard(request.target))


def save(request: Request) -> Outcome:
    """One attachment, or all those of a message."""
    return Outcome(attachments.save(request.target).summary)


def save_all(request: Request) -> Outcome:
    search = EveryMatch.named_by(request.target)
    assert search, "Only the row of a search offers this."
    return Outcome(attachments.save_set(attachments.matching(search)).summary)


def preview(request: Request) -> dict[str, str]:
    """Quick Look needs a path, so the file of the selected row is copied out of Mail's store."""
    return {"path": str(attachments.unasked_copy(request.target))}
