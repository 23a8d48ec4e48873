"""Files from the disk and from received mail, in a draft: all of them whole, or no draft."""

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
from mailspur.drafts.attaching import AttachedFile
from mailspur.drafts.draft import Draft
from mailspur.drafts.eml import reading, writing
from tests.support.drafting import attachments, new, parsed, write
from tests.support.invoices import EXPECTED, QUERY, receive_invoices
from tests.support.store import mail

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
    content = writing.to_bytes(Draft(attachments=[AttachedFile(name, b"x")]))
    assert max(map(len, content.splitlines())) <= 78
    assert reading.from_bytes(content).attachments == [AttachedFile(name, b"x")]
    _, part = email.message_from_bytes(content).get_payload()
    assert part.get_filename() == name
    assert str(email.header.make_header(email.header.decode_header(part.get_param("name")))) == name


def test_received_files_join_those_on_disk_or_no_draft_is_made(mac):
    mac.receive(mail(files=[("a.txt", b"one"), ("b.txt", b"two")]))
    ids = {file["name"]: file["id"] for file in mac.json("files")["results"]}
    mac.error("draft new", "--attachment", ids["a.txt"], "--attachment", f"{ids['a.txt']}9")
    assert mac.json("draft list")["drafts"] == []
    options = ["--attachment", ids["b.txt"], "--attachment", ids["a.txt"]]
    draft = new(mac, *options, write(mac, "c.txt", b"three"))
    assert attachments(draft) == [("c.txt", b"three"), ("b.txt", b"two"), ("a.txt", b"one")]


def test_every_match_of_a_search_is_attached_and_no_near_one(mac):
    receive_invoices(mac)
    assert mac.error("draft new", "--attach-all", "facture volt licorne")["code"] == "no_match"
    assert mac.json("draft list")["drafts"] == []
    assert attachments(new(mac, "--attach-all", QUERY)) == list(EXPECTED.items())


def test_received_files_are_added_to_a_draft_that_waits(mac):
    receive_invoices(mac)
    path = new(mac, write(mac, "c.txt", b"three"))["path"]
    assert "Name a file" in mac.error("draft attach", path)["message"]
    (prices,) = mac.json("files", "tarifs")["results"]
    options = ["--attachment", prices["id"], "--attach-all", QUERY]
    draft = mac.json("draft attach", *options, path)["draft"]
    assert attachments(draft) == [("c.txt", b"three"), ("tarifs.txt", b"prix"), *EXPECTED.items()]


def test_a_list_that_an_earlier_release_cached_does_not_block_copies(mac):
    mac.receive(mail(files=[("a.txt", b"one")]))
    (file,) = mac.json("files")["results"]
    (mac.home / "cache").mkdir(exist_ok=True)
    (mac.home / "cache/files").write_bytes(b")\x02\xfa\x051.0.0{0")
    assert attachments(new(mac, "--attachment", file["id"])) == [("a.txt", b"one")]
