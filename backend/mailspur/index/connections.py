"""Read-only connections to the index, which a resident process keeps between requests."""

from __future__ import annotations

import sqlite3
import threading
from dataclasses import dataclass
from urllib.parse import quote

from mailspur.index.ownership import require_ours
from mailspur.system.disk import stamp


@dataclass(frozen=True)
class Lease:
    db: sqlite3.Connection
    stamp: str  # Of the file, as it was when the connection was made.


class Connections:
    def __init__(self) -> None:
        self.most_idle = 0
        self._idle: list[Lease] = []
        self._lock = threading.Lock()

    def take(self, path: str) -> Lease | None:
        """A connection to the file that is at `path` now, or None if there is no such file."""
        current = stamp(path)
        with self._lock:
            while self._idle:
                lease = self._idle.pop()
                if lease.stamp == current:
                    return lease
                lease.db.close()
        if not current:
            return None
        require_ours(path)
        return Lease(connect(path), current)

    def give_back(self, lease: Lease) -> None:
        with self._lock:
            if len(self._idle) < self.most_idle:
                self._idle.append(lease)
                return
        lease.db.close()


def uri_of_existing(path: str) -> str:
    """Opens the file for reading and writing, and never creates it."""
    return f"file:{quote(path, errors='surrogateescape')}?mode=rw"


def connect(path: str) -> sqlite3.Connection:
    # Apple's SQLite cannot open a WAL database with `mode=ro` while its log is absent.
    uri = uri_of_existing(path)
    db = sqlite3.connect(uri, isolation_level=None, check_same_thread=False, uri=True)
    db.execute("PRAGMA query_only = ON")
    return db
