"""`mailspur doctor`, on Macs that are healthy and on Macs that are not."""

import json
import os
import re
import shutil
import sys
from textwrap import dedent

import pytest

from mailspur.doctor import probes, runtime
from mailspur.sync import background
from tests.support.mac import wait_until
from tests.support.store import mail

pytestmark = pytest.mark.usefixtures("programs")


@pytest.fixture
def only(monkeypatch):
    """Leaves out the checks that a test is not about, to be quick."""

    def keep(*names):
        kept = [probe for probe in probes.PROBES if probe.name in names]
        assert len(kept) == len(names)
        monkeypatch.setattr(probes, "PROBES", kept)

    return keep


def lines_of(result):
    """By name, each verdict and detail. No detail may need a terminal."""
    checks = json.loads(result.out)["checks"]
    assert [
        c for c in checks if re.search(r"`\w.*`|mailspur [a-z]|MAILSPUR_|\s--[a-z]", c["detail"])
    ] == []
    assert result.status == any(check["status"] == "fail" for check in checks)
    lines = {check["name"]: f"{check['status']}: {check['detail']}" for check in checks}
    assert len(lines) == len(checks)
    return lines


def lines(mac):
    return lines_of(mac.run("doctor", "--json"))


def not_ok(lines):
    return {name: line.partition(":")[0] for name, line in lines.items() if line[:3] != "ok:"}


