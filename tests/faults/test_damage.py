"""An index that is damaged, or not ours to touch; and input past the limits."""

import json
import os
import resource

import pytest

from mailspur.index.schema import FORMAT
from tests.support.alfred import Alfred
from tests.support.interruptions import another_command, interruptions
from tests.support.sql import run_sql
from tests.support.store import mail

MEMORY_CAP = 400_000_000


def overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * length)


DAMAGE = {
    "header": lambda path: overwrite(path, 0, 100),
    "pages": lambda path: overwrite(path, 8192, path.stat().st_size - 8192),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "table": lambda path: run_sql(path, "DROP TABLE details"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_keystroke_notices_damage_says_so_and_has_it_repaired(workflow, busy, damage):
    busy.sync()  # Or the sync that the first answer waits for may meet the damage first.
    DAMAGE[damage](busy.index)
    alfred = Alfred(workflow, busy.env).keyword("mail amiante5")
    assert alfred.titles[0].startswith("The index is damaged")
    assert alfred.settle().titles == ["Ancien 5"]


@pytest.mark.parametrize("damage", ["pages", "table"])
def test_a_search_that_is_slower_than_the_repair_does_not_condemn_the_new_index(busy, damage):
    DAMAGE[damage](busy.index)
    (busy.home / "mailspur.log").unlink(missing_ok=True)
    repair = another_command("sync")
    for slow in interruptions(busy, repair, "search", "--json", "amiante5", points=4):
        answer = json.loads(slow.out)
        assert "results" in answer or answer["error"]["code"] == "damaged_index"
        busy.sync()
        assert (busy.home / "mailspur.log").read_text().count("It is removed") == 1
        assert busy.subjects("amiante5") == ["Ancien 5"]


@pytest.mark.parametrize("options", [[], ["--rebuild"]], ids=["sync", "rebuild"])
def test_damage_that_a_search_meets_during_a_sync_does_not_make_it_fail(busy, options):
    garble = "UPDATE details SET subject = CAST(x'ff' AS TEXT) WHERE subject = 'Ancien 5'"
    run_sql(busy.index, garble)  # Only a search reads this.
    search = another_command("search", "amiante5")
    for synced in interruptions(busy, search, "sync", *options, points=4):
        assert synced.status == 0, synced.err
        assert busy.subjects("amiante5") == ["Ancien 5"]
        assert busy.subjects("ardoises") == ["Nouveau 1", "Nouveau 0"]


@pytest.mark.parametrize("page", range(3, 36, 4))
def test_a_sync_notices_damage_in_any_page(busy, page):
    busy.sync()
    overwrite(busy.index, page * 4096, 4096)
    busy.sync()
    assert busy.subjects("amiante5") == ["Ancien 5"]


def test_a_damaged_index_is_kept_while_it_cannot_be_rebuilt(workflow, busy):
    DAMAGE["table"](busy.index)
    with busy.without_disk_access():
        (title,) = Alfred(workflow, busy.env).keyword("mail").settle().titles
        assert busy.spawn("sync").status == 1
    assert "damaged" in title
    assert "Full Disk Access" in title
    assert busy.index.exists()


def test_an_index_of_a_newer_format_is_left_alone(workflow, busy):
    run_sql(busy.index, "PRAGMA user_version = 99")
    content = busy.index.read_bytes()
    (busy.state / "index.damaged").write_text(str(busy.index.stat().st_ino))
    alfred = Alfred(workflow, busy.env).keyword("mail")
    assert "Update Mailspur in Alfred" in alfred.item("newer Mailspur")["subtitle"]
    assert {
        busy.error(*command)["code"] for command in (["sync"], ["sync", "--rebuild"], ["status"])
    } == {"newer_index"}
    assert (busy.index.read_bytes(), "rerun" in alfred.output) == (content, False)
    run_sql(busy.index, f"PRAGMA user_version = {FORMAT}")


def test_messages_past_the_limits_are_skipped_under_a_memory_cap(busy):
    nested = "".join(
        f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(5000)
    )
    hostile = {
        "Profond": nested,
        "Transféré": "Content-Type: message/rfc822\n\n" * 5000,
        "Émietté": "Content-Type: multipart/mixed; boundary=b\n\n" + "--b\n\nx\n" * 100_000,
        "Vide": "\n" * 3_000_000,
        "Bavard": "\n" + "mot " * 10_000_000,
    }
    for subject, raw in hostile.items():
        busy.store.add(mail(subject, raw=raw.encode(), message_id=""), busy.inbox)
    (huge,) = busy.store.files(busy.store.add(mail("Énorme"), busy.inbox))
    huge.write_bytes(b"900000000\n")
    os.truncate(huge, 900_000_010)
    busy.store.commit()

    def cap():
        if os.uname().sysname == "Linux":
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    assert busy.spawn("sync", preexec_fn=cap).status == 0
    assert busy.json("status")["accounts"][0]["without_body"] == {"too_complex": 3, "too_large": 3}
    shown = json.loads(busy.spawn("show", "--json", busy.one("enorme")["id"], preexec_fn=cap).out)
    assert "too large" in shown["error"]["message"]
    for query in ("(" * 100_000, "a OR " * 20_000):
        assert (
            json.loads(busy.spawn("search", "--json", query, preexec_fn=cap).out)["error"]["code"]
            == "query_too_big"
        )


def test_the_words_of_deleted_mail_leave_the_file_after_a_day_even_without_access(mac):
    secret = mail(
        "Qzsubject",
        "xjbody " * 3,
        sender="Wkname <vv@x.example>",
        files=[("ykfile.txt", b"zqcontent")],
    )
    (row, _) = mac.receive(secret, mail("Autre", "ardoises"))
    words = [
        b"zsubject",
        b"jbody",
        b"kname",
        b"kfile",
        b"qcontent",
    ]  # FTS5 may share a first letter.

    def left():
        return [
            word
            for word in words
            if any(word in path.read_bytes() for path in mac.home.glob("index*"))
        ]

    mac.store.remove(row)
    mac.sync()
    assert left() == words
    run_sql(mac.index, "UPDATE tombstones SET since = since - 86401")
    with mac.without_disk_access():
        mac.spawn("sync")
    assert left() == []
    assert mac.subjects("ard") == ["Autre"]
    mac.sync()
    mac.assert_equals_fresh_build()
