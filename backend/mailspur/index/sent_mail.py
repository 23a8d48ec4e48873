"""What the Sent mailboxes say about who the user is, and the record of what a sync concluded."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mailspur.index.contacts import from_any, to_any
from mailspur.index.records import unpack_recipients
from mailspur.index.statements import get_state, set_state

_MATCHES = """
    FROM message_text CROSS JOIN details ON details.seq = message_text.rowid
    CROSS JOIN messages USING (seq) WHERE message_text MATCH ?
"""


@dataclass(frozen=True)
class Signer:
    """The From of some messages in Sent, who may or may not be the user."""

    address: str
    name: str  # The one that most of them have.
    messages: int


class SentMail:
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
        query = f"SELECT count(*) FROM (SELECT 1 {_MATCHES} LIMIT ?)"
        sought = f"{from_any([address])} AND {to_any(user)}"
        return int(self._db.execute(query, (sought, most)).fetchone()[0])

    def count_submitted(self, address: str, user: Iterable[str], *, most: int) -> int:
        """The messages in Sent that this address itself sent, to others than the user."""
        query = f"""
            SELECT count(*) FROM (
                SELECT 1 {_MATCHES} AND sent AND NOT is_bulk AND recipients <> ''
                AND coalesce(submitter, '') IN ('', sender_address) LIMIT ?
            )
        """
        sought = f"{from_any([address])} NOT {to_any(user)}"
        return int(self._db.execute(query, (sought, most)).fetchone()[0])

    def addresses_between(self, start: str, end: str) -> list[str]:
        """Every address in the index that starts and ends so."""
        query = """
            SELECT DISTINCT address FROM people
            WHERE address BETWEEN ?1 AND ?1 || '~' AND substr(address, -length(?2)) = ?2
        """
        return [address for (address,) in self._db.execute(query, (start, end))]

    def save_user(self, accounts: Mapping[str, Sequence[str]], own: set[str]) -> None:
        """Only the user's mail counts as written to its recipients, so that count follows."""
        before = saved_own_addresses(self._db)
        self._count_written_to(own - before, step=1)
        self._count_written_to(before - own, step=-1)
        lines = [" ".join([account, *accounts[account]]) for account in sorted(accounts)]
        set_state(self._db, accounts="\n".join(lines), own_addresses="\n".join(sorted(own)))

    def _count_written_to(self, senders: set[str], *, step: int) -> None:
        found = self._db.execute(f"SELECT recipients {_MATCHES} AND sent", (from_any(senders),))
        self._db.executemany(
            "UPDATE people SET written_to = written_to + ? WHERE address = ? AND name = ?",
            [
                (step, person.address, person.name)
                for (packed,) in found
                for _, person in unpack_recipients(packed)
            ],
        )


def saved_own_addresses(db: sqlite3.Connection) -> set[str]:
    return set(get_state(db, "own_addresses", default="").splitlines())
