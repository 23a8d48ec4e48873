"""Which messages differ between Mail's store and the index.

Mail changes rows in place and reuses their numbers after a rebuild, so every row is compared. To make
that quick, rows are taken in blocks, and a block whose fingerprint is the one last saved is skipped.
"""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator

from mailspur.applemail.envelope import in_block
from mailspur.applemail.layout import ROWS_PER_BLOCK
from mailspur.applemail.store import Copy, Store, changed_at, digest


class Changes:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._touched: dict[str, tuple[int, ...]] = {}  # By id: a date, then its new or changed rows.
        self._scanned: dict[int, tuple[int, int]] = {}  # By block: its fingerprint and that of its copies.

    def __len__(self) -> int:
        return len(self._touched)

    def add(self, copy: Copy) -> None:
        self._touched[copy.id] = (copy.date, *self._touched.get(copy.id, ())[1:], copy.row)

    def scan(self, store: Store) -> None:
        known = dict(self._db.execute("SELECT * FROM blocks"))
        present = []
        for block, fingerprint, copies in store.blocks(known):
            present.append(block)
            if copies is not None:
                self._scanned[block] = fingerprint, self._compare(block, copies)
        for first, last in zip([-1, *present], [*present, 1 << 50]):
            between = (first + 1) * ROWS_PER_BLOCK, last * ROWS_PER_BLOCK - 1
            for (id,) in self._db.execute("SELECT id FROM copies WHERE row BETWEEN ? AND ?", between):
                self._revisit(id)
        now = time.time()
        for id, path, remembered in self._db.execute("SELECT * FROM awaited"):
            if changed_at(path, now) != remembered:
                self._revisit(id)

    def batches(self, size: int) -> Iterator[dict[str, list[int]]]:
        """The messages to read again, newest first, each with every row that may hold a copy of it."""
        ids = sorted(self._touched, key=self._touched.__getitem__, reverse=True)
        for start in range(0, len(ids), size):
            yield {id: self._rows(id) for id in ids[start : start + size]}

    def save_fingerprints(self) -> None:
        """For the blocks that the index now holds as they were scanned: Mail may have moved on since."""
        for block, (fingerprint, scanned) in self._scanned.items():
            query = f"SELECT signature FROM copies WHERE row {in_block(block)}"
            if digest(sorted(signature for (signature,) in self._db.execute(query))) == scanned:
                self._db.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?)", (block, fingerprint))

    def _compare(self, block: int, copies: list[Copy]) -> int:
        indexed = dict(self._db.execute(f"SELECT signature, id FROM copies WHERE row {in_block(block)}"))
        signatures = [copy.signature() for copy in copies]
        for copy, signature in zip(copies, signatures):
            if indexed.pop(signature, None) is None:
                self.add(copy)
        for id in indexed.values():
            self._revisit(id)
        return digest(sorted(signatures))

    def _revisit(self, id: str) -> None:
        # Before any date: removals are quick, and deleted mail should be the first thing to go.
        self._touched.setdefault(id, (1 << 62,))

    def _rows(self, id: str) -> list[int]:
        indexed = [row for (row,) in self._db.execute("SELECT row FROM copies WHERE id = ?", (id,))]
        return [*self._touched[id][1:], *indexed]
