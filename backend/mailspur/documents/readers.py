"""Reading files in worker processes, within the limits."""

from __future__ import annotations

from collections.abc import Iterator

from mailspur.documents import limits
from mailspur.documents.extract import extract, extract_folded
from mailspur.documents.limits import Extracted
from mailspur.workers import Key, Pool, WorkerStopped


class Readers:
    def __init__(self, processes: int, *, folded: bool) -> None:
        function = extract_folded if folded else extract
        self._pool = Pool(function, processes, seconds=limits.MAX_SECONDS, memory=limits.MAX_MEMORY, low_priority=True)

    def read(self, files: Iterator[tuple[Key, tuple[str, bytes]]]) -> Iterator[tuple[Key, Extracted]]:
        """Each file, given as a name and bytes, comes back under the caller's key."""
        for key, result in self._pool.map(files):
            if isinstance(result, WorkerStopped):
                result = Extracted("too_large" if result.over_limit else "damaged")
            yield key, result

    def close(self) -> None:
        self._pool.close()
