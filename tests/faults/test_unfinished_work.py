"""Work that was interrupted says so and resumes; work that fails says why and backs off."""

import os
import shutil
import sys
import time

import pytest

from mailspur.index.writer import Writer
from tests.support.alfred import Alfred
from tests.support.mac import wait_until
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail


@pytest.fixture
def editable(workflow, tmp_path):
    """An installed workflow that a test may break."""
    return shutil.copytree(workflow, tmp_path / "editable")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def messages_of(answer):
    return [notice["message"] for notice in answer["notices"]]


def test_unread_attachments_are_announced_and_a_launcher_reads_them(workflow, mac):
    mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    mac.receive(
        mail("Corps", "ardoises"),
        *(mail(f"Pièce {n}", files=[("a.txt", b"ardoises")]) for n in range(3)),
    )
    assert mac.json("search", "ardoises")["notices"] == []  # The user has chosen so.
    del mac.env["MAILSPUR_INDEX_ATTACHMENTS"]
    for command in ("search", "files", "status"):
        assert messages_of(mac.json(command)) == ["Only 0 of 3 attachments have been read."]
    alfred = Alfred(workflow, mac.env).keyword("mail ardoises")
    assert alfred.titles == ["Corps", "Still reading attachments: 0 of 3 done…"]
    assert sorted(alfred.settle().titles) == ["Corps", "Pièce 0", "Pièce 1", "Pièce 2"]


def test_a_killed_sync_says_how_far_it_got_and_a_launcher_finishes_it(workflow, mac):
    for n in range(210):
        mac.store.add(mail(f"N{n}", date=APRIL_2023 + n, raw=b"\n", message_id=""), mac.inbox)
    mac.sync_killed_after(batches=1)
    assert messages_of(mac.json("search")) == [
        "The index is stale: its last sync was interrupted (200 of 210 messages)."
    ]
    assert Alfred(workflow, mac.env).keyword("mail n0 ").settle().titles == ["N0"]


def test_renumbering_then_a_kill_then_deletions(mac):
    mac.receive(*(mail(f"N{n}", date=APRIL_2023 + n) for n in range(12)))
    rows = mac.store.renumber()
    mac.sync_killed_after(batches=1, batch_size=4)
    for old_row in (1, 2, 3):
        mac.store.remove(rows[old_row])
    assert mac.sync()["coverage"]["messages"] == 9
    mac.assert_equals_fresh_build()


def test_rows_that_vanish_in_the_middle_of_a_sync_are_not_dropped(mac, monkeypatch):
    rows = mac.receive(*(mail(f"N{n}", date=APRIL_2023 + n) for n in range(12)))
    mac.store.db.execute("UPDATE messages SET size = size + 1")
    note_remaining = Writer.note_remaining

    def note_then_rebuild(index, count):
        note_remaining(index, count)
        mac.store.forget(rows)
        mac.store.commit()

    monkeypatch.setattr("mailspur.sync.message_pass.BATCH_SIZE", 6)
    monkeypatch.setattr("mailspur.sync.message_pass.MOST_IN_A_TRANSACTION", 6)
    monkeypatch.setattr(Writer, "note_remaining", note_then_rebuild)
    assert mac.sync()["coverage"] | {"synced_at": None} == {
        "messages": 12,
        "with_body": 12,
        "stale": True,
        "synced_at": None,
    }


def test_a_failing_sync_backs_off_and_stops_the_reruns(editable, mac):
    edit(editable / "lib/mailspur/applemail/access.py", "BUSY_SECONDS = 10", "BUSY_SECONDS = 0.1")
    mac.receive(mail())
    mac.store.db.executescript("PRAGMA locking_mode = EXCLUSIVE; UPDATE messages SET read = 0")
    alfred = Alfred(editable, mac.env).keyword("mail devis").settle()
    assert "database is locked" in alfred.item("stale")["title"]

    clock = mac.home / "sync.requested"
    os.utime(clock, (ten_seconds_ago := int(time.time()) - 10,) * 2)
    assert "rerun" not in alfred.type("devis").output
    assert clock.stat().st_mtime == ten_seconds_ago

    mac.store.db.executescript("PRAGMA locking_mode = NORMAL; SELECT count(*) FROM messages")
    mac.let_time_pass()
    assert alfred.type("devis").settle().titles == ["Devis"]


