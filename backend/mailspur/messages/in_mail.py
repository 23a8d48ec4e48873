"""Finding messages in Mail, and having Mail act on them. `filing.py` builds on this.

Each public function that acts returns what to tell the user, once it is done.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.errors import (
    MailboxUnreachableError,
    MailspurError,
    MessageGoneError,
    NoSuchMessageError,
)
from mailspur.handoff.apps import open_item, run_script, script_failure
from mailspur.index.lookups import stored_copies
from mailspur.index.reader import Index, is_restricted
from mailspur.index.records import Mailbox, Message, StoredCopy
from mailspur.messages import destinations
from mailspur.model import Role
from mailspur.search.hits import title_of
from mailspur.sync.background import request_sync
from mailspur.sync.freshness import without_details
from mailspur.sync.run import sync_messages
from mailspur.system import locks, log

SECONDS_FOR_A_TURN = 5  # To wait for a running sync to let go of the write lock.
_FAILURE = re.compile(r"^(?P<row>\d+) (?P<number>-?\d+) (?P<text>.*)", re.MULTILINE)


@dataclass(frozen=True)
class Located:
    message: Message
    copies: list[StoredCopy]  # The most prominent first.
    shares_message_id: bool  # With a different message, so that a link could open either.

    def copies_in(self, mailbox: Mailbox) -> list[StoredCopy]:
        return [copy for copy in self.copies if copy.is_in(mailbox)]

    @property
    def mailboxes(self) -> list[Mailbox]:
        return [mailbox for mailbox in self.message.mailboxes if self.copies_in(mailbox)]


@dataclass(frozen=True)
class Step:
    """What the script is told of one copy."""

    message: Message
    copy: StoredCopy
    mailbox: Mailbox  # Where it is sought. On Gmail, a move takes away the label it was found by.
    values: tuple[str, str] = ("", "")

    def arguments(self) -> list[str]:
        message, mailbox = self.message, self.mailbox
        identity = message.message_id, "" if message.message_id else message.subject
        return [str(self.copy.row), mailbox.account_id, mailbox.path, *identity, *self.values]


def open_message(id: str) -> str:
    located = _locate_one(id)
    if located.message.link and not located.shares_message_id:
        open_item(located.message.link)  # Unlike a script, this needs no permission.
    else:
        _tell_of_one("open", located.message, located.copies[0])
    return f"Opened “{title_of(located.message)}”."


def respond(id: str, verb: str, source: str = "") -> str:
    """`verb` is reply, reply-all or forward. Mail writes it, which keeps it in the thread."""
    located = _locate_one(id)
    named = source and destinations.holding(located.mailboxes, source)
    for copy in located.copies:
        # Answering a draft by script is reported to hang Mail.
        is_draft = any(mailbox.role is Role.DRAFTS for mailbox in copy.mailboxes)
        if not is_draft and (not named or named in copy.mailboxes):
            _tell_of_one(verb, located.message, copy)
            purpose = verb.replace("-", " ")
            return f"Mail has opened a window to {purpose}, from the copy in {copy.mailboxes[0]}."
    cause = "A message in Drafts cannot be answered or forwarded."
    raise MailspurError("is_draft", cause, "Open it in Mail to finish it.")


def tell_mail(verb: str, steps: list[Step]) -> dict[int, MailspurError]:
    """In one run of the script. Returns the failures, by the copy's row.

    A copy that Mail does not find under a label is sought again in the folder that holds it.
    """
    arguments = [each for step in steps for each in step.arguments()]
    printed = run_script("message", verb, *arguments, more_seconds=len(steps))
    failures = {
        int(line["row"]): script_failure("message", int(line["number"]), line["text"])
        for line in _FAILURE.finditer(printed)
    }
    not_found = (MessageGoneError, MailboxUnreachableError)
    again = [
        replace(step, mailbox=step.copy.folder)
        for step in steps
        if step.mailbox != step.copy.folder and isinstance(failures.get(step.copy.row), not_found)
    ]
    for step in again:
        del failures[step.copy.row]
    if again:
        failures |= tell_mail(verb, again)
    return failures


def _tell_of_one(verb: str, message: Message, copy: StoredCopy) -> None:
    try:
        failures = tell_mail(verb, [Step(message, copy, copy.folder)])
        if failures:
            raise failures[copy.row]
    except (MessageGoneError, MailboxUnreachableError):
        request_sync()
        raise


# Where messages are now


def locate(ids: Iterable[str]) -> dict[str, Located]:
    """Those that Mail still has. The index can be a moment behind, so the store is asked too."""
    known = _look_up(ids)
    present = _still_there(known)
    if present != known:
        present = _still_there(after_a_sync(known, time.monotonic() + SECONDS_FOR_A_TURN))
    return present


def gone(message: Message) -> MessageGoneError:
    return MessageGoneError(f"“{title_of(message)}” is no longer in Mail.", "Search again.")


def after_a_sync(ids: Iterable[str], deadline: float) -> dict[str, Located]:
    while True:
        with locks.hold("write", wait=False) as held:
            if held:
                _sync()
                break
        if time.monotonic() > deadline:
            raise MailspurError(
                "index_busy", "The index is still catching up with Mail.", "Try again in a moment."
            )
        time.sleep(0.1)
    return _look_up(ids)


def _locate_one(id: str) -> Located:
    with Index() as index:
        message = index.message(id)
    if located := locate([message.id]).get(message.id):
        return located
    raise gone(message)


def _sync() -> None:
    try:
        sync_messages()
    except Exception as error:
        if is_restricted():
            raise without_details(log.explain(error)) from error
        raise


def _look_up(ids: Iterable[str]) -> dict[str, Located]:
    found = {}
    with Index() as index:
        for id in ids:
            with suppress(NoSuchMessageError):
                message = index.message(id)
                copies = stored_copies(index, message)
                found[id] = Located(message, copies, index.shares_message_id(message))
    return found


def _still_there(known: dict[str, Located]) -> dict[str, Located]:
    try:
        with Store(settings.MAIL_ROOT.path()) as store:
            rows = [copy.row for located in known.values() for copy in located.copies]
            now = {copy.row: copy for copy in store.copies(rows)}
    except MailspurError:
        return known  # Without disk access, the script's own check has to do.

    def is_there(id: str, copy: StoredCopy) -> bool:
        stored = now.get(copy.row)
        return bool(
            stored and id.startswith(stored.id) and stored.mailboxes[0].path == copy.folder.path
        )

    return {
        id: replace(located, copies=copies)
        for id, located in known.items()
        if (copies := [copy for copy in located.copies if is_there(id, copy)])
    }
