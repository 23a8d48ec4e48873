"""Taking the words of deleted mail out of the index file. It needs none of Mail's files."""

from __future__ import annotations

import sqlite3
import time

from mailspur.index.schema import TEXT_TABLES
from mailspur.index.writer import transaction

MAX_TOMBSTONE_SECONDS = 24 * 3600
_MAX_TOMBSTONE_SHARE = 0.2


def is_due(db: sqlite3.Connection) -> bool:
    dead, oldest = db.execute("SELECT count(*), min(since) FROM tombstones").fetchone()
    if not dead:
        return False
    (live,) = db.execute("SELECT value FROM state WHERE name = 'messages'").fetchone()
    return bool(time.time() - oldest > MAX_TOMBSTONE_SECONDS or dead > max(100, live * _MAX_TOMBSTONE_SHARE))


def compact(db: sqlite3.Connection) -> None:
    with transaction(db):
        for table, (columns, shift) in TEXT_TABLES.items():
            # FTS5 deletes a contentless row when it is given the row's terms, which it can itself list.
            terms = ", ".join(f"group_concat(term, ' ') FILTER (WHERE col = '{name}')" for name in columns)
            db.execute(
                f"""CREATE TABLE temp.dead AS SELECT doc, {terms} FROM {table}_instances
                    WHERE doc >> {shift} IN (SELECT seq FROM tombstones) GROUP BY doc"""
            )
            db.execute(f"INSERT INTO {table} ({table}, rowid, {', '.join(columns)}) SELECT 'delete', * FROM dead")
            db.execute("DROP TABLE temp.dead")
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        db.execute("DELETE FROM tombstones")
    db.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
