from __future__ import annotations

from typing import Any

from mailspur.documents import extract


class Readers(extract.Readers):  # TEMPORARY: use extract.Readers
    def __init__(self, processes: int, *, folded: bool) -> None:
        super().__init__(processes, laid_out=not folded)

    def read(self, files: Any) -> Any:
        return super().read(files)
