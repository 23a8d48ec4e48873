"""The index file, for writing: its creation and its replacement."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mailspur.index import reader, schema


@contextmanager
def writable(path: str) -> Iterator[sqlite3.Connection]:
    """The index at `path`, created if need be. The caller holds the write lock."""
    try:
        if not os.path.exists(path):
            remove(path)  # A log left by an earlier file would be replayed into the new one.
            Path(path).touch(0o600)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            reader.require_known_format(version)
            if not version:
                db.executescript(schema.creation_script())
            # Without `secure_delete`, freed pages would keep the words of deleted mail.
            db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000")
            yield db
    except sqlite3.DatabaseError as error:
        raise reader.explain(error) from error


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
    for suffix in ("-wal", "-shm", ""):
        Path(path + suffix).unlink(missing_ok=True)
