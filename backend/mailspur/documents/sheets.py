"""Excel workbooks, old and new."""

from __future__ import annotations

import io
from collections.abc import Iterator

from mailspur.documents import cells
from mailspur.documents.limits import Refused


def xlsx(data: bytes) -> Iterator[str]:
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        yield sheet.title
        sheet.reset_dimensions()  # Exports often declare a wrong size.
        for row in sheet.iter_rows():
            yield from (cells.shown(cell.value, cell.number_format) for cell in row if cell.value is not None)


def xls(data: bytes) -> Iterator[str]:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.biffh.XLRDError as error:
        raise Refused("encrypted" if "encrypted" in str(error) else "damaged") from None
    for sheet in book.sheets():
        yield sheet.name
        for cell in (cell for row in sheet.get_rows() for cell in row):
            if cell.ctype == xlrd.XL_CELL_TEXT:
                yield str(cell.value)
            elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                number = float(cell.value)
                is_date = cell.ctype == xlrd.XL_CELL_DATE and 0 <= number < 2_900_000  # Up to the year 9999.
                style = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
                value = xlrd.xldate_as_datetime(number, book.datemode) if is_date else number
                yield cells.shown(value, (style and style.format_str) or "General")
