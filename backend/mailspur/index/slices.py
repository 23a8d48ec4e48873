"""The full-text tables are cut by date into slices, which grow larger with age.

A search that fills its page in recent mail never opens the others, and erasing recent mail rewrites
only a small slice. `upkeep.py` keeps them in shape.
"""

from __future__ import annotations

import sqlite3
from typing import NamedTuple

from mailspur.index.schema import TEXT_TABLES
from mailspur.query.tree import END_OF_TIME


class Slice(NamedTuple):
    """It has a full-text table of each kind, for the `seq` from `first` to `last`."""

    first: int
    last: int
    messages: int
    unmerged: int  # How many messages have been written to it since its segments were merged.

    def table(self, kind: str) -> str:
        return f"{kind}_{self.first}"

    @property
    def tables(self) -> list[str]:
        return [self.table(kind) for kind in TEXT_TABLES]


def read_slices(db: sqlite3.Connection) -> list[Slice]:
    """Newest first. They leave no gap, and the oldest starts at zero."""
    slices, last = [], END_OF_TIME
    for first, messages, unmerged in db.execute("SELECT * FROM slices ORDER BY first DESC"):
        slices.append(Slice(first, last, messages, unmerged))
        last = first - 1
    return slices


def slice_of(seq: int, slices: list[Slice]) -> Slice:
    return next(each for each in slices if each.first <= seq)
