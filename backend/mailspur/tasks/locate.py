"""Finding where a message is in Mail right now, and addressing one copy of it."""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

from mailspur import disk, settings
from mailspur.applemail.store import Store
from mailspur.errors import MailspurError
from mailspur.handoff.system import run_script
from mailspur.index.freshness import request_sync
from mailspur.index.originals import StoredCopy, stored_copies
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.tasks.sync import sync_messages


class Located(NamedTuple):
    message: Message
    copies: list[StoredCopy]
    shares_message_id: bool  # With a different message, so that a link could open either.

    def tell_mail(self, copy: StoredCopy, verb: str, *values: str) -> None:
        address = str(copy.row), copy.folder.account_id, copy.folder.path
        try:
            run_script("message", verb, *address, self.message.message_id, self.message.subject, *values)
        except MailspurError as error:
            if error.code == "gone":
                request_sync()
            raise


def locate(id: str) -> Located:
    """The index can be a moment behind Mail, so its copies are checked against the store first."""
    located = _look_up(id)
    present = _still_there(located)
    if present != located.copies and (fresh := catch_up(id)):
        located, present = fresh, _still_there(fresh)
    if not present:
        raise MailspurError("gone", f"“{located.message.title}” is no longer in Mail.", "Search again.")
    return located._replace(copies=present)


def catch_up(id: str) -> Located | None:
    """The message after a sync. None if it is gone, or if another sync is at work."""
    with disk.lock("write", wait=False) as held:
        if not held:
            return None
        sync_messages()
    try:
        return _look_up(id)
    except MailspurError as error:
        if error.code != "no_such_message":
            raise
    return None


def _look_up(id: str) -> Located:
    with Index() as index:
        message = index.message(id)
        query = "SELECT 1 FROM details own JOIN details other USING (id_hash) WHERE own.seq = ?1 AND other.seq <> ?1"
        return Located(message, stored_copies(index, message), bool(index.rows(f"{query} LIMIT 1", (message.seq,))))


def _still_there(located: Located) -> list[StoredCopy]:
    try:
        with closing(Store(settings.MAIL_ROOT.path())) as store:
            now = store.copies([copy.row for copy in located.copies])
    except MailspurError:
        return located.copies  # Without disk access, the script's own check has to do.
    places = {(copy.row, copy.mailboxes[0].path) for copy in now if copy.id == located.message.id}
    return [copy for copy in located.copies if (copy.row, copy.folder.path) in places]
