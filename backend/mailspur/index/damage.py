"""Telling a damaged index from a full disk, and both from a bug of ours."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from mailspur import settings
from mailspur.errors import DamagedIndexError, MailspurError
from mailspur.index.connections import connect
from mailspur.index.migrations import format_of
from mailspur.index.schema import creation_script
from mailspur.system import disk

_PROOFS_OF_DAMAGE = (
    "database disk image is malformed",
    "malformed database schema",
    "file is not a database",
    "fts5: corrupt",
    "invalid fts5 file format",
    "vtable constructor failed",
    "Could not decode to UTF-8",
)
_DISK_TROUBLES = (
    "disk I/O error",
    "database or disk is full",
    "unable to open database",
    "attempt to write a readonly",
    "database is locked",
)


def _mark() -> Path:
    """Tells the next sync to build the index again.

    It holds the identity of the damaged file, since a slow search can write it after a sync has
    already put a sound index in that file's place.
    """
    return Path(settings.home(), "index.damaged")


def is_marked(path: str) -> bool:
    try:
        return _mark().read_text() == disk.identity(path)
    except FileNotFoundError:
        return False


def remove_mark() -> None:
    _mark().unlink(missing_ok=True)


def damaged(cause: str, identity: str) -> DamagedIndexError:
    """Record that the index with this identity is damaged, and return the error to raise."""
    _mark().write_text(identity)
    return being_rebuilt(cause)


def being_rebuilt(cause: str) -> DamagedIndexError:
    message = f"The index is damaged ({cause})."
    return DamagedIndexError(message, "It is being rebuilt from Mail’s files.")


def explain(error: sqlite3.DatabaseError, path: str, identity: str) -> Exception:
    """What to raise for an error of SQLite on the index at `path`. A bug stays as it is.

    `identity` is that of the file that was at `path` when it was opened.
    """
    text = str(error)
    if text.startswith("no such module"):
        message = "This Python’s SQLite lacks full-text search."
        return MailspurError(
            "no_fts5", message, f"Set {settings.PYTHON.called()} to another Python."
        )
    is_disk_trouble = text.startswith(_DISK_TROUBLES)
    # "No such column" is a mistake in our query, unless the file has really lost that column.
    if not is_disk_trouble and (text.startswith(_PROOFS_OF_DAMAGE) or _lacks_columns(path)):
        return damaged(text, identity)
    if identity and disk.identity(path) != identity:
        return being_rebuilt(text)  # A sync has removed the file, and the evidence with it.
    if is_disk_trouble:
        hint = f"Free some disk space, and check that {Path(path).parent} is writable."
        return MailspurError("disk_error", f"The index cannot be used: {text}.", hint)
    return error


def _lacks_columns(path: str) -> bool:
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE rootpage"
    try:
        with closing(sqlite3.connect(":memory:")) as model, closing(connect(path)) as index:
            model.executescript(creation_script())
            if format_of(index) != format_of(model):
                return False
            return not set(index.execute(query)).issuperset(model.execute(query))
    except sqlite3.DatabaseError:
        return False
