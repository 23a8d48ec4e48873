"""What programs export: ledgers, XML, cards, and text in any encoding."""

import base64
import io
from datetime import datetime

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment

from mailspur.demo.papers import pdf, pdf_of_pages, shown
from mailspur.documents import limits
from mailspur.documents.cells import StyledCell
from mailspur.model import FileState
from tests.support.files import file_states, text_in, zipped
from tests.support.store import mail

INVOICE = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:example:specification" xmlns:c="urn:example:party"><c:Party><c:Name
 >Pl&#226;trerie <![CDATA[& Fils]]></c:Name></c:Party><c:Amount currencyID="EUR">12.50</c:Amount>
<c:Date format="102">20220719</c:Date>{}</Invoice>"""
SIGNED_START = "3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080"


def text(name, data, state=FileState.INDEXED):
    return text_in(name, data, state).strip()


def test_ledgers_are_found_to_their_last_row_and_spoil_no_neighbour(mac):
    rows = "lundi;Toitures;Dupont;chantier;oui\r\n" * 100_000
    files = [
        ("a.csv", f"{rows};ardoises".encode("cp1252")),
        ("b.zip", zipped({"b.csv": f"{rows};zinguerie", "note.txt": "voliges"})),
        ("note.txt", b"cheneau"),
    ]
    mac.receive(mail(files=files))
    assert mac.subjects("ardoises zinguerie voliges cheneau") == ["Devis"]
    assert file_states(mac) == {"indexed": 3}


def test_the_limit_cuts_a_large_file_and_not_what_follows_it_in_an_archive(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 1000)
    archive = zipped({"a.csv": "tuile\n" * 50_000, "note.txt": "voliges"})
    assert "voliges" in text("a.zip", archive, FileState.TOO_LARGE)


def test_what_was_read_in_time_is_kept(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", -1)
    assert text("a.pdf", pdf_of_pages(shown("un"), shown("deux")), FileState.TOO_LARGE) == "un"


def test_what_an_archive_holds_unread_is_counted_and_mentioned(mac):
    unread = {"cut.pdf": pdf("x")[:90], "scan.pdf": pdf(), "photo.jpg": b"\xff\xd8"}
    files = [
        (f"{name}.zip", zipped({name: data, "a.txt": "tuile"})) for name, data in unread.items()
    ]
    mac.receive(mail(files=[*files, ("cut.pdf", unread["cut.pdf"]), ("a.txt", b"x")]))
    assert file_states(mac) == {"partly_read": 3, "damaged": 1, "indexed": 1}
    assert mac.subjects("tuile") == ["Devis"]
    assert (
        "4 attachments have not been read in full:"
        " 3 holding a file or a scan that was not read, 1 damaged."
    ) in mac.json("search", "zinguerie")["notices"][0]["hint"]


def test_a_scanned_page_among_others_is_counted():
    scan = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI "
    assert text("a.pdf", pdf_of_pages(shown("bail"), scan), FileState.PARTLY_READ) == "bail"
    assert text("a.pdf", pdf_of_pages(shown("bail"), "")) == "bail"


@pytest.mark.parametrize(
    ("value", "style", "indexed"),
    [
        (12450.5, '#,##0.00\\ "€"', "12450.50 €"),
        (4310, "General", "4310"),
        (2.346, "0.00", "2.35\t2.3460"),
        (0.196, "0.0%", "19.6%\t0.196"),
        (412, '"FA-"0000', "FA-0412"),
        (datetime(2019, 8, 14), "dd/mm/yy", "2019-08-14"),
        (datetime(2019, 8, 14, 9, 5), "m/d/yy h:mm", "2019-08-14\t09:05"),
        (datetime(2021, 2, 1), "mmmm yyyy", "2021-02-01\tFebruary 2021\tfévrier 2021"),
        (datetime(1899, 12, 31, 9, 5), "hh:mm", "09:05"),
    ],
)
def test_a_cell_is_indexed_once(value, style, indexed):
    assert StyledCell(value, style).searchable() == indexed


def test_cells_are_kept_apart():
    assert text("a.csv", "Lot,Prix\n12,450") == "a\nLot\tPrix\n12\t450"
    assert (
        text("a.pdf", pdf_of_pages("BT /F1 12 Tf (2) Tj 40 0 Td (150 000) Tj ET")) == "2\t150 000"
    )


@pytest.mark.parametrize("name", ["a.xls", "a.xml"])
def test_excel_xml_is_read_as_a_sheet(name):
    book = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
      <Worksheet ss:Name="Mars"><Row><Cell><Data ss:Type="String">zinc</Data></Cell><ss:Cell><Data
      ><![CDATA[tuile]]></Data></ss:Cell></Row></Worksheet></Workbook>"""
    assert text(name, book) == "Mars\nzinc\ttuile"


