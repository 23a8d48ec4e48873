"""The table of formats, older Office files, saved messages, and files inside files."""

import subprocess
import sys
from email.message import EmailMessage
from pkgutil import resolve_name

import pytest
from compressed_rtf import compress

from mailspur.documents import limits, macos
from mailspur.documents.formats import FORMATS
from mailspur.model import FileState
from tests.support.compound_files import compound, doc, msg, ppt
from tests.support.files import parts_of, text_in, zipped
from tests.support.store import mail

SUBJECT, BODY, RTF_BODY, HTML_BODY = 0x37, 0x1000, 0x1009, 0x1013
RTF = rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}c\'9cur d\u233?{\b cor}}"
INVITATION = (
    b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Pose\\nhour\r\n dis\r\n"
    b"END:VEVENT\r\nEND:VCALENDAR\r\n"
)
WEB_PAGE = (
    b"Date: Mon, 3 Apr 2023 10:00:00 +0000\r\nMIME-Version: 1.0\r\n"
    b"Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n"
    b"\r\n<p>c=C5=93ur d=C3=A9cor"
)


def saved_message(subject, name, data):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content("Ci-joint")
    message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def words(name, data, state=FileState.INDEXED):
    return text_in(name, data, state).split()


def test_no_extension_is_in_two_rows():
    extensions = [name for row in FORMATS for name in row.extensions]
    assert len(extensions) == len(set(extensions))


def test_every_reader_that_a_row_names_exists():
    for row in FORMATS:
        assert not row.reader or callable(resolve_name(f"mailspur.documents.{row.reader}"))
        assert set(row.macos.values()) <= {reader.name for reader in macos.READERS}


def test_each_type_is_found_by_its_words(mac):
    files = {
        "ardoise": ("a.doc", doc("ardoise")),
        "bardage": ("b.ppt", ppt("bardage")),
        "coeur": ("c.rtf", RTF),
        "dalle": ("d.msg", msg({BODY: "dalle"})),
        "enduit": ("e.zip", zipped({"lot.zip": zipped({"e.doc": doc("enduit")})})),
        "gouttiere": ("g.eml", saved_message("Devis", "g.doc", doc("gouttière"))),
        "hourdis": ("h.ics", INVITATION),
        "faitage": ("sans nom", doc("faîtage")),
    }
    mac.receive(mail(files=list(files.values())))
    for word, (name, _) in files.items():
        assert mac.one(word)["matched_file"] == name


def test_word_gives_what_the_page_shows():
    data = doc("cœur\x07FA\x1e12\x07\x13 PAGE \x147\x15\rzin\x1fgue", "rie счёт")
    assert words("a.doc", data) == ["cœur", "FA-12", "7", "zinguerie", "счёт"]


def test_slides_are_read_without_their_template():
    data = ppt("été\vtuile", "счёт", master="Click to edit")
    assert words("a.ppt", data) == ["été", "tuile", "счёт"]


def test_rich_text_includes_footers_notes_and_text_boxes():
    data = (
        rb"{\rtf1{\footer siret}corps{\footnote note}"
        rb"{\shp{\*\shpinst{\sp{\sn fill}{\sv 1}}{\shptxt cadre}}}"
        rb"{\pict " + b"0f" * limits.MAX_RTF_BYTES + rb"}\par\u-10179?\u-8704?}"
    )
    assert words("a.rtf", data) == ["siret", "corps", "note", "cadre", "😀"]


@pytest.mark.parametrize(
    "data",
    [
        WEB_PAGE,
        RTF,
        "<html><p>cœur <b>d&eacute;</b>cor".encode(),
        "cœur décor".encode(),
        doc("cœur décor"),
    ],
    ids=["mhtml", "rtf", "html", "text", "doc"],
)
@pytest.mark.parametrize("name", ["a.doc", "a.rtf", "a.xls"])
def test_content_comes_before_name(name, data):
    assert words(name, data)[-2:] == ["cœur", "décor"]


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.ppt", WEB_PAGE), ("a.msg", WEB_PAGE), ("a.bin", b"\r\n " + RTF), ("a", b"\n" + RTF)],
)
def test_a_message_or_rich_text_is_read_under_another_name(name, data):
    assert words(name, data) == ["cœur", "décor"]
    assert words("a.zip", zipped({name: data})) == [name, "cœur", "décor"]


def test_an_archive_is_read_under_a_wrong_name_but_iwork_is_left_to_macos():
    archive = zipped({"a.txt": "tuile"})
    assert words("a.rar", archive) == words("a", archive) == ["a.txt", "tuile"]
    assert words("a.pages", archive, FileState.UNSUPPORTED) == []
    assert words("a.xlsb", zipped({"[Content_Types].xml": ""}), FileState.UNSUPPORTED) == []


