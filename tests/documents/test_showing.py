"""A spreadsheet that is shown keeps its sheets, rows and columns."""

import io
from datetime import datetime, timedelta

import pytest
from openpyxl import Workbook

from mailspur.documents.cells import StyledCell
from mailspur.documents.extract import read_to_show
from mailspur.model import FileState
from tests.support.files import office_file, parts_of, text_in, zipped

TABLE = "Sheet: a\n\tNom\tPrix\n\nun deux\t\t1,5"


def shown(name, data):
    return text_in(name, data, laid_out=True)


def open_spreadsheet(table, footer=""):
    namespaces = """xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
      xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
      xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0" """
    content = f'<d {namespaces}><table:table table:name="a">{table}</table:table></d>'
    return {**parts_of("sheet.ods"), "content.xml": content, "styles.xml": f"<p>{footer}</p>"}


def test_a_workbook_is_read_for_showing_in_rows():
    book = Workbook()
    book.active.title = "a"
    for row in ([None, "Nom", "Prix", ""], [], ["un\n\tdeux", None, "1,5"], [""]):
        book.active.append(row)
    book.create_sheet("b").append([-3])
    book.save(file := io.BytesIO())
    assert read_to_show("x.xlsx", file.getvalue()).text == f"{TABLE}\nSheet: b\n-3"


def test_old_and_new_workbooks_look_the_same():
    old, new = (shown(*office_file(name)) for name in ("sheet.xls", "sheet.xlsx"))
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
    parts = open_spreadsheet("""
      <table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="2"/>
      <table:table-cell><p>un<s/>deux</p></table:table-cell>
      <table:table-cell table:number-columns-repeated="999999999"/></table:table-row>
      <table:table-row table:number-rows-repeated="999999999"/>""")
    assert shown("a.ods", zipped(parts)) == "Sheet: a\n\t\tun deux\n\t\tun deux"
    assert text_in("a.ods", zipped(parts)).split() == ["a", "un", "deux"]


def test_repeats_end_at_the_height_of_a_sheet():
    gap = '<table:table-row table:number-rows-repeated="999999999"/>'
    row = "<table:table-row><table:table-cell><p>zinc</p></table:table-cell></table:table-row>"
    file = zipped(open_spreadsheet((gap + row) * 1000))
    assert shown("a.ods", file).count("zinc") == text_in("a.ods", file).count("zinc") == 1000


def test_an_open_document_is_found_by_more_than_it_shows():
    table = """<table:shapes><p>cadre</p></table:shapes><table:table-row><table:table-cell office:value="0.196">
      <office:annotation><p>trop cher</p></office:annotation><p>19,6%</p></table:table-cell></table:table-row>"""
    file = zipped(open_spreadsheet(table, footer="siret"))
    assert shown("a.ods", file) == "Sheet: a\n19,6%\ntrop cher\ncadre\nsiret"
    found = text_in("a.ods", file).split()
    assert found == ["a", "cadre", "trop", "cher", "19,6%", "0.196", "siret"]


@pytest.mark.parametrize("laid_out", [False, True])
def test_an_open_document_with_entities_or_a_password_is_refused(laid_out):
    parts = open_spreadsheet("")
    bomb = {**parts, "content.xml": '<!DOCTYPE d [<!ENTITY a "x">]>' + parts["content.xml"]}
    locked = {**parts, "META-INF/manifest.xml": "<encryption-data/>"}
    assert text_in("a.ods", zipped(bomb), FileState.DAMAGED, laid_out=laid_out) == ""
    assert text_in("a.ods", zipped(locked), FileState.ENCRYPTED, laid_out=laid_out) == ""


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
