"""Keeping the full-text tables small: merging their segments, and taking out their dead rows."""

from __future__ import annotations

import sqlite3
import time

from mailspur.index.schema import TEXT_TABLES
from mailspur.index.state import get_state, set_state
from mailspur.index.storage import transaction
from mailspur.model import TextEnum

MAX_TOMBSTONE_SECONDS = 24 * 3600
_TOMBSTONES_TOLERATED = 100
_MAX_TOMBSTONE_SHARE = 0.2

BULK = 2000  # Messages or files.
# The pages that one step frees are reused by the next, and so never written out as zeros.
_PAGES_A_STEP = 250
_STEPS_A_TRANSACTION = 40
_USUAL = {"automerge": 4, "crisismerge": 16}
_IN_BULK = {"automerge": 0, "crisismerge": 64, "usermerge": 16}


class _Merge(TextEnum):
    """Kept in the index, so that whichever sync finishes the work also merges."""

    DUE = "due"
    BEGUN = "begun"


class Segments:
    """FTS5 merges them as it goes. For a lot of mail, merging them ourselves writes less."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def prepare_for(self, additions: int) -> None:
        """Put merging off until the end, if that many messages or files make it worthwhile."""
        # That last merge rewrites the whole index, which a small part of it does not justify.
        if additions > max(BULK, get_state(self._db, "messages", default=0) // 20):
            with transaction(self._db):
                self._command(_IN_BULK)
                set_state(self._db, merge=_Merge.DUE)

    def keep_few(self) -> None:
        """While merging is put off, merge `usermerge` of them at a time: each slows a search."""
        if get_state(self._db, "merge", default="") == _Merge.DUE:
            with transaction(self._db):
                while self._merge_step(_PAGES_A_STEP):
                    pass

    def merge_some(self) -> bool:
        """Work for a moment towards a single segment, if that is due. Returns whether to go on."""
        stage = get_state(self._db, "merge", default="")
        if not stage:
            return False
        with transaction(self._db):
            if stage == _Merge.DUE:
                # A negative number starts a merge of everything, and a positive one carries it on.
                self._merge_step(-_PAGES_A_STEP)
                set_state(self._db, merge=_Merge.BEGUN)
            if all(self._merge_step(_PAGES_A_STEP) for _ in range(_STEPS_A_TRANSACTION)):
                return True
            set_state(self._db, merge=None)
            self._command(_USUAL)
        self._db.executescript("PRAGMA incremental_vacuum")
        return False

    def compaction_is_due(self) -> bool:
        query = "SELECT count(*), min(since) FROM tombstones"
        dead, oldest = self._db.execute(query).fetchone()
        if dead and time.time() - oldest > MAX_TOMBSTONE_SECONDS:
            return True
        live = get_state(self._db, "messages", default=0)
        return bool(dead > max(_TOMBSTONES_TOLERATED, live * _MAX_TOMBSTONE_SHARE))

    def compact(self) -> None:
        """Take the words of deleted mail out of the file. It needs none of Mail's files."""
        with transaction(self._db):
            for table in TEXT_TABLES:
                self._delete_dead_rows(table)
            self._db.execute("DELETE FROM tombstones")
            self._db.execute(
                """DELETE FROM mac_readings
                   WHERE digest NOT IN (SELECT digest FROM attachments WHERE digest NOT NULL)"""
            )
        self._db.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def _delete_dead_rows(self, table: str) -> None:
        """FTS5 deletes a contentless row only when given its terms, which it can itself list."""
        columns, shift = TEXT_TABLES[table]
        terms = [f"group_concat(term, ' ') FILTER (WHERE col = '{name}')" for name in columns]
        self._db.execute(
            f"""CREATE TABLE temp.dead AS SELECT doc, {", ".join(terms)} FROM {table}_instances
                WHERE doc >> {shift} IN (SELECT seq FROM tombstones) GROUP BY doc"""
        )
        self._db.execute(
            f"""INSERT INTO {table} ({table}, rowid, {", ".join(columns)})
                SELECT 'delete', * FROM dead"""
        )
        self._db.execute("DROP TABLE temp.dead")
        self._db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def _merge_step(self, pages: int) -> bool:
        """Returns whether it found anything to merge."""
        before = self._db.total_changes
        self._command({"merge": pages})
        # Each table's command counts as one change even when it finds nothing.
        return self._db.total_changes - before > len(TEXT_TABLES)

    def _command(self, commands: dict[str, int]) -> None:
        for table in TEXT_TABLES:
            query = f"INSERT INTO {table} ({table}, rank) VALUES (?, ?)"
            self._db.executemany(query, commands.items())
