"""Attachments as files: finding, handing out and saving them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from mailspur.handoff import file_copies
from mailspur.messages import attachments
from mailspur.system import disk
from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, mail


def names(mac, query):
    return [file["name"] for file in mac.json("files", "--", query)["results"]]


def test_named_files_come_first_and_identical_copies_fold(mac):
    files = [
        ("Kbis.txt", b"un"),
        ("Kbis.txt", b"deux"),
        ("Kbis copie.txt", b"deux"),
        ("note.txt", b"le kbis"),
        ("z.txt", b"z"),
    ]
    mac.receive(*(mail(files=[file], date=APRIL_2023 + age) for age, file in enumerate(files)))
    assert names(mac, "kbis") == ["Kbis.txt", "Kbis.txt", "note.txt"]
    assert names(mac, "larger:3 -note date:2023 in:inbox from:dupont") == ["Kbis.txt"]
    assert names(mac, "copie") == ["Kbis copie.txt"]
    assert names(mac, "smaller:2") == ["z.txt"]
    assert mac.json("files", "--limit", 1, "--offset", 1, "kbis")["more"]


def test_save_overwrites_nothing_escapes_nowhere_and_names_what_is_missing(mac):
    hostile = ["../../évadé.pdf", ".profile", "a.pdf", "a.pdf", "é" * 300 + ".pdf", "absent.pdf"]
    message = mail(files=[(name, b"%d" % number) for number, name in enumerate(hostile)])
    path = mac.store.files(mac.store.add(message, mac.inbox))[0]
    count, _, rest = path.read_bytes().partition(b"\n")
    marker = b"X-Apple-Content-Length: 9\n"
    path.write_bytes(
        b"%d\n" % (int(count) + len(marker))
        + rest.replace(b'"absent.pdf"\n', b'"absent.pdf"\n' + marker)
    )
    mac.sync()
    (folder := mac.folder / "Saved").mkdir()
    (folder / "a.pdf").symlink_to(mac.folder / "elsewhere")

    answer = mac.json("save", mac.one("devis")["id"], "--to", folder)
    saved = [Path(file["path"]) for file in answer["saved"]]
    assert [path.name for path in saved] == [
        "_.._évadé.pdf",
        "profile",
        "a 2.pdf",
        "a 3.pdf",
        "é" * 118 + ".pdf",
    ]
    assert [(path.parent, path.read_bytes()) for path in saved] == [
        (folder, b"%d" % number) for number in range(5)
    ]
    assert answer["missing"] == [{"name": "absent.pdf"}]
    assert not (mac.folder / "elsewhere").exists()


def test_a_file_that_is_not_here_says_so(demo):
    (file,) = demo.json("files", "drawings")["results"]
    assert file["state"] == "not_downloaded"
    assert "Drawings rev C.pdf" in demo.error("save", file["id"])["message"]
    assert demo.error("save", demo.one("subject:couvreur")["id"])["code"] == "no_attachments"


def test_every_action_on_a_file_in_alfred(alfred, demo):
    row = alfred.keyword("mailfile kbis").item()
    assert (row["title"], row["icon"]) == (
        "Kbis.pdf",
        {"type": "filetype", "path": "com.adobe.pdf"},
    )
    assert row["subtitle"].startswith("Hélène Martin · 2 Sep 2021 · ")
    for mod in (None, "alt", "fn", "ctrl"):
        alfred.keyword("mailfile kbis").enter(mod=mod)
    (copy,), (link,) = demo.calls("open")
    assert Path(copy).name == "Kbis.pdf"
    assert not Path(copy).is_relative_to(demo.store.root)
    assert link == demo.one("filename:kbis")["link"]
    assert demo.script_calls() == [["copy-file", copy]]
    assert (demo.folder / "Downloads/Kbis.pdf").read_bytes() == Path(copy).read_bytes()


# Stops for as long as its input stays open, at the moment when a copy is to be marked.
PAUSED_COPY = """
import sys
from mailspur.handoff import file_copies
from mailspur.messages import attachments
file_copies.quarantine = lambda path: input("marking\\n")
getattr(attachments, sys.argv[1])(sys.argv[2])
"""


@pytest.fixture
def file_id(mac):
    mac.receive(mail(files=[("macro.xlsm", b"x")]))
    return mac.json("files", "macro")["results"][0]["id"]


@pytest.mark.parametrize("task", ["unasked_copy", "save"])
def test_a_copy_killed_before_its_mark_has_no_name_and_the_next_sync_removes_it(mac, file_id, task):
    command = [sys.executable, "-c", PAUSED_COPY, task, file_id]
    with subprocess.Popen(
        command, env=mac.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as copying:
        assert copying.stdout.readline() == b"marking\n"
        mac.sync()
        assert b"x" in [
            path.read_bytes() for path in mac.folder.rglob(f"{disk.UNFINISHED}*")
        ]  # Still in use.
        copying.kill()
    assert list(mac.folder.rglob("macro.xlsm")) == []
    mac.sync()
    assert list(mac.folder.rglob(f"{disk.UNFINISHED}*")) == []


def test_what_an_earlier_release_left_unmarked_or_unfinished_is_replaced(mac, file_id, monkeypatch):
    marked = []
    monkeypatch.setattr(file_copies, "quarantine", marked.append)
    for name, value in mac.env.items():
        monkeypatch.setenv(name, value)
    copy = attachments.unasked_copy(file_id)
    attachments.unasked_copy(file_id)
    assert len(marked) == 1
    copy.chmod(0o600)
    attachments.unasked_copy(file_id)
    assert len(marked) == 2

    (mac.folder / "Downloads").mkdir()
    for folder in (mac.folder / "Downloads", mac.home / "cache"):
        (folder / f"{disk.UNFINISHED}old").touch()
    attachments.save(file_id)
    mac.sync()
    assert list(mac.folder.rglob(f"{disk.UNFINISHED}*")) == []


def test_the_cache_of_copies_is_bounded(workflow, mac):
    mac.receive(mail(files=[("new.txt", b"x")]))
    old, big = ("0" * 16, 1, 0), ("b" * 16, file_copies.MAX_BYTES, None)
    not_ours = ("Holidays", 1, 0)
    for name, size, used in (old, big, not_ours):
        (folder := mac.home / "cache/opened.noindex" / name).mkdir(parents=True)
        (folder / "file").touch()
        os.truncate(folder / "file", size)
        (folder / "file").chmod(0o400)
        os.utime(folder, None if used is None else (used, used))
    Alfred(workflow, mac.env).keyword("mailfile new").enter()
    assert sorted(path.name for path in mac.home.glob("cache/opened.noindex/*/*")) == [
        "file",
        "new.txt",
    ]
    assert (mac.home / "cache/opened.noindex/Holidays/file").exists()
