"""Finding where a message is in Mail right now, and addressing one copy of it."""

from __future__ import annotations

import time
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

_SECONDS_FOR_A_TURN = 5


class Located(NamedTuple):
    message: Message
    copies: list[StoredCopy]
    shares_message_id: bool  # With a different message, so that a link could open either.

    def tell_mail(self, copy: StoredCopy, verb: str, *values: str, by_label: bool = False) -> None:
        """`by_label` first seeks a Gmail message under its label, so that Mail knows which one it is to leave."""
        for mailbox in dict.fromkeys([copy.mailboxes[0], copy.folder] if by_label else [copy.folder]):
            address = str(copy.row), mailbox.account_id, mailbox.path
            try:
                run_script("message", verb, *address, self.message.message_id, self.message.subject, *values)
                return
            except MailspurError as error:
                if error.code != "gone":
                    raise
                if mailbox is copy.folder:
                    request_sync()
                    raise


def locate(id: str) -> Located:
    """The index can be a moment behind Mail, so its copies are checked against the store first."""
    located = _look_up(id)
    present = _still_there(located)
    if present != located.copies and (fresh := catch_up(id, time.monotonic() + _SECONDS_FOR_A_TURN)):
        located, present = fresh, _still_there(fresh)
    if not present:
        raise MailspurError("gone", f"“{located.message.title}” is no longer in Mail.", "Search again.")
    return located._replace(copies=present)


def catch_up(id: str, deadline: float) -> Located | None:
    """The message after a sync, or None if it is gone."""
    while True:
        with disk.lock("write", wait=False) as held:
            if held:
                sync_messages()
                break
        if time.monotonic() > deadline:
            raise MailspurError("index_busy", "The index is still catching up with Mail.", "Try again in a moment.")
        time.sleep(0.1)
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