@pytest.mark.parametrize(
    "body",
    [{BODY: "cœur décor"}, {HTML_BODY: b"<p>c&oelig;ur d&eacute;cor"}, {RTF_BODY: compress(RTF)}],
)
def test_outlook_message_with_its_files_and_a_forward(body):
    data = msg({SUBJECT: "Devis", **body}, files=[("a.doc", doc("lot"))], enclosed={BODY: "suite"})
    assert words("a.msg", data) == ["Devis", "cœur", "décor", "a.doc", "lot", "suite"]


@pytest.mark.parametrize("name", ["letter.docx", "sheet.xlsx", "slides.pptx"])
def test_strict_and_backslashed_packages_read_like_the_usual(name):
    def strict(data):
        for family in (b"spreadsheetml", b"wordprocessingml", b"drawingml", b"officeDocument"):
            usual = b"http://schemas.openxmlformats.org/%s/2006/" % family
            data = data.replace(usual, b"http://purl.oclc.org/ooxml/%s/" % family)
        return data

    usual = parts_of(name)
    expected = words(name, zipped(usual))
    assert expected
    assert words(name, zipped({path: strict(data) for path, data in usual.items()})) == expected
    backslashed = {path.replace("/", "\\"): data for path, data in usual.items()}
    assert words(name, zipped(backslashed)) == expected


def test_saved_message_with_an_archived_invitation():
    found = words("a.eml", saved_message("Réunion", "a.zip", zipped({"a.ics": INVITATION})))
    assert found[:4] == ["Réunion", "Ci-joint", "a.zip", "a.ics"]
    assert "hourdis" in found and "VEVENT" not in " ".join(found)


def test_a_bad_forward_spoils_only_itself():
    data = msg({BODY: "tuile"}, enclosed={SUBJECT: "suite", RTF_BODY: b"noise"})
    assert words("a.msg", data, FileState.PARTLY_READ) == ["tuile", "suite"]


def test_a_bad_inner_file_spoils_only_itself():
    members = {"a.docx": b"PK\3\4", "b.doc": doc("secret", flags=0x100), "c.png": b"\x89PNG"}
    data = zipped({**members, "__MACOSX/._d.txt": "fork", "d.txt": "tuile"})
    assert words("a.zip", data, FileState.PARTLY_READ) == [*members, "d.txt", "tuile"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_names_in_an_archive_keep_their_accents(encoding):
    name = "Reçu_Été.png".encode(encoding)
    data = zipped({"x" * len(name): ""}).replace(b"x" * len(name), name)
    assert words("a.zip", data) == ["Reçu_Été.png"]


def test_a_password_is_reported():
    archive = bytearray(zipped({"paie.txt": "secret"}))
    archive[archive.index(b"PK\1\2") + 8] |= 1
    assert words("a.zip", bytes(archive), FileState.ENCRYPTED) == ["paie.txt"]
    assert words("a.doc", doc("secret", flags=0x100), FileState.ENCRYPTED) == []
    assert words("a.ppt", ppt("secret", token=0xF3D1C4DF), FileState.ENCRYPTED) == []
    assert words("a.docx", compound({"EncryptedPackage": b"secret"}), FileState.ENCRYPTED) == []


@pytest.mark.parametrize("name", ["a.doc", "a.ppt", "a.msg", "a.zip"])
def test_noise_is_damaged(name):
    assert words(name, bytes(range(256)), FileState.DAMAGED) == []


def test_depth_is_limited():
    data = zipped({"a.txt": "fond"})
    for _ in range(limits.MAX_DEPTH - 1):
        data = zipped({"a.zip": data})
    assert "fond" in words("a.zip", data)
    found = words("a.zip", zipped({"a.zip": data, "b.txt": "voisin"}), FileState.TOO_LARGE)
    assert "voisin" in found and "fond" not in found


@pytest.mark.parametrize(("limit", "value"), [("MAX_INNER_FILES", 3), ("MAX_UNPACKED_BYTES", 9000)])
def test_limits_hold_for_nested_files_together(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    members = {f"{word}.zip": zipped({"a.txt": word.ljust(5000)}) for word in ("un", "deux")}
    found = words("a.zip", zipped(members), FileState.TOO_LARGE)
    assert "un" in found and "deux.zip" in found and "deux" not in found


def test_a_text_file_imports_no_other_reader():
    script = (
        "import sys; from mailspur.documents.extract import extract;"
        "from mailspur.documents.pieces import Source;"
        "assert extract(Source.of_bytes('a.txt', b'tuile')).text == 'tuile'; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"olefile", "oxmsg", "striprtf", "compressed_rtf", "openpyxl", "xlrd"} & set(modules)
