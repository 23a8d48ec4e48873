"""Which messages differ between Mail's store and the index.

Mail changes rows in place and reuses their numbers after a rebuild, so every row is compared. To
make that quick, rows are taken in blocks, and a block is skipped if its fingerprint is as saved.

Messages are named here by their "shared id": the one that Mail's database gives them, and that
several may have (see `same_id.py`).
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mailspur.applemail.store import ID_LENGTH, Outline, Store, changed_at
from mailspur.index.entry import KnownCopy, mailbox_key
from mailspur.index.schema import json_list
from mailspur.index.writer import Writer
from mailspur.system.hashes import digest

_IDS_A_QUERY = 10_000
# A scan keeps this many outlines, about 50 MB, so that a move need not make them a second time.
_MOST_OUTLINES_KEPT = 60_000

# Python's own dictionaries would take four times the memory, and never give it back.
_CHANGED = """
    CREATE TABLE changed (
        id PRIMARY KEY,
        rows DEFAULT '', -- Every row that may hold a copy of it, each after a space.
        date, -- If it has a row that is new or has changed.
        copies_indexed DEFAULT 0,
        copies_gone, -- If it is indexed, and has changed: how many are not as recorded.
        awaited_date -- Its date, if a path that it awaits has changed.
    ) WITHOUT ROWID
