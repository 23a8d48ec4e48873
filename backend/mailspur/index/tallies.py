"""The counts that the index keeps so that a search need not: of messages, and for each person."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from mailspur.index.records import unpack_recipients
from mailspur.index.sent_mail import saved_own_addresses
from mailspur.model import BodyState, Person
from mailspur.text.folding import words

_NameAndAddress = tuple[str, str]  # Far quicker than a `Person` to pickle and to look up.


@dataclass
class Counted:
    """What one message counts towards."""

    sender: _NameAndAddress
    recipients: list[_NameAndAddress]
    sent: bool  # It is in a Sent mailbox, whoever wrote it.
    has_body: bool

    @classmethod
    def of(
        cls, sender: Person, recipients: list[Person], *, sent: bool, body: BodyState
    ) -> Counted:
        pairs = [(person.name, person.address) for person in recipients]
        return cls((sender.name, sender.address), pairs, sent, body is BodyState.INDEXED)

    @classmethod
    def as_indexed(cls, db: sqlite3.Connection, seq: int) -> Counted:
        name, address, packed, sent, body = db.execute(
            "SELECT sender_name, sender_address, recipients, sent, body FROM details WHERE seq = ?",
            (seq,),
        ).fetchone()
        recipients = [person for _, person in unpack_recipients(packed)]
        return cls.of(Person(name, address), recipients, sent=sent, body=BodyState(body))


@dataclass
class _PersonCounts:
    messages: int = 0
    written_to: int = 0  # The user's sent messages that have this person as a recipient.
    written_as: int = 0  # The messages in Sent that have this person as the sender.


class Tallies:
    """By how much a transaction changes each count."""

    def __init__(self) -> None:
        self._messages = 0
        self._with_body = 0
        self._people: defaultdict[_NameAndAddress, _PersonCounts] = defaultdict(_PersonCounts)
        self._written: Counter[tuple[str, _NameAndAddress]] = Counter()  # By sender and recipient.

    def count(self, step: int, message: Counted) -> None:
        """`step` is 1 for a message that is added, and -1 for one that is removed."""
        self._messages += step
        if message.has_body:
            self._with_body += step
        for person in (message.sender, *message.recipients):
            self._people[person].messages += step
        if message.sent:
            self._people[message.sender].written_as += step
            _, address = message.sender
            for person in message.recipients:
                self._written[address, person] += step

    def save(self, db: sqlite3.Connection) -> None:
        db.executemany(
            """INSERT INTO state VALUES (?, ?)
               ON CONFLICT DO UPDATE SET value = value + excluded.value""",
            [("messages", self._messages), ("with_body", self._with_body)],
        )
        own = saved_own_addresses(db)
        for (sender, recipient), count in self._written.items():
            if sender in own:
                self._people[recipient].written_to += count
        unchanged = _PersonCounts()
        people = [
            {"address": address, "name": name, "words": person_words(name, address), **vars(counts)}
            for (name, address), counts in self._people.items()
            if address and counts != unchanged
        ]
        db.executemany(
            """INSERT INTO people
               VALUES (:address, :name, :words, :messages, :written_to, :written_as)
               ON CONFLICT DO UPDATE SET
                   messages = messages + excluded.messages,
                   written_to = written_to + excluded.written_to,
                   written_as = written_as + excluded.written_as""",
            people,
        )
        db.executemany(
            "DELETE FROM people WHERE address = :address AND name = :name AND NOT messages",
            [person for person in people if person["messages"] <= 0],
        )


@lru_cache(maxsize=20_000)
def person_words(name: str, address: str) -> str:
    return " ".join(words(f"{name} {address}"))
