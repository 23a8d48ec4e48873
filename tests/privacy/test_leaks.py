"""Under the default settings, nothing from the mail lies outside the guard unless asked for."""

import os
import time
from pathlib import Path

import pytest

from mailspur.sync import message_pass
from tests.support.alfred import Alfred
from tests.support.mac import wait_until
from tests.support.mac_readers import MacReaders
from tests.support.marked import SCAN, holders, leaks, marked_mail
from tests.support.sql import run_sql

HOUR = 3600
PAGES = ("zqxquote.pages", b"PK\x03\x04 zqxpages")


@pytest.fixture
def mac(mac):
    mac.with_default_folders()
    (mac.folder / "tmp").mkdir()
    mac.env["TMPDIR"] = str(mac.folder / "tmp")
    mac.inbox = mac.store.add_mailbox(mac.account, "zqxmailbox")
    return mac


def age(path, hours):
    os.utime(path, (time.time() - hours * HOUR,) * 2)


def test_after_every_kind_of_use(workflow, mac):
    MacReaders(mac).teach("accurate", SCAN, "zqxrecognized")
    mac.receive(marked_mail(1, SCAN), marked_mail(2))
    mails_own = {path: path.stat().st_mtime_ns for path in mac.store.folder.rglob("*.emlx")}
    alfred = Alfred(workflow, mac.env).with_python_found()
    alfred.keyword("mail zqxcode1").settle().enter(mod="fn")
    assert "zqxcode1" in alfred.text
    assert alfred.keyword("mailfile zqx").settle().item()["quicklookurl"]
    alfred.keyword("draft zqxnote").keyword("mail >")
    message = mac.one("zqxrecognized")["id"]
    for command in (["show", message], ["thread", message], ["status"], ["sync", "--rebuild"]):
        mac.json(*command)
    assert "guard" in mac.run("doctor").out
    wait_until(lambda: not mac.is_syncing())
    assert leaks(mac) == []
    kept = {path.relative_to(mac.guarded).parts[0] for path in holders(mac.guarded)}
    assert kept >= {"index.sqlite", "previews.noindex", "files"}

    alfred.keyword("mailfile zqxnote1").enter().keyword("mailfile zqxnote2").enter(mod="ctrl")
    reply = mac.json("draft new", "--no-open", "--reply-to", message, "--attach-all", "zqxpaper")
    mac.env["MAILSPUR_FILE_FOLDERS"] = alfred.env["MAILSPUR_FILE_FOLDERS"] = "~/Downloads"
    alfred.keyword("draft").keyword("draft zqx")
    mac.sync("--compact")
    with mac.without_disk_access():
        assert "zqxsubject1" in mac.spawn("draft", "list").out
    asked_for = [mac.calls("open")[0][0], reply["draft"]["path"]]
    assert leaks(mac) == sorted([*map(Path, asked_for), mac.folder / "Downloads/zqxnote2.txt"])
    assert {path: path.stat().st_mtime_ns for path in mails_own} == mails_own


def test_macos_is_given_its_files_behind_the_guard(mac):
    readers = MacReaders(mac)
    readers.teach("accurate", SCAN, "zqxrecognized")
    readers.teach("mdimport", PAGES, "zqximported")
    for reader in (mac.bin / "osascript", mac.bin / "mdimport"):
        reader.write_text(reader.read_text().replace("answer() {", 'answer() { echo "$2" >>given'))
    mac.receive(marked_mail(1, SCAN, PAGES))
    given = [Path(line) for line in (mac.folder / "readers/given").read_text().splitlines()]
    assert {".jpg", ".pages"} <= {path.suffix for path in given}
    assert all(path.is_relative_to(mac.guarded) for path in given)


def test_a_reader_that_cannot_read_there_is_left_off_until_the_index_is_opened(mac):
    MacReaders(mac).teach("mdimport", PAGES, "zqximported")
    reader, refusal = mac.bin / "mdimport", 'case "$3" in *.noindex/*) exit 1 ;; esac'
    reader.write_text(reader.read_text().replace("answer() {", f"{refusal}\nanswer() {{"))
    mac.receive(marked_mail(1, PAGES))
    assert (mac.subjects("zqximported"), leaks(mac)) == ([], [])
    assert "mdimport is left off" in mac.run("doctor").out
    mac.json("index-access", "open")
    mac.sync()
    assert mac.subjects("zqximported") == ["zqxsubject1"]


