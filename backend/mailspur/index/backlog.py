"""The work that an index still needs: attachments to read, and deleted mail to take out."""

from __future__ import annotations

import time
from dataclasses import dataclass

from mailspur.index.compaction import MAX_TOMBSTONE_SECONDS
from mailspur.index.reader import Index
from mailspur.index.schema import FILE_SHIFT
from mailspur.model import FileState

# Spelled out and not bound, so that SQLite can tell that the partial index `waiting` applies.
_IS_WAITING = f"state = '{FileState.WAITING}'"


@dataclass(frozen=True)
class WaitingMessage:
    """A message with attachments that have not been read."""

    seq: int
    id: str
    rows: list[int]  # Of its copies, in Mail's database.


def waiting_attachments(index: Index) -> int:
    (count,) = index.column(f"SELECT count(*) FROM attachments WHERE {_IS_WAITING}")
    return int(count)


def waiting_attachments_now() -> int:
    with Index() as index:
        return waiting_attachments(index)


def waiting_messages(index: Index, limit: int, *, skip: set[int]) -> list[WaitingMessage]:
    """The newest ones whose `seq` is not in `skip`."""
    query = f"""SELECT seq, id FROM attachments CROSS JOIN details ON seq = file >> {FILE_SHIFT}
        WHERE {_IS_WAITING} ORDER BY file DESC"""
    found: dict[int, WaitingMessage] = {}
    for seq, id in index.cursor(query):
        if seq not in skip and seq not in found:
            found[seq] = WaitingMessage(seq, id, rows_of(index, id))
        if len(found) == limit:
            break
    return list(found.values())


def rows_of(index: Index, id: str) -> list[int]:
    """Those of a message's copies, in Mail's database."""
    return index.column("SELECT row FROM copies WHERE id = ?", (id,))


def compaction_is_overdue(index: Index) -> bool:
    (oldest,) = index.column("SELECT min(since) FROM tombstones")
    return oldest is not None and time.time() - oldest > MAX_TOMBSTONE_SECONDS
