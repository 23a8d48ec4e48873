"""A conversation as far as a list holds it, and which of those messages each action takes.

A search's mailboxes, accounts, dates and sizes bound a conversation. Its words, people and traits
only find it. A row's count and its action both come from here.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mailspur.index.lookups import Lot
from mailspur.index.records import Mailbox, Message, is_draft_in
from mailspur.model import Role, TextEnum

_OWN = (Role.SENT, Role.DRAFTS)


class Verb(TextEnum):
    ARCHIVE = "archive"
    MOVE = "move"
    TRASH = "trash"
    READ = "read"
    UNREAD = "unread"
    FLAG = "flag"


class Shown(NamedTuple):
    """What a row stood for, as its action is told."""

    query: str
    account: str
    is_alone: bool
    size: int
    latest: int  # Mail of a later date was not seen.


@dataclass
class Listed:
    """The messages that one row stands for."""

    lots: list[Lot]
    is_alone: bool = False  # It is one message, which was therefore chosen itself.
    within: frozenset[int] = frozenset()  # The keys of the mailboxes that the list is kept to.
    query: str = ""  # With the account, the search that made the list.
    account: str = ""

    def __post_init__(self) -> None:
        self._counts: dict[Verb, int] = {}
        self._said = [lot for lot in self.lots if not _is_draft(lot)]

    @classmethod
    def alone(cls, message: Message, within: frozenset[int] = frozenset()) -> Listed:
        lot = Lot(message.mailboxes, message.unread, 1, message.date, str(message.seq))
        return cls([lot], is_alone=True, within=within)

    @property
    def size(self) -> int:
        return sum(lot.size for lot in self.lots)

    @cached_property
    def shown(self) -> str:
        latest = max(lot.latest for lot in self.lots)
        return json.dumps(Shown(self.query, self.account, self.is_alone, self.size, latest))

    def count(self, verb: Verb) -> int:
        """Each action of a row asks, at each keystroke."""
        if verb not in self._counts:
            self._counts[verb] = sum([lot.size for lot in self.taken(verb)])
        return self._counts[verb]

    def taken(self, verb: Verb) -> list[Lot]:
        if verb is Verb.FLAG:
            return self._said or self.lots
        if verb is Verb.READ:
            return [lot for lot in self._said or self.lots if lot.unread]
        movable = [lot for lot in self.lots if self.sources(verb, lot.mailboxes)]
        if verb is Verb.UNREAD:  # What others wrote, unless there is nothing else.
            return movable or self.taken(Verb.FLAG)
        return movable

    def sources(self, verb: Verb, mailboxes: list[Mailbox]) -> list[Mailbox]:
        """Of a message's mailboxes, those that it may be taken out of."""
        named = [box for box in mailboxes if box.key in self.within] if self.within else mailboxes
        if verb is Verb.ARCHIVE:  # What the user has filed stays filed.
            accounts = {box.account_id for box in named}
            return [
                box
                for box in mailboxes
                if box.role is Role.INBOX
                and (box in named or (box.account_id in accounts and _is_label(box, mailboxes)))
            ]
        if verb is Verb.TRASH:
            named = [box for box in named if box.role is not Role.TRASH]
        if self.is_alone or not self._said:
            return named
        return [box for box in named if not _leaves_own_mailbox(box, mailboxes, verb)]


def _is_draft(lot: Lot) -> bool:
    return is_draft_in({box.role for box in lot.mailboxes})


def _is_label(mailbox: Mailbox, mailboxes: list[Mailbox]) -> bool:
    """Gmail has one copy in All Mail, which it lists under every label."""
    return any(box.role is Role.ALL and box.account_id == mailbox.account_id for box in mailboxes)


def _leaves_own_mailbox(source: Mailbox, mailboxes: list[Mailbox], verb: Verb) -> bool:
    """Whether taking it from there would take it out of Sent or Drafts."""
    if not _is_label(source, mailboxes):
        return source.role in _OWN
    is_own = any(box.role in _OWN and box.account_id == source.account_id for box in mailboxes)
    return is_own and (source.role is not Role.INBOX or verb is Verb.TRASH)
