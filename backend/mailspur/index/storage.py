"""The index as a file: whose it is, whether it is sound, and how it is opened and replaced."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from mailspur import settings
from mailspur.errors import DamagedIndexError, KnownError, MailspurError
from mailspur.index import migrations, schema
from mailspur.index.migrations import format_of
from mailspur.index.slices import read_slices
from mailspur.system import disk, locks, places
from mailspur.system.disk import identity, stamp
from mailspur.text import display

# Without `secure_delete`, freed pages would keep the words of deleted mail.
_WRITING_OPTIONS = (
    "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000;"
)
_MILLISECONDS_FOR_A_SEARCH = 100
_PREPARED_STATEMENTS = 500  # Each slice has its own.
_APPLICATION_ID_OFFSET = 68  # In the header of an SQLite file.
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


class UpgradeWaitsError(KnownError):
    """The index is of an older format, and a sync holds the lock that migrating it needs."""

    code = "index_busy"


# Opening it


def connect(path: str) -> sqlite3.Connection:
    """For reading."""
    # Apple's SQLite cannot open a WAL database with `mode=ro` while its log is absent.
    db = _open_existing(path)
    db.execute("PRAGMA query_only = ON")
    return db


@contextmanager
def writable(path: str) -> Iterator[sqlite3.Connection]:
    """The index at `path`, created or migrated if need be. The caller holds the write lock."""
    require_ours(path)
    try:
        if not os.path.exists(path):
            remove(path)  # A log left by an earlier file would be replayed into the new one.
            Path(path).touch(0o600)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            version = format_of(db)
            require_known_format(version)
            if version:
                _verify(db, path)
                _seal(path).write_text(identity(path))
                _migrate(db, path)
            else:
                _unmark_damage()  # This file may have been given the damaged one's identity.
                _seal(path).write_text(identity(path))
                db.executescript(schema.creation_script())
            db.executescript(_WRITING_OPTIONS)
            yield db
            # SQLite removes the log when the last connection closes, but a resident process keeps
            # one open. The log would stay, with whatever a killed rebuild had written to it.
            db.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_FOR_A_SEARCH}")
            _, pages_logged, pages_copied = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if pages_logged == pages_copied:  # Otherwise a search has yet to copy the rest of the log.
            _seal(path).write_text(stamp(path))
    except sqlite3.DatabaseError as error:
        explained = explain_error(error, path, identity(path))
        if explained is error:
            raise
        raise explained from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def require_known_format(version: int) -> None:
    if version > schema.FORMAT:
        where = f" in {settings.launcher()}" if settings.launcher() else ""
        raise MailspurError(
            "newer_index",
            f"The index was written by a newer Mailspur (format {version}; this one reads "
            f"{schema.FORMAT}).",
            f"Update Mailspur{where}. The index is untouched.",
        )


def bring_up_to_date(path: str) -> None:
    """Migrate the index, for a caller that does not hold the write lock.

    It waits for another search that is migrating, but not for a sync, which may take minutes.
    """
    with closing(_open_existing(path)) as db, locks.hold("migration"):
        if not migrations.is_outdated(format_of(db)):
            return
        with locks.hold("write", wait=False) as held:
            if not held:
                raise UpgradeWaitsError(
                    "The index must be upgraded, and is waiting for a running sync to end.",
                    "Try again shortly.",
                )
            _migrate(db, path)


def _migrate(db: sqlite3.Connection, path: str) -> None:
    if format_of(db) == 1:
        _unlink(_leftovers(path))
    migrations.migrate(db)


def _open_existing(path: str, options: str = "") -> sqlite3.Connection:
    uri = f"file:{quote(path, errors='surrogateescape')}?mode=rw{options}"
    return sqlite3.connect(
        uri,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
        cached_statements=_PREPARED_STATEMENTS,
    )


# Telling it, even damaged, from another program's file of the same name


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
        return not _is_anothers_database(path)
    except sqlite3.DatabaseError:
        return _was_ours(path)


def _is_anothers_database(path: str) -> bool:
    """Raises if SQLite cannot tell."""
    # As immutable, the file is neither locked nor recovered. But a new one is all in its log.
    for options in ("&immutable=1", ""):
        with closing(_open_existing(path, options)) as db:
            (application_id,) = db.execute("PRAGMA application_id").fetchone()
            (schema_changes,) = db.execute("PRAGMA schema_version").fetchone()
        if application_id or schema_changes:
            return bool(application_id != schema.APPLICATION_ID)
    return False


def _was_ours(path: str) -> bool:
    """The seal is asked first: closing the file would drop the locks that SQLite has on it."""
    if _seal(path).is_file() and _seal(path).read_text().partition(":")[0] == identity(path):
        return True
    try:
        with open(path, "rb") as file:
            file.seek(_APPLICATION_ID_OFFSET)
            return int.from_bytes(file.read(4), "big") == schema.APPLICATION_ID
    except FileNotFoundError:
        return True


def _seal(path: str) -> Path:
    """Holds the index's stamp as the last sync left it, to tell if anything else has written since.

    It holds only the index's identity while a sync is writing, or while part of its log has yet to
    reach the file.
    """
    return Path(f"{path}-seal")


# Telling damage from a full disk, and both from a bug of ours


def explain_error(error: sqlite3.DatabaseError, path: str, opened: str) -> Exception:
    """What to raise for an error of SQLite on the index at `path`. A bug stays as it is.

    `opened` is the identity of the file that was at `path` when it was opened.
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
        _mark_damage(opened)
        return _damaged(text)
    if opened and identity(path) != opened:
        return _damaged(text)  # A sync has removed the file, and the evidence with it.
    if is_disk_trouble:
        hint = f"Free some disk space, and check that {Path(path).parent} is writable."
        return MailspurError("disk_error", f"The index cannot be used: {text}.", hint)
    return error


