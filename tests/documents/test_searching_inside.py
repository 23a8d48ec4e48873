"""Finding a message by the words inside its attachments, and counting those that gave none."""

import shutil
import subprocess
import sys

import pytest

from mailspur.demo.papers import pdf, pdf_of_pages, shown
from mailspur.documents import limits
from tests.support.compound_files import compound
from tests.support.files import file_states, office_file, zipped
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, mail


def receive_each(mac, files, *, beside=(), **options):
    """One message for each file, all in one sync. Returns what narrows a search to each."""
    mails = [mail(body=f"lot{n}", files=[*beside, file]) for n, file in enumerate(files)]
    mac.receive(*mails, **options)
    return [(name, f"body:lot{n}") for n, (name, _) in enumerate(files)]


def test_documents(mac):
    names = ["letter.pdf", "letter.docx", "letter.odt", "slides.pptx", "slides.odp"]
    query = 'FA-2019/0877 zinguerie "main d\'oeuvre" deux from:dupont devis'
    files = list(map(office_file, names))
    for name, only in receive_each(mac, files, beside=[("autre.txt", b"facture")]):
        assert mac.one(f"{only} {query}")["matched_file"] == name
    assert mac.search("devis -zinguerie") == mac.search("body:zinguerie") == []


def test_cells_are_found_as_people_see_them(mac):
    files = list(map(office_file, ["sheet.xlsx", "sheet.xls", "sheet.ods"]))
    receive_each(mac, files, file="partial")
    numbers = ["12 450,50 €", "12,450.50", "12450,5", "12450,50", "24901", "19,6%", "2.35"]
    others = ["gros oeuvre", "FA-0412", "06 12 34 56 78", "2019-08-14", "3 février 2021"]
    assert [text for text in numbers + others if len(mac.search(f'"{text}"')) != len(files)] == []
    assert len(mac.search("14/08/2019")) == len(files)
    assert mac.search("43691 ") == []  # How Excel stores 14 August 2019.


def test_files_as_programs_really_save_them(mac):
    files = [
        ("a.csv", "Désignation;Prix\r\nGros œuvre;12 €\r\n".encode("cp1252")),
        ("b.csv", '"Désignation","Prix"\nGros œuvre,12\n'.encode("utf-8-sig")),
        ("a.TXT", "Désignation\tPrix\nGros œuvre\t12".encode("utf-16")),
        ("export.xls", b"<table><tr><td>D&eacute;signation<td>Gros &oelig;uvre"),
        ("no extension", pdf("Désignation", "Gros œuvre")),
    ]
    for name, only in receive_each(mac, files):
        assert mac.one(f'{only} designation "gros oeuvre"')["matched_file"] == name


def test_tab_separated_values_are_a_spreadsheet(mac):
    mac.receive(mail(files=[("Releve.TSV", b"ardoises\t12")]))
    assert mac.one("has:spreadsheet ardoises")["matched_file"] == "Releve.TSV"


def test_each_file_that_gives_no_text_is_counted_with_its_reason(mac):
    bomb = '<!DOCTYPE d [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]><d><t>&b;</t></d>'
    size = 0x1234  # The archive is made to declare a larger one.
    small, large = (each.to_bytes(4, "little") for each in (size, limits.MAX_UNPACKED_BYTES + 1))
    files = [
        ("cut.pdf", pdf("x")[:90]),
        ("cut.xlsx", office_file("sheet.xlsx")[1][:900]),
        ("entities.docx", zipped({"word/document.xml": bomb})),
        office_file("locked.pdf"),
        ("locked.xlsx", compound({"EncryptedPackage": b"secret"})),
        ("scan.pdf", pdf()),
        ("bomb.docx", zipped({"word/document.xml": bytes(size)}).replace(small, large)),
        ("photo.jpg", b"\xff\xd8"),
        ("fine.txt", b"ardoises"),
    ]
    mac.store.add(mail("Ailleurs", files=[("plan.pdf", b"x")]), mac.inbox, file="hollow")
    mac.receive(mail(files=files))
    expected = {
        "damaged": 3,
        "encrypted": 2,
        "no_text": 1,
        "too_large": 1,
        "unsupported": 1,
        "not_downloaded": 1,
    }
    assert file_states(mac) == expected | {"indexed": 1}
    assert mac.subjects("ardoises") == ["Devis"]