def test_a_sync_that_dies_as_it_starts_is_reported_and_logged(editable, mac):
    failure = "raise ImportError('Symbol not found: _XML_SetAllocTracker')"
    edit(editable / "lib/mailspur/applemail/checks.py", "import os", failure)
    mac.store.commit()
    alfred = Alfred(editable, mac.env).keyword("mail").settle()
    assert alfred.titles == [
        "Indexing stopped: ImportError: Symbol not found: _XML_SetAllocTracker"
    ]
    assert "checks.py" in (mac.home / "mailspur.log").read_text()
    assert not (mac.folder / "Caches/Workflow Data/python").exists()


def test_a_sync_that_is_killed_again_and_again_is_given_up(editable, mac):
    edit(
        editable / "lib/mailspur/applemail/checks.py",
        "import os",
        "import os; os.kill(os.getpid(), 9)",
    )
    mac.store.commit()
    alfred = Alfred(editable, mac.env).keyword("mail")
    for _ in range(2):
        wait_until(lambda: not mac.is_syncing())
        mac.let_time_pass()
        assert alfred.type("").titles[0].startswith("Indexing your mail")
    assert alfred.settle().titles == ["Indexing stopped: it was ended by the system, or by hand"]


def test_a_python_with_a_module_that_does_not_load_is_passed_over(workflow, demo):
    without_expat = "import sys; sys.modules['pyexpat'] = None; exec(sys.argv[1])"
    for name, command in {"broken": f'-c "{without_expat}" "$3"', "sound": '"$@"'}.items():
        (folder := demo.folder / name).mkdir()
        (folder / "python3").write_text(
            f'#!/bin/sh\ntouch "$0.tried"\nexec "{sys.executable}" {command}'
        )
        (folder / "python3").chmod(0o755)
    path = f"{demo.folder}/broken:{demo.folder}/sound:{demo.env['PATH']}"
    assert (
        Alfred(workflow, demo.env, MAILSPUR_PYTHON="", PATH=path)
        .keyword("mail kbis")
        .item("Documents")
    )
    assert (demo.folder / "sound/python3.tried").exists()


def test_alfred_has_deleted_mail_taken_out_even_without_disk_access(workflow, mac):
    (row, _) = mac.receive(mail("Secret", "xjbody"), mail("Autre"))
    mac.store.remove(row)
    mac.sync()
    run_sql(mac.index, "UPDATE tombstones SET since = since - 30 * 86400")
    assert b"jbody" in mac.index.read_bytes()
    with mac.without_disk_access():
        Alfred(workflow, mac.env).keyword("mail").settle()
        wait_until(lambda: not mac.is_syncing())
    assert not any(b"jbody" in path.read_bytes() for path in mac.home.glob("index*"))


@pytest.mark.parametrize("module", ["index/lookups.py", "index/known_copies.py"])
def test_a_bug_in_our_sql_is_logged_and_deletes_nothing(editable, mac, module):
    mac.receive(mail("Devis A"), mail("Devis B"))
    mac.store.add(mail("Autre"), mac.inbox)
    mac.store.commit()
    edit(editable / "lib/mailspur" / module, "SELECT ", "SELECT wrong_name, ")
    with mac.index.open("rb") as index:
        alfred = Alfred(editable, mac.env).keyword("mail devis").settle()
        assert "no such column: wrong_name" in alfred.item("hit a bug")["title"]
        wait_until(lambda: not mac.is_syncing())
        assert os.fstat(index.fileno()).st_nlink == 1
    log = (mac.home / "mailspur.log").read_text()
    assert module in log and "OperationalError" in log
