"""The index file, for writing: its creation and its replacement."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mailspur.errors import MailspurError
from mailspur.index import reader, schema
from mailspur.index.freshness import damage_path
from mailspur.lean import stamp


@contextmanager
def writable(path: str) -> Iterator[sqlite3.Connection]:
    """The index at `path`, created if need be. The caller holds the write lock."""
    try:
        if not os.path.exists(path):
            remove(path)  # A log left by an earlier file would be replayed into the new one.
            Path(damage_path()).unlink(missing_ok=True)
            Path(path).touch(0o600)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            reader.require_known_format(version)
            if version:
                _verify(db, path)
            else:
                db.executescript(schema.creation_script())
            # Without `secure_delete`, freed pages would keep the words of deleted mail.
            db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000")
            yield db
            _, logged, copied = db.execute("PRAGMA wal_checkpoint").fetchone()
        if logged == copied:
            _seal(path).write_text(stamp(path))
    except sqlite3.DatabaseError as error:
        explained = reader.explain(error)
        if isinstance(explained, MailspurError) and explained.code == "damaged_index":
            Path(damage_path()).touch()  # Whichever pass met it, the next sync repairs it.
        raise explained from error


def _seal(path: str) -> Path:
    """Holds the file's stamp as the last writer left it. Absent while the file may still change by our doing."""
    return Path(f"{path}-seal")


def _verify(db: sqlite3.Connection, path: str) -> None:
    """Raise if damage has been met, and look for some if anything but Mailspur has written to the file."""
    if os.path.exists(damage_path()):
        raise sqlite3.DatabaseError("it could not be read earlier")
    if _seal(path).exists() and _seal(path).read_text() != stamp(path):
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
    _seal(path).unlink(missing_ok=True)


@contextmanager
def replacement(path: str) -> Iterator[sqlite3.Connection]:
    """An empty index that takes the place of the one at `path` only if the block succeeds."""
    with writable(path) as old:
        fresh = f"{path}.new"
        remove(fresh)
        try:
            with writable(fresh) as db:
                yield db
                db.backup(old)  # One transaction. A rename would pull the log from under a search.
                old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            remove(fresh)


def remove(path: str) -> None:
    for suffix in ("-seal", "-wal", "-shm", ""):
        Path(path + suffix).unlink(missing_ok=True)
