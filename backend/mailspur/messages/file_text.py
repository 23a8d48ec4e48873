"""Reading what an attachment says."""

from __future__ import annotations

import re
from contextlib import closing, suppress

from mailspur.applemail.records import Attachment
from mailspur.applemail.spans import Span
from mailspur.applemail.transfer import Payload
from mailspur.documents import formats, layout, limits
from mailspur.documents.formats import FileKind
from mailspur.documents.outcome import Extracted
from mailspur.documents.readers import Readers
from mailspur.errors import NoBodyError
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.index.records import File
from mailspur.macreaders.reading import read_further
from mailspur.messages import highlights, read
from mailspur.messages.attachments import contents
from mailspur.model import FileState
from mailspur.search import excerpts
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
    if len(data) > limits.MAX_BYTES:
        return file, Extracted(FileState.TOO_LARGE)
    extracted = Extracted(FileState.UNSUPPORTED)
    if formats.is_supported(file.name, data):
        with closing(Readers(1, folded=False)) as readers:
            _, extracted = next(readers.read(iter([(id, (file.name, _labelled(file, data)))])))
    if extracted.state is FileState.INDEXED and not extracted.text.strip():
        extracted = Extracted(FileState.NO_TEXT)
    extracted = read_further(file.name, data, extracted)
    return file, Extracted(extracted.state, display.printable(extracted.text).strip("\n "))


def _labelled(file: File, data: bytes) -> Attachment:
    """The bytes, with the charset that the file's message gives them."""
    charset = None
    with Index() as index, suppress(NoBodyError):  # They may be those of an identical file.
        listed = original(index, file.message).attachments
        charset = next((each.charset for each in listed if each.name == file.name), None)
    return Attachment(file.part, file.name, len(data), Payload(Span.of_bytes(data)), charset)


def text_or_reason(extracted: Extracted) -> str:
    reason = _WHY_NO_TEXT.get(extracted.state, "none was found in it")
    return extracted.text or f"[There is no text to show: {reason}.]"


def plain_view(id: str, query: str) -> str:
    """For a view that has no tables, where a tab would hide an empty cell."""
    file, text = _from_the_match(id, query)
    if file.kind is FileKind.SPREADSHEET:
        text = text.replace("\t", " │ ")
    return f"{file.name}\n\n{text}"


def marked_view(id: str, query: str) -> list[tuple[str, bool]]:
    _, text = _from_the_match(id, query)
    return highlights.marked(text, query)


def _from_the_match(id: str, query: str) -> tuple[File, str]:
    """No launcher can be told where to scroll, so the match is brought to the top."""
    file, extracted = text_of(id)
    is_table = file.kind is FileKind.SPREADSHEET
    lines = text_or_reason(extracted).split("\n")
    if not is_table:
        lines = [piece for line in lines for piece in _LONG_LINE.findall(line) or [""]]
    found = excerpts.best_line(lines, highlights.sought_by(query))
    if found is not None and found >= _ON_FIRST_SCREEN:
        start = found - _LINES_BEFORE
        headings = _headings(lines, found, start) if is_table else []
        after, before = lines[start:], lines[:start]
        lines = [_FROM_THE_MATCH, "", *headings, *after, "", _FROM_THE_START, "", *before]
    return file, read.shortened("\n".join(lines), "Open the file")


def _headings(lines: list[str], found: int, start: int) -> list[str]:
    """The name of the match's sheet and its first full row, if they come before `start`."""
    tops = [number for number in range(found + 1) if lines[number].startswith(layout.SHEET_TITLE)]
    top = max(tops, default=0)
    rows = lines[top:start]
    name = rows[:1] if tops else []
    titles = [row for row in rows if "\t" in row.strip()]
    return name + titles[:1]
