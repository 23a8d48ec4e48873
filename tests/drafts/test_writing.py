import email
import email.header
import email.policy
import io
import json
import os
import random
import shutil
import stat
import subprocess
import unicodedata
import zipfile
from pathlib import Path

import pytest

from mailspur.demo.papers import spreadsheet
from mailspur.drafts import eml
from mailspur.drafts.draft import AttachedFile, Draft
from tests.support.drafting import attachments, new, parsed, write
from tests.support.store import APRIL_2023, DUPONT, ME, mail

FILES = {
    "Décompte.xlsx": spreadsheet(["a", 1]),
    "export.csv": b"a;b\r\nFrom here;\xe9\r\n.\r\n",
    "empty.txt": b"",
    "sub/export.csv": b"another\n",
    "old.eml": b"Subject: x\r\n\r\nbody",
    "data.tar.gz": random.Random(1).randbytes(5000),
    "très " * 35 + "long.pdf": b"%PDF",
    unicodedata.normalize("NFD", "請求書 ガス ü.pdf"): b"1",
    'say "hi"; \\ 100%.txt': b"2",
    "=?utf-8?q?x?=.bin": b"3",
}


def test_every_file_arrives_byte_for_byte_with_no_index_or_store(mac):
    shutil.rmtree(mac.store.root)
    paths = [write(mac, name, data) for name, data in FILES.items()]
    draft = new(mac, *paths[:5])
    mac.json("draft attach", draft["path"], *paths[5:])
    expected = [(unicodedata.normalize("NFC", path.name), path.read_bytes()) for path in paths]
    assert attachments(draft)[:-1] == expected[:-1]
    shown = mac.json("draft show", draft["path"])["draft"]
    assert [(file["name"], file["size"]) for file in shown["attachments"]] == [
        (n, len(data)) for n, data in expected
    ]
    assert shown["subject"] == "Décompte.xlsx, export.csv, empty.txt, export.csv (+6)"
    content = Path(draft["path"]).read_bytes()
    assert content.isascii() and b"\r" not in content and max(map(len, content.split(b"\n"))) < 998
    assert not {"To", "From"} & set(parsed(draft).keys())


@pytest.mark.skipif(not shutil.which("mshow"), reason="needs mblaze")
def test_another_mime_reader_agrees(mac):
    paths = [write(mac, name, data) for name, data in FILES.items()]
    subject = "Réception des travaux, lot n° 4 : " * 3 + "fin"
    path = new(mac, "--subject", subject, "--to", '"Martin, Hélène" <h@m.example>', *paths)["path"]

    def read(*command):
        return subprocess.run(command, capture_output=True, check=True).stdout

    assert [read("mshow", "-O", path, str(part)) for part in range(3, 3 + len(paths))] == list(
        FILES.values()
    )
    listing = read("mshow", "-t", path).decode()
    assert all(
        name in listing
        for name in ("Décompte.xlsx", "請求書 ガス ü.pdf", "très " * 35 + "long.pdf")
    )
    assert read("mhdr", "-d", "-h", "subject", path).decode() == f"{subject}\n"
    assert read("maddr", "-a", "-h", "to", path) == b"h@m.example\n"


def test_a_package_is_zipped_with_its_links_and_modes(mac):
    write(mac, "Plan.app/run", b"#!").chmod(0o755)
    package = mac.folder / "Documents/Plan.app"
    (package / "current").symlink_to("/etc/passwd")
    (package / "vide").mkdir()
    ((name, data),) = attachments(new(mac, f"{package}/"))
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert (name, archive.namelist()) == (
        "Plan.app.zip",
        ["Plan.app/", "Plan.app/current", "Plan.app/run", "Plan.app/vide/"],
    )
    assert stat.S_ISLNK(archive.getinfo("Plan.app/current").external_attr >> 16)
    assert archive.read("Plan.app/current") == b"/etc/passwd"
    assert archive.getinfo("Plan.app/run").external_attr >> 16 & 0o777 == 0o755


