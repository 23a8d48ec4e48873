"""Keeping the slices quick to search: their sizes, their segments, and their dead rows.

None of this needs Mail's files, since FTS5 can list every term of a row with its position.
"""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from mailspur.index.schema import FILE_SHIFT, TEXT_TABLES, slice_statements
from mailspur.index.slices import Slice, read_slices, slice_of
from mailspur.index.state import get_state
from mailspur.index.storage import transaction
from mailspur.model import FileState

MAX_TOMBSTONE_SECONDS = 24 * 3600
_TOMBSTONES_TOLERATED = 100
_MAX_TOMBSTONE_SHARE = 0.2

# In messages. Each slice costs a rare word a little time, and erasing costs the size of one.
NEWEST_SLICE = 1000
_LARGEST_SLICE = 100_000
_GROWTH = 4
_UNMERGED_SHARE = 0.25
_MAX_FREE_SHARE = 0.05
_ALL_PAGES = 1 << 30


def room(newer: int) -> int:
    """The size for a slice that has so many messages after it. It is split at twice that."""
    return min(max(_GROWTH * newer, NEWEST_SLICE), _LARGEST_SLICE)


class Upkeep:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def prepare_for(self, newest_first: list[int]) -> None:
        """Cut a new index into slices for mail of these dates, while there is little to move."""
        oldest, *others = reversed(read_slices(self._db))
        if others or oldest.messages > NEWEST_SLICE:
            return
        newer = 0
        with transaction(self._db):
            while len(newest_first) - newer > room(newer):
                newer += room(newer)
                oldest = read_slices(self._db)[-1]
                if oldest.first < newest_first[newer - 1] <= oldest.last:
                    self._split(oldest, at=newest_first[newer - 1])
                    self._merge(read_slices(self._db)[-1])

    def improve(self, *, files_are_read: bool) -> bool:
        """Take one step towards slices of the right size, in few segments. False if none is left.

        Until `files_are_read`, a slice that waits for some is left alone, as it will grow again.
        """
        if get_state(self._db, "remaining", default=0):
            return False  # The slices are cut for mail still to come.
        slices = read_slices(self._db)
        if not files_are_read:
            newest_waiting = self._newest_waiting()
            slices = [each for each in slices if each.first > newest_waiting]
        with transaction(self._db):
            has_changed = self._resize_one(slices) or self._merge_one(slices)
        if files_are_read and not has_changed:
            self._give_back_space()
        return has_changed

    def compaction_is_due(self) -> bool:
        query = "SELECT count(*), min(since) FROM tombstones"
        dead, oldest = self._db.execute(query).fetchone()
        if dead and time.time() - oldest > MAX_TOMBSTONE_SECONDS:
            return True
        live = get_state(self._db, "messages", default=0)
        return bool(dead > max(_TOMBSTONES_TOLERATED, live * _MAX_TOMBSTONE_SHARE))

    def compact(self) -> None:
        """Take the words of deleted mail out of the file."""
        slices = read_slices(self._db)
        dead = self._db.execute("SELECT seq FROM tombstones").fetchall()
        with_dead = {slice_of(seq, slices) for (seq,) in dead}
        for each in slices:
            # One that is due a merge may have been split, and then holds the words that it gave up.
            if each in with_dead or (dead and _is_due_a_merge(each)):
                with transaction(self._db):
                    self._delete_rows(each, "IN (SELECT seq FROM tombstones)")
                    self._merge(each)
        with transaction(self._db):
            self._db.execute("DELETE FROM tombstones")
            self._db.execute(
                """DELETE FROM mac_readings
                   WHERE digest NOT IN (SELECT digest FROM attachments WHERE digest NOT NULL)"""
            )
        self._give_back_space()
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _give_back_space(self) -> None:
        """That moves pages, which is wasted on a few that new mail will soon fill."""
        query = "SELECT freelist_count, page_count FROM pragma_freelist_count, pragma_page_count"
        free, pages = self._db.execute(query).fetchone()
        if free > pages * _MAX_FREE_SHARE:
            self._db.executescript("PRAGMA incremental_vacuum")

    # Sizes

    def _resize_one(self, slices: list[Slice]) -> bool:
        newer = 0
        for each, older in zip(slices, [*slices[1:], None]):
            if each.messages > 2 * room(newer):
                query = "SELECT seq FROM messages WHERE seq <= ? ORDER BY seq DESC LIMIT 1 OFFSET ?"
                (at,) = self._db.execute(query, (each.last, room(newer) - 1)).fetchone()
                self._split(each, at=at)
                return True
            # Only those of like size, or a large slice would be rewritten for each small one.
            if older and older.messages <= min(2 * each.messages, room(newer) - each.messages):
                self._join(each, older)
                return True
            newer += each.messages
        return False

    def _split(self, whole: Slice, *, at: int) -> None:
        """Its messages from that `seq` on go to a new slice."""
        query = "SELECT count(*) FROM messages WHERE seq BETWEEN ? AND ?"
        (moved,) = self._db.execute(query, (at, whole.last)).fetchone()
        for statement in slice_statements(at):
            self._db.execute(statement)
        newer = Slice(at, whole.last, moved, moved)
        self._delete_rows(whole, f">= {at}", into=newer)
        self._count(newer, messages=moved, unmerged=moved)
        self._count(whole, messages=whole.messages - moved, unmerged=whole.messages)

    def _join(self, newer: Slice, older: Slice) -> None:
        for kind in TEXT_TABLES:
            for row in self._rows(newer, kind, ">= 0"):
                self._write(older.table(kind), kind, row)
            for suffix in ("_terms", "_instances", ""):
                self._db.execute(f"DROP TABLE {newer.table(kind)}{suffix}")
        self._db.execute("DELETE FROM slices WHERE first = ?", (newer.first,))
        messages = older.messages + newer.messages
        self._count(older, messages=messages, unmerged=messages)

    def _count(self, slice: Slice, *, messages: int, unmerged: int) -> None:
        query = "UPDATE slices SET messages = ?, unmerged = ? WHERE first = ?"
        self._db.execute(query, (messages, unmerged, slice.first))

    # Segments. Each transaction adds one, and a search reads them all.

    def _merge_one(self, slices: list[Slice]) -> bool:
        for each in slices:
            if _is_due_a_merge(each):
                self._merge(each)
                return True
            for table in each.tables if each.unmerged else []:
                # This only joins a few segments of a size, and mostly finds none.
                command = f"INSERT INTO {table} ({table}, rank) VALUES ('merge', {_ALL_PAGES})"
                self._db.execute(command)
        return False

    def _merge(self, slice: Slice) -> None:
        """Into one segment, which also drops what was deleted."""
        for table in slice.tables:
            self._db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        self._count(slice, messages=slice.messages, unmerged=0)

    def _newest_waiting(self) -> int:
        query = (
            f"SELECT coalesce(max(file), -1) FROM attachments WHERE state = '{FileState.WAITING}'"
        )
        return int(self._db.execute(query).fetchone()[0]) >> FILE_SHIFT

    # Rows

    def _delete_rows(self, slice: Slice, seqs: str, *, into: Slice | None = None) -> None:
        """FTS5 deletes a contentless row only when given its text."""
        for kind in TEXT_TABLES:
            for row in self._rows(slice, kind, seqs):
                self._write(slice.table(kind), kind, row, command="delete")
                if into:
                    self._write(into.table(kind), kind, row)

    def _rows(self, slice: Slice, kind: str, seqs: str) -> Iterator[list[int | bytes]]:
        """The rowid and the columns of each row whose `seq` meets this condition, in order."""
        columns, shift = TEXT_TABLES[kind]
        # As bytes, since FTS5 cuts a very long term short, even in the middle of a character.
        # The sort reads all before it gives any, so the table may be written meanwhile.
        query = f"""
            SELECT doc, col, CAST(term AS BLOB) FROM {slice.table(kind)}_instances
            WHERE doc >> {shift} {seqs} ORDER BY doc, col, offset
        """
        for rowid, instances in groupby(self._db.execute(query), itemgetter(0)):
            texts = {
                column: b" ".join([term for _, _, term in terms])
                for column, terms in groupby(instances, itemgetter(1))
            }
            yield [rowid, *(texts.get(column, b"") for column in columns)]
        # FTS5 then writes out what it has gathered of them, and frees that memory for the next.
        self._db.execute("SAVEPOINT written")
        self._db.execute("RELEASE written")

    def _write(
        self, table: str, kind: str, row: list[int | bytes], command: str | None = None
    ) -> None:
        columns, _ = TEXT_TABLES[kind]
        names, blanks = ", ".join([table, "rowid", *columns]), ", ?" * len(row)
        self._db.execute(f"INSERT INTO {table} ({names}) VALUES (?{blanks})", [command, *row])


def _is_due_a_merge(slice: Slice) -> bool:
    return slice.unmerged > slice.messages * _UNMERGED_SHARE