def test_xml_gives_its_values_and_files_but_not_its_tags():
    file = base64.b64encode(pdf("ardoises")).decode()
    found = text("a.xml", INVOICE.format(f'<c:File mimeCode="" filename="a.pdf">{file}</c:File>'))
    assert found.split() == [
        *("Plâtrerie", "&", "Fils", "12.50", "EUR", "20220719", "2022-07-19"),
        *("a.pdf", "ardoises"),
    ]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.ofx", "<OFX><TRNAMT>-84.10\n<NAME>Caf&#233;</OFX>", ["84.10", "Café"]),
        ("a.xml", '<!DOCTYPE d [<!ENTITY a "x">]><d>&a;zinc</d>', ["&a;zinc"]),
        (
            "a.xml",
            '<?xml version="1.0" encoding="Shift_JIS"?><d>請求書</d>'.encode("cp932"),
            ["請求書"],
        ),
        ("a.xml", '<?xml version="1.0" encoding="utf-16"?><d>été</d>', ["été"]),
        ("a.xml.p7m", bytes.fromhex(SIGNED_START) + b"\4\13<d>zinc</d>" + bytes(4), ["zinc"]),
        (
            "a.docx",
            zipped({"word/document.xml": "<d/>", "word/diagrams/data1.xml": "<t>zinc</t>"}),
            ["zinc"],
        ),
    ],
    ids=["open tags", "entities", "declared", "wrongly declared", "signed", "diagram"],
)
def test_other_shapes_of_xml(name, data, words):
    assert text(name, data).split() == words


def test_a_comment_on_a_cell_is_read():
    book = Workbook()
    book.active["A1"].comment = Comment("trop cher", "Ada")
    book.save(file := io.BytesIO())
    assert text("a.xlsx", file.getvalue()).split() == ["Sheet", "trop", "cher"]


def test_a_card_gives_what_was_written_on_it():
    card = (
        "BEGIN:VCARD\r\nVERSION:2.1\r\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Roux;Ana=C3=\r\n=AFs\r\n"
        "ORG;QUOTED-PRINTABLE:Pl=E2trerie\r\nitem1.TEL;CELL:0612345678\r\nPHOTO;BASE64:AAAA\r\n BBBB\r\nEND:VCARD"
    )
    assert text("a.vcf", card) == "Roux\tAnaïs\nPlâtrerie\n0612345678"


@pytest.mark.parametrize(
    ("word", "codec", "line_end", "label"),
    [
        ("Étanchéité", "mac-roman", "\r", ""),
        ("Héron", "utf-16-le", "\r\n", ""),
        ("請求書", "cp932", "\r\n", "; charset=Shift_JIS"),
    ],
)
def test_a_table_in_another_encoding_is_found_and_shown(mac, word, codec, line_end, label):
    data = base64.b64encode(f"Lot;Nom{line_end}1;{word}{line_end}".encode(codec))
    headers = f"Content-Type: text/csv; name=a.csv{label}\nContent-Transfer-Encoding: base64\n\n"
    mac.receive(mail(raw=b"Subject: Devis\n" + headers.encode() + data, message_id=""))
    (file,) = mac.json("files", word)["results"]
    assert f"Lot\tNom\n1\t{word}" in mac.run("show", file["id"]).out
