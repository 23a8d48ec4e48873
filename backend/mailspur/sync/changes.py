"""Which messages differ between Mail's store and the index.

Mail changes rows in place and reuses their numbers after a rebuild, so every row is compared. To
make that quick, rows are taken in blocks, and a block is skipped if its fingerprint is as saved.

Messages are named here by their "shared id": the one that Mail's database gives them, and that
several may have (see `same_id.py`).
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mailspur.applemail.store import ID_LENGTH, Outline, Store, changed_at
from mailspur.index.entry import KnownCopy, mailbox_key
from mailspur.index.writer import Writer
from mailspur.system.hashes import digest

_IDS_A_QUERY = 10_000
# A scan keeps this many outlines, about 50 MB, so that a move need not make them a second time.
_MOST_OUTLINES_KEPT = 60_000

# Each copy of a message as the index has it, and as it is now.
Move = list[tuple[KnownCopy, Outline]]


@dataclass
class _ScannedBlock:
    number: int
    fingerprint: int
    copies_digest: int


class Changes:
    """Found by `between`. Moves are then taken out with `take_moves`, and the rest is read."""

    def __init__(self, index: Writer) -> None:
        self._known = index.known
        # No more messages can have moved than the index has.
        self._outlines_to_keep = min(index.state.messages, _MOST_OUTLINES_KEPT)
        self._outlines: dict[int, Outline] = {}  # Of the first new or changed rows, by row.
        # Of each changed message, every row that may hold a copy of it. Lists would take twice
        # the memory.
        self._rows: defaultdict[str, tuple[int, ...]] = defaultdict(tuple)
        self._dates: dict[str, int] = {}  # Of the messages that have a new or changed row.
        # The indexed messages that have changed, with how many of their copies are not as recorded.
        self._outdated: dict[str, int] = {}
        self._to_read_again: dict[str, int] = {}  # The dates of those with a changed awaited path.
        self._scanned: list[_ScannedBlock] = []
        self.gone: set[str] = set()  # Messages that have no row left.
        self.without_file: set[str] = set()  # Indexed messages whose changed row has no file.

    @classmethod
    def between(cls, index: Writer, store: Store) -> Changes:
        changes = cls(index)
        changes._scan(store)
        return changes

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, copy: Outline) -> None:
        """Note a row that is new or has changed."""
        self._dates[copy.id] = copy.date
        self._rows[copy.id] += (copy.row,)
        if len(self._outlines) < self._outlines_to_keep:
            self._outlines[copy.row] = copy
        if not copy.file and copy.id in self._outdated:
            self.without_file.add(copy.id)

    def _scan(self, store: Store) -> None:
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
                self._revisit(id, copies_gone=0)
                self._to_read_again[id[:ID_LENGTH]] = seq
        self._add_indexed_rows()
        self.gone = {
            id
            for id, copies_gone in self._outdated.items()
            if id not in self._dates and copies_gone == len(self._rows[id])
        }

    def perhaps_moved(self) -> list[str]:
        """The messages that have both lost a copy as it was recorded, and gained one."""
        return [id for id in self._outdated if id in self._dates and id not in self._to_read_again]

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
                del self._rows[shared_id], self._dates[shared_id], self._outdated[shared_id]
        return moves

    def take_in_order(self) -> list[str]:
        """The messages to read again. Removals are quick and come first; then the newest.

        It can be asked once: the dates are let go, as the memory is needed for writing.
        """
        dates, self._dates = self._dates, {}
        dates.update(self._to_read_again)
        self._outlines.clear()
        without_new_rows = [id for id in self._outdated if id not in dates]
        return without_new_rows + sorted(dates, key=dates.__getitem__, reverse=True)

    def rows(self, id: str) -> list[int]:
        """Every row that may hold a copy of a message. One may be listed twice."""
        return list(self._rows[id])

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
        rows = {row for id in shared_ids for row in self._rows[id]}
        outlines = {row: self._outlines[row] for row in rows if row in self._outlines}
        outlines |= {each.row: each for each in store.outlines(rows - outlines.keys())}
        copies = defaultdict(list)
        for row in sorted(outlines):
            copies[outlines[row].id].append(outlines[row])
        return copies

    def _add_indexed_rows(self) -> None:
        ids = list(self._rows)
        for start in range(0, len(ids), _IDS_A_QUERY):
            for id, row in self._known.rows(ids[start : start + _IDS_A_QUERY]):
                self._rows[id] += (row,)

    def _revisit(self, id: str, *, copies_gone: int) -> None:
        """Note that an indexed message is no longer as recorded."""
        shared_id = id[:ID_LENGTH]
        self._rows.setdefault(shared_id, ())
        self._outdated[shared_id] = self._outdated.get(shared_id, 0) + copies_gone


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
