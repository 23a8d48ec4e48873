"""All around macOS's readers, with stand-ins for its programs."""

import os
import time
from unittest import mock

import pytest

from mailspur.demo.papers import pdf
from mailspur.documents import formats, macos
from mailspur.documents.pieces import Extracted
from mailspur.errors import MailspurError
from mailspur.model import FileState
from mailspur.sync import mac_pass
from tests.support.files import file_states, office_file
from tests.support.mac_readers import SAMPLE_TEXT, MacReaders, sample
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail

PHOTO = ("-reçu $(x).JPG", b"\xff\xd8 a receipt")
OTHER_PHOTO = ("plan.heic", b"a plan")
PAGES = ("devis.pages", b"PK\x03\x04 a quote")


def blank_pdf(name, password=None):
    data = pdf()
    if password:  # Stands for AES too, which playa opens where a compiled library is installed.
        data = office_file("locked.pdf")[1]
    return name, data + f"% {name}\n".encode()  # The comment makes each file distinct.


@pytest.fixture
def readers(mac):
    return MacReaders(mac)


def doctor_on(mac, name):
    return next(line for line in mac.run("doctor").out.splitlines() if name in line)


def later(hours):
    return mock.patch("time.time", return_value=time.time() + hours * 3600)


def test_each_kind_of_file_is_found_by_its_words(mac, readers):
    scan, secured = blank_pdf("scan 2.pdf"), blank_pdf("relevé.pdf", "x")
    secured_scan, locked = blank_pdf("acte.pdf", "x"), blank_pdf("paie.pdf", "x")
    readers.teach("accurate", PHOTO, "Quincaillerie \ud83d Œillet")
    readers.teach("accurate", OTHER_PHOTO, "")
    readers.teach("accurate", scan, "zinguerie", pageCount=2)
    readers.teach("pdf", secured, "solde")
    readers.teach("pdf", secured_scan, " ")
    readers.teach("accurate", secured_scan, "notaire")
    readers.teach("pdf", locked, "", locked=True)
    readers.teach("mdimport", PAGES, r"\"Fa\U00e7ade\";\nenduit \Ud83d\Ude00")
    others = [("notes.txt", b"ardoise"), ("serveur.key", b"-----BEGIN")]
    files = [PHOTO, OTHER_PHOTO, scan, secured, secured_scan, locked, PAGES, *others]
    mac.receive(mail(files=files))

    for query, name in {
        "quincaillerie oeillet": PHOTO[0],
        "zinguerie": "scan 2.pdf",
        "solde": "relevé.pdf",
        "notaire": "acte.pdf",
        '"façade enduit"': "devis.pages",
        "ardoise": "notes.txt",
    }.items():
        assert mac.one(query)["matched_file"] == name
    unread = {"no_text": 1, "too_large": 1, "encrypted": 1, "unsupported": 1}
    assert file_states(mac) == {"indexed": 5, **unread}
    assert {(nice, mode) for _, _, nice, mode in readers.calls()} <= {
        ("19", "-rw-------"),
        ("20", "-rw-------"),
    }
    assert list(mac.private.glob("reading/*")) == []
    mac.sync()
    assert readers.calls() == []
    mac.assert_equals_fresh_build()


def test_scans_come_last_newest_first_and_once(mac, readers):
    readers.teach("mdimport", PAGES, "enduit")
    readers.teach("accurate", PHOTO, "quincaillerie")
    readers.teach("accurate", OTHER_PHOTO, "cadastre")
    mac.receive(
        mail("Old", files=[PAGES, PHOTO, OTHER_PHOTO]),
        mail("New", files=[OTHER_PHOTO], date=APRIL_2023 + 60),
    )
    proof = ["photo.png", "scan.pdf"]
    assert readers.files_read() == ["text.rtf", PAGES[0], *proof, OTHER_PHOTO[0], PHOTO[0]]

    readers.draw_from("Battery Power")
    mac.receive(mail("Again", files=[OTHER_PHOTO]))
    assert sorted(mac.subjects("cadastre")) == ["Again", "New", "Old"]
    assert readers.calls() == []


def test_scans_wait_for_power_their_setting_and_time(mac, readers):
    readers.teach("accurate", PHOTO, "quincaillerie")
    readers.teach("mdimport", PAGES, "enduit")
    readers.draw_from("Battery Power")
    mac.receive(mail(files=[PHOTO, PAGES]))
    readers.draw_from("AC Power")
    for setting in ("MAILSPUR_READ_SCANS", "MAILSPUR_INDEX_ATTACHMENTS"):
        with mock.patch.dict(mac.env, {setting: "0"}):
            mac.sync()
    with mock.patch.object(mac_pass, "SECONDS", 0):
        mac.sync()
    assert readers.files_read() == ["text.rtf", PAGES[0]]
    assert mac.json("search", "enduit")["notices"] == []
    mac.sync()
    assert mac.one("quincaillerie enduit")


