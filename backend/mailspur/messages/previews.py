"""Copies of the files on a page of results, for Quick Look."""

from __future__ import annotations

from pathlib import Path

from mailspur.handoff import file_copies
from mailspur.index.records import File

_PAGE_BYTES = file_copies.MAX_BYTES // 2  # So that no copy of a page pushes out another.


class Previews:
    """Starts with the copies that the cache already has, which takes no access to Mail's store."""

    def __init__(self, files: list[File]) -> None:
        self.cache = file_copies.unasked()
        self.paths: dict[str, Path] = {}  # By the file's id.
        self.missing: list[File] = []
        room = _PAGE_BYTES
        for file in files:
            if file.size > room:
                continue
            room -= file.size
            if kept := self.kept_copy(file):
                self.paths[file.id] = kept
            else:
                self.missing.append(file)

    def kept_copy(self, file: File) -> Path | None:
        return self.cache.find(file.name, file.digest, id=file.id) if file.digest else None