def test_a_crash_that_quotes_the_mail(mac, monkeypatch):
    def crash(*_, **__):
        try:
            {}[quotation]
        except KeyError as error:
            raise ValueError(quotation) from error

    quotation = marked_mail(1).subject
    monkeypatch.setattr(message_pass.Writer, "begin_messages", crash)
    mac.store.add(marked_mail(1), mac.inbox)
    mac.store.commit()
    assert quotation in mac.error("sync")["message"]
    log = (mac.home / "mailspur.log").read_text()
    assert all(clue in log for clue in ("message_pass.py", "KeyError", "ValueError"))
    assert leaks(mac) == []


def test_a_reader_that_prints_what_it_could_not_read(mac):
    MacReaders(mac)
    reader = mac.bin / "osascript"
    reader.write_text(
        reader.read_text().replace('cat "$1.$key"', 'cat "$1.$key" || ! cat "$2" >&2')
    )
    mac.receive(marked_mail(1, SCAN))
    assert "could not read a file" in (mac.home / "mailspur.log").read_text()
    assert leaks(mac) == []


def test_damage_that_sqlite_quotes(mac):
    mac.receive(marked_mail(1))
    run_sql(mac.index, "UPDATE details SET subject = CAST(subject || x'ff' AS TEXT)")
    assert "zqxsubject1" in mac.spawn("search", "zqxcode1").err
    wait_until(lambda: not mac.is_syncing())
    mac.sync()
    assert "It is removed" in (mac.home / "mailspur.log").read_text()
    assert (mac.subjects("zqxcode1"), leaks(mac)) == (["zqxsubject1"], [])


@pytest.mark.parametrize("access", ["guarded", "open"])
def test_deleted_mail_leaves_no_copy(workflow, mac, access):
    deleted, _ = mac.receive(marked_mail(1), marked_mail(2))
    mac.json("index-access", access)
    alfred = Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0").with_python_found()
    shown = (
        alfred.keyword("mail zqx").settle().items + alfred.keyword("mailfile zqx").settle().items
    )
    copies = [Path(item["quicklookurl"]) for item in shown if "quicklookurl" in item]
    mac.store.remove(deleted)
    mac.sync()
    left = sorted(holders(copy.parent) and copy.name for copy in copies if copy.exists())
    assert (len(copies), left[1:]) == (6, ["zqxnote2.txt", "zqxpaper2.pdf"])
    assert left[0] == mac.one("zqxcode2")["id"] + ".txt"
    mac.sync("--compact")
    for word in ("zqxsubject1", "zqxcode1", "zqxtext1", "zqxnote1", "zqxsender1"):
        assert holders(mac.guarded, word) + holders(mac.home, word) == []


def test_a_copy_made_for_opening_lasts_a_day_even_without_disk_access(workflow, mac):
    mac.receive(marked_mail(1))
    alfred = Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0").with_python_found()
    alfred.keyword("mailfile zqxnote1").enter()
    (copy,) = leaks(mac)
    assert copy.parents[1].suffix == ".noindex"
    age(copy.parent, hours=23)
    mac.sync()
    assert leaks(mac) == [copy]
    age(copy.parent, hours=25)
    with mac.without_disk_access():
        alfred.keyword("mail zqx")
        wait_until(lambda: not leaks(mac) and not mac.is_syncing())


def test_links_left_by_a_stranger_delete_nothing(workflow, mac):
    (row,) = mac.receive(marked_mail(1))
    (message,) = mac.store.files(row)
    (mac.home / ".mailspur-unfinished-0").symlink_to(message)
    (mac.state / "link").symlink_to(message.parent)
    mac.cache.mkdir(exist_ok=True)
    (mac.cache / mac.state.name).symlink_to(message.parent)
    mac.sync()
    alfred = Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0").with_python_found()
    alfred.keyword("mail > remove").enter().enter("Remove, and Keep Drafts")
    assert message.exists() and not mac.index.exists()
