"""Finding where a message is in Mail right now, and addressing one copy of it."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.errors import (
    MailboxUnreachableError,
    MailspurError,
    MessageGoneError,
    NoSuchMessageError,
)
from mailspur.handoff.programs import run_script
from mailspur.index.originals import StoredCopy, stored_copies
from mailspur.index.reader import Index, is_restricted
from mailspur.index.records import Message
from mailspur.sync.background import request_sync
from mailspur.sync.freshness import without_details
from mailspur.sync.run import sync_messages
from mailspur.system import disk, log

_SECONDS_FOR_A_TURN = 5  # To wait for a running sync to let go of the write lock.


@dataclass(frozen=True)
class Located:
    message: Message
    copies: list[StoredCopy]
    shares_message_id: bool  # With a different message, so that a link could open either.

    def tell_mail(self, copy: StoredCopy, verb: str, *values: str, by_label: bool = False) -> None:
        """Run the message script on one copy.

        With `by_label`, a Gmail message is first sought under its label, so that Mail knows which
        label a move takes away.
        """
        mailboxes = [copy.folder]
        if by_label and copy.mailboxes[0] != copy.folder:
            mailboxes.insert(0, copy.mailboxes[0])
        identity = self.message.message_id, self.message.subject
        for mailbox in mailboxes:
            address = str(copy.row), mailbox.account_id, mailbox.path
            try:
                run_script("message", verb, *address, *identity, *values)
                return
            except (MessageGoneError, MailboxUnreachableError):
                if mailbox is copy.folder:
                    request_sync()
                    raise


def locate(id: str) -> Located:
    """The index can be a moment behind Mail, so its copies are checked against the store first."""
    located = _look_up(id)
    present = _still_there(located)
    if present != located.copies:
        fresh = catch_up(id, time.monotonic() + _SECONDS_FOR_A_TURN)
        if fresh:
            located, present = fresh, _still_there(fresh)
    if not present:
        raise MessageGoneError(f"“{located.message.title}” is no longer in Mail.", "Search again.")
    return replace(located, copies=present)


def catch_up(id: str, deadline: float) -> Located | None:
    """The message after a sync, or None if it is gone."""
    while True:
        with disk.lock("write", wait=False) as held:
            if held:
                _sync()
                break
        if time.monotonic() > deadline:
            raise MailspurError(
                "index_busy", "The index is still catching up with Mail.", "Try again in a moment."
            )
        time.sleep(0.1)
    try:
        return _look_up(id)
    except NoSuchMessageError:
        return None


def _sync() -> None:
    try:
        sync_messages()
    except Exception as error:
        if is_restricted():
            raise without_details(log.explain(error)) from error
        raise


def _look_up(id: str) -> Located:
    with Index() as index:
        message = index.message(id)
        return Located(message, stored_copies(index, message), index.shares_message_id(message))


def _still_there(located: Located) -> list[StoredCopy]:
    try:
        with Store(settings.MAIL_ROOT.path()) as store:
            now = store.copies([copy.row for copy in located.copies])
    except MailspurError:
        return located.copies  # Without disk access, the script's own check has to do.
    places = {
        (copy.row, copy.mailboxes[0].path) for copy in now if located.message.id.startswith(copy.id)
    }
    return [copy for copy in located.copies if (copy.row, copy.folder.path) in places]
