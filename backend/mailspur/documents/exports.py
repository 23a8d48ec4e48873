"""The rows of tables that were exported as text: delimited, HTML, or Excel 2003's XML."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import islice

from mailspur.documents import limits
from mailspur.documents.cells import MAX_COLUMNS, Sheet

EXCEL_NAMESPACE = "urn:schemas-microsoft-com:office:spreadsheet"

_DELIMITERS = "\t;|,"  # The comma loses a tie, since it also marks decimals.
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)  # A first line for Excel.
_LINE = re.compile(r".*\n|.+")
_SAMPLE_ROWS = 100
_SAMPLE_CHARACTERS = 100_000

_CELLS = ("td", "th", "cell")
_ROWS = ("tr", "row")
_BLOCKS = ("comment", "br", "p", "div", "li", "caption", "h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN_HTML = ("style", "script", "title", "xml")
_UNSEEN = (*_UNSEEN_HTML, "documentproperties", "excelworkbook", "worksheetoptions")


def delimited(name: str, text: str) -> Iterator[Sheet]:
    if not text or text.isspace():
        return
    csv.field_size_limit(limits.MAX_BYTES)
    if declared := _DECLARED_DELIMITER.match(text):
        yield Sheet(name, _rows(text[declared.end() :], declared[1]))
        return
    sample = text[:_SAMPLE_CHARACTERS]
    delimiter = max(_DELIMITERS, key=lambda each: _regular_rows(sample, each))
    yield Sheet(name, _rows(text, delimiter))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = (line[0] for line in _LINE.finditer(text))  # A `StringIO` takes four times the memory.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _regular_rows(sample: str, delimiter: str) -> int:
    """How many rows split to one width. `csv.Sniffer` is misled by a title above the table."""
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), _SAMPLE_ROWS))
    return max((count for width, count in widths.items() if width > 1), default=0)


def markup(name: str, text: str) -> Iterator[Sheet]:
    tables = _Tables()
    tables.feed(text)
    tables.close()
    tables.end_row()
    for title, rows in tables.sheets.items():
        if rows:
            yield Sheet(title or name, rows)


class _Tables(HTMLParser):
    """Text outside any cell, such as a title, gets a row to itself."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[str]] = []
        self.sheets = {"": self._rows}
        self._row: list[str] = []
        self._text: list[str] = []
        self._span = 0  # The columns that the open cell covers, or 0 between cells.
        self._merged_until: dict[int, int] = {}  # The last row of a tall cell, by column.
        self._unseen = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        attributes = {name: value or "" for name, value in attrs}
        if self._unseen:
            return
        if tag in _UNSEEN:
            self._unseen = tag
        elif tag == "worksheet":
            self._rows = self.sheets.setdefault(attributes.get("ss:name", ""), [])
        elif tag in _ROWS:
            self.end_row()
            skipped = _count(attributes, "ss:index") - 1 - len(self._rows)
            self._rows.extend([[]] * skipped)
        elif tag in _CELLS:
            self._start_cell(attributes)
        elif tag in _BLOCKS:
            self._break_line()

    def handle_endtag(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        if tag == self._unseen:
            self._unseen = ""
        elif tag in _CELLS:
            self._end_cell()
        elif tag in (*_ROWS, "table"):
            self.end_row()
        elif tag in _BLOCKS:
            self._break_line()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def end_row(self) -> None:
        self._end_cell()
        if self._row:
            self._rows.append(self._row)
            self._row = []

    def _break_line(self) -> None:
        if self._span:
            self._text.append(" ")
        else:
            self.end_row()

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._end_cell()
        self._row += [""] * (_count(attributes, "ss:index") - 1 - len(self._row))
        while self._merged_until.get(len(self._row), -1) >= len(self._rows):
            self._row.append("")
        self._span = max(_count(attributes, "colspan"), _count(attributes, "ss:mergeacross") + 1)
        if height := _count(attributes, "rowspan"):
            for column in range(len(self._row), len(self._row) + self._span):
                self._merged_until[column] = len(self._rows) + height - 1

    def _end_cell(self) -> None:
        text = " ".join("".join(self._text).split())
        if text or self._span:
            self._row += [text] + [""] * (self._span - 1)
        self._text, self._span = [], 0


def _count(attributes: dict[str, str], name: str) -> int:
    digits = re.match(r"\d{1,9}", attributes.get(name, ""))
    return min(int(digits[0]), MAX_COLUMNS) if digits else 0
