"""FTS5 merges its segments as it goes. For a lot of mail, merging them once at the end is quicker."""

from __future__ import annotations

import sqlite3

from mailspur.index.schema import TEXT_TABLES
from mailspur.index.writer import set_state, transaction

BULK = 2000  # Messages or files.
_PAGES_A_STEP = 5000
_USUAL = {"automerge": 4, "crisismerge": 16}
_IN_BULK = {"automerge": 0, "crisismerge": 64}


def begin_bulk(db: sqlite3.Connection) -> None:
    """Remembered in the index, so that whichever sync finishes the work also merges."""
    with transaction(db):
        _configure(db, _IN_BULK)
        set_state(db, merge="due")


def merge_some(db: sqlite3.Connection) -> bool:
    """One short step towards a single segment, if that is due. Returns whether there is more to do."""
    (stage,) = db.execute("SELECT (SELECT value FROM state WHERE name = 'merge')").fetchone()
    if not stage:
        return False
    with transaction(db):
        before = db.total_changes
        # A negative number starts a merge of everything, and a positive one carries it on.
        _configure(db, {"merge": -_PAGES_A_STEP if stage == "due" else _PAGES_A_STEP})
        is_done = db.total_changes - before <= len(TEXT_TABLES)  # Each command counts as one change by itself.
        set_state(db, merge=None if is_done else "begun")
        if is_done:
            _configure(db, _USUAL)
    if is_done:
        db.executescript("PRAGMA incremental_vacuum")
    return not is_done


def _configure(db: sqlite3.Connection, options: dict[str, int]) -> None:
    for table in TEXT_TABLES:
        db.executemany(f"INSERT INTO {table} ({table}, rank) VALUES (?, ?)", options.items())
