"""Excel workbooks, old and new. Each library is slow to import, so it waits until it is needed."""

from __future__ import annotations

import io
from collections.abc import Iterator
from datetime import timedelta
from typing import IO, TYPE_CHECKING, Any

from mailspur.documents.cells import CellWriter
from mailspur.documents.nesting import Sheet
from mailspur.documents.outcome import Refused
from mailspur.model import FileState

if TYPE_CHECKING:
    from xlrd.book import Book
    from xlrd.sheet import Cell

_DAYS_TO_YEAR_9999 = 2_900_000


def xlsx(file: IO[bytes], write: CellWriter) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    for sheet in load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()  # Exports often declare a wrong size.
        rows = ([_xlsx_cell(cell, write) for cell in row] for row in sheet.iter_rows())
        yield Sheet(sheet.title, rows)


def _xlsx_cell(cell: Any, write: CellWriter) -> str:
    return "" if cell.value is None else write(cell.value, cell.number_format)


def xls(data: bytes, write: CellWriter) -> Iterator[Sheet]:
    book = _xls_book(data)
    for sheet in book.sheets():
        rows = ([_xls_cell(book, cell, write) for cell in row] for row in sheet.get_rows())
        yield Sheet(sheet.name, rows)


def _xls_book(data: bytes) -> Book:
    import xlrd

    try:
        return xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.biffh.XLRDError as error:
        state = FileState.ENCRYPTED if "encrypted" in str(error) else FileState.DAMAGED
        raise Refused(state) from None


def _xls_cell(book: Book, cell: Cell, write: CellWriter) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return write(bool(cell.value), "General")
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(int(cell.value), "#N/A"))
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return str(cell.value)
    style = _xls_style(book, cell)
    if style.lower().startswith("[h") and abs(float(cell.value)) < _DAYS_TO_YEAR_9999:
        return write(timedelta(days=float(cell.value)), style)
    return write(_xls_value(book, cell), style)


def _xls_value(book: Book, cell: Cell) -> object:
    import xlrd

    number = float(cell.value)
    is_date = cell.ctype == xlrd.XL_CELL_DATE and 0 <= number < _DAYS_TO_YEAR_9999
    return xlrd.xldate_as_datetime(number, book.datemode) if is_date else number


def _xls_style(book: Book, cell: Cell) -> str:
    style = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    return (style and style.format_str) or "General"
