"""Where the index is, who can reach it, and moving it."""

import gzip
import json
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from mailspur.system import subprocesses
from tests.support.alfred import Alfred
from tests.support.mac import ROOT, Mac, wait_until
from tests.support.marked import holders, leaks, marked_mail
from tests.support.sql import run_sql
from tests.support.store import index_contents

FOUND = ["zqxsubject1"]


@pytest.fixture
def mac(mac):
    mac.with_default_folders().store.add(marked_mail(1), mac.inbox)
    mac.store.commit()
    return mac


@pytest.fixture
def alfred(workflow, mac):
    return Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0").with_python_found()


def stand_in(mac, program, script):
    (mac.bin / program).write_text(f"#!/bin/sh\n{script}\n")
    (mac.bin / program).chmod(0o755)


def without_access(mac, *arguments):
    with mac.without_disk_access():
        return json.loads(mac.spawn(*arguments, "--json").out)


def check_named(mac, name):
    checks = json.loads(mac.run("doctor", "--json").out)["checks"]
    return next(check for check in checks if check["name"] == name)


def as_version_1_1_left_it(mac):
    mac.json("index-access", "open")
    mac.sync()
    (mac.home / "index.open").unlink()


def test_the_folder_is_private_and_left_out_of_backups_once(mac):
    stand_in(mac, "tmutil", 'echo "$@" >>~/tmutil.log')
    assert mac.run("index-access").out.startswith("The index will be guarded")
    mac.sync()
    mac.sync()
    assert (mac.folder / "tmutil.log").read_text() == f"addexclusion {mac.guarded}\n"
    assert stat.S_IMODE(mac.guarded.stat().st_mode) == 0o700
    assert mac.json("status")["index"]["access"] == "guarded"
    assert mac.json("index-access") == {
        "version": 1,
        "access": "guarded",
        "path": str(mac.guarded / "index.sqlite"),
        "notices": [],
    }


def test_mails_folder_is_never_made(workflow, tmp_path, forked_workers):
    mac = Mac(tmp_path).with_default_folders()
    assert mac.error("sync")["code"] == mac.error("index-access", "guarded")["code"] == "no_store"
    alfred = Alfred(workflow, mac.env).with_python_found().keyword("mail x").keyword("draft x")
    assert check_named(mac, "guard")["status"] == "warn"
    wait_until(alfred.socket.exists)
    assert not (tmp_path / "Library/Mail").exists()


@pytest.mark.parametrize("setting", ["MAILSPUR_HOME", "MAILSPUR_MAIL_ROOT"])
def test_another_folder_means_an_open_index(mac, setting):
    mac.env[setting] = str(mac.folder / "Elsewhere/Mail")
    if setting == "MAILSPUR_MAIL_ROOT":
        shutil.copytree(mac.folder / "Library", mac.folder / "Elsewhere")
    mac.json("sync")
    assert (mac.subjects(), mac.json("index-access")["access"]) == (FOUND, "open")
    assert setting in mac.error("index-access", "guarded")["message"]
    assert list(mac.folder.rglob("Mailspur.noindex")) == []


def test_the_default_folders_spelled_out_are_still_the_default(mac):
    mac.sync()
    (mac.folder / "link").symlink_to(mac.home)
    mac.env |= {"MAILSPUR_HOME": "~/link", "MAILSPUR_MAIL_ROOT": "$HOME/Library/Mail/"}
    assert (mac.sync()["changed"], leaks(mac)) == (0, [])


def test_a_program_without_access_is_told_the_remedy_and_builds_nothing(mac, alfred):
    mac.sync()
    for command in ("search", "status", "files"):
        error = without_access(mac, command)["error"]
        assert error["code"] == "no_access"
        assert error["message"].startswith("The index is guarded")
        assert "`mailspur index-access open`" in error["hint"]
    assert without_access(mac, "sync")["error"]["code"] == "no_access"
    assert without_access(mac, "index-access", "open")["error"]["code"] == "no_access"
    assert without_access(mac, "index-access")["access"] == "guarded"
    assert without_access(mac, "draft", "new", "--no-open", __file__)["draft"]
    with mac.without_disk_access():
        for typed in ("mail zqx", "mail >", "draft zqx"):
            assert "Index Access" in alfred.keyword(typed).item("is guarded, and")["subtitle"]
        for typed in ("mail > remove", "mail > index access"):
            (refusal,) = alfred.keyword(typed).enter().titles
            assert refusal.startswith("The index is guarded")
        wait_until(lambda: not mac.is_syncing())
    assert (leaks(mac), mac.sync()["changed"]) == ([], 0)


