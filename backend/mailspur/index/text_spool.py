"""Where the text of attachments waits on its way into the index."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from mailspur.index.entry import AttachmentText
from mailspur.model import FileState


@dataclass(frozen=True)
class FileKey:
    """Files with the same key have the same text, so only one of them need be read."""

    digest: bytes
    extension: str
    charset: str


class TextSpool:
    def __init__(self) -> None:
        # A database with no name ends with the process, and uses the disk rather than much memory.
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.execute("CREATE TABLE texts (key PRIMARY KEY, state, length, text)")

    def close(self) -> None:
        self._db.close()

    def add(self, key: FileKey) -> bool:
        """Returns whether the file is new. It counts as unsupported until it is given a text."""
        query = "INSERT OR IGNORE INTO texts VALUES (?, ?, 0, '')"
        return self._db.execute(query, (repr(key), FileState.UNSUPPORTED)).rowcount > 0

    def set_text(self, key: FileKey, state: FileState, text: str) -> None:
        query = "UPDATE texts SET state = ?, length = ?, text = ? WHERE key = ?"
        self._db.execute(query, (state, len(text), text, repr(key)))

    def length(self, key: FileKey) -> int:
        query = "SELECT length FROM texts WHERE key = ?"
        return int(self._db.execute(query, (repr(key),)).fetchone()[0])

    def get(self, key: FileKey) -> AttachmentText:
        query = "SELECT state, text FROM texts WHERE key = ?"
        state, text = self._db.execute(query, (repr(key),)).fetchone()
        return AttachmentText(FileState(state), text, key.digest)
