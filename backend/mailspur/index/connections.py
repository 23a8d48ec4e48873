"""Opening the file of the index."""

from __future__ import annotations

import sqlite3
from urllib.parse import quote


def uri_of_existing(path: str) -> str:
    """Opens the file for reading and writing, and never creates it."""
    return f"file:{quote(path, errors='surrogateescape')}?mode=rw"


def connect(path: str) -> sqlite3.Connection:
    # Apple's SQLite cannot open a WAL database with `mode=ro` while its log is absent.
    uri = uri_of_existing(path)
    db = sqlite3.connect(uri, isolation_level=None, check_same_thread=False, uri=True)
    db.execute("PRAGMA query_only = ON")
    return db
