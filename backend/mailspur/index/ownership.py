"""Telling Mailspur's index, even a damaged one, from another program's file of the same name."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError
from mailspur.index.schema import APPLICATION_ID
from mailspur.system.disk import identity

_APPLICATION_ID_OFFSET = 68  # In the header of an SQLite file.


def seal(path: str) -> Path:
    """Holds the index's stamp as the last sync left it, to tell if anything else has written since.

    It holds only the index's identity while a sync is writing, or while part of its log has yet to
    reach the file.
    """
    return Path(f"{path}-seal")


def require_ours(path: str) -> None:
    if not is_ours(path):
        raise MailspurError(
            "foreign_index",
            f"{path} is not an index of Mailspur’s, so it is left alone.",
            f"Move it away, or set {settings.HOME.called()} to another folder.",
        )


def is_ours(path: str) -> bool:
    """True as well of a file that is missing or holds nothing, which may become ours."""
    try:
        return not is_anothers_database(path)
    except sqlite3.DatabaseError:
        return _was_ours(path)


def is_anothers_database(path: str) -> bool:
    """Raises if SQLite cannot tell."""
    # As immutable, the file is neither locked nor recovered. But a new one is all in its log.
    for options in ("mode=rw&immutable=1", "mode=rw"):
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?{options}", uri=True)) as db:
            (application_id,) = db.execute("PRAGMA application_id").fetchone()
            (schema_changes,) = db.execute("PRAGMA schema_version").fetchone()
        if application_id or schema_changes:
            return bool(application_id != APPLICATION_ID)
    return False


def _was_ours(path: str) -> bool:
    """The seal is asked first: closing the file would drop the locks that SQLite has on it."""
    if seal(path).is_file() and seal(path).read_text().partition(":")[0] == identity(path):
        return True
    try:
        with open(path, "rb") as file:
            file.seek(_APPLICATION_ID_OFFSET)
            return int.from_bytes(file.read(4), "big") == APPLICATION_ID
    except FileNotFoundError:
        return True