def _verify(db: sqlite3.Connection, path: str) -> None:
    """Raise if damage has been met before. Look for some if the seal is broken."""
    with suppress(FileNotFoundError):
        if _damage_mark().read_text() == identity(path):
            raise _damaged("it could not be read earlier")
    if _seal(path).exists() and _seal(path).read_text() not in (stamp(path), identity(path)):
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            _mark_damage(identity(path))
            raise _damaged(verdict)


def _lacks_columns(path: str) -> bool:
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE rootpage"
    try:
        with closing(sqlite3.connect(":memory:")) as model, closing(connect(path)) as index:
            model.executescript(schema.creation_script())
            if format_of(index) != format_of(model):
                return False
            for each in read_slices(index)[:-1]:
                model.executescript(";".join(schema.slice_statements(each.first)))
            return not set(index.execute(query)).issuperset(model.execute(query))
    except sqlite3.DatabaseError:
        return False


def _damaged(cause: str) -> DamagedIndexError:
    message = f"The index is damaged ({cause})."
    return DamagedIndexError(message, "It is being rebuilt from Mail’s files.")


def _damage_mark() -> Path:
    """Tells the next sync to build the index again.

    It holds the identity of the damaged file, since a slow search can write it after a sync has
    already put a sound index in that file's place.
    """
    return places.state_file("index.damaged")


def _mark_damage(damaged: str) -> None:
    places.make_state_folder()
    _damage_mark().write_text(damaged)


def _unmark_damage() -> None:
    _damage_mark().unlink(missing_ok=True)


# Replacing, moving and removing it


@contextmanager
def replacement(old: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """An empty index that takes the place of `old` only if the block succeeds."""
    # A database with no name has no file that could outlive the process, however that ends.
    with closing(sqlite3.connect("", isolation_level=None)) as db:
        db.executescript(schema.creation_script() + _WRITING_OPTIONS)
        yield db
        db.backup(old)  # One transaction. A rename would pull the log from under a search.
    old.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # It waits for searches of the old pages.
    _unmark_damage()  # Whatever they have met is gone.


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
    _unmark_damage()  # The copy may have been given a damaged file's identity.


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
        _unlink(_leftovers(path))
        _put_database(path, signpost)


def our_files(path: str) -> list[Path]:
    """The index at `path` and all that goes with it. Nothing, if it is another program's."""
    files = _with_logs(path) + _leftovers(path) if is_ours(path) else []
    return [file for file in files if file.exists()]


def remove(path: str) -> None:
    _unlink(_leftovers(path) + _with_logs(path))


def _put_database(path: str, source: sqlite3.Connection) -> None:
    def fill(staged: Path) -> None:
        with closing(sqlite3.connect(staged)) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON;")
            source.backup(db)
        # The old file's log would be replayed into the new one.
        _unlink([file for file in _with_logs(path) if file != Path(path)])

    disk.replace(Path(path), b"", prepare=fill)


def _leftovers(path: str) -> list[Path]:
    """Version 1.0 rebuilt beside its index, in a file that stayed if the rebuild was killed."""
    rebuilt = f"{path}.new"
    if not (os.path.exists(rebuilt) and os.path.exists(path) and is_ours(path)):
        return []
    with suppress(sqlite3.DatabaseError):  # It may have been killed before it wrote a header.
        if _is_anothers_database(rebuilt):
            return []
    return _with_logs(rebuilt)


def _with_logs(path: str) -> list[Path]:
    """The seal comes last, since it may be all that says whose the file is."""
    return [Path(path + suffix) for suffix in ("-wal", "-shm", "-journal", "", "-seal")]


def _unlink(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