@pytest.mark.parametrize("fault", ["missing", "unreadable", "pipe", "in a folder"])
def test_a_bad_file_gives_an_error_and_no_draft(mac, fault):
    good, bad = write(mac, "good.pdf"), write(mac, "folder/bad.pdf")
    bad.chmod(0) if fault in ("unreadable", "in a folder") else bad.unlink()
    if fault == "pipe":
        os.mkfifo(bad)
    given = bad.parent if fault == "in a folder" else bad
    error = json.loads(mac.spawn("draft", "new", "--json", good, given).out)["error"]
    assert (error["code"], "bad.pdf" in error["message"]) == ("bad_file", True)
    assert mac.json("draft list")["drafts"] == []
    assert mac.calls("open") == []


def test_a_large_draft_warns_with_its_size_and_a_huge_one_is_refused(mac):
    answer = mac.json("draft new", "--no-open", write(mac, "plans.pdf", bytes(15_000_000)))
    assert "20.3 MB" in answer["notices"][0]["message"]
    os.truncate(huge := write(mac, "film.mov"), 10**11)
    assert mac.error("draft new", huge)["code"] == "draft_too_large"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a@x.example,b@x.example ; a@x.example;", [("", "a@x.example"), ("", "b@x.example")]),
        ("a@x.example b@x.example\r\n", [("", "a@x.example"), ("", "b@x.example")]),
        ("de Gaulle, Charles [mailto:c@x.example\u200e]", [("de Gaulle, Charles", "c@x.example")]),
        ("Jean@Work <j@x.example>", [("Jean@Work", "j@x.example")]),
        (
            '"Martin, Hélène" <h@x.example>, <b@x.example>',
            [("Martin, Hélène", "h@x.example"), ("", "b@x.example")],
        ),
        ("“Roux; C.” <c@x.example>", [("Roux; C.", "c@x.example")]),
        (
            "Dupont, Jean <j@x.example>; O'Neil <o'n@x.example>",
            [("Dupont, Jean", "j@x.example"), ("O'Neil", "o'n@x.example")],
        ),
        ("'a@x.example' <a@x.example>", [("a@x.example", "a@x.example")]),
        ("mailto:a+b@x.example\u00a0", [("", "a+b@x.example")]),
        ("a@x.example (Ada)", [("Ada", "a@x.example")]),
        ("a@bücher.example", [("", "a@xn--bcher-kva.example")]),
    ],
)
def test_recipients_as_people_paste_them(mac, typed, expected):
    draft = new(mac, "--to", typed)
    assert [
        (each.display_name, each.addr_spec) for each in parsed(draft)["To"].addresses
    ] == expected
    assert [(each["name"], each["address"]) for each in draft["to"]] == expected


@pytest.mark.parametrize(
    "typed",
    [
        "dupont",
        "bob, Ada <a@x.example>",
        "Bob, a@x.example",
        "a@x",
        "a@x.example via List <l@x.example>",
        "Jean Dupont, Ada Roux <a@x.example>",
        "a@@x.example",
        "a@x.example\nBcc: b@x.example",
    ],
)
def test_what_is_not_an_address_is_refused(mac, typed):
    assert mac.error("draft new", "--to", typed)["code"] == "bad_address"


def test_text_stays_text(mac):
    subject, body = '../=?utf-8?q?x?= "$(x)"', "From me\n.\n--\nfin  \n" + "é" * 2000
    draft = new(mac, "--subject", subject, "--body", body)
    assert (parsed(draft)["Subject"], parsed(draft).get_body().get_content()) == (subject, body)
    assert Path(draft["path"]).parent == mac.home / "drafts"
    assert new(mac, "--subject", subject)["path"] != draft["path"]
    assert mac.error("draft new", "--subject", "x\nBcc: b@x.example")["code"] == "bad_subject"


def test_from_is_the_last_used_then_the_setting_then_left_to_mail(mac):
    mac.store.add(mail(sender=ME, to=[DUPONT]), mac.sent)
    mac.store.add(
        mail(sender="Camille <c@perso.example>", to=[DUPONT], date=APRIL_2023 + 1), mac.sent
    )
    mac.sync()
    assert new(mac, "--to", DUPONT.upper())["from"] == {
        "name": "Camille",
        "address": "c@perso.example",
    }
    assert new(mac, "--to", "dupont@toitures.example")["from"] is None
    mac.env["MAILSPUR_FROM"] = "alias@atelier.example"
    assert new(mac, "--to", "new@x.example")["from"]["address"] == "alias@atelier.example"
    assert new(mac, "--to", DUPONT, "--from", ME)["from"]["address"] == "camille@atelier.example"
    assert mac.error("draft new", "--from", DUPONT)["code"] == "not_your_address"


