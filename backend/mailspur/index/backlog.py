"""The work that an index still needs: attachments to read, and deleted mail to take out."""

from __future__ import annotations

import time
from collections.abc import Callable, Container
from dataclasses import dataclass

from mailspur.index.reader import Index, remembered
from mailspur.index.schema import FILE_SHIFT
from mailspur.index.upkeep import MAX_TOMBSTONE_SECONDS
from mailspur.model import FileState

# Spelled out and not bound, so that SQLite can tell that the partial index `waiting` applies.
_IS_WAITING = f"state = '{FileState.WAITING}'"
_DUE = f"""
    FROM mac_readings r CROSS JOIN attachments a ON a.digest = r.digest
    CROSS JOIN details ON seq = file >> {FILE_SHIFT} WHERE reader = ? AND due_at <= ?
"""


@dataclass(frozen=True)
class DueFile:
    """A file that one of macOS's readers has yet to read, or is to try again."""

    digest: bytes
    name: str
    message_id: str
    failures: int  # So far, in a row.


@remembered
def waiting_attachments(index: Index) -> int:
    (count,) = index.column(f"SELECT count(*) FROM attachments WHERE {_IS_WAITING}")
    return int(count)


def waiting_attachments_now() -> int:
    with Index() as index:
        return waiting_attachments(index)


def waiting_messages(
    index: Index, limit: int, *, skip: Container[str]
) -> dict[str, dict[int, int]]:
    """The newest that have attachments to read: the `signatures` of each, by its id."""
    query = f"""SELECT id FROM attachments CROSS JOIN details ON seq = file >> {FILE_SHIFT}
        WHERE {_IS_WAITING} ORDER BY file DESC"""
    found: dict[str, dict[int, int]] = {}
    for (id,) in index.cursor(query):
        if id not in skip and id not in found:
            found[id] = signatures(index, id)
        if len(found) == limit:
            break
    return found


def signatures(index: Index, id: str) -> dict[int, int]:
    """That of each copy of a message, by its row in Mail's database."""
    return dict(index.rows("SELECT row, signature FROM copies WHERE id = ?", (id,)))


def has_due_files(index: Index, reader: str) -> bool:
    return bool(index.rows(f"SELECT 1 {_DUE} LIMIT 1", (reader, time.time())))


def due_files(index: Index, reader: str, takes: Callable[[str], bool]) -> list[DueFile]:
    """Newest first. The same bytes can have several names, and `takes` says which will do."""
    query = f"SELECT r.digest, name, id, failures {_DUE} ORDER BY file DESC"
    found: dict[bytes, DueFile] = {}
    for row in index.cursor(query, (reader, time.time())):
        file = DueFile(*row)
        if takes(file.name):
            found.setdefault(file.digest, file)
    return list(found.values())


def compaction_is_overdue(index: Index) -> bool:
    (oldest,) = index.column("SELECT min(since) FROM tombstones")
    return oldest is not None and time.time() - oldest > MAX_TOMBSTONE_SECONDS
