"""The counts that the index keeps so that a search need not: of messages, and for each person."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from mailspur.index.contacts import from_any, to_any
from mailspur.index.records import unpack_recipients
from mailspur.index.slices import Slice, read_slices, slice_of
from mailspur.index.state import get_state, set_state
from mailspur.model import BodyState, Person
from mailspur.text.folding import words

_MATCHES = """
    FROM {text} CROSS JOIN messages ON messages.seq = {text}.rowid
    CROSS JOIN details USING (seq) WHERE {text} MATCH ?
"""


@dataclass
class _PersonCounts:
    messages: int = 0
    written_to: int = 0  # The user's sent messages that have this person as a recipient.
    written_as: int = 0  # The messages in Sent that have this person as the sender.


class Tallies:
    """By how much one transaction changes each count."""

    def __init__(self, db: sqlite3.Connection, slices: list[Slice]) -> None:
        self._db = db
        self._slices = slices
        self._own = _own_addresses(db)
        self._messages: Counter[Slice] = Counter()
        self._written: Counter[Slice] = Counter()
        self._with_body = 0
        # By name and address, which are far quicker to look up than a `Person`.
        self._people: defaultdict[tuple[str, str], _PersonCounts] = defaultdict(_PersonCounts)

    def count(
        self,
        step: int,
        seq: int,
        sender: Person,
        recipients: list[tuple[str, Person]],
        *,
        sent: bool,
        body: BodyState,
    ) -> None:
        """`step` is 1 for a message that is added, and -1 for one that is removed."""
        self._messages[slice_of(seq, self._slices)] += step
        if body is BodyState.INDEXED:
            self._with_body += step
        self._people[sender.name, sender.address].messages += step
        if sent:
            self._people[sender.name, sender.address].written_as += step
        for _, person in recipients:
            counts = self._people[person.name, person.address]
            counts.messages += step
            if sent and sender.address in self._own:
                counts.written_to += step

    def count_indexed(self, step: int, seq: int) -> None:
        """The same for a message as the index has it now."""
        name, address, packed, sent, body = self._db.execute(
            "SELECT sender_name, sender_address, recipients, sent, body FROM details WHERE seq = ?",
            (seq,),
        ).fetchone()
        sender = Person(name, address)
        self.count(step, seq, sender, unpack_recipients(packed), sent=sent, body=BodyState(body))

    def count_written(self, seq: int) -> None:
        """A message whose full-text rows are new, or replaced."""
        self._written[slice_of(seq, self._slices)] += 1

    def save(self) -> None:
        self._db.executemany(
            """INSERT INTO state VALUES (?, ?)
               ON CONFLICT DO UPDATE SET value = value + excluded.value""",
            [("messages", sum(self._messages.values())), ("with_body", self._with_body)],
        )
        self._db.executemany(
            "UPDATE slices SET messages = messages + ?, unmerged = unmerged + ? WHERE first = ?",
            [(self._messages[each], self._written[each], each.first) for each in self._slices],
        )
        unchanged = _PersonCounts()
        people = [
            {"address": address, "name": name, "words": person_words(name, address), **vars(counts)}
            for (name, address), counts in self._people.items()
            if address and counts != unchanged
        ]
        self._db.executemany(
            """INSERT INTO people
               VALUES (:address, :name, :words, :messages, :written_to, :written_as)
               ON CONFLICT DO UPDATE SET
                   messages = messages + excluded.messages,
                   written_to = written_to + excluded.written_to,
                   written_as = written_as + excluded.written_as""",
            people,
        )
        self._db.executemany(
            "DELETE FROM people WHERE address = :address AND name = :name AND NOT messages",
            [person for person in people if person["messages"] <= 0],
        )


@dataclass(frozen=True)
class Signer:
    """The From of some messages in Sent, who may or may not be the user."""

    address: str
    name: str  # The one that most of them have.
    messages: int


class SentMail:
    """What the Sent mailboxes say of who the user is. `people.identify` draws the conclusion."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def signers(self) -> list[Signer]:
        """The most frequent first."""
        query = """
            SELECT address, sum(written_as), (
                SELECT name FROM people WHERE address = signer.address AND written_as
                ORDER BY name = '', written_as DESC, name
            ) FROM people signer WHERE written_as GROUP BY address ORDER BY 2 DESC, address
        """
        return [Signer(address, name, count) for address, count, name in self._db.execute(query)]

    def count_received(self, address: str, user: Iterable[str], *, most: int) -> int:
        """The messages from this address to the user, wherever they are."""
        found = self._matching(f"SELECT 1 {_MATCHES}", f"{from_any([address])} AND {to_any(user)}")
        return len(list(islice(found, most)))

    def count_submitted(self, address: str, user: Iterable[str], *, most: int) -> int:
        """The messages in Sent that this address itself sent, to others than the user."""
        query = f"""
            SELECT 1 {_MATCHES} AND sent AND NOT is_bulk AND recipients <> ''
            AND coalesce(submitter, '') IN ('', sender_address)
        """
        found = self._matching(query, f"{from_any([address])} NOT {to_any(user)}")
        return len(list(islice(found, most)))

    def addresses_between(self, start: str, end: str) -> list[str]:
        """Every address in the index that starts and ends so."""
        query = """
            SELECT DISTINCT address FROM people
            WHERE address BETWEEN ?1 AND ?1 || '~' AND substr(address, -length(?2)) = ?2
        """
        return [address for (address,) in self._db.execute(query, (start, end))]

    def save_user(self, accounts: Mapping[str, Sequence[str]], own: set[str]) -> None:
        """Only the user's mail counts as written to its recipients, so that count follows."""
        before = _own_addresses(self._db)
        self._count_written_to(own - before, step=1)
        self._count_written_to(before - own, step=-1)
        lines = [" ".join([account, *accounts[account]]) for account in sorted(accounts)]
        set_state(self._db, accounts="\n".join(lines), own_addresses="\n".join(sorted(own)))

    def _count_written_to(self, senders: set[str], *, step: int) -> None:
        found = self._matching(f"SELECT recipients {_MATCHES} AND sent", from_any(senders))
        self._db.executemany(
            "UPDATE people SET written_to = written_to + ? WHERE address = ? AND name = ?",
            [
                (step, person.address, person.name)
                for (packed,) in found
                for _, person in unpack_recipients(packed)
            ],
        )

    def _matching(self, query: str, sought: str) -> Iterator[Any]:
        for each in read_slices(self._db):
            yield from self._db.execute(query.format(text=each.table("message_text")), (sought,))


@lru_cache(maxsize=20_000)
def person_words(name: str, address: str) -> str:
    return " ".join(words(f"{name} {address}"))


def _own_addresses(db: sqlite3.Connection) -> set[str]:
    return set(get_state(db, "own_addresses", default="").splitlines())
