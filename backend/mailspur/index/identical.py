"""Files with the same content, under any name. One that has not been read is like no other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mailspur.index.matching import Scope
from mailspur.index.reader import Index, listed
from mailspur.index.records import File, History
from mailspur.index.schema import FILE_SHIFT

_AT_A_TIME = 32
_DATED_FILES = f"attachments CROSS JOIN messages m ON seq = file >> {FILE_SHIFT}"


class Appearance(NamedTuple):
    """A file in one message."""

    key: int
    date: int
    likeness: bytes | int  # A value that identical files share.


def appearances(index: Index, keys: Iterable[int]) -> Iterator[Appearance]:
    """In the same order. They are looked up a few at a time, so that a caller can stop early."""
    keys = iter(keys)
    while some := list(islice(keys, _AT_A_TIME)):
        query = f"""
            SELECT file, date, coalesce(digest, file) FROM {_DATED_FILES}
            WHERE file IN ({listed(some)})
        """
        found = {key: Appearance(key, date, likeness) for key, date, likeness in index.rows(query)}
        yield from (found[key] for key in some)


def first_date(index: Index, file: Appearance, scope: Scope) -> int:
    if isinstance(file.likeness, bytes):
        return _first_appearance(index, file.likeness, scope).date
    return file.date


def keys_of_copies(index: Index, file: File) -> list[int]:
    """Oldest first, its own included. Empty for a file that has not been read."""
    query = f"SELECT file FROM {_DATED_FILES} WHERE digest = ? ORDER BY date, file"
    return index.column(query, (file.digest,))


def add_history(index: Index, file: File, scope: Scope) -> None:
    """For a file that a search has found. Copies outside the search's `scope` play no part."""
    (copies,) = index.column(f"SELECT count(*) FROM {_copies_in(scope)}", (file.digest,))
    if file.digest and copies > 1:
        first = _first_appearance(index, file.digest, scope)
        message = file.message
        if first.date < message.date:
            (message,) = index.messages([first.key >> FILE_SHIFT])
        file.history = History(message, copies)


def _first_appearance(index: Index, digest: bytes, scope: Scope) -> Appearance:
    # Keys are in the order of dates, give or take the spill, so only the lowest need a look.
    query = f"""
        SELECT file, date, digest FROM {_copies_in(scope)}
        AND file < (SELECT file FROM {_copies_in(scope)} ORDER BY file LIMIT 1) + ?2
        ORDER BY date, file LIMIT 1
    """
    (first,) = index.rows(query, (digest, (index.state.spill + 1) << FILE_SHIFT))
    return Appearance(*first)


def _copies_in(scope: Scope) -> str:
    return f"{_DATED_FILES} WHERE digest = ?1 AND {scope.value}"
