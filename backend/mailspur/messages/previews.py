"""Copies of the files on a page of results, for Quick Look."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from mailspur.errors import MailspurError
from mailspur.handoff import file_copies
from mailspur.index.reader import Index
from mailspur.index.records import File

COPYING_SECONDS = 0.5  # About a pause in typing.
_PAGE_BYTES = file_copies.MAX_BYTES // 2  # So that no copy of a page pushes out another.


class Previews:
    """Starts with the copies that the cache already has, which takes no access to Mail's store."""

    def __init__(self, files: list[File]) -> None:
        self._cache = file_copies.unasked()
        self.paths: dict[str, Path] = {}  # By the file's id.
        self.missing: list[File] = []
        room = _PAGE_BYTES
        for file in files:
            if file.size > room:
                continue
            room -= file.size
            if kept := self._kept_copy(file):
                self.paths[file.id] = kept
            else:
                self.missing.append(file)

    def copy_missing(self) -> bool:
        """Copy as many as a pause in typing allows. Says whether another call would get further."""
        from mailspur.messages import attachments  # It imports `email`, too slow for typing.

        deadline = time.monotonic() + COPYING_SECONDS
        self._cache.trim(room=sum(file.size for file in self.missing))
        has_advanced = False
        with Index() as index:
            for file in self.missing:
                if has_advanced and time.monotonic() > deadline:
                    return True
                with suppress(MailspurError):  # Opening it will say why.
                    (data,) = attachments.read_any_copies(index, [file])
                    if data is None:
                        continue
                    copy = self._cache.put(file.name, data, id=file.id, is_trimmed=True)
                    self.paths[file.id] = copy
                    # Only a copy that the next call will find brings the end nearer.
                    has_advanced = has_advanced or self._kept_copy(file) is not None
        return False

    def _kept_copy(self, file: File) -> Path | None:
        return self._cache.find(file.name, file.digest, id=file.id) if file.digest else None
