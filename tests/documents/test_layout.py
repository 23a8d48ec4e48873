"""A spreadsheet that is shown keeps its sheets, rows and columns."""

import io
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from openpyxl import Workbook

from mailspur.documents.cells import StyledCell
from mailspur.documents.extract import extract
from mailspur.documents.readers import Readers
from mailspur.model import FileState
from tests.documents.test_types import FILES, parts, zipped

TABLE = "Sheet: a\n\tNom\tPrix\n\nun deux\t\t1,5"


def shown(name, data):
    extracted = extract((name, data), laid_out=True)
    assert extracted.state is FileState.INDEXED
    return extracted.text


def test_a_workbook_is_read_for_showing_in_rows():
    book = Workbook()
    book.active.title = "a"
    for row in ([None, "Nom", "Prix", ""], [], ["un\n\tdeux", None, "1,5"], [""]):
        book.active.append(row)
    book.create_sheet("b").append([-3])
    book.save(file := io.BytesIO())
    with closing(Readers(1, folded=False)) as readers:
        ((_, extracted),) = readers.read(iter([(1, ("x.xlsx", file.getvalue()))]))
    assert extracted.text == f"{TABLE}\nSheet: b\n-3"


def test_old_and_new_workbooks_look_the_same():
    old, new = (shown(name, (FILES / name).read_bytes()) for name in ("sheet.xls", "sheet.xlsx"))
    assert old == new


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xls"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_delimited_text(name, delimiter):
    text = '_Nom_Prix\r\n\r\n"un\ndeux"__"1,5"\r\n__\r\n'.replace("_", delimiter)
    assert shown(name, text.encode()) == TABLE
    assert shown("a.zip", zipped({name: f"sep={delimiter}\n{text}"})) == f"{name}\n{TABLE}"


def test_a_title_and_decimal_commas_do_not_hide_the_delimiter():
    assert shown("a.csv", b"Mars\na;1,5\nb;2,5") == "Sheet: a\nMars\na\t1,5\nb\t2,5"


def test_html_called_xls():
    page = b"<style>p{}</style><table><tr><td rowspan=2><th>Nom<th>Prix<tr><td>"
    assert shown("a.xls", page + b"<tr><td colspan=2>un<br>deux<td>1,5</table>") == TABLE


def test_repeats_in_an_open_document():
    content = """<d xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
      xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><t:table t:name="a">
      <t:table-row t:number-rows-repeated="2"><t:table-cell t:number-columns-repeated="2"/>
      <t:table-cell><p>un<s/>deux</p></t:table-cell>
      <t:table-cell t:number-columns-repeated="999999999"/></t:table-row>
      <t:table-row t:number-rows-repeated="999999999"/></t:table></d>"""
    file = zipped({**parts("sheet.ods"), "content.xml": content})
    assert shown("a.ods", file) == "Sheet: a\n\t\tun deux\n\t\tun deux"


@pytest.mark.parametrize(
    ("value", "style", "seen"),
    [
        (-12450.5, '#,##0.00\\ "€";[Red]#,##0.00', "-12,450.50 €"),
        (0.1 + 0.2, "General", "0.3"),
        (0.055, "0.0%", "5.5%"),
        (42, '"FA-"0000', "FA-0042"),
        (1500, "0.00E+00", "1500"),
        (12345, '0.0,"k"', "12.3k"),
        (True, "General", "TRUE"),
        (datetime(2024, 2, 1), "mm-dd-yy", "2024-02-01"),
        (datetime(2024, 2, 1), "[$-40C]d mmmm yyyy", "1 février 2024"),
        (timedelta(hours=37.5), "[h]:mm", "37:30"),
    ],
)
def test_a_cell_is_written_once(value, style, seen):
    assert StyledCell(value, style).as_seen() == seen


def test_an_empty_export_has_no_text():
    assert shown("a.csv", b"\r\n") == ""


def test_excel_2003_xml_called_xls():
    book = b"""<?xml version="1.0"?><Workbook><Worksheet ss:Name="b"><Table><Row ss:Index="2">
      <Cell/><Cell ss:Index="3"><Data>x</Data></Cell></Row></Table></Worksheet></Workbook>"""
    assert shown("a.xls", book) == "Sheet: b\n\n\t\tx"
