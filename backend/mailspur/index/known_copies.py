"""What the index remembers of Mail's store, so that a sync can tell what has changed.

For each row of Mail's database it has the digests of a copy, for each block of rows a fingerprint,
and for each file that is still awaited the time of its last change.

A "shared id" is the id that Mail's database gives a message. Messages that only their files tell
apart have the same one, and all but the first add digits to it: see `sync/same_id.py`.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mailspur.index.entry import Entry, KnownCopy, WatchedPath
from mailspur.index.schema import ROWS_PER_BLOCK, files_of_seq
from mailspur.index.state import get_state, set_state
from mailspur.model import BodyState, FileState

_BEYOND_THE_LAST_BLOCK = 1 << 50


class KnownCopies:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    # By block of rows

    def fingerprints(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT block, fingerprint FROM blocks"))

    def signatures(self, block: int) -> dict[int, str]:
        """The signature of each copy in a block, with the id of its message."""
        query = "SELECT signature, id FROM copies WHERE row >= ? AND row < ?"
        return dict(self._db.execute(query, _rows_between(block, block + 1)))

    def ids_outside(self, blocks: list[int]) -> Iterator[str]:
        """The message id of each copy that is in none of these blocks, which are in order."""
        query = "SELECT id FROM copies WHERE row >= ? AND row < ?"
        for before, after in zip([-1, *blocks], [*blocks, _BEYOND_THE_LAST_BLOCK]):
            for (id,) in self._db.execute(query, _rows_between(before + 1, after)):
                yield id

    def save_fingerprints(self, fingerprints: dict[int, int]) -> None:
        self._db.executemany("INSERT OR REPLACE INTO blocks VALUES (?, ?)", fingerprints.items())

    def forget_fingerprints(self, rows: Iterable[int]) -> None:
        """Make the next sync compare, row by row, the blocks that hold these rows."""
        for block in {row // ROWS_PER_BLOCK for row in rows}:
            self._db.execute("DELETE FROM blocks WHERE block = ?", (block,))

    def forget_one_fingerprint(self) -> None:
        """Each in turn, since a file that is rewritten in place changes nothing in its block."""
        last = get_state(self._db, "rechecked_block", default=-1)
        query = "SELECT coalesce(min(block) FILTER (WHERE block > ?), min(block)) FROM blocks"
        (block,) = self._db.execute(query, (last,)).fetchone()
        self._db.execute("DELETE FROM blocks WHERE block = ?", (block,))
        set_state(self._db, rechecked_block=block)

    # By shared id

    def ids(self, shared_ids: list[str]) -> dict[str, list[str]]:
        return self._by_shared_id(shared_ids, "details", "details.id")

    def copies(self, shared_ids: list[str]) -> dict[str, list[KnownCopy]]:
        """In the order of their rows."""
        copies = defaultdict(list)
        for shared_id, *columns in self._select(shared_ids, "copies", "copies.*", "ORDER BY row"):
            copies[shared_id].append(KnownCopy(*columns))
        return copies

    def rows(self, shared_ids: list[str]) -> Iterator[tuple[str, int]]:
        return self._select(shared_ids, "copies", "row")

    def awaited_paths(self, shared_ids: list[str]) -> dict[str, list[str]]:
        return self._by_shared_id(shared_ids, "awaited", "awaited.path")

    def file_locations(self, shared_ids: list[str]) -> Iterator[tuple[str, str, str, int]]:
        """For each copy, its shared id, its message's id, and the folder and row of its file."""
        columns = "copies.id, data_folder, row"
        return self._select(shared_ids, "copies", columns, "JOIN mailboxes USING (mailbox)")

    def with_files_read(self, shared_ids: list[str]) -> set[str]:
        """Those of which an attachment has been read, or has been tried in vain."""
        condition = f"""WHERE EXISTS (
            SELECT 1 FROM attachments WHERE {files_of_seq("seq")}
            AND (attachments.digest NOT NULL OR state = '{FileState.DAMAGED}')
        )"""
        return {shared_id for shared_id, _ in self._select(shared_ids, "details", "seq", condition)}

    def _by_shared_id(self, shared_ids: list[str], table: str, column: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for shared_id, value in self._select(shared_ids, table, column):
            found[shared_id].append(value)
        return found

    def _select(
        self, shared_ids: list[str], table: str, columns: str, rest: str = ""
    ) -> sqlite3.Cursor:
        """The rows that these messages have in a table, each after its shared id."""
        # The digits that may follow a shared id are hexadecimal, and so all sort before "g".
        query = f"""SELECT value, {columns} FROM json_each(?)
            CROSS JOIN {table} ON {table}.id BETWEEN value AND value || 'g' {rest}"""
        return self._db.execute(query, (json.dumps(shared_ids),))

    # By message

    def holds_exactly(self, entry: Entry) -> bool:
        """Whether the index has these very copies of the message, and no other."""
        query = "SELECT row, signature FROM copies WHERE id = ?"
        signatures = {copy.row: copy.signature for copy in entry.copies}
        return dict(self._db.execute(query, (entry.id,))) == signatures

    def has_body(self, id: str) -> bool:
        query = "SELECT 1 FROM details WHERE id = ? AND body = ?"
        return bool(self._db.execute(query, (id, BodyState.INDEXED)).fetchone())

    def record(self, id: str, copies: list[KnownCopy]) -> set[int]:
        """Make these the only copies of a message. Returns the rows that have changed."""
        found = self._db.execute("SELECT * FROM copies WHERE id = ?", (id,))
        old = {copy.row: copy for copy in map(KnownCopy._make, found)}
        changed_rows = set()
        for copy in copies:
            before = old.pop(copy.row, None)
            if copy == before:
                continue
            changed_rows.add(copy.row)
            if before:
                self._update(copy)
            else:
                self._add(copy)
        for row in old:
            self._db.execute("DELETE FROM copies WHERE row = ?", (row,))
        return changed_rows.union(old)

    def _update(self, copy: KnownCopy) -> None:
        """Unlike replacing the row, this leaves the index of ids unwritten."""
        query = """UPDATE copies SET signature = ?3, mailbox = ?4, labels = ?5, source = ?6,
            checksum = ?7, unread = ?8 WHERE row = ?1"""
        self._db.execute(query, copy)

    def _add(self, copy: KnownCopy) -> None:
        # After Mail has renumbered, the row may be on record for another message. Taking it erases
        # the only sign that the other has changed, so that is noted in case this sync is killed
        # before it gets there.
        if other := self._db.execute("SELECT id FROM copies WHERE row = ?", (copy.row,)).fetchone():
            self.read_again("id = ?", *other)
        self._db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)", copy)

    # Awaited files

    def awaited(self) -> Iterator[tuple[str, int, WatchedPath]]:
        """Each watched path, after the id and the `seq` of the message that it belongs to."""
        query = "SELECT id, seq, path, changed_at FROM awaited CROSS JOIN details USING (id)"
        for id, seq, path, changed_at in self._db.execute(query):
            yield id, seq, WatchedPath(path, changed_at)

    def watch(self, id: str, paths: list[WatchedPath]) -> None:
        for watched in paths:
            self._db.execute("INSERT OR IGNORE INTO awaited VALUES (?, ?, ?)", (id, *watched))

    def stop_watching(self, id: str) -> None:
        self._db.execute("DELETE FROM awaited WHERE id = ?", (id,))

    def read_again(self, condition: str, *values: object) -> None:
        """Make the next scan find the messages changed whose `details` meet this condition.

        They await the empty path, as last changed at time 0. There is no such file, which counts
        as a change. This is the only way to have an unchanged message read again.
        """
        query = f"INSERT OR IGNORE INTO awaited SELECT id, '', 0 FROM details WHERE {condition}"
        self._db.execute(query, values)

    def cancel_reading_again(self, id: str) -> None:
        self._db.execute("DELETE FROM awaited WHERE id = ? AND path = ''", (id,))


def _rows_between(first_block: int, end_block: int) -> tuple[int, int]:
    return first_block * ROWS_PER_BLOCK, end_block * ROWS_PER_BLOCK
