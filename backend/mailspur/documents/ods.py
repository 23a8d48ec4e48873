"""The rows of an OpenDocument spreadsheet, whose cells hold their text as its author saw it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat
from typing import IO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from mailspur.documents import layout, office
from mailspur.documents.nesting import Sheet

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_VALUES = ("string-value", "value", "date-value", "boolean-value")


def is_spreadsheet(package: ZipFile) -> bool:
    if not {"mimetype", "content.xml"} <= set(package.namelist()):
        return False
    with package.open("mimetype") as media_type:
        return b"opendocument.spreadsheet" in media_type.read(100)


def laid_out(package: ZipFile) -> Iterator[Sheet]:
    # The reader for searching is run on the file's start, only so that it refuses a file that has a
    # password or declares entities.
    next(office.text(package))
    with package.open("content.xml") as content:
        yield from _sheets(content)


def _sheets(content: IO[bytes]) -> Iterator[Sheet]:
    events = iterparse(content, ("start", "end"))
    for event, element in events:
        if event == "start" and element.tag == f"{_TABLE}table":
            yield Sheet(element.get(f"{_TABLE}name", ""), _rows(element, events))


def _rows(table: Element, events: Iterator[tuple[str, Element]]) -> Iterator[list[str]]:
    empty_rows = 0  # Held back, since a sheet often ends with a million of them.
    for event, element in events:
        if element is table:
            return
        if event == "end" and element.tag == f"{_TABLE}table-row":
            count = min(int(element.get(f"{_TABLE}number-rows-repeated", 1)), layout.MAX_ROWS)
            if row := _cells(element):
                yield from repeat([], min(empty_rows, layout.MAX_ROWS))
                yield from repeat(row, count)
                empty_rows = 0
            else:
                empty_rows += count
            element.clear()


def _cells(row: Element) -> list[str]:
    cells: list[str] = []
    column = 0
    for cell in row:
        count = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        end = min(column + count, layout.MAX_COLUMNS)
        if text := _text(cell):
            cells += [""] * (column - len(cells)) + [text] * (end - column)
        column = end
    return cells


def _text(cell: Element) -> str:
    for element in cell.iter():
        if element.tag in _SPACES:
            element.text = " "
    text = " ".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))
    values = (cell.get(_OFFICE + name) for name in _VALUES)  # Some libraries write these alone.
    return text or next(filter(None, values), "")
