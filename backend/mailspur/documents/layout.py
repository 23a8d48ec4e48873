"""A sheet as text: a line that names it, a line for each row, and a tab between cells."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mailspur.documents.nesting import Sheet

MAX_COLUMNS = 16_384  # Excel's own limits. They bound a count of repeats that a file declares.
MAX_ROWS = 1_048_576
SHEET_TITLE = "Sheet: "

_BREAKS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+")


def for_searching(sheet: Sheet) -> Iterator[str]:
    """Never a space between cells, which could join two numbers into one."""
    yield sheet.name
    for row in sheet.rows:
        yield "\t".join(filter(None, row))


def for_showing(sheet: Sheet) -> Iterator[str]:
    """Empty cells and rows keep their places."""
    yield SHEET_TITLE + _on_one_line(sheet.name)
    empty_rows = 0
    for row in sheet.rows:
        if line := "\t".join(map(_on_one_line, row)).rstrip("\t"):
            yield "\n" * empty_rows + line
            empty_rows = 0
        else:
            empty_rows += 1


def _on_one_line(cell: str) -> str:
    return _BREAKS.sub(" ", cell).strip()
