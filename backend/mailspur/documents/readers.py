"""Reading files in worker processes, within the limits."""

from __future__ import annotations

from collections.abc import Iterator

from mailspur.documents import limits
from mailspur.documents.extract import Source, extract_folded, extract_laid_out
from mailspur.documents.outcome import Extracted
from mailspur.model import FileState
from mailspur.system.workers import Key, Pool, WorkerStopped


class Readers:
    def __init__(self, processes: int, *, folded: bool) -> None:
        function = extract_folded if folded else extract_laid_out
        self._pool = Pool(
            function,
            processes,
            # Reading stops by itself at the limit and keeps its text, unless one step overruns.
            seconds=limits.MAX_SECONDS * 1.5,
            memory=limits.MAX_MEMORY,
            low_priority=folded,  # Someone is waiting for a file that is to be shown.
        )

    def read(
        self, files: Iterator[tuple[Key, tuple[str, Source]]]
    ) -> Iterator[tuple[Key, Extracted]]:
        """Each file, given as a name and a source, comes back under the caller's key."""
        for key, result in self._pool.map(files):
            if isinstance(result, WorkerStopped):
                result = Extracted(FileState.TOO_LARGE if result.over_limit else FileState.DAMAGED)
            yield key, result

    def close(self) -> None:
        self._pool.close()