def test_opened_it_is_searched_without_access_until_it_is_guarded_again(mac):
    mac.sync()
    before = index_contents(mac.index)
    assert mac.run("index-access", "open").err.startswith("Any program that you run can read")
    mac.sync()
    assert holders(mac.guarded) == []
    assert index_contents(mac.home / "index.sqlite") == before
    assert [each["subject"] for each in without_access(mac, "search")["results"]] == FOUND
    assert without_access(mac, "index-access", "guarded")["error"]["code"] == "no_access"

    (mac.home / "index.sqlite").write_bytes(b"\xa5" * 10_000)  # The choice outlives the file.
    mac.sync()
    assert mac.json("index-access")["access"] == "open"
    assert mac.json("index-access", "guarded")["access"] == "guarded"
    assert (index_contents(mac.index), leaks(mac)) == (before, [])


def test_alfred_says_who_could_read_it_before_it_moves(mac, alfred):
    mac.sync()
    assert "is guarded" in alfred.keyword("mail > access").item()["subtitle"]
    assert "Any program that you run can read" in alfred.enter().item()["subtitle"]
    alfred.enter()  # A second Return.
    assert leaks(mac) == []
    alfred.keyword("mail > access").enter().enter("Open the Index")
    assert alfred.notifications[-1].startswith("The index is open")
    assert alfred.keyword("mail zqx").settle().keyword("mailfile zqx").settle()
    assert len(leaks(mac)) > 3
    alfred.keyword("mail > access").enter().enter("Guard the Index")
    assert (leaks(mac), alfred.keyword("mail zqx").titles) == ([], [*FOUND, "Zqxname"])


def test_on_a_disk_that_is_unplugged_it_is_not_called_missing(mac):
    mac.sync()
    mac.store.root.rename(mac.folder / "disk")
    mac.store.root.symlink_to(mac.folder / "unplugged")
    for command in (["search"], ["index-access", "open"]):
        assert mac.error(*command)["message"].startswith("The index is guarded in")
    (mac.folder / "disk").rename(mac.folder / "unplugged")
    assert mac.subjects() == FOUND


def test_a_move_with_no_room_says_how_much_it_needs(mac):
    mac.sync()
    limit = (mac.index.stat().st_size // 2,) * 2
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, limit)
    refused = mac.spawn("index-access", "open", preexec_fn=full).err
    assert f"cannot be moved to {mac.home}" in refused and "KB of free disk space" in refused
    assert (mac.subjects(), leaks(mac)) == (FOUND, [])


def test_a_move_does_not_wait_for_a_long_sync(mac):
    mac.sync()
    mac.store.add(marked_mail(2), mac.inbox)
    mac.store.commit()
    endless = "import time; from mailspur.maintenance import chores; "
    endless += "chores.sync(progress=lambda *_: (print(flush=True), time.sleep(60)))"
    with subprocess.Popen(
        [sys.executable, "-c", endless], env=mac.env, stdout=subprocess.PIPE
    ) as sync:
        sync.stdout.readline()
        assert mac.json("index-access", "open")["access"] == "open"
    assert sync.returncode == -signal.SIGKILL
    wait_until(lambda: not mac.is_syncing())
    assert len(mac.subjects("zqxprint")) == 2


def test_a_stranger_cannot_make_the_choice(mac):
    mac.sync()
    (mac.home / "index.open").touch()
    (mac.home / "index.sqlite").write_bytes(b"")
    mac.receive(marked_mail(2))
    assert (len(mac.subjects()), leaks(mac)) == (2, [])


def test_if_the_folder_cannot_be_made_the_open_index_is_offered(mac, alfred):
    mac.store.root.chmod(0o555)
    error = json.loads(mac.spawn("sync", "--json").out)["error"]
    assert (error["code"], "`mailspur index-access open`" in error["hint"]) == ("no_guard", True)
    mac.let_time_pass()
    alfred.keyword("mail zqx").settle()
    assert leaks(mac) == []
    alfred.enter("cannot be guarded").enter("Open the Index")
    mac.let_time_pass()
    assert alfred.keyword("mail zqx").settle().titles == [*FOUND, "Zqxname"]


def test_removal_leaves_nothing_beside_mails_folder(workflow, mac):
    mac.sync()
    alfred = Alfred(workflow, mac.env).with_python_found()
    alfred.keyword("mail zqx").settle().keyword("mailfile zqx").settle().enter().keyword("draft x")
    wait_until(alfred.socket.exists)
    alfred.keyword("mail > remove").enter().enter("Remove, and Keep Drafts")
    assert not mac.guarded.exists() and not mac.home.exists()


def test_removal_from_another_data_folder_spares_the_guarded_index(workflow, mac):
    mac.sync()
    other = Alfred(workflow, mac.env, MAILSPUR_HOME="~/other").with_python_found()
    other.keyword("mail zqx").settle().keyword("mail > remove").enter().enter("Keep Drafts")
    assert "A guarded index stays" in other.notifications[-1]
    assert mac.subjects() == FOUND


