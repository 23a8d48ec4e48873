"""Words out of a PDF's glyphs, forms and comments."""

import pytest

from mailspur.demo.papers import pdf, pdf_of_pages
from mailspur.documents.extract import extract
from mailspur.documents.pieces import Source
from mailspur.text.folding import words
from tests.support.store import mail


def read(data):
    return " ".join(words(extract(Source.of_bytes("a.pdf", data)).text))


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("(24.99) Tj 200 0 Td (Total) Tj", "24 99 total"),
        ("200 0 Td (Total) Tj -200 0 Td (Net) Tj", "total net"),
        ("[(T) 120 (oit) -40 (ure)] TJ", "toiture"),
        ("(T) Tj 7.3 0 Td (oiture) Tj", "toiture"),
        ("[(gros) -200 (travaux)] TJ", "gros travaux"),
        ("3 Tc (DEVIS) Tj", "devis"),
        ("40 Tc (123) Tj", "1 2 3"),
        ("0 1 -1 0 300 300 Tm [(T) 120 (oiture) -250 (neuve)] TJ", "toiture neuve"),
        ("[(pr) -111 (\\264) 444 (elev) -111 (\\264) 444 (ee)] TJ", "prelevee"),
        ("[(rec) 400 (\\270) -67 (u e) 444 (\\264) -111 (te)] TJ", "recu ete"),
        ("(l\\264an) Tj", "l an"),
        ("[(a) 540 (all) -10 (e)] TJ", "alle"),
        ("(1) Tj 4 Ts (er) Tj 0 Ts ( mai) Tj", "1er mai"),
        ("(40 m) Tj /F1 8 Tf 4 Ts (2) Tj", "40 m2"),
        ("(garantie) Tj /F1 8 Tf 4 Ts (2) Tj", "garantie 2"),
        ("/F1 8 Tf 3 Ts (2) Tj /F1 12 Tf 0 Ts (Sauf) Tj", "2 sauf"),
    ],
    ids=[
        "columns",
        "right column first",
        "kerning",
        "a word in pieces",
        "a gap for a space",
        "spaced letters",
        "columns by letter spacing",
        "turned",
        "accent first",
        "accent last",
        "an accent for an apostrophe",
        "overprinted",
        "raised ending",
        "square metres",
        "call to a footnote",
        "footnote",
    ],
)
def test_words_are_neither_glued_nor_split(operators, expected):
    assert read(pdf_of_pages(f"BT /F1 12 Tf 60 700 Td {operators} ET")) == expected


@pytest.mark.parametrize(
    ("lines", "phrase"),
    [
        (["la zingue-", "rie est posée"], "la zinguerie est posée"),
        (["la zingue\u00ad", "rie est posée"], "la zinguerie est posée"),
        (["LA ZINGUE-", "RIE EST POSÉE"], "la zinguerie est posée"),
        (["le sous-", "traitant doit"], "le sous-traitant doit"),
        (["facture FA-2019-", "0877 payée"], "facture FA-2019-0877 payée"),
        (["la zingue-", "rie du sous-", "traitant"], "sous-traitant"),
        (["anti-", "constitution-", "nellement"], "anticonstitutionnellement"),
    ],
)
def test_a_word_broken_at_the_end_of_a_line(lines, phrase):
    assert f" {' '.join(words(phrase))} " in f" {read(pdf(*lines))} "


def with_font(data, entries):
    font = b"/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding"
    return data.replace(font, entries.encode())


def test_a_change_of_font_splits_no_word():
    operators = "BT /F1 12 Tf (Hum) Tj (m) Tj /F2 12 Tf 40 0 Td (bis) Tj /F1 12 Tf (tro) Tj ET"
    wide = b"/F2 << /Subtype /Type1 /BaseFont /Wide /FirstChar 98 /Widths [%s] >> /F1" % (
        b"900 " * 20
    )
    assert read(pdf_of_pages(operators).replace(b"<< /F1", b"<< " + wide)) == "humm bistro"


def test_hebrew_is_read_from_the_right():
    letters = " ".join(f"/uni{ord(letter):04X}" for letter in "שלום")
    font = f"/Subtype /Type1 /BaseFont /Hebrew /Encoding << /Differences [97 {letters}] >>"
    assert read(with_font(pdf("dcba 2019"), font)) == "שלום 2019"


def test_ligatures_of_tex_bitmap_fonts():
    font = "/Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FontBBox [0 0 1 1] /CharProcs << >>"
    assert read(with_font(pdf("o\x1ecier"), font)) == "officier"


def test_a_dash_at_the_end_of_a_line_joins_nothing():
    assert read(pdf("toiture -", "zinc")) == "toiture zinc"


def test_form_values_and_comments_find_the_message(mac):
    entries = [
        "/Subtype /Widget /FT /Tx /V (Lef\\350vre)",
        f"/Subtype /Widget /Parent << /FT /Tx /V <feff{'cœur'.encode('utf-16-be').hex()}> >>",
        "/Subtype /Widget /FT /Ch /V [(ardoises) (tuiles)]",
        "/Subtype /Widget /FT /Btn /V /Off",
        "/Subtype /Text /Contents (trop cher)",
    ]
    annotations = " ".join(f"<< /Rect [0 0 9 9] {entry} >>" for entry in entries)
    mac.receive(mail(files=[("cerfa.pdf", pdf_of_pages("", annotations=annotations))]))
    assert mac.one('lefevre coeur ardoises tuiles "trop cher"')["matched_file"] == "cerfa.pdf"
    assert mac.search('"off"') == []
