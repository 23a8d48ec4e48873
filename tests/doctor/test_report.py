"""`mailspur doctor --report`, on a Mac where every private word is marked."""

import json
import platform
import plistlib
import sqlite3

import pytest

from mailspur import __version__, settings
from mailspur.doctor import runtime
from tests.support.mac import Mac
from tests.support.mac_readers import sample
from tests.support.store import mail

MARK = "zqx"


@pytest.fixture
def mac(tmp_path, forked_workers):
    mac = Mac(tmp_path / "zqxhome")
    mac.account = mac.store.add_account("Zqxaccount", "zqxme@zqxfirm.example")
    mac.inbox = mac.store.add_mailbox(mac.account, "Zqxclients/Zqxbox")
    mac.env |= {
        "USER": "zqxuser",
        "MAILSPUR_FROM": "Zqxme <zqxme@zqxfirm.example>",
        "MAILSPUR_SAVE_FOLDER": "~/zqxsaved",
        "MAILSPUR_FILE_FOLDERS": "~/zqxfiles",
        "MAILSPUR_PYTHON": "~/zqxpython",
        "MAILSPUR_SEND_AGAIN": "Zqxagain",
    }
    mac.arrange_desktop(send_again="Zqxagain")
    mac.store.db.executescript(
        """
        CREATE TABLE zqxtable (name);
        ALTER TABLE messages ADD COLUMN zqxcolumn;
        CREATE TABLE properties (key, value);
        INSERT INTO properties VALUES ('minor_version', 84003), ('zqxkey', 'zqxvalue');
        """
    )
    letter = mail(
        "Zqxsubject",
        "zqxbody",
        sender="Zqxsender <zqxsender@zqxthem.example>",
        to=["Zqxme <zqxme@zqxfirm.example>"],
        message_id="zqxid@zqxthem.example",
        files=[("zqxfile.txt", b"zqxwords"), ("zqxfile.zqx", b"\0zqx")],
    )
    mac.receive(letter)
    return mac


def report_of(result):
    """The lines of the report, once it is sure that nothing that was printed is private."""
    printed = result.out + result.err
    assert MARK not in printed.lower()
    assert set(printed).isdisjoint("/@~")
    return [line.strip() for line in result.out.splitlines()]


def marked_details(mac):
    checks = json.loads(mac.run("doctor", "--json").out)["checks"]
    return {check["name"] for check in checks if MARK in check["detail"].lower()}


def test_a_healthy_mac(mac, programs):
    result = mac.run("doctor", "--report")
    assert result.status == 0
    assert set(report_of(result)) >= {
        f"Mailspur: {__version__}",
        "macOS: 15.6 (24G90)",
        "Mail: 16.0 (3826.700.81)",
        "Launcher: Alfred 5.7.1",
        f"Python: {platform.python_version()}",
        f"SQLite: {sqlite3.sqlite_version}",
        "ok    Send Again",
        "ok    mailbox URLs",
        "1 message, 1 with their text. Nothing is missing",
        "2 attachments, 1 with their text. Not read in full: 1 of a type that is not read",
        "Folder: V10",
        "Minor version: 84003",
        "Accounts: 1",
        "Missing columns: none",
        "Table addresses: ROWID, address, comment",
        "Other tables: 1",
    }
    assert "is_urgent, 1 other column\n" in result.out
    assert mac.json("doctor", "--report") == {"version": 1, "report": result.out.rstrip()}


def test_a_mac_where_every_failure_has_private_words(mac, programs, monkeypatch):
    mac.store.db.executescript(
        """
        UPDATE mailboxes SET url = 'zqxurl';
        UPDATE properties SET value = 'zqxvalue';
        ALTER TABLE addresses RENAME COLUMN comment TO zqxcomment;
        """
    )
    mac.env |= {"MAILSPUR_LAUNCHER": "Raycast", "RAYCAST_VERSION": "1.0 zqx"}
    assert mac.error("sync")["code"] == "check_failed"
    mac.env |= {settings.DATE_ORDER.name: "zqxorder", "MAILSPUR_LAUNCHER_CACHE": "/zqxcache"}
    mac.script_answers("permissions", error=-10000, text="Can’t get Zqxbox")
    programs.set("version", "15.6\nzqx")
    programs.set("build", "24Gzqx")
    programs.set("compose.applescript.objection", "zqxerror")
    programs.set("pdf.js.objection", "zqxerror")
    programs.answer("accurate", sample("photo.png"), "zqxanswer")
    (mac.bin / "mdimport").write_text("#!/bin/sh\necho zqxerror >&2; exit 1")
    runtime.MAIL_INFO.write_bytes(plistlib.dumps({"CFBundleShortVersionString": "zqx"}))
    monkeypatch.setattr(runtime.schema, "creation_script", lambda: {}["zqxcrash"])

    assert marked_details(mac) >= {
        *("SQLite", "settings", "data folder", "socket", "Full Disk Access", "mailbox URLs"),
        *("Automation", "script compose", "script pdf", "Pages, Numbers and Keynote"),
    }
    result = mac.run("doctor", "--report")
    assert result.status == 1
    assert set(report_of(result)) >= {
        "macOS: unknown (unknown)",
        "Launcher: Raycast unknown",
        "fail  SQLite (crash)",
        "fail  mailbox URLs (check_failed)",
        "warn  index (check_failed)",
        "warn  Automation (mail_failed)",
        "Missing columns: addresses.comment",
        "Table addresses: ROWID, address, 1 other column",
    }


def test_a_mac_where_nothing_can_be_read(mac, programs):
    mac.env |= {"MAILSPUR_LAUNCHER": "Zqxlauncher", "MAILSPUR_HOME": str(mac.bin / "open/zqx")}
    with mac.without_disk_access():
        lines = report_of(mac.spawn("doctor", "--report"))
    assert {"Launcher: another", "fail  Full Disk Access (no_access)"} < set(lines)
    assert lines[-5:] == ["Index", "Not read", "", "Mail’s store", "Not read"]


def test_the_menus_cannot_be_added_to_it(mac):
    assert mac.error("doctor", "--report", "--menu")["code"] == "usage"