def test_a_reply_has_recipients_subject_quotation_and_threading(mac):
    long_id = "x" * 120 + "@outlook.example"
    raw = f"Message-ID: <{long_id}>\nReferences: <root@x.example>\n"
    raw += "Reply-To: =?utf-8?q?Compta=2C_T?=\n <c@t.example>\n\nUn\nDeux"
    mac.receive(mail("Relance", raw=raw.encode(), message_id=long_id))
    draft = new(
        mac, "--reply-to", mac.one("relance")["id"], "--body", "Voici.", write(mac, "a.pdf")
    )
    assert (draft["subject"], draft["to"]) == (
        "Re: Relance",
        [{"name": "Compta, T", "address": "c@t.example"}],
    )
    assert draft["from"]["address"] == "camille@atelier.example"
    assert draft["body"] == f"Voici.\n\nOn 11 Apr 2023 10:00, {DUPONT} wrote:\n\n> Un\n> Deux\n"
    mac.json("draft attach", draft["path"], write(mac, "b.pdf"))
    headers = f"In-Reply-To: <{long_id}>\nReferences: <root@x.example>\n <{long_id}>\n"
    assert headers in Path(draft["path"]).read_text()


def test_only_drafts_can_be_discarded(mac):
    draft, other = new(mac), write(mac, "mine.eml")
    for path in (other, f"{mac.home}/drafts/../../../Documents/mine.eml"):
        assert mac.error("draft discard", path)["code"] == "no_such_draft"
    mac.json("draft discard", Path(draft["path"]).name)
    assert (other.exists(), mac.json("draft list")["drafts"]) == (True, [])


@pytest.mark.parametrize("name", ["\u00a0", " ", "\u202e", "\t"])
def test_a_file_with_a_blank_name_gets_one(mac, name):
    draft = new(mac, write(mac, name, b"first"))
    draft = mac.json("draft attach", draft["path"], write(mac, "b.pdf"))["draft"]
    assert attachments(draft) == [("Untitled", b"first"), ("b.pdf", b"x")]
    assert draft["subject"] == "Untitled, b.pdf"


def test_a_stored_attachment_with_no_name_survives_a_change(mac):
    path = Path(new(mac, write(mac, "a.txt", b"first"))["path"])
    path.write_bytes(path.read_bytes().replace(b'name="a.txt"', b"name"))
    draft = mac.json("draft attach", path, write(mac, "b.pdf"))["draft"]
    assert attachments(draft) == [("", b"first"), ("b.pdf", b"x")]
    assert draft["attachments"][0]["name"] == "Untitled"


def test_a_long_name_is_folded_in_both_of_its_forms():
    name = "請求書" * 40 + ".pdf"  # A Mac allows 255 characters, and Linux only 255 bytes.
    content = eml.to_bytes(Draft(attachments=[AttachedFile(name, b"x")]))
    assert max(map(len, content.splitlines())) <= 78
    assert eml.from_bytes(content).attachments == [AttachedFile(name, b"x")]
    _, part = email.message_from_bytes(content).get_payload()
    assert part.get_filename() == name
    assert str(email.header.make_header(email.header.decode_header(part.get_param("name")))) == name


def test_no_header_makes_a_line_too_long(mac):
    name = '"' * 800
    draft = new(
        mac, "--to", '"' + name.replace('"', '\\"') + '" <a@x.example>', "--subject", "s" * 2000
    )
    assert max(map(len, Path(draft["path"]).read_bytes().splitlines())) <= 998
    assert (draft["to"][0]["name"], draft["subject"]) == (name, "s" * 2000)
    assert mac.error("draft new", "--to", "a" * 1000 + "@x.example")["code"] == "bad_address"
