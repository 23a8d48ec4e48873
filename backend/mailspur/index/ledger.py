"""What the index remembers of Mail's store, so that a sync can tell what has changed.

For each row of Mail's database it has the digests of a copy, for each block of rows a fingerprint,
and for each file that is still awaited the time of its last change.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mailspur.applemail.copies import Outline
from mailspur.applemail.layout import ROWS_PER_BLOCK
from mailspur.applemail.store import FileLocation
from mailspur.index.digests import mailbox_key
from mailspur.index.entry import Entry, WatchedPath
from mailspur.index.statements import READ_AGAIN, WITH_LOOKALIKES, get_state, set_state
from mailspur.model import BodyState

_BEYOND_THE_LAST_BLOCK = 1 << 50
# Joins a table that has `id` to the shared ids in a JSON list, which are `value`. A lookalike's id
# is its shared id followed by hexadecimal digits, and those all sort before "g".
_OF_SHARED_IDS = "json_each(?) CROSS JOIN {0} ON {0}.id BETWEEN value AND value || 'g'"


class KnownCopy(NamedTuple):
    """A row of `copies`."""

    row: int
    id: str
    signature: int
    mailbox: int
    labels: str  # The keys of Gmail's labels, with spaces between.
    source: int | None  # Both are None for a copy that must be read again.
    checksum: int | None


class Ledger:
    """A `shared_id` is the id that Mail's database gives a message and all its lookalikes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def fingerprints(self) -> dict[int, int]:
        """By block."""
        return dict(self._db.execute("SELECT block, fingerprint FROM blocks"))

    def signatures(self, block: int) -> dict[int, str]:
        """The signature of each copy in a block, with the id of its message."""
        query = "SELECT signature, id FROM copies WHERE row >= ? AND row < ?"
        return dict(self._db.execute(query, (_first_row(block), _first_row(block + 1))))

    def ids_outside(self, blocks: list[int]) -> Iterator[str]:
        """The message id of each copy that is in none of these blocks, which are in order."""
        query = "SELECT id FROM copies WHERE row >= ? AND row < ?"
        for before, after in zip([-1, *blocks], [*blocks, _BEYOND_THE_LAST_BLOCK]):
            for (id,) in self._db.execute(query, (_first_row(before + 1), _first_row(after))):
                yield id

    def awaited(self) -> Iterator[tuple[str, WatchedPath]]:
        """Each watched path, after the id of the message that it belongs to."""
        for id, path, changed_at in self._db.execute("SELECT id, path, changed_at FROM awaited"):
            yield id, WatchedPath(path, changed_at)

    def awaited_paths(self, shared_ids: list[str]) -> dict[str, list[str]]:
        query = f"SELECT value, awaited.path FROM {_OF_SHARED_IDS.format('awaited')}"
        paths = defaultdict(list)
        for shared_id, path in self._db.execute(query, (json.dumps(shared_ids),)):
            paths[shared_id].append(path)
        return paths

    def known_ids(self, shared_ids: list[str]) -> set[str]:
        """Those that the index has a message for, or a lookalike of one."""
        query = """SELECT value FROM json_each(?) WHERE EXISTS
            (SELECT 1 FROM details WHERE details.id BETWEEN value AND value || 'g')"""
        return {id for (id,) in self._db.execute(query, (json.dumps(shared_ids),))}

    def rows(self, shared_ids: list[str]) -> Iterator[tuple[str, int]]:
        """The row of each copy of these messages, after its shared id."""
        query = f"SELECT value, row FROM {_OF_SHARED_IDS.format('copies')}"
        return self._db.execute(query, (json.dumps(shared_ids),))

    def copies(self, shared_ids: list[str]) -> dict[str, list[KnownCopy]]:
        """By shared id, in the order of their rows."""
        query = f"SELECT value, copies.* FROM {_OF_SHARED_IDS.format('copies')} ORDER BY row"
        copies = defaultdict(list)
        for shared_id, *columns in self._db.execute(query, (json.dumps(shared_ids),)):
            copies[shared_id].append(KnownCopy(*columns))
        return copies

    def file_locations(self, shared_id: str) -> dict[FileLocation, str]:
        """Where the file of each copy was, with the id of its message."""
        query = f"""SELECT id, data_folder, row FROM copies JOIN mailboxes USING (mailbox)
            WHERE {WITH_LOOKALIKES}"""
        found = self._db.execute(query, {"id": shared_id})
        return {FileLocation(data_folder, row): id for id, data_folder, row in found}

    def has_body(self, id: str) -> bool:
        query = "SELECT 1 FROM details WHERE id = ? AND body = ?"
        return bool(self._db.execute(query, (id, BodyState.INDEXED)).fetchone())

    def save_fingerprints(self, fingerprints: dict[int, int]) -> None:
        self._db.executemany("INSERT OR REPLACE INTO blocks VALUES (?, ?)", fingerprints.items())

    def forget_one_fingerprint(self) -> None:
        """Each in turn, since a file that is rewritten in place changes nothing in its block."""
        last = get_state(self._db, "rechecked_block", default=-1)
        query = "SELECT coalesce(min(block) FILTER (WHERE block > ?), min(block)) FROM blocks"
        (block,) = self._db.execute(query, (last,)).fetchone()
        self._db.execute("DELETE FROM blocks WHERE block = ?", (block,))
        set_state(self._db, rechecked_block=block)

    def forget_fingerprints(self, rows: Iterable[int]) -> None:
        """Make the next sync compare, row by row, the blocks that hold these rows."""
        for block in {row // ROWS_PER_BLOCK for row in rows}:
            self._db.execute("DELETE FROM blocks WHERE block = ?", (block,))

    def holds_exactly(self, entry: Entry) -> bool:
        """Whether the index has these very copies of the message, and no other."""
        query = "SELECT row, signature FROM copies WHERE id = ?"
        return dict(self._db.execute(query, (entry.id,))) == entry.signatures

    def replace_copies(self, id: str, entry: Entry | None) -> set[int]:
        """Record the copies that a message now has, if any. Returns the rows that have changed."""
        query = "SELECT * FROM copies WHERE id = ?"
        old = {KnownCopy(*columns) for columns in self._db.execute(query, (id,))}
        new = set(copies_of(entry)) if entry else set()
        self._remove(old - new)
        self.add_copies(new - old)
        return {copy.row for copy in old ^ new}

    def move_copies(self, pairs: list[tuple[KnownCopy, Outline]]) -> None:
        """Record what has become of each of these copies, whose text is as it was."""
        changes = [(old, _known_copy(new, old.id, old.checksum)) for old, new in pairs]
        self._db.executemany(
            "UPDATE copies SET signature = ?, mailbox = ?, labels = ?, source = ? WHERE row = ?",
            [
                (new.signature, new.mailbox, new.labels, new.source, new.row)
                for old, new in changes
                if new.row == old.row
            ],
        )
        self._remove([old for old, new in changes if new.row != old.row])
        self.add_copies([new for old, new in changes if new.row != old.row])
        self.forget_fingerprints(copy.row for pair in changes for copy in pair)

    def add_copies(self, copies: Collection[KnownCopy]) -> None:
        # After Mail has renumbered, a row may be on record for another message. Taking it erases
        # the only sign that the other has changed, so that is noted in case this sync is killed
        # before it gets there.
        query = "SELECT row FROM copies WHERE row IN (SELECT value FROM json_each(?))"
        taken = self._db.execute(query, (json.dumps([copy.row for copy in copies]),)).fetchall()
        self._db.executemany(f"{READ_AGAIN} FROM copies WHERE row = ?", taken)
        self._db.executemany("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?)", copies)

    def _remove(self, copies: Collection[KnownCopy]) -> None:
        if copies:
            self._db.executemany(
                "DELETE FROM copies WHERE row = ?", [(each.row,) for each in copies]
            )


def copies_of(entry: Entry) -> list[KnownCopy]:
    return [_known_copy(copy, entry.id, copy.checksum) for copy in entry.copies]


def _known_copy(copy: Outline, id: str, checksum: int | None) -> KnownCopy:
    folder, *labels = [mailbox_key(mailbox.url) for mailbox in copy.mailboxes]
    return KnownCopy(
        row=copy.row,
        id=id,
        signature=copy.signature(),
        mailbox=folder,
        labels=" ".join(map(str, labels)),
        source=copy.source(),
        checksum=checksum,
    )


def _first_row(block: int) -> int:
    return block * ROWS_PER_BLOCK
