"""Vision and PDFKit, reached through scripts in JavaScript for Automation.

Each script answers in JSON: `locked`, the text of the `pages` asked for, and the `pageCount`.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from mailspur.documents import limits
from mailspur.documents.outcome import Extracted
from mailspur.macreaders import programs
from mailspur.macreaders.programs import ReaderFailed
from mailspur.model import FileState

SCRIPTS = Path(__file__).parent / "scripts"
MAX_SCANNED_PAGES = 200
# Each page makes a bitmap of about 16 MB, which may be kept until the process ends.
SCANNED_PAGES_A_PROCESS = 10
MAX_SCAN_SECONDS = 180  # For each process. Vision's first request can alone take 15 seconds.


@dataclass
class _Pages:
    texts: list[str]
    count: int  # Of the whole file.
    is_locked: bool = False

    def extracted(self) -> Extracted:
        text = "\n".join(self.texts)
        if self.is_locked:
            return Extracted(FileState.ENCRYPTED)
        if len(self.texts) < self.count:
            return Extracted(FileState.TOO_LARGE, text)
        return Extracted(FileState.INDEXED, text) if text.strip() else Extracted(FileState.NO_TEXT)


def read_scan(path: Path) -> Extracted:
    pages = _scan(path, first=0)
    for first in range(
        SCANNED_PAGES_A_PROCESS, min(pages.count, MAX_SCANNED_PAGES), SCANNED_PAGES_A_PROCESS
    ):
        pages.texts += _scan(path, first).texts
    return pages.extracted()


def _scan(path: Path, first: int) -> _Pages:
    def at_level(level: str) -> _Pages:
        kind = "pdf" if path.suffix == ".pdf" else "image"
        values = [str(path), str(SCANNED_PAGES_A_PROCESS), kind, level, str(first)]
        return _run_script("scan", values, MAX_SCAN_SECONDS, in_background=True)

    try:
        return at_level("accurate")
    except ReaderFailed:
        # On some Macs accurate recognition always fails, and fast recognition works.
        return at_level("fast")


def read_pdf(path: Path) -> Extracted:
    values = [str(path), str(limits.MAX_PAGES)]
    return _run_script("pdf", values, programs.SECONDS_FOR_A_FILE).extracted()


def compile_script(path: Path, output: Path) -> str:
    """What the compiler objects to, if anything."""
    arguments = ["-l", "JavaScript", "-o", str(output), str(path)]
    try:
        programs.run("osacompile", *arguments)
    except ReaderFailed as failure:
        return str(failure)
    return ""


def _run_script(
    name: str, values: list[str], seconds: float, *, in_background: bool = False
) -> _Pages:
    arguments = ["-l", "JavaScript", str(SCRIPTS / f"{name}.js"), *values]
    done = programs.run("osascript", *arguments, seconds=seconds, in_background=in_background)
    try:
        answer = json.loads(done.stdout)
        if answer["locked"]:
            return _Pages([], 0, is_locked=True)
        return _Pages(list(map(str, answer["pages"])), int(answer["pageCount"]))
    except (ValueError, KeyError, TypeError):
        raise ReaderFailed("osascript gave an answer that could not be understood") from None
