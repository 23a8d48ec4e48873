"""What an Office file shows beside its body: notes, text boxes, diagrams and embedded files."""

import struct
import zlib

import olefile
from openpyxl import Workbook

from mailspur.demo.papers import pdf, spreadsheet
from tests.support.compound_files import compound, doc
from tests.support.files import (
    file_states,
    names_found,
    office_file,
    parts_of,
    shown_text,
    zipped,
)
from tests.support.store import mail


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def packaged(name, data):
    """Any file, as Windows drops it into a document."""
    body = b"\2\0%s\0C:\\a\0\0\0\3\0\2\0\0\0a\0%s%s" % (name, struct.pack("<I", len(data)), data)
    return {"\1Ole10Native": struct.pack("<I", len(body)) + body}


def streams_of(data):
    streams = olefile.OleFileIO(data)
    return {name: streams.openstream(name).read() for (name,) in streams.listdir()}


def words_shown(mac, name, data):
    """Each is checked to find the file too."""
    mac.receive(mail(files=[(name, data)]))
    words = shown_text(mac, name).replace("Sheet: Sheet", "").split()
    assert names_found(mac, " ".join(words)) == [name]
    return words


def test_word_shows_each_aside_once_and_after_its_body(mac):
    box = f"<w:txbxContent>{paragraph('cadre')}</w:txbxContent>"
    parts = {
        "word/header1.xml": '<w:p><v:textpath string="brouillon"/></w:p>',
        "word/footnotes.xml": paragraph("note"),
        "word/endnotes.xml": paragraph("fin"),
        "word/comments.xml": paragraph("remarque"),
        "word/diagrams/data1.xml": paragraph("organigramme"),
        "word/diagrams/drawing1.xml": paragraph("organigramme"),
        "word/charts/chart1.xml": f"<c>{paragraph('ventes')}<c:v>nord</c:v><c:v>sud</c:v><c:numCache><c:v>43691</c:v></c:numCache></c>",
        "word/document.xml": f"<d>{paragraph('corps')}<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></d>",
    }
    assert words_shown(mac, "a.docx", zipped(parts)) == [
        *("corps", "cadre", "ventes", "nord", "sud", "remarque"),
        *("organigramme", "fin", "note", "brouillon"),
    ]


def test_the_pages_and_files_that_word_embeds_are_read(mac):
    parts = {
        "word/document.xml": paragraph("corps"),
        "word/afchunk1.dat": "<html><style>p {}</style><p>ar<b>doise</b>",
        "word/afchunk2.mht": "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>bardage",
        "word/afchunk3.rtf": r"{\rtf1 cheneau}",
        "word/afchunk4.docx": zipped({"word/document.xml": paragraph("dalle")}),
        "word/embeddings/Feuille.xlsx": spreadsheet(["enduit"]),
        "word/embeddings/oleObject1.bin": compound({"CONTENTS": pdf("faitage")}),
        "word/embeddings/oleObject2.bin": compound(packaged(b"lot.txt", b"gravier")),
        "word/embeddings/oleObject3.bin": compound(
            {"\1Ole": b"\1", "Package": spreadsheet(["hourdis"])}
        ),
        "word/embeddings/oleObject4.bin": compound({"Equation Native": b"\0"}),
    }
    assert words_shown(mac, "a.docx", zipped(parts)) == [
        *("corps", "ardoise", "bardage", "cheneau", "dalle", "enduit"),
        *("faitage", "lot.txt", "gravier", "hourdis"),
    ]
    assert file_states(mac) == {"indexed": 1}


def test_a_damaged_aside_or_embedded_file_spoils_only_itself(mac):
    parts = {
        "word/charts/chart1.xml": "<cut",
        "word/document.xml": paragraph("corps"),
        "word/embeddings/a.xlsx": b"PK\3\4",
        "word/footnotes.xml": paragraph("note"),
    }
    assert words_shown(mac, "a.docx", zipped(parts)) == ["corps", "note"]
    assert file_states(mac) == {"partly_read": 1}


def test_excel_shows_its_footers_threads_notes_and_text_boxes(mac, tmp_path):
    book = Workbook()
    book.active["A1"] = "cellule"
    book.active.oddFooter.center.text = '&"Arial,Bold"&12siret &P'
    book.save(path := tmp_path / "a.xlsx")
    parts = parts_of(path) | {
        "xl/comments1.xml": '<c><comment xr:uid="{1}"><t>[Threaded] fil</t></comment><comment><t>note</t></comment></c>',
        "xl/threadedComments/threadedComment1.xml": '<c><threadedComment id="{1}"><text>fil</text></threadedComment><threadedComment id="{2}"><text>suite</text></threadedComment></c>',
        "xl/drawings/drawing1.xml": paragraph("cadre"),
    }
    expected = ["cellule", "siret", "fil", "suite", "note", "cadre"]
    assert words_shown(mac, "a.xlsx", zipped(parts)) == expected


def test_powerpoint_shows_its_slides_in_order_and_then_notes_and_comments(mac):
    parts = {
        "ppt/slides/slide10.xml": paragraph("dix"),
        "ppt/slides/slide2.xml": paragraph("deux"),
        "ppt/notesSlides/notesSlide1.xml": paragraph("note"),
        "ppt/comments/comment1.xml": "<c><p:cm><p:text>trop</p:text></p:cm><p:cm><p:text>cher</p:text></p:cm></c>",
        "ppt/comments/modernComment_100_AB.xml": paragraph("remarque"),
    }
    expected = ["deux", "dix", "trop", "cher", "remarque", "note"]
    assert words_shown(mac, "a.pptx", zipped(parts)) == expected


def test_an_open_document_shows_its_comments_charts_and_objects(mac):
    comment = "<office:annotation><dc:creator>Ada</dc:creator><dc:date>2020-01-01</dc:date><text:p>remarque</text:p></office:annotation>"
    parts = {
        "META-INF/manifest.xml": "<m/>",
        "content.xml": f"<text:p>corps{comment}suite</text:p>",
        "Object 1/content.xml": "<text:p>ventes</text:p>",
        "Object 2": doc("lettre"),
    }
    expected = ["corps", "remarque", "suite", "ventes", "lettre"]
    assert words_shown(mac, "a.odt", zipped(parts)) == expected


def test_older_files_give_their_objects_and_text_boxes(mac):
    pool = {"_1": streams_of(doc("ardoises")), "_2": packaged(b"a.pdf", pdf("zinc"))}
    letter = doc("ardoises zinc")
    packed = struct.pack("<I", len(letter)) + zlib.compress(letter)
    box = struct.pack("<HH10xH6x", 0x1B6, 18, 8)
    box += struct.pack("<HH", 0x3C, 4) + b"\0ard"
    box += struct.pack("<HH", 0x3C, 11) + b"\1" + "oises".encode("utf-16-le")
    workbook = olefile.OleFileIO(office_file("sheet.xls")[1]).openstream("Workbook")
    files = {
        "a.doc": {**streams_of(doc("corps")), "ObjectPool": pool},
        "b.ppt": {"PowerPoint Document": struct.pack("<HHI", 0x10, 4113, len(packed)) + packed},
        "c.xls": {"Workbook": workbook.read() + box, "MBD01": {"CONTENTS": pdf("zinc")}},
    }
    mac.receive(mail(files=[(name, compound(tree)) for name, tree in files.items()]))
    assert names_found(mac, "ardoises zinc") == sorted(files)
    assert file_states(mac) == {"indexed": 3}