def write_program(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def stand_in_for_python(mac, monkeypatch, code):
    (script := mac.folder / "python.py").write_text(f"import os, sys{dedent(code)}")
    python = write_program(mac.bin / "python", f'exec "{sys.executable}" "{script}" "$@"')
    monkeypatch.setattr(sys, "executable", python)


def test_a_healthy_mac_passes_everything_and_its_mail_is_untouched(mac):
    mac.receive(mail(), mail("Facture"))
    mac.arrange_desktop(send_again="Renvoyer", seconds_to_activate=1)
    files = [path for path in mac.store.root.rglob("*") if path.is_file()]
    before = {path: path.read_bytes() for path in files if not path.name.endswith("-shm")}
    result = mac.run("doctor", "--json", "--menu")
    found = lines_of(result)
    assert not_ok(found) == {}
    assert found["versions"] == "ok: macOS 15.6 (24G90), with Mail 16.0"
    assert found["Mail’s store"] == "ok: V10 lists 2 messages in 1 account"
    assert found["Send Again"] == "ok: Message > Renvoyer"
    assert {"bodies", "script send-again", "script scan", "attachments"} < found.keys()
    assert json.loads(result.out)["menu"] == [
        "File > Close",
        "Message > Renvoyer",
        "Message > Redirect",
        "Message > Dictate",
    ]
    assert (mac.desktop.front, mac.desktop.events) == ("Terminal", [])
    assert {path: path.read_bytes() for path in before} == before
    assert os.listdir(mac.env["MAILSPUR_LAUNCHER_CACHE"]) == []


def test_with_no_index_and_no_disk_access_the_rest_is_tried_and_no_sync_starts(mac):
    mac.store.commit()
    with mac.without_disk_access():
        found = lines_of(mac.spawn("doctor", "--json"))
    del found["versions"]  # Mail's version is read from the real Mac, if this is one.
    assert not_ok(found) == {
        "Full Disk Access": "fail",
        "access in the background": "warn",
        "Mail’s store": "warn",
        "index": "warn",
    }
    assert "Turn on Alfred in System Settings" in found["Full Disk Access"]
    assert [*mac.home.glob("sync.*"), *mac.home.glob("index.*")] == []


def test_off_a_mac_nothing_is_claimed(mac, only):
    only("versions", "Automation", "script pdf", "quarantine", "scans and photos")
    mac.env["PATH"] = str(mac.folder / "nowhere")
    assert {line[:17] for line in lines(mac).values()} == {"warn: Not tested."}


def test_access_that_a_detached_process_lacks(mac, only, monkeypatch):
    only("Full Disk Access", "access in the background")
    mac.store.commit()
    stand_in_for_python(
        mac,
        monkeypatch,
        """
        def deny(event, arguments):
            if event == "os.listdir" and str(arguments[0]).endswith("Library/Mail"):
                raise PermissionError(1, "Operation not permitted")

        if os.getsid(0) == os.getpid():
            sys.addaudithook(deny)
        del sys.argv[: sys.argv.index("-c") + 1]
        exec(sys.argv[0])
        """,
    )
    found = lines(mac)
    assert not_ok(found) == {"access in the background": "fail"}
    assert "Turn Alfred off and on again" in found["access in the background"]


def test_python_is_started_as_for_a_sync_and_its_failure_is_told(mac, only, monkeypatch):
    only("Python")
    starts = mac.folder / "starts"
    stand_in_for_python(
        mac,
        monkeypatch,
        f"""
        flags, path = sys.argv[1 : sys.argv.index("-c")], sys.argv[sys.argv.index("-c") + 2 :]
        with open({str(starts)!r}, "a") as starts:
            print(flags, path, os.getsid(0) == os.getpid(), file=starts)
        sys.exit("No module named zlib")
        """,
    )
    line = lines(mac)["Python"]
    assert line.startswith("fail: Python fails in the background: No module named zlib.")
    assert "set “Python” to its path" in line

    monkeypatch.setenv("MAILSPUR_HOME", str(mac.home))
    background.start_sync()
    wait_until(lambda: not mac.is_syncing())
    of_check, of_sync = starts.read_text().splitlines()
    assert of_check == of_sync


@pytest.mark.parametrize(
    ("prelude", "cause"),
    [("module_path=()", "failed to load module"), ("zsocket() { false }", "status 1")],
)
def test_a_zsh_that_cannot_use_the_socket(mac, only, monkeypatch, prelude, cause):
    only("socket")
    body = f'script=$3; shift 3; exec /bin/zsh --no-rcs -c "{prelude}; $script" "$@"'
    monkeypatch.setattr(runtime, "ZSH", write_program(mac.bin / "zsh", body))
    assert re.fullmatch(f"warn: .*{cause}.*more slowly in Alfred.", lines(mac)["socket"])


@pytest.mark.parametrize(
    ("desktop", "passed", "name", "advice"),
    [
        ({"running": False}, 0, "Automation", "Open it, then check again"),
        ({"quirks": ["denies Automation of Mail"]}, 0, "Automation", "▸ Automation"),
        ({"quirks": ["denies Automation of System Events"]}, 0, "Automation", "▸ Automation"),
        ({"quirks": ["denies Accessibility"]}, 1, "Accessibility", "▸ Accessibility"),
        ({"send_again": "Invia di nuovo"}, 2, "Send Again", "⇧⌘D is “Invia di nuovo”"),
        ({"send_again": "Invia di nuovo"}, 2, "Send Again", "set “Send Again Titles” to that"),
        (
            {"windows": [{"id": 1, "name": "Devis", "kind": "compose"}]},
            2,
            "Send Again",
            "“Send”. Close Mail’s compose windows",
        ),
    ],
)
def test_the_permissions_and_the_title_are_told_apart(mac, only, desktop, passed, name, advice):
    only("Automation")
    mac.arrange_desktop(**desktop)
    found = lines(mac)
    assert list(not_ok(found)) == ["Automation", "Accessibility", "Send Again"][passed:]
    assert advice in found[name]
    assert (mac.desktop.front, mac.desktop.running) == ("Terminal", desktop.get("running", True))


def test_menus_in_which_nothing_has_the_shortcut(mac, only):
    only("Automation")
    mac.script_answers("permissions", out="File > Close")
    assert "Find the item of Mail’s Message menu" in lines(mac)["Send Again"]


def test_a_sqlite_that_is_too_old_or_lacks_full_text_search(mac, only, monkeypatch):
    only("SQLite")
    lacking = "CREATE VIRTUAL TABLE words USING absent(text)"
    monkeypatch.setattr(runtime.schema, "creation_script", lambda: lacking)
    assert re.fullmatch("fail: .* no such module: absent. Install Python .*", lines(mac)["SQLite"])
    monkeypatch.setattr(runtime.sqlite3, "sqlite_version_info", (3, 38, 5))
    assert "is older than 3.39" in lines(mac)["SQLite"]


def test_bad_settings_are_named_by_their_labels(mac, only):
    only("settings", "index", "Automation", "encrypted PDFs", "scans and photos")
    mac.receive(mail())
    mac.env |= {"MAILSPUR_READ_SCANS": "maybe", "MAILSPUR_SEND_AGAIN": "Send Again, Envoyer"}
    found = lines(mac)
    assert set(not_ok(found)) == {"settings", "Send Again", "scans and photos"}
    assert found["settings"].startswith("warn: “Read Scans” cannot be “maybe”.")
    assert found["Send Again"].startswith("warn: “Send Again Titles” has the title of Send.")


def test_a_reader_that_is_switched_off_is_not_started(mac, only, programs):
    only("scans and photos")
    mac.env["MAILSPUR_READ_SCANS"] = "0"
    assert lines(mac) == {"scans and photos": "ok: Vision is not needed, since “Read Scans” is off"}
    assert programs.calls() == []


def test_a_data_folder_that_is_open_or_unusable(mac, only):
    only("data folder")
    mac.home.mkdir(parents=True)
    mac.home.chmod(0o755)
    assert "is open to others. In Finder" in lines(mac)["data folder"]
    mac.env["MAILSPUR_HOME"] = str(mac.bin / "open/data")
    assert re.fullmatch("fail: .*set “Data Folder” to another folder.", lines(mac)["data folder"])


def test_what_to_do_about_the_store_and_the_index(mac, only):
    only("Mail’s store", "index")
    mac.store.commit()
    assert lines(mac)["index"] == "warn: There is no index yet. Refresh the index to build it."
    mac.receive(mail())
    mac.store.add(mail("Facture"), mac.inbox)
    mac.store.commit()
    assert lines(mac)["index"].endswith("more than it holds. Refresh the index.")

    mac.store.db.execute("DROP TABLE subjects")
    assert mac.error("sync")["code"] == "check_failed"
    del mac.env["MAILSPUR_LAUNCHER"]
    assert mac.error("sync")["code"] == "check_failed"  # Its hint names a command.
    found = lines(mac)
    assert found["tables and columns"].startswith("fail: missing subjects.subject. This stops")
    assert found["index"].endswith("If Mail is rebuilding, wait. If not, report this as a bug.")

    mac.env["MAILSPUR_LAUNCHER"] = "Raycast"
    mac.index.write_bytes(b"not an index" * 1000)
    shutil.rmtree(mac.store.root)
    found = lines(mac)
    assert re.fullmatch("fail: The index is damaged .* Rebuild the index.", found["index"])
    assert found["Mail’s store"].endswith("or correct “Mail Folder”.")


def test_scripts_and_a_mark_that_this_mac_refuses(mac, only, programs):
    only("script compose", "script message", "script pdf", "script scan", "quarantine")
    programs.set("compose.applescript.objection", "Expected class name (-2741)")
    programs.set("scan.js.objection", "SyntaxError (-2700)")
    programs.set("com.apple.quarantine", "")
    found = lines(mac)
    assert not_ok(found) == {"script compose": "fail", "script scan": "fail", "quarantine": "fail"}
    assert "Expected class name" in found["script compose"]
    assert "SyntaxError" in found["script scan"]


def test_a_reader_that_misreads_or_does_not_load(mac, only, monkeypatch):
    only("attachments")
    (noise := mac.folder / "sample.pdf").write_bytes(b"noise")
    monkeypatch.setattr(runtime, "SAMPLE", noise)
    assert lines(mac)["attachments"].startswith("fail: The sample of a PDF was misread.")
    monkeypatch.setitem(sys.modules, "xlrd", None)
    assert re.match("fail: A reader does not load: .*xlrd", lines(mac)["attachments"])


def test_a_check_that_crashes_or_hangs_spoils_only_its_line(mac, only, monkeypatch):
    only("SQLite", "settings", "quarantine", "index")
    monkeypatch.setattr(runtime.schema, "creation_script", lambda: 1 / 0)
    os.mkfifo(pipe := mac.folder / "never")
    write_program(mac.bin / "xattr", f'exec cat "{pipe}"')
    monkeypatch.setattr(probes, "SECONDS", 1.5)
    mac.store.commit()
    try:
        found = lines(mac)
    finally:
        pipe.write_text("")  # Lets it end.
    assert "Mailspur hit a bug: ZeroDivisionError" in found["SQLite"]
    assert found["quarantine"].startswith("fail: It did not finish")
    assert found["settings"].startswith("ok")
    assert "There is no index yet" in found["index"]
