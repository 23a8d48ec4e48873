"""A conversation as far as a list holds it, and which of those messages each action takes.

A search's mailboxes, accounts, dates and sizes bound a conversation. Its words, people and traits
only find it. A row's count and its action both come from here, and so they agree.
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
    until: int | None  # Mail that came later was not seen. None for a message by itself.


@dataclass
class Listed:
    lots: list[Lot]
    is_alone: bool  # It is one message, which was therefore chosen itself.
    within: frozenset[int] = frozenset()  # The keys of the mailboxes that the list is kept to.
    query: str = ""  # With the account, the search that made the list.
    account: str = ""

    @classmethod
    def alone(cls, message: Message, within: frozenset[int] = frozenset()) -> Listed:
        lot = Lot(message.mailboxes, message.unread, 1, message.date, str(message.seq))
        return cls([lot], True, within)

    @cached_property
    def shown(self) -> str:
        until = None if self.is_alone else max(lot.latest for lot in self.lots)
        return json.dumps(Shown(self.query, self.account, until))

    def count(self, verb: Verb) -> int:
        return sum(lot.size for lot in self.taken(verb))

    def taken(self, verb: Verb) -> list[Lot]:
        if verb in (Verb.READ, Verb.FLAG):
            lots = [lot for lot in self.lots if not _is_draft(lot)] or self.lots
            return [lot for lot in lots if lot.unread or verb is Verb.FLAG]
        return [lot for lot in self.lots if self.sources(verb, lot.mailboxes)]

    def sources(self, verb: Verb, mailboxes: list[Mailbox]) -> list[Mailbox]:
        """Of a message's mailboxes, those that it may be taken out of."""
        named = [box for box in mailboxes if box.key in self.within] or mailboxes
        if verb is Verb.ARCHIVE:  # What the user has filed stays filed.
            accounts = {box.account_id for box in named}
            inboxes = [box for box in mailboxes if box.role is Role.INBOX]
            return [box for box in inboxes if box.account_id in accounts]
        if verb is Verb.TRASH:
            named = [box for box in named if box.role is not Role.TRASH]
        if self.is_alone or all(map(_is_draft, self.lots)):
            return named
        return [box for box in named if not _leaves_own_mailbox(box, mailboxes, verb)]


def _is_draft(lot: Lot) -> bool:
    return is_draft_in({box.role for box in lot.mailboxes})


def _leaves_own_mailbox(source: Mailbox, mailboxes: list[Mailbox], verb: Verb) -> bool:
    """Whether taking it from there would take it out of Sent or Drafts."""
    roles = {box.role for box in mailboxes if box.account_id == source.account_id}
    if Role.ALL not in roles or roles.isdisjoint(_OWN):
        return source.role in _OWN
    # Gmail has one copy under every label, and can only take the Inbox off it.
    return source.role is not Role.INBOX or verb is Verb.TRASH
