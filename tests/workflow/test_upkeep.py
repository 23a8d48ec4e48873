"""`mail >`, through the built workflow."""

import re
import shutil
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest

from mailspur import __version__
from tests.support.alfred import Alfred
from tests.support.mac import Mac, wait_until
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail

ACTIONS = [
    "Check This Mac",
    "Refresh",
    "Rebuild",
    "Index Access",
    "Edit Equivalents",
    "Open Log",
    "Open Data Folder",
    "Remove Mailspur’s Data",
]
KEEP_DRAFTS, DRAFTS_TOO = "Remove, and Keep Drafts", "Remove Drafts Too"


@pytest.fixture
def alfred(workflow, mac):
    """With no resident process, which few of these tests need."""
    mac.receive(mail("Devis", files=[("prix.txt", b"charpente")]))
    return Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0").with_python_found()


def contents(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def new_draft(mac, subject):
    return Path(mac.json("draft new", "--no-open", "--subject", subject, __file__)["draft"]["path"])


def remove(alfred, answer):
    return alfred.keyword("mail > remove").enter().enter(answer).notifications[-1]


def test_the_status_says_what_is_missing_and_why(alfred, mac):
    mac.store.add(mail("Absent", date=APRIL_2023 + 1), mac.inbox, file="none")
    mac.receive(mail("Plans", date=APRIL_2023 + 2, files=[("a.rar", b"x"), ("b.docx", b"x")]))
    draft = new_draft(mac, "Un")
    alfred.keyword("mail ?").enter(">")
    assert alfred.titles[0] == "3 messages, 2 with their text"
    assert alfred.titles[2:10] == ACTIONS
    assert alfred.item("Work: 3 messages")["subtitle"].endswith(": 1 not downloaded by Mail")
    assert alfred.item("3 attachments, 1 with their text")["subtitle"] == (
        "Not read in full: 1 damaged, 1 of a type that is not read"
    )
    sizes = alfred.item("on disk")["subtitle"]
    assert f"Index {mac.index.stat().st_size / 1000:.0f} KB" in sizes
    assert f"Drafts {draft.stat().st_size / 1000:.0f} KB" in sizes
    assert alfred.enter("Work").text.endswith("1 not downloaded by Mail")


def test_the_status_says_why_attachments_wait(workflow, mac):
    mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    mac.receive(mail(files=[("prix.txt", b"charpente")]))
    row = Alfred(workflow, mac.env).keyword("mail >").item("1 attachment")
    assert row["subtitle"].endswith("1 waiting to be read. “Read Attachments” is off.")


def test_typing_filters_the_rows_and_a_quotation_can_still_be_searched(alfred):
    assert alfred.keyword("mail >log").titles[0] == "Open Log"
    assert alfred.type("> data fo").titles == ["Open Data Folder"]
    assert alfred.type("> devis").enter().titles == ["Devis"]


def test_the_log_and_the_folder_open_if_they_exist(alfred, mac):
    assert alfred.keyword("mail > log").enter().notifications[0].startswith("There is no log")
    (mac.home / "mailspur.log").write_text("An entry")
    alfred.keyword("mail > log").enter()
    alfred.keyword("mail > folder").enter()
    assert mac.calls("open") == [[str(mac.home / "mailspur.log")], [str(mac.home)]]


def test_a_stale_index_offers_the_row_that_refreshes_it(alfred, mac):
    mac.store.add(mail("Second", date=APRIL_2023 + 1), mac.inbox)
    mac.store.commit()
    alfred.keyword("mail >")
    assert not mac.is_syncing()
    alfred.enter("stale")
    wait_until(lambda: not mac.is_syncing())
    assert mac.subjects() == ["Second", "Devis"]


def test_rebuild_reads_everything_again(alfred, mac):
    run_sql(mac.index, "UPDATE details SET subject = 'Faux'")
    alfred.keyword("mail > refresh").enter().keyword("mail >").settle()
    assert mac.subjects() == ["Faux"]
    alfred.keyword("mail > rebuild").enter().keyword("mail >").settle()
    assert mac.subjects() == ["Devis"]


def test_a_damaged_index_is_rebuilt_only_on_request(alfred, mac):
    mac.index.write_bytes(b"\xa5" * 8192)
    alfred.keyword("mail >")
    assert alfred.titles[2:] == ACTIONS
    assert not mac.is_syncing()
    alfred.enter("damaged").keyword("mail >").settle()
    assert alfred.titles[0] == "1 message, 1 with their text"


def test_without_disk_access_rebuild_keeps_the_index_and_removal_warns(alfred, mac):
    before = mac.index.read_bytes()
    with mac.without_disk_access():
        alfred.keyword("mail > rebuild").enter()
        assert "it is kept. Mail’s files cannot be read" in alfred.notifications[0]
        assert not mac.is_syncing()
        assert mac.index.read_bytes() == before
        alfred.keyword("mail > remove").enter().enter("could not be built again")
        assert mac.calls("open")[0][0].endswith("Privacy_AllFiles")
        remove(alfred, KEEP_DRAFTS)
        assert alfred.keyword("mail >").titles[3:] == ACTIONS
    assert not mac.home.exists()


def test_a_bad_setting_leaves_every_row_and_opens_the_preferences(alfred, mac):
    alfred.env |= {"MAILSPUR_INDEX_ATTACHMENTS": "maybe", "alfred_workflow_uid": "user.workflow.1"}
    assert set(ACTIONS) < set(alfred.keyword("mail >").titles)
    alfred.enter("“Read Attachments” cannot be “maybe”")
    assert mac.calls("open")[0][0].endswith("workflow>user.workflow.1>userconfig")
    remove(alfred, KEEP_DRAFTS)
    assert not mac.home.exists()


def test_removal_asks_first_and_then_leaves_nothing(workflow, mac):
    mac.receive(mail("Devis", files=[("prix.txt", b"charpente")]))
    mac.json("draft discard", new_draft(mac, "Un"))
    new_draft(mac, "Deux")
    alfred = Alfred(workflow, mac.env).with_python_found()
    launcher_cache = Path(alfred.env["alfred_workflow_cache"])
    alfred.keyword("mailfile prix").settle().keyword("draft xyz")
    alfred.keyword("mail > rebuild").enter().keyword("mail devis").settle()
    alfred.keyword("mail > check").enter()
    wait_until(alfred.socket.exists)
    assert list(mac.home.glob("cache/previews.noindex/*")) and list(
        mac.home.glob("cache/files/*/*")
    )

    alfred.keyword("mail > remove").enter()
    assert re.fullmatch(r"Remove \d+ KB of Mailspur’s data\?", alfred.titles[0])
    assert re.match(r"Index \d+ KB, cache [1-9]", alfred.item()["subtitle"])
    assert "2 drafts (" in alfred.item(DRAFTS_TOO)["subtitle"]
    alfred.enter()  # A second Return.
    assert mac.index.exists()

    assert remove(alfred, DRAFTS_TOO).startswith("Removed Mailspur’s data (")
    for typed in ("mail", "mail >", "mail > folder", "mailfile"):
        assert "rerun" not in alfred.keyword(typed).output
    wait_until(lambda: not alfred.residents())
    assert not mac.home.exists() and not mac.guarded.exists()
    assert contents(launcher_cache) == ["python", "removed"]

    alfred.keyword("mail").enter("There is no index")
    assert alfred.keyword("mail").settle().titles == ["Devis"]
    wait_until(alfred.socket.exists)


def test_drafts_are_kept_and_a_search_builds_the_index_again(alfred, mac):
    draft = new_draft(mac, "Un")
    assert "Kept 1 draft in" in remove(alfred, KEEP_DRAFTS)
    assert contents(mac.home) == ["drafts", f"drafts/{draft.name}"]
    assert alfred.keyword("mail devis").settle().titles == ["Devis"]


def test_removal_spares_all_that_mailspur_did_not_make(alfred, mac):
    ours = new_draft(mac, "Un")
    theirs = {
        "notes.txt": b"",
        "yarn.lock": b"",
        "index.sqlite.backup": b"",
        "proof.pdf": b"",
        "running.2024": b"42 km",
        "sync.errors.txt": b"",
        "cache/notes.txt": b"",
        "cache/files/holidays/photo.jpg": b"",
        "drafts/novel.txt": b"",
        "drafts/2023-04-11 Saved.eml": b"Subject: Saved\n\n" + ours.read_bytes(),
        "drafts/sent/letter.eml": b"Message-ID: <1@atelier.example>\n\n",
    }
    for name, data in theirs.items():
        (mac.home / name).parent.mkdir(parents=True, exist_ok=True)
        (mac.home / name).write_bytes(data)
    remove(alfred, DRAFTS_TOO)
    left = {name for name in contents(mac.home) if (mac.home / name).is_file()}
    assert left == theirs.keys()


def test_removal_stops_a_sync_and_no_other_process(alfred, mac):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        with mac.holding("write"):
            sync = mac.start("sync")
            wait_until(lambda: mac.is_locked(f"running.{sync.pid}"))
            sync.send_signal(signal.SIGSTOP)
        # As if a sync had died, and its process id had been given to another program.
        (mac.home / f"running.{bystander.pid}").touch()
        remove(alfred, KEEP_DRAFTS)
        sync.communicate(timeout=60)
        assert (sync.returncode, bystander.poll()) == (-signal.SIGKILL, None)
    assert not mac.home.exists()


@pytest.mark.parametrize(("error", "pane"), [(-1743, "Automation"), (-25211, "Accessibility")])
def test_the_check_runs_once_and_return_opens_the_pane(alfred, mac, error, pane):
    mac.script_answers("permissions", error=error)
    alfred.keyword("mail > check")
    assert mac.calls("osascript") == []
    alfred.enter()
    assert alfred.notifications[0].startswith("Checking this Mac")
    calls = mac.calls("osascript")
    assert alfred.type("sqlite").titles[0] == "SQLite"
    alfred.type("")
    (row,) = [item for item in alfred.items if f"↩ Open {pane}." in item["subtitle"]]
    alfred.enter(row["title"])
    assert mac.calls("open")[-1][0].endswith(f"Privacy_{pane}")
    assert mac.calls("osascript") == calls


def test_failed_checks_come_first_and_can_be_read_in_full(alfred, mac):
    with mac.without_disk_access():
        alfred.keyword("mail > check").enter()
    icons = [Path(item["icon"]["path"]).stem for item in alfred.items]
    verdicts = [icon for icon in icons if icon in ("failed", "warning", "passed")]
    assert verdicts == sorted(verdicts, key=["failed", "warning", "passed"].index)
    assert (icons[0], verdicts[-1]) == ("failed", "passed")
    assert alfred.item("Full Disk Access")["subtitle"].startswith("↩ Open Full Disk Access.")
    assert "Turn on Alfred in" in alfred.enter("Full Disk Access", mod="cmd").text


def test_the_copied_report_has_none_of_the_marked_words(workflow, tmp_path, forked_workers):
    mac = Mac(tmp_path / "Zqxuser")
    account = mac.store.add_account("Zqxaccount", "zqxme@zqxhome.example")
    mac.inbox = mac.store.add_mailbox(account, "Zqxbox")
    sender = "Zqxname <zqxfrom@zqxfirm.example>"
    mac.store.db.execute("INSERT INTO mailboxes (url) VALUES ('zqxurl')")
    mac.receive(mail("Zqxsubject", "zqxbody", sender=sender, files=[("zqxfile.txt", b"zqxtext")]))
    mac.script_answers("permissions", out="Window > Zqxsubject")
    alfred = Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0", MAILSPUR_FROM=sender)
    alfred.keyword("mail > check").enter()
    assert "zqxurl" in str(alfred.items) and "Zqxuser" in str(alfred.items)
    report = alfred.item("Copy Report")["text"]["copy"]
    assert alfred.enter("Copy Report").clipboard == report
    assert __version__ in report and sqlite3.sqlite_version in report
    assert "zqx" not in report.lower()


@pytest.mark.parametrize("status", [0, 1])
def test_without_python_return_starts_the_installer_or_opens_the_download(workflow, mac, status):
    installer = mac.bin / "xcode-select"
    installer.write_text(f'#!/bin/sh\necho "$*" >"$HOME/asked"\nexit {status}\n')
    installer.chmod(0o755)
    (mac.bin / "zsh").symlink_to(shutil.which("zsh"))
    alfred = Alfred(workflow, mac.env, MAILSPUR_PYTHON="", PATH=str(mac.bin))
    alfred.keyword("mail devis").enter("needs Python")
    assert (mac.folder / "asked").read_text() == "--install\n"
    assert mac.calls("open") == [["https://www.python.org/downloads/macos/"]] * status
