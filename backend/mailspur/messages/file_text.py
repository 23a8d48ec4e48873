"""Reading what an attachment says."""

from __future__ import annotations

import re
from contextlib import suppress

from mailspur.documents.cells import SHEET_TITLE
from mailspur.documents.extract import read_to_show
from mailspur.documents.formats import FileKind, format_of
from mailspur.documents.pieces import Extracted
from mailspur.errors import NoBodyError
from mailspur.index.reader import Index
from mailspur.index.records import File
from mailspur.messages import highlights, read
from mailspur.messages.attachments import contents
from mailspur.model import FileState
from mailspur.originals import original
from mailspur.text import display

_WHY_NO_TEXT = {
    FileState.ENCRYPTED: "it is protected by a password",
    FileState.DAMAGED: "it is damaged",
    FileState.TOO_LARGE: "it is too large",
    FileState.UNSUPPORTED: "Mailspur does not read this kind of file",
}
_LINES_BEFORE = 2
_ON_FIRST_SCREEN = 8  # Lines.
_LONG_LINE = re.compile(r".{1,500}(?: |$)|.{500}")
_FROM_THE_MATCH = "[From the match on. What comes before it is at the end.]"
_FROM_THE_START = "[The start of the file]"


def text_of(id: str) -> tuple[File, Extracted]:
    file, data = contents(id)
    extracted = read_to_show(file.name, data, _charset(file))
    return file, Extracted(extracted.state, display.printable(extracted.text).strip("\n "))


def _charset(file: File) -> str | None:
    """The one that its message gives it. None if the bytes had to come from an identical file."""
    with Index() as index, suppress(NoBodyError):
        listed = original(index, file.message).attachments
        return next((each.charset for each in listed if each.name == file.name), None)
    return None


def text_or_reason(extracted: Extracted) -> str:
    reason = _WHY_NO_TEXT.get(extracted.state, "none was found in it")
    return extracted.text or f"[There is no text to show: {reason}.]"


def plain_view(id: str, query: str) -> str:
    """For a view that has no tables, where a tab would hide an empty cell."""
    file, text = _from_the_match(id, query)
    if _is_table(file):
        text = text.replace("\t", " │ ")
    return f"{file.name}\n\n{text}"


def marked_view(id: str, query: str) -> list[tuple[str, bool]]:
    _, text = _from_the_match(id, query)
    return highlights.marked(text, query)


def _from_the_match(id: str, query: str) -> tuple[File, str]:
    """No launcher can be told where to scroll, so the match is brought to the top."""
    file, extracted = text_of(id)
    is_table = _is_table(file)
    lines = text_or_reason(extracted).split("\n")
    if not is_table:
        lines = [piece for line in lines for piece in _LONG_LINE.findall(line) or [""]]
    found = highlights.best_line(lines, query)
    if found is not None and found >= _ON_FIRST_SCREEN:
        start = found - _LINES_BEFORE
        headings = _headings(lines, found, start) if is_table else []
        after, before = lines[start:], lines[:start]
        lines = [_FROM_THE_MATCH, "", *headings, *after, "", _FROM_THE_START, "", *before]
    return file, read.shortened("\n".join(lines), "Open the file")


def _is_table(file: File) -> bool:
    return format_of(file.name).kind is FileKind.SPREADSHEET


def _headings(lines: list[str], found: int, start: int) -> list[str]:
    """The name of the match's sheet and its first full row, if they come before `start`."""
    tops = [number for number in range(found + 1) if lines[number].startswith(SHEET_TITLE)]
    top = max(tops, default=0)
    rows = lines[top:start]
    name = rows[:1] if tops else []
    titles = [row for row in rows if "\t" in row.strip()]
    return name + titles[:1]