def test_a_long_pdf_is_read_up_to_the_limit(mac):
    book = pdf_of_pages(shown("préface"), *[""] * (limits.MAX_PAGES - 1), shown("épilogue"))
    mac.receive(mail(files=[("livre.pdf", book)]))
    assert (len(mac.search("preface")), mac.search("epilogue"), file_states(mac)) == (
        1,
        [],
        {"too_large": 1},
    )


@pytest.mark.parametrize(("limit", "value"), [("MAX_SECONDS", 0.001), ("MAX_MEMORY", 1)])
def test_a_worker_past_its_limit_is_stopped_and_the_pass_goes_on(
    tmp_path, monkeypatch, limit, value
):
    mac = Mac(tmp_path).with_one_account()  # The fixture's forked workers could finish in time.
    monkeypatch.setattr(limits, limit, value)
    mac.receive(
        mail(files=[("a.pdf", pdf("ardoises"))]), mail(files=[("b.jpg", b"x")], date=APRIL_2023 - 1)
    )
    assert file_states(mac) == {"too_large": 1, "unsupported": 1}


def test_a_file_downloaded_later_is_picked_up(mac):
    message = mail(
        body="gros œuvre", files=[("a.pdf", pdf("ardoises")), ("b.pdf", pdf("zinguerie"))]
    )
    (row,) = mac.receive(message, file="partial")
    second = mac.inbox.data / f"Attachments/{row}/3/b.pdf"
    mac.store.remove_files(row)
    mac.store.write_file(message, mac.inbox, row, "partial")
    second.unlink()
    mac.sync()
    assert (mac.search("zinguerie"), file_states(mac)) == ([], {"indexed": 1, "not_downloaded": 1})
    second.write_bytes(message.files[1][1][:90])
    mac.sync()
    assert file_states(mac) == {"indexed": 1, "damaged": 1}
    mac.sync()
    second.write_bytes(message.files[1][1])
    mac.sync()
    assert mac.subjects('zinguerie ardoises "gros oeuvre" subject:devis') == ["Devis"]
    mac.assert_equals_fresh_build()


def test_a_flag_or_a_move_does_not_read_the_files_again(mac):
    (row,) = mac.receive(mail(files=[("a.pdf", pdf("ardoises"))]), file="partial")
    mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    mac.store.set_flag(mac.store.move(row, mac.archive), 1)
    mac.sync()
    assert mac.subjects("ardoises is:flagged in:renov") == ["Devis"]


def test_the_setting_turns_it_off_and_a_later_sync_resumes(mac):
    mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = "false"
    mac.receive(mail(files=[("a.pdf", pdf("ardoises"))]))
    assert "not been read" in mac.json("search", "ardoises")["notices"][0]["hint"]
    del mac.env["MAILSPUR_INDEX_ATTACHMENTS"]
    mac.sync()
    assert mac.subjects("ardoises") == ["Devis"]


def test_a_broken_installation_is_not_taken_for_damaged_files(workflow, mac, tmp_path):
    broken = shutil.copytree(workflow, tmp_path / "broken", ignore=shutil.ignore_patterns("playa"))
    mac.store.add(mail(files=[("a.pdf", pdf("ardoises"))]), mac.inbox)
    mac.store.commit()
    env = mac.env | {"MAILSPUR_PYTHON": sys.executable}
    assert (
        b"playa"
        in subprocess.run(
            ["sh", broken / "launch.sh", "cli", "sync"], env=env, capture_output=True
        ).stderr
    )
    assert file_states(mac) == {"waiting": 1}
