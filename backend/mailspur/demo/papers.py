"""Small, real PDF and Excel files."""

from __future__ import annotations

from io import BytesIO

from openpyxl import Workbook
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

_A4 = (595, 842)


def pdf(*lines: str) -> bytes:
    writer = PdfWriter()
    page = writer.add_blank_page(*_A4)
    font = _dictionary(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F1=font))
    shown = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
    stream = ContentStream(None, writer)
    stream.set_data(f"BT /F1 12 Tf 18 TL 60 780 Td {shown} ET".encode())
    page.replace_contents(stream)
    writer.write(output := BytesIO())
    return output.getvalue()


def spreadsheet(*rows: list[object]) -> bytes:
    workbook = Workbook()
    for row in rows:
        workbook.worksheets[0].append(row)
    workbook.save(output := BytesIO())
    return output.getvalue()


def _dictionary(**entries: str | DictionaryObject) -> DictionaryObject:
    return DictionaryObject(
        {NameObject(f"/{key}"): NameObject(f"/{v}") if isinstance(v, str) else v for key, v in entries.items()}
    )