def test_a_reader_that_fails_its_sample_is_left_off_until_macos_changes(mac, readers):
    readers.teach("accurate", PHOTO, "quincaillerie")
    readers.teach("accurate", sample("scan.pdf"), "")
    readers.set("importers", "()")
    mac.receive(mail(files=[PHOTO, PAGES]))
    mac.sync()
    assert readers.files_read() == ["photo.png", "scan.pdf"]
    assert file_states(mac) == {"unsupported": 2}
    assert "left off: it misread the sample scan.pdf" in doctor_on(mac, "Vision")
    assert "left off: Spotlight has no importer" in doctor_on(mac, "mdimport")
    assert "has read its sample" in doctor_on(mac, "PDFKit")

    readers.teach("accurate", sample("scan.pdf"), SAMPLE_TEXT)
    readers.set("build", "25A354")
    mac.sync()
    assert mac.one("quincaillerie")


def test_a_failure_is_not_no_text_and_is_retried_ever_later(mac, readers):
    scan = blank_pdf("acte.pdf")
    readers.answer("accurate", scan, "not JSON")
    readers.answer("mdimport", PAGES, "{\n    kMDItemKind = Document;\n}")
    mac.receive(mail(files=[scan, PAGES]))
    assert file_states(mac) == {"damaged": 2}
    assert mac.json("search", "devis")["notices"] == []

    readers.calls()
    buried = run_sql(mac.index, "SELECT * FROM tombstones")
    for hours, is_tried in ((0.5, False), (1.5, True), (4, False)):
        with later(hours):
            mac.sync()
        assert (scan[0] in readers.files_read()) == is_tried
    assert run_sql(mac.index, "SELECT * FROM tombstones") == buried  # No compaction comes of it.
    readers.teach("fast", scan, "notaire")
    with later(6):
        mac.sync()
    assert mac.one("notaire")


def test_a_reader_that_hangs_is_stopped(mac, readers):
    assert "has read its sample" in doctor_on(mac, "Vision")
    readers.hang("accurate", PHOTO)
    with mock.patch.object(macos, "MAX_SCAN_SECONDS", 0.3):
        mac.receive(mail(files=[PHOTO]))
    assert file_states(mac) == {"damaged": 1}
    assert list(mac.private.glob("reading/*")) == []


def test_a_reader_kept_waiting_over_its_sample_is_tried_again(mac, readers):
    readers.teach("accurate", PHOTO, "quincaillerie")
    with mock.patch.object(macos, "MAX_SCAN_SECONDS", 1e-6):
        mac.receive(mail(files=[PHOTO]))
    assert file_states(mac) == {"unsupported": 1}
    mac.sync()
    assert mac.one("quincaillerie")


def test_a_long_scan_is_read_ten_pages_to_a_process(mac, readers):
    scan = blank_pdf("acte.pdf")
    readers.teach("accurate", scan, "", pages=["notaire"] * 10, pageCount=60)
    mac.receive(mail(files=[scan]))
    assert (readers.files_read().count("acte.pdf"), file_states(mac)) == (6, {"indexed": 1})


def test_text_outlasts_newer_readers_but_not_its_message(mac, readers):
    scan = blank_pdf("acte.pdf")
    readers.teach("accurate", scan, "notaire")
    (row,) = mac.receive(mail(files=[scan]))
    readers.calls()
    with mock.patch.object(formats, "READER_VERSION", 1000):
        mac.sync()
    assert mac.one("notaire")
    assert readers.calls() == []

    readers.answer("accurate", scan, "not JSON")
    run_sql(mac.index, "UPDATE mac_readings SET due_at = 0")  # As a migration would.
    with mock.patch.object(formats, "READER_VERSION", 1001):
        mac.sync()
    assert readers.files_read() == ["photo.png", "scan.pdf", "acte.pdf", "acte.pdf"]
    assert mac.one("notaire")

    mac.store.remove(row)
    mac.sync("--compact", "--force")
    assert run_sql(mac.index, "SELECT * FROM mac_readings") == []


def test_the_copy_that_a_killed_sync_left_is_removed(mac):
    leftover = mac.private / "reading/tmpa1b2c3d4/file.pdf"
    leftover.parent.mkdir(parents=True)
    leftover.touch()
    with mac.holding("reading"):
        mac.sync()
    assert leftover.exists()
    mac.sync()
    assert not leftover.exists()


def test_nothing_is_started_off_macos(mac):
    mac.receive(mail(files=[PHOTO, PAGES]))
    assert file_states(mac) == {"unsupported": 2}
    assert mac.calls("osascript") == []


def test_a_file_that_is_asked_for_is_read_on_battery_too(mac, readers):
    readers.draw_from("Battery Power")
    readers.teach("accurate", PHOTO, "Reçu n° 12")
    unread = Extracted(FileState.UNSUPPORTED)
    with mock.patch.dict(os.environ, mac.env):
        assert macos.read_further(*PHOTO, unread) == Extracted(FileState.INDEXED, "Reçu n° 12")
        with pytest.raises(MailspurError, match="macOS could not read “plan"):
            macos.read_further(*OTHER_PHOTO, unread)
