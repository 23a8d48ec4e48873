"""The life of Alfred's resident process, through the built workflow."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.mac import wait_until
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail

FOUND = ["Votre attestation de vigilance"]


@pytest.fixture(scope="module")
def installed(workflow, tmp_path_factory):
    """A copy of the workflow that counts the keystrokes that fall back to their own process."""
    folder = shutil.copytree(workflow, tmp_path_factory.mktemp("counting") / "workflow")
    entry = folder / "main.py"
    count = "if sys.argv[1] == 'alfred': os.system('echo >>~/fallbacks')"
    entry.write_text(entry.read_text().replace("\nif __name__", f"\n{count}\nif __name__"))
    return folder


@pytest.fixture
def mac(mac):
    mac.receive(mail(FOUND[0], date=APRIL_2023))
    return mac


@pytest.fixture
def ready(installed, mac):
    alfred = Alfred(installed, mac.env)
    the_resident(alfred)
    return alfred


def fallbacks(alfred):
    count = Path(alfred.env["HOME"], "fallbacks")
    return count.stat().st_size if count.exists() else 0


def search(alfred):
    return alfred.keyword("mail attestation").titles


def the_resident(alfred):
    """Search until the answer comes from the resident process, and return that one process."""

    def is_served():
        before = fallbacks(alfred)
        assert search(alfred) == FOUND
        return fallbacks(alfred) == before

    wait_until(is_served)
    wait_until(lambda: len(alfred.residents()) == 1)
    return alfred.residents()[0]


def connect(alfred, monkeypatch):
    monkeypatch.chdir(alfred.socket.parent)
    client = socket.socket(socket.AF_UNIX)
    client.connect(alfred.socket.name)
    return client


def test_it_gives_the_same_rows_as_a_process_of_its_own(installed, workflow, demo):
    ready = Alfred(installed, demo.env)
    the_resident(ready)
    before = fallbacks(ready)
    typed = ("mail ", "mail décompte", "mail from:dup", "mail -- a=b\n\\n \\", "mailfile dev")
    rows = [ready.keyword(each).items for each in typed]
    assert fallbacks(ready) == before
    alone = Alfred(workflow, demo.env, MAILSPUR_STAY_READY="0")
    assert [alone.keyword(each).items for each in typed] == rows
    assert alone.residents() == []


def test_a_query_too_long_for_the_socket(ready):
    first = the_resident(ready)
    assert ready.keyword(f"mail {'é' * 9000}").titles[0].startswith("The query is longer")
    assert the_resident(ready) == first


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
def test_it_is_replaced_when_it_stops_answering(ready, fate):
    first = the_resident(ready)
    os.kill(first, fate)
    assert the_resident(ready) != first


def test_it_is_replaced_when_its_socket_its_key_or_their_folder_is_deleted(ready):
    first = the_resident(ready)
    ready.socket.unlink()
    second = the_resident(ready)
    ready.socket.with_name("key").unlink()
    third = the_resident(ready)
    shutil.rmtree(ready.socket.parents[1])
    assert len({first, second, third, the_resident(ready)}) == 4


def test_a_dozen_cold_starts_leave_one(installed, mac):
    alfreds = [Alfred(installed, mac.env) for _ in range(12)]
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(search, alfreds)) == [FOUND] * 12
    assert the_resident(alfreds[0]) == int((mac.home / "resident.lock").read_text())


def test_an_update_ends_it(installed, mac):
    ready = Alfred(shutil.copytree(installed, mac.folder / "workflow"), mac.env)
    first = the_resident(ready)
    (engine,) = [
        path
        for path in ready.folder.glob("lib/mailspur/**/*.py")
        if "No match." in path.read_text()
    ]
    engine.write_text(engine.read_text().replace("No match.", "No catch."))
    search(ready)  # It looks at its code once it has answered.
    wait_until(lambda: first not in ready.residents())
    assert ready.keyword("mail zzzz").titles[0].startswith("No catch.")
    assert the_resident(ready) != first


def test_a_changed_setting_applies_at_once(ready):
    assert "ambiguous" in ready.keyword("mail after:01/02/2023").titles[0]
    ready.env["MAILSPUR_DATE_ORDER"] = "dmy"
    assert ready.keyword("mail after:01/02/2023").item(FOUND[0])
    the_resident(ready)
    ready.env["MAILSPUR_STAY_READY"] = "0"
    assert search(ready) == FOUND
    assert ready.residents() == []


def test_it_ends_when_idle(installed, mac):
    alfred = Alfred(installed, mac.env, MAILSPUR_STAY_READY="0,01")
    assert search(alfred) == FOUND
    wait_until(alfred.socket.exists)
    wait_until(lambda: not alfred.residents())


def test_a_stay_that_is_not_a_number_is_logged(installed, mac):
    alfred = Alfred(installed, mac.env, MAILSPUR_STAY_READY="long")
    assert search(alfred) == FOUND
    wait_until(lambda: not alfred.residents())
    assert "“Stay Ready” cannot be “long”" in (mac.home / "mailspur.log").read_text()


def test_it_follows_the_index_when_that_is_replaced_or_migrated(ready, mac):
    first = the_resident(ready)
    for path in mac.home.glob("index.sqlite*"):
        path.unlink()
    mac.store.add(mail("Zeppelin"), mac.inbox)
    mac.sync()
    assert ready.keyword("mail zeppelin").titles == ["Zeppelin"]
    assert the_resident(ready) == first
    run_sql(mac.index, "PRAGMA user_version = 999")
    assert "newer Mailspur" in search(ready)[0]


def test_it_ends_with_its_data_folder(ready, mac):
    first = the_resident(ready)
    shutil.rmtree(mac.home)
    assert ready.keyword("mail attestation").settle().titles == FOUND
    assert the_resident(ready) != first


def test_disk_access_withdrawn_and_granted(ready, mac):
    first, before = the_resident(ready), fallbacks(ready)
    with mac.without_disk_access():
        assert "Alfred needs Full Disk Access" in search(ready)[1]
        assert fallbacks(ready) == before + 1  # It cannot read the key.
        wait_until(lambda: ready.residents() == [first])
    the_resident(ready)


def test_a_zsh_without_the_socket_module(installed, mac):
    alfred = Alfred(installed, mac.env)
    config = alfred.script_filter("mail")["config"]
    config["script"] = f"module_path=()\n{config['script']}"
    assert search(alfred) == FOUND
    assert alfred.residents() == []


def test_clients_that_stall_or_die_harm_nothing(ready, monkeypatch):
    first, before = the_resident(ready), fallbacks(ready)
    with connect(ready, monkeypatch) as stalled:
        stalled.sendall(b"9\0half a req")
        with connect(ready, monkeypatch) as garbled:
            garbled.sendall(b"nonsense\0")
        assert search(ready) == FOUND
    assert (the_resident(ready), fallbacks(ready)) == (first, before)


@pytest.mark.parametrize("reply", [b"", b"0000", b'00000099{"items":', b"nonsense{}"])
def test_a_reply_that_is_not_whole_is_not_shown(ready, monkeypatch, reply):
    os.kill(the_resident(ready), signal.SIGKILL)
    ready.socket.unlink()
    monkeypatch.chdir(ready.socket.parent)
    with socket.socket(socket.AF_UNIX) as dying, ThreadPoolExecutor(1) as pool:
        dying.bind(ready.socket.name)
        dying.listen()
        found = pool.submit(search, ready)
        connection, _ = dying.accept()
        dying.close()
        with connection:
            connection.recv(8192)
            connection.sendall(reply)
        assert found.result() == FOUND


def ask(alfred, monkeypatch, key, signature, *arguments):
    fields = [key, signature, b"--", *arguments]
    with connect(alfred, monkeypatch) as client:
        client.sendall(b"\0".join([b"%d" % len(fields), *fields, b""]))
        return client.makefile("rb").read()


def signature_of(resident):
    environment = Path(f"/proc/{resident}/environ").read_bytes()
    return re.search(rb"MAILSPUR_LAUNCHER_SIGNATURE=([^\0]*)", environment)[1]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
@pytest.mark.parametrize("index", ["guarded", "open"])
def test_it_answers_only_a_client_that_has_the_key(installed, mac, monkeypatch, index):
    if index == "guarded":
        mac.with_default_folders().sync()
    ready = Alfred(installed, mac.env)
    first, key = the_resident(ready), (mac.guarded / "resident/key").read_bytes()
    request = (signature_of(first), b"screen", b"mail", b"attestation")
    assert FOUND[0].encode() in ask(ready, monkeypatch, key, *request)
    for name in ("environ", "cmdline"):
        assert key not in Path(f"/proc/{first}/{name}").read_bytes()

    mac.store.add(mail("Code de la banque"), mac.inbox)
    mac.store.commit()
    for guess in (b"", key[:-1], key + b"0", b"\xff" * len(key)):
        assert ask(ready, monkeypatch, guess, *request) == b""
        assert ask(ready, monkeypatch, guess, b"other settings") == b""
    assert (mac.is_syncing(), mac.subjects()) == (False, FOUND)
    assert ready.residents() == [first]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_stranger_does_not_prolong_it(installed, mac, monkeypatch):
    ready = Alfred(installed, mac.env, MAILSPUR_STAY_READY="0,05")
    signature = signature_of(the_resident(ready))

    def has_ended():
        with suppress(ConnectionError):
            ask(ready, monkeypatch, b"guess", signature, b"screen", b"mail", b"")
        return not ready.residents()

    wait_until(has_ended, seconds=20)


def test_a_crowd_of_strangers_does_not_end_it(installed, mac, monkeypatch):
    ready = Alfred(installed, mac.env)
    config = ready.script_filter("mail")["config"]
    config["script"] = f"ulimit -n 64\n{config['script']}"
    first = the_resident(ready)
    with ExitStack() as crowd:
        for _ in range(100):
            crowd.enter_context(connect(ready, monkeypatch))
        time.sleep(0.5)
    assert the_resident(ready) == first


def test_with_no_access_to_lend_it_stays_only_until_there_is_some(installed, mac, monkeypatch):
    mac.env["MAILSPUR_MAIL_ROOT"] = str(mac.folder / "Elsewhere/Mail")
    mac.store.close()
    (mac.folder / "Library").rename(mac.folder / "Elsewhere")
    mac.json("sync")
    ready = Alfred(installed, mac.env)
    the_resident(ready)
    before = fallbacks(ready)
    assert ready.keyword(f"draft {__file__}").item("test_resident.py")
    assert fallbacks(ready) == before + 1  # Any program can read its key, and would see the files.
    unguarded = ready.socket
    (mac.folder / "Library/Mail").mkdir(parents=True)
    monkeypatch.chdir(unguarded.parent)
    with socket.socket(socket.AF_UNIX) as stranger:
        stranger.connect(unguarded.name)
    wait_until(lambda: not ready.residents())


def test_it_answers_draft_and_sees_files_and_drafts_come_and_go(ready, mac):
    before = fallbacks(ready)
    (mac.folder / "Documents").mkdir()
    for name in ("devis 1.pdf", "devis 2.pdf"):
        (mac.folder / "Documents" / name).write_text("zinc")
    assert sorted(ready.keyword("draft devis").titles) == ["devis 1.pdf", "devis 2.pdf"]
    (mac.folder / "Documents/devis 2.pdf").unlink()
    mac.json("draft new", "--no-open", "--subject", "Devis revu")
    assert ready.type("devis").titles == ["Devis revu", "devis 1.pdf"]
    assert fallbacks(ready) == before


def test_what_it_remembers_goes_with_any_change_to_the_index(ready, mac):
    first = the_resident(ready)
    (row,) = mac.receive(mail("Ardoises", "de Trélazé"))
    assert "Trélazé" in ready.keyword("mail trelaz").settle().item("Ardoises")["subtitle"]
    # As while a sync is writing: its log stays, and the index's own file is as it was.
    with closing(sqlite3.connect(mac.index)) as db:
        with db:
            db.execute("UPDATE details SET subject = 'Tuiles' WHERE subject = 'Ardoises'")
        assert ready.keyword("mail trelaz").titles == ["Tuiles"]
    mac.store.remove(row)
    mac.sync()
    assert "Tuiles" not in ready.keyword("mail trelaz").titles
    assert the_resident(ready) == first


def test_it_lends_no_permission(ready, mac):
    assert stat.S_IMODE(ready.socket.stat().st_mode) == 0o600
    assert stat.S_IMODE(ready.socket.parent.stat().st_mode) == 0o700
    first = the_resident(ready)
    message = mac.one("attestation")["id"]
    *shell, script, name = ready.command(ready.filter, [])
    names = script.rpartition("\n")[0]
    act = f'{names}\ncache=$alfred_workflow_cache python=$MAILSPUR_PYTHON\n. ./client.zsh "$@"'
    command = [*shell, act, name, "alfred", "read", "read"]
    env = ready.env | {"target": message}
    assert subprocess.run(command, cwd=ready.folder, env=env, capture_output=True).stdout == b""
    assert the_resident(ready) == first


def test_it_shows_the_copies_that_a_process_of_its_own_has_made(ready, mac):
    mac.receive(mail("Toiture", files=[("devis.txt", b"ardoise")]))
    the_resident(ready)
    before = fallbacks(ready)
    first = ready.keyword("mailfile devis").settle().items
    assert fallbacks(ready) == before + 1
    assert ready.keyword("mailfile devis").settle().items == first
    assert fallbacks(ready) == before + 1

    copy = Path(first[0]["quicklookurl"])
    copy.unlink()
    assert ready.keyword("mailfile devis").settle().items == first
    assert fallbacks(ready) == before + 2
    assert copy.read_bytes() == b"ardoise"


def test_a_sync_that_it_starts_is_reaped_and_it_holds_no_transaction(ready, mac):
    first = the_resident(ready)
    mac.store.add(mail("Zeppelin"), mac.inbox)
    mac.store.commit()
    assert ready.keyword("mail zeppelin").settle().titles == ["Zeppelin"]
    children = ["pgrep", "-P", str(first)]
    wait_until(lambda: not subprocess.run(children, capture_output=True).stdout)
    with closing(sqlite3.connect(mac.index, timeout=0)) as index:
        index.execute("CREATE TABLE written_since (x)")
        assert index.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
    assert ready.residents() == [first]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_idle_it_is_one_thread_asleep_on_its_socket(ready):
    status = Path(f"/proc/{the_resident(ready)}/status")
    wait_until(lambda: "Threads:\t1\n" in status.read_text() and "sleeping" in status.read_text())
    time.sleep(0.1)
    asleep = re.findall(r".*ctxt_switches.*", status.read_text())
    time.sleep(0.5)
    assert re.findall(r".*ctxt_switches.*", status.read_text()) == asleep != []


def test_it_keeps_no_log_of_the_index_alive(ready, mac):
    mac.receive(mail("Autre"))
    assert Path(f"{mac.index}-wal").stat().st_size == 0
