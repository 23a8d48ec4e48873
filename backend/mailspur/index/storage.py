"""The index file, for writing: its creation and its replacement."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mailspur.errors import MailspurError
from mailspur.index import damage, migrations, reader, schema
from mailspur.index.ownership import is_anothers_database, is_ours, require_ours, seal
from mailspur.system import disk, places
from mailspur.system.disk import identity, stamp
from mailspur.text import display

# Without `secure_delete`, freed pages would keep the words of deleted mail.
_WRITING_OPTIONS = (
    "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000;"
)
_MILLISECONDS_FOR_A_SEARCH = 100


@contextmanager
def writable(path: str) -> Iterator[sqlite3.Connection]:
    """The index at `path`, created or migrated if need be. The caller holds the write lock."""
    require_ours(path)
    try:
        if not os.path.exists(path):
            remove(path)  # A log left by an earlier file would be replayed into the new one.
            Path(path).touch(0o600)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            version = migrations.format_of(db)
            reader.require_known_format(version)
            if version:
                _verify(db, path)
                seal(path).write_text(identity(path))
                migrations.migrate(db)
            else:
                damage.remove_mark()  # This file may have been given the damaged one's identity.
                seal(path).write_text(identity(path))
                db.executescript(schema.creation_script())
            db.executescript(_WRITING_OPTIONS)
            yield db
            # SQLite removes the log when the last connection closes, but a resident process keeps
            # one open. The log would stay, with whatever a killed rebuild had written to it.
            db.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_FOR_A_SEARCH}")
            _, pages_logged, pages_copied = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if pages_logged == pages_copied:  # Otherwise a search has yet to copy the rest of the log.
            seal(path).write_text(stamp(path))
    except sqlite3.DatabaseError as error:
        explained = damage.explain(error, path, identity(path))
        if explained is error:
            raise
        raise explained from error


def _verify(db: sqlite3.Connection, path: str) -> None:
    """Raise if damage has been met before. Look for some if the seal is broken."""
    if damage.is_marked(path):
        raise damage.being_rebuilt("it could not be read earlier")
    if seal(path).exists() and seal(path).read_text() not in (stamp(path), identity(path)):
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise damage.damaged(verdict, identity(path))


@contextmanager
def replacement(old: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """An empty index that takes the place of `old` only if the block succeeds."""
    # A database with no name has no file that could outlive the process, however that ends.
    with closing(sqlite3.connect("", isolation_level=None)) as db:
        db.executescript(schema.creation_script() + _WRITING_OPTIONS)
        yield db
        db.backup(old)  # One transaction. A rename would pull the log from under a search.
    old.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # It waits for searches of the old pages.
    damage.remove_mark()  # Whatever they have met is gone.


def copy(path: str, *, to: str) -> None:
    """Whole or not at all, and with all that is in its log. The caller holds the write lock."""
    require_ours(to)
    with writable(path) as index:
        try:
            _put_database(to, index)
        except sqlite3.OperationalError as error:
            raise MailspurError(
                "disk_error",
                f"The index cannot be moved to {Path(to).parent}: {error}.",
                f"The move needs {display.size(os.path.getsize(path))} of free disk space there.",
            ) from None
    damage.remove_mark()  # The copy may have been given a damaged file's identity.


def replace_with_signpost(path: str) -> None:
    """Leave an empty database that says the index is elsewhere.

    An earlier release takes it for an index that is too new. If it found none, it would build one.
    """
    with closing(sqlite3.connect(":memory:")) as signpost:
        signpost.executescript(
            f"""PRAGMA page_size = {places.SIGNPOST_BYTES};
                PRAGMA application_id = {schema.APPLICATION_ID};
                PRAGMA user_version = {schema.FORMAT};"""
        )
        remove_leftovers(path)
        _put_database(path, signpost)


def _put_database(path: str, source: sqlite3.Connection) -> None:
    def fill(staged: Path) -> None:
        with closing(sqlite3.connect(staged)) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON;")
            source.backup(db)
        for file in _with_logs(path):  # The old file's log would be replayed into the new one.
            if file != Path(path):
                file.unlink(missing_ok=True)

    disk.replace(Path(path), b"", prepare=fill)


def our_files(path: str) -> list[Path]:
    """The index at `path` and all that goes with it. Nothing, if it is another program's."""
    files = _with_logs(path) + _leftovers(path) if is_ours(path) else []
    return [file for file in files if file.exists()]


def remove_leftovers(path: str) -> None:
    for file in _leftovers(path):
        file.unlink(missing_ok=True)


def remove(path: str) -> None:
    for file in _with_logs(path):
        file.unlink(missing_ok=True)


def _leftovers(path: str) -> list[Path]:
    """Version 1.0 rebuilt beside its index, in a file that stayed if the rebuild was killed."""
    rebuilt = f"{path}.new"
    if not (os.path.exists(rebuilt) and os.path.exists(path) and is_ours(path)):
        return []
    with suppress(sqlite3.DatabaseError):  # It may have been killed before it wrote a header.
        if is_anothers_database(rebuilt):
            return []
    return _with_logs(rebuilt)


def _with_logs(path: str) -> list[Path]:
    """The seal comes last, since it may be all that says whose the file is."""
    return [Path(path + suffix) for suffix in ("-wal", "-shm", "-journal", "", "-seal")]