"""

# Each copy of a message as the index has it, and as it is now.
Move = list[tuple[KnownCopy, Outline]]
# A shared id, and every row that may hold a copy of it. One may be listed twice.
ToRead = tuple[str, list[int]]


@dataclass
class _ScannedBlock:
    number: int
    fingerprint: int
    copies_digest: int


class Changes:
    """Found by `scan`. Moves are then taken out with `take_moves`, and the rest is read."""

    def __init__(self, index: Writer) -> None:
        self._known = index.known
        # No more messages can have moved than the index has.
        self._outlines_to_keep = min(index.state.messages, _MOST_OUTLINES_KEPT)
        self._outlines: dict[int, Outline] = {}  # Of the first new or changed rows, by row.
        self._db = sqlite3.connect(":memory:")
        self._db.execute(_CHANGED)
        self._scanned: list[_ScannedBlock] = []
        self.gone: set[str] = set()  # Messages that have no row left.
        self.without_file: set[str] = set()  # Indexed messages whose changed row has no file.

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM changed").fetchone()[0])

    def add(self, copy: Outline) -> None:
        """Note a row that is new or has changed."""
        query = """INSERT INTO changed (id, rows, date) VALUES (?1, ' ' || ?2, ?3)
            ON CONFLICT DO UPDATE SET rows = rows || ' ' || ?2, date = ?3"""
        self._db.execute(query, (copy.id, copy.row, copy.date))
        if len(self._outlines) < self._outlines_to_keep:
            self._outlines[copy.row] = copy
        if not copy.file:
            self.without_file.update(self._ids("id = ? AND copies_gone NOT NULL", copy.id))

    def scan(self, store: Store) -> None:
        present = []
        for block in store.blocks(self._known.fingerprints()):
            present.append(block.number)
            if block.copies is not None:
                self._compare(block.number, block.fingerprint, block.copies)
        for id in self._known.ids_outside(present):
            self._revisit(id, copies_gone=1)
        now = time.time()
        for id, seq, watched in self._known.awaited():
            if changed_at(watched.path, now) != watched.changed_at:
                self._revisit(id, copies_gone=0, awaited_date=seq)
        self._add_indexed_rows()
        self.gone = set(self._ids("date IS NULL AND copies_gone = copies_indexed"))

    def perhaps_moved(self) -> list[str]:
        """The messages that have both lost a copy as it was recorded, and gained one."""
        condition = "copies_gone NOT NULL AND date NOT NULL AND awaited_date IS NULL"
        return self._ids(f"{condition} ORDER BY date")  # Neighbours share the index's pages.

    def take_moves(self, store: Store, shared_ids: list[str]) -> dict[str, Move]:
        """Take out those of `perhaps_moved` that need no reading. Returns them by their own ids.

        Their copies, in the order of their rows, have the same sources as before. The order
        matters because it decides which of two equally good copies is read.
        """
        known = self._known.copies(shared_ids)
        awaited = self._known.awaited_paths(shared_ids)
        current = self._current_copies(store, shared_ids)
        moves: dict[str, Move] = defaultdict(list)
        for shared_id in shared_ids:
            before, after = known[shared_id], current[shared_id]
            if shared_id in awaited and not _still_awaits(awaited[shared_id], before, after):
                continue
            if len(before) == len(after) and all(map(_has_same_text, before, after)):
                for old, new in zip(before, after):
                    moves[old.id].append((old, new))
                self._db.execute("DELETE FROM changed WHERE id = ?", (shared_id,))
        return moves

    def dates(self) -> list[int]:
        """Of the messages that are new or changed, newest first."""
        query = "SELECT date FROM changed WHERE date NOT NULL ORDER BY date DESC"
        return [date for (date,) in self._db.execute(query)]

    def in_order(self) -> Iterator[ToRead]:
        """The messages to read again. Removals are quick and come first; then the newest."""
        self._outlines.clear()  # The memory is needed for writing.
        query = """SELECT id, rows FROM changed
            ORDER BY coalesce(awaited_date, date) DESC NULLS FIRST"""
        for id, rows in self._db.execute(query):
            yield id, [*map(int, rows.split())]

    def settled_fingerprints(self) -> dict[int, int]:
        """Those of the blocks that the index now holds exactly as they were scanned.

        Mail may have changed a block between the scan and the reading of its messages. The index
        then holds something other than what the fingerprint stands for.
        """
        return {
            block.number: block.fingerprint
            for block in self._scanned
            if _copies_digest(self._known.signatures(block.number)) == block.copies_digest
        }

    def _compare(self, block: int, fingerprint: int, copies: list[Outline]) -> None:
        indexed = self._known.signatures(block)
        current = {copy.signature(): copy for copy in copies}
        for signature, id in indexed.items():
            if signature not in current:
                self._revisit(id, copies_gone=1)
        for signature, copy in current.items():
            if signature not in indexed:
                self.add(copy)
        self._scanned.append(_ScannedBlock(block, fingerprint, _copies_digest(current)))

    def _current_copies(self, store: Store, shared_ids: list[str]) -> dict[str, list[Outline]]:
        """By shared id, in the order of their rows."""
        query = f"SELECT rows FROM changed WHERE id IN {json_list('?')}"
        listed = self._db.execute(query, (json.dumps(shared_ids),))
        rows = {int(row) for (own,) in listed for row in own.split()}
        outlines = {row: self._outlines[row] for row in rows if row in self._outlines}
        outlines |= {each.row: each for each in store.outlines(rows - outlines.keys())}
        copies = defaultdict(list)
        for row in sorted(outlines):
            copies[outlines[row].id].append(outlines[row])
        return copies

    def _add_indexed_rows(self) -> None:
        query = """UPDATE changed SET rows = rows || ' ' || ?2, copies_indexed = copies_indexed + 1
            WHERE id = ?1"""
        last = ""
        while ids := self._ids(f"id > ? ORDER BY id LIMIT {_IDS_A_QUERY}", last):
            self._db.executemany(query, self._known.rows(ids))
            last = ids[-1]

    def _revisit(self, id: str, *, copies_gone: int, awaited_date: int | None = None) -> None:
        """Note that an indexed message is no longer as recorded."""
        query = """INSERT INTO changed (id, copies_gone, awaited_date) VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET copies_gone = coalesce(copies_gone, 0) + ?2,
                awaited_date = coalesce(?3, awaited_date)"""
        self._db.execute(query, (id[:ID_LENGTH], copies_gone, awaited_date))

    def _ids(self, condition: str, *values: object) -> list[str]:
        return [
            id for (id,) in self._db.execute(f"SELECT id FROM changed WHERE {condition}", values)
        ]


def _copies_digest(signatures: Iterable[int]) -> int:
    return digest(sorted(signatures))


def _has_same_text(old: KnownCopy, new: Outline) -> bool:
    if old.source == new.source():
        return True
    return old.checksum is not None and old.checksum == new.read_checksum()


def _still_awaits(paths: list[str], before: list[KnownCopy], after: list[Outline]) -> bool:
    """Whether what a message lacks would still appear at these paths."""
    were = [(copy.row, copy.mailbox) for copy in before]
    are = [(copy.row, mailbox_key(copy.mailboxes[0].url)) for copy in after]
    folders = tuple(f"{copy.mailboxes[0].data_folder}/" for copy in after if copy.file)
    return were == are and all(path.startswith(folders) for path in paths)
