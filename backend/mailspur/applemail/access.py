"""Getting at Mail's files: whether they can be read or have changed, and opening a database.

A keystroke imports this, so it stays light.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError, NoStoreError
from mailspur.system import places
from mailspur.system.disk import stamp

DATABASE = "MailData/Envelope Index"
PERSISTENCE_INFO = "PersistenceInfo.plist"
BUSY_SECONDS = 10

_WAL_FLAG_OFFSET = 18


def no_store(path: str) -> MailspurError:
    return NoStoreError(
        f"There is no Apple Mail store at {path}.",
        f"Set up an account in Mail, or correct {settings.MAIL_ROOT.called()}.",
    )


def explain(error: OSError) -> MailspurError:
    """The error to show for a failed read of the store."""
    if isinstance(error, PermissionError):
        return places.no_access()
    if isinstance(error, (FileNotFoundError, NotADirectoryError)):
        return no_store(error.filename)
    return MailspurError(
        "store_unreadable",
        f"Mail’s files cannot be read: {error}.",
        "Check the disk, then try again.",
    )


def require(root: str, database: str = "") -> None:
    """Raise unless the store is readable. It takes a read: `stat` needs no Full Disk Access."""
    try:
        os.listdir(root)
        if database:
            with open(database, "rb", buffering=0) as file:
                file.read(1)
    except OSError as error:
        raise explain(error) from error


def fingerprint(root: str, database: str) -> str:
    """Changes whenever Mail commits, or moves to another folder.

    A commit may touch only the write-ahead log, so that is looked at too.
    """
    return " ".join(
        [root, *map(stamp, (database, f"{database}-wal", f"{root}/{PERSISTENCE_INFO}"))]
    )


class ForeignDatabase:
    """One of Apple's SQLite files, read while its owner may be writing it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._frozen_at: tuple[str, str] | None = None

    def __reduce__(self) -> tuple[type[ForeignDatabase], tuple[Path]]:
        return type(self), (self.path,)  # A worker process opens its own connection.

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """One consistent read. Keep it short: while it lasts, the owner cannot checkpoint."""
        try:
            connection = self._connect()
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                connection.rollback()
        except OSError as error:
            raise explain(error) from error
        except sqlite3.DatabaseError as error:
            # SQLite reports a denied permission in the same words as a missing file.
            require(str(self.path.parent), str(self.path))
            raise MailspurError(
                "store_unreadable",
                f"“{self.path.name}” cannot be read: {error}.",
                "Mail may be busy or rebuilding it. Try again in a moment.",
            ) from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connect(self) -> sqlite3.Connection:
        stamps = stamp(str(self.path)), stamp(f"{self.path}-wal")
        if self._connection and self._frozen_at in (None, stamps):
            return self._connection
        self.close()
        with self.path.open("rb") as file:
            uses_wal = file.read(_WAL_FLAG_OFFSET + 1)[_WAL_FLAG_OFFSET:] == b"\x02"
        # With no log, Apple's SQLite refuses a read-only open and other builds create one in Mail's
        # folder. `immutable` does neither, but would ignore a log, so it lasts until one appears.
        self._frozen_at = stamps if uses_wal and not stamps[1] else None
        uri = f"{self.path.absolute().as_uri()}?{'immutable=1' if self._frozen_at else 'mode=ro'}"
        self._connection = sqlite3.connect(
            uri, timeout=BUSY_SECONDS, isolation_level=None, uri=True
        )
        self._connection.text_factory = lambda data: data.decode("utf-8", "replace")
        return self._connection
