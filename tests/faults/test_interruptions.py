"""Being killed, crowded, starved of disk, or having Mail's store change underfoot."""

import json
import resource
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mailspur.applemail import access
from tests.support.interruptions import interruptions
from tests.support.mac import wait_until
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, Store, index_contents, mail

KILL = "os.kill(os.getpid(), signal.SIGKILL)"


@pytest.mark.parametrize("options", [[], ["--rebuild"]], ids=["sync", "rebuild"])
def test_a_sync_killed_at_any_point(busy, options):
    for killed in interruptions(busy, KILL, "sync", *options):
        assert killed.status == -signal.SIGKILL
        assert busy.subjects("amiante5") == ["Ancien 5"]
        assert list(busy.home.glob("*.new*")) == []
        busy.sync()
        busy.assert_equals_fresh_build()


def test_a_first_build_killed_at_any_point(busy):
    busy.index.unlink()
    for killed in interruptions(busy, KILL, "sync", points=6):
        assert killed.status == -signal.SIGKILL
        busy.sync()
        busy.assert_equals_fresh_build()


def test_the_splitting_and_joining_of_slices_killed_at_any_point(busy):
    busy.sync()
    expected = index_contents(busy.index)
    busy.env["NEWEST_SLICE"] = "1"
    for killed in interruptions(busy, KILL, "sync", points=12):
        assert killed.status == -signal.SIGKILL
        assert index_contents(busy.index) == expected
    assert run_sql(busy.index, "SELECT count(*) FROM slices") > [(1,)]

    busy.env["NEWEST_SLICE"] = "1000"
    shutil.rmtree(busy.folder / "start")
    for killed in interruptions(busy, KILL, "sync", points=12):
        assert killed.status == -signal.SIGKILL
        assert index_contents(busy.index) == expected


def test_a_compaction_killed_at_any_point(busy):
    busy.sync()
    expected = index_contents(busy.index)
    for killed in interruptions(busy, KILL, "sync", "--compact", points=16):
        assert killed.status == -signal.SIGKILL
        assert index_contents(busy.index) == expected


@pytest.mark.parametrize("verb", ["new", "attach"])
def test_a_draft_killed_at_any_point_is_whole_or_absent(busy, verb):
    existing = busy.json("draft new", "--no-open", "--subject", "Autre", __file__)["draft"]["path"]
    outcomes = set()
    for _ in interruptions(
        busy, KILL, "draft", verb, "--no-open" if verb == "new" else existing, __file__, points=99
    ):
        drafts = busy.json("draft list")["drafts"]
        outcomes.add(sum(len(draft["attachments"]) for draft in drafts))
        assert all(path.read_bytes().endswith(b"--\n") for path in busy.home.glob("drafts/*.eml"))
    assert outcomes == {2, 3}


def test_access_withdrawn_at_any_point_loses_nothing(busy):
    withdraw = f"os.chmod({str(busy.store.root)!r}, 0)"
    for interrupted in interruptions(busy, withdraw, "sync", "--json", points=20):
        busy.store.root.chmod(0o755)
        assert (
            json.loads(interrupted.out).get("error", {"code": "no_access"})["code"] == "no_access"
        )
        assert len(busy.search("-amiante0 amiante")) == 7
        busy.sync()
        busy.assert_equals_fresh_build()


def test_a_file_that_vanishes_at_any_point(busy):
    (path,) = busy.store.files(busy.store.add(mail("Fugace", "gouttière"), busy.inbox))
    busy.store.commit()
    content = path.read_bytes()
    for interrupted in interruptions(busy, f"os.unlink({str(path)!r})", "sync", points=6):
        assert interrupted.status == 0
        busy.sync()
        assert (busy.subjects("fugace"), busy.search("gouttiere")) == (["Fugace"], [])
        path.write_bytes(content)


def test_two_syncs_and_many_searches_at_once(busy):
    for n in range(1200):
        busy.store.add(mail(f"Lot {n}", raw=b"\nzinc", message_id=""), busy.inbox)
    busy.store.commit()
    commands = [["sync"], ["sync", "--rebuild"], *[["search", "amiante5"]] * 16]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda command: busy.spawn(*command), commands))
    assert {result.status for result in results} == {0}
    assert all("Ancien 5" in result.out for result in results[2:])


def test_mail_writing_and_checkpointing_during_syncs(busy):
    stop = threading.Event()

    def be_mail():
        store = Store(busy.folder / "Library")
        while not stop.wait(0.005):
            row = store.add(
                mail(raw=b"\nzinc", message_id="", date=1_700_000_000 + store.db.total_changes),
                busy.inbox,
            )
            store.update(row - 1, read=row % 2)
            store.commit()
            store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        store.close()

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(be_mail)
        statuses = [busy.spawn("sync").status for _ in range(4)]
        stop.set()
        writing.result()
    assert statuses == [0] * 4


def test_mail_holding_a_lock(busy, monkeypatch):
    monkeypatch.setattr(access, "BUSY_SECONDS", 0.1)
    busy.store.db.execute("DELETE FROM messages")  # Uncommitted.
    assert busy.json("sync")["coverage"]["messages"] == 13
    busy.store.db.rollback()

    busy.store.db.executescript("PRAGMA locking_mode = EXCLUSIVE; UPDATE messages SET read = 0")
    assert busy.error("sync")["code"] == "store_unreadable"
    assert busy.json("status")["coverage"]["messages"] == 13
    busy.store.db.executescript("PRAGMA locking_mode = NORMAL; SELECT count(*) FROM messages")


@pytest.mark.parametrize("room", [100, 40_000, 100_000])
def test_a_full_disk(busy, room):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    # Python would keep bytecode that the limit has cut short, and break every later test.
    busy.env["PYTHONDONTWRITEBYTECODE"] = "1"
    (large := busy.folder / "large.bin").write_bytes(bytes(200_000))
    (draft,) = busy.json("draft list")["drafts"]
    for command in (["sync"], ["draft", "new", large], ["draft", "attach", draft["path"], large]):
        assert (
            json.loads(busy.spawn(*command, "--json", preexec_fn=fill).out)["error"]["code"]
            == "disk_error"
        )
    assert [str(path) for path in (busy.home / "drafts").iterdir()] == [draft["path"]]
    assert busy.subjects("amiante5") == ["Ancien 5"]


def test_workers_end_with_a_killed_sync(busy):
    sync = busy.start("sync", start_new_session=True)

    def processes():
        listed = subprocess.run(
            ["ps", "-A", "-o", "pgid=", "-o", "stat="], capture_output=True, text=True
        ).stdout
        return [
            line
            for line in listed.splitlines()
            if line.split()[0] == str(sync.pid) and "Z" not in line
        ]

    wait_until(lambda: len(processes()) > 2)
    sync.kill()
    sync.wait()
    assert wait_until(lambda: not processes())


def test_the_first_build_is_searchable_newest_first_and_resumes(mac):
    total = 3000
    for n in range(total):
        mac.store.add(
            mail(f"N{n}", date=APRIL_2023 + n, raw=b"\nardoises", message_id=""), mac.inbox
        )
    mac.store.commit()
    build = mac.start("sync")
    wait_until(lambda: json.loads(mac.run("search", "--json").out).get("results"))
    build.kill()
    build.wait()
    answer = mac.json("search", "--limit", 1, "ardoises")
    assert answer["results"][0]["subject"] == f"N{total - 1}"
    assert mac.sync()["changed"] == total - answer["coverage"]["messages"]
    mac.assert_equals_fresh_build()
