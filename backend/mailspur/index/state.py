"""What the index says of itself, in the table `state`."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

from mailspur.model import plain_address

Value = TypeVar("Value")


@dataclass(frozen=True)
class State:
    """The rows of the table `state` that searches read. The defaults describe no index at all."""

    database: str = ""  # The path of Mail's database.
    fingerprint: str = ""  # Of Mail's store, when the last complete sync began.
    synced_at: float = 0
    accounts: str = ""  # A line for each: its id and its addresses, separated by spaces.
    own_addresses: str = ""  # A line for each address that `people.identify` took for the user's.
    messages: int = 0
    with_body: int = 0
    remaining: int = 0  # Messages that the sync under way, or interrupted, has still to read.
    furthest_shift: int = 0  # The furthest that any message's `seq` lies past its date.
    doubt: str = ""  # What a forced sync went past.
    # Not stored. `restriction.py` puts here the user's addresses that an assistant may not see,
    # as `plain_address` spells them.
    hidden_addresses: frozenset[str] = frozenset()

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[str, Any]]) -> State:
        return cls(**{name: value for name, value in rows if name in _NAMES})

    @cached_property
    def own(self) -> frozenset[str]:
        return frozenset(self.own_addresses.splitlines())

    @property
    def addresses_by_account(self) -> dict[str, list[str]]:
        lines = map(str.split, self.accounts.splitlines())
        return {account: addresses for account, *addresses in lines}

    @property
    def addresses_by_owner(self) -> dict[str, list[str]]:
        """Less a login that is another account's first address, as an Apple ID often is."""
        listed = self.addresses_by_account
        firsts = {addresses[0] for addresses in listed.values() if addresses}
        return {
            account: addresses[:1] + [each for each in addresses[1:] if each not in firsts]
            for account, addresses in listed.items()
        }

    def hides(self, address: str) -> bool:
        return plain_address(address) in self.hidden_addresses


_NAMES = {field.name for field in fields(State)}


def get_state(db: sqlite3.Connection, name: str, *, default: Value) -> Value:
    query = "SELECT coalesce((SELECT value FROM state WHERE name = ?), ?)"
    value: Value
    (value,) = db.execute(query, (name, default)).fetchone()
    return value


def set_state(db: sqlite3.Connection, **values: object) -> None:
    db.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", values.items())