# The update


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_index_is_moved_whole_though_it_cannot_be_rebuilt(tmp_path, version):
    mac = Mac(tmp_path).with_default_folders()
    mac.home.mkdir(parents=True)
    stored = (ROOT / f"tests/formats/index-{version}.sqlite.gz").read_bytes()
    (mac.home / "index.sqlite").write_bytes(gzip.decompress(stored))
    (tmp_path / "Library/Mail").mkdir(mode=0, parents=True)
    assert mac.spawn("sync").status == 1
    assert "Votre attestation de vigilance" in mac.spawn("search", "vigilance").out
    before = index_contents(mac.home / "index.sqlite")

    (tmp_path / "Library/Mail").chmod(0o755)
    assert mac.error("sync")["code"] == "no_store"
    assert index_contents(mac.index) == before
    assert holders(mac.home, "vigilance") == []


def test_the_old_caches_go_and_the_users_edit_stays(mac):
    as_version_1_1_left_it(mac)
    alfreds = "Library/Caches/com.runningwithcrayons.Alfred/Workflow Data/app.mailspur.alfred"
    edited = mac.cache / f"files/{'0' * 16}/zqxedited.txt"
    old = [mac.home / name for name in ("mailspur.log", "sync.failed.Alfred", "index.sqlite.new")]
    old += [mac.folder / alfreds / f"previews/{'0' * 16}.txt", edited.with_name("zqxnote.txt")]
    for path in [*old, edited]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("zqx")
        path.chmod(0o600 if path == edited else 0o400)
    (mac.cache / "drafts").write_text('{"version": "1.1.0", "value": "zqx"}')
    # The sync that an action runs, when its message has gone, is the first.
    deleted = mac.one("zqxcode1")["id"]
    mac.store.remove(1)
    mac.store.commit()
    assert mac.error("flag", deleted)["code"] == "gone"
    assert leaks(mac) == [edited]


def test_an_older_launcher_sees_no_new_mail_and_is_told_to_update(mac):
    as_version_1_1_left_it(mac)
    with closing(sqlite3.connect(mac.home / "index.sqlite", isolation_level=None)) as older:
        older.execute("INSERT INTO state VALUES ('only in the log', 1)")
        older.execute("BEGIN")
        older.execute("SELECT * FROM details").fetchall()
        mac.receive(marked_mail(2))
        older.rollback()
        assert older.execute("SELECT count(*) FROM details").fetchone() == (1,)
    assert run_sql(mac.index, "SELECT value FROM state WHERE name = 'only in the log'") == [(1,)]
    assert (len(mac.subjects()), leaks(mac)) == (2, [])
    assert run_sql(mac.home / "index.sqlite", "PRAGMA user_version")[0][0] > 2


def test_the_changelogs_step_keeps_it_open_and_needs_no_access(mac):
    as_version_1_1_left_it(mac)
    (mac.home / "mailspur.log").write_text("zqx")
    assert without_access(mac, "index-access", "open")["access"] == "open"
    assert not (mac.home / "mailspur.log").exists()
    mac.sync()
    assert without_access(mac, "search")["results"]


def test_a_damaged_old_index_is_built_again_behind_the_guard(mac):
    as_version_1_1_left_it(mac)
    with open(mac.home / "index.sqlite", "r+b") as index:
        index.write(b"\xa5" * 5000)
    mac.sync()
    assert (mac.subjects(), leaks(mac)) == (FOUND, [])


# Check This Mac


@pytest.fixture
def disclaiming(monkeypatch):
    """macOS's private call is stood in for by a harmless one with the same arguments."""
    monkeypatch.setattr(subprocesses, "DISCLAIM", "posix_spawnattr_setflags")


@pytest.mark.parametrize(
    ("refusal", "status", "detail"),
    [
        ('case $1 in *.noindex/*) refuse "Operation not permitted";; esac', "ok", "could not read"),
        ("", "fail", "macOS does not guard the index"),
        ('refuse "Operation not permitted"', "warn", "Not verified."),
        ('case $1 in *.noindex/*) refuse "Input/output error";; esac', "warn", "Not verified."),
    ],
)
def test_a_stranger_is_asked_to_read_there(mac, disclaiming, refusal, status, detail):
    stand_in(mac, "cat", f'refuse() {{ echo "$1" >&2; exit 1; }}\n{refusal}')
    check = check_named(mac, "guard")
    assert (check["status"], detail in check["detail"]) == (status, True)


def test_a_missing_guard_and_a_failed_exclusion_are_told_unasked(mac, alfred, disclaiming):
    stand_in(mac, "tmutil", "exit 1")
    mac.sync()
    assert [each["code"] for each in mac.json("index-access")["notices"]] == [
        "not_guarded",
        "in_backups",
    ]
    assert alfred.keyword("mail >").item("macOS does not guard the index")
    stand_in(mac, "tmutil", "exit 0")
    assert check_named(mac, "Time Machine")["status"] == "ok"
    assert "in_backups" not in str(mac.json("index-access"))
