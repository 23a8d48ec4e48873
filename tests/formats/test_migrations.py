"""An index of format 1 meets this release. Mail's store is gone unless a test says otherwise."""

import gzip
import itertools
import os
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mailspur.index import migrations
from mailspur.index.schema import FORMAT, creation_script
from tests.support.alfred import Alfred
from tests.support.mac import Mac
from tests.support.store import mail

FORMAT_1 = gzip.decompress(Path(__file__).with_name("index-1.sqlite.gz").read_bytes())
LOSE_A_COPY = "DELETE FROM copies WHERE id = (SELECT min(id) FROM details)"


@pytest.fixture
def old(tmp_path):
    mac = Mac(tmp_path)
    mac.home.mkdir(parents=True)
    mac.index.write_bytes(FORMAT_1)
    return mac


def sql(path, query):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(query).fetchall()


def format_of(mac):
    return sql(mac.index, "PRAGMA user_version")[0][0]


def schema_of(path):
    """Free of white space and quotes, which `ALTER TABLE` places as it likes.

    Format 1 also indexed prefixes of two letters. They stay, unused, until a rebuild.
    """
    return {
        (kind, name, "".join(definition.replace('"', "").replace("'1 2 3'", "'1 3'").split()))
        for kind, name, definition in sql(
            path, "SELECT type, name, ifnull(sql, '') FROM sqlite_master"
        )
    }


def everything_in(path):
    tables = sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")
    rows = {table: sql(path, f"SELECT * FROM {table}") for (table,) in tables}
    return sql(path, "PRAGMA user_version"), schema_of(path), rows


def test_every_format_has_its_step():
    assert list(migrations.STEPS) == list(range(2, FORMAT + 1))


def test_a_migrated_index_has_the_schema_of_a_new_one(old, tmp_path):
    old.json("status")
    new = tmp_path / "new.sqlite"
    with closing(sqlite3.connect(new)) as db:
        db.executescript(creation_script())
    assert schema_of(old.index) == schema_of(new)
    for pragma in ("user_version", "application_id", "auto_vacuum", "journal_mode"):
        assert sql(old.index, f"PRAGMA {pragma}") == sql(new, f"PRAGMA {pragma}")
    for (table,) in sql(new, "SELECT name FROM sqlite_master WHERE name LIKE '%_config'"):
        version = f"SELECT v FROM {table} WHERE k = 'version'"
        assert sql(old.index, version) == sql(new, version)


def test_searches_that_meet_it_at_once_all_answer(old):
    searches = [old.start("search", "lucarnes") for _ in range(4)]
    (answer,) = {search.communicate()[0] for search in searches}
    assert [search.returncode for search in searches] == [0] * 4
    assert answer == old.run("search", "lucarnes").out != ""
    assert format_of(old) == FORMAT


def test_a_keystroke_says_that_it_waits_for_an_older_sync(old, workflow):
    with old.holding("write"):
        assert Alfred(workflow, old.env).keyword("mail lucarnes").item("waiting for a running sync")
        assert old.error("search", "lucarnes")["code"] == "index_busy"
        assert format_of(old) == 1
    assert old.one("lucarnes")
    assert format_of(old) == FORMAT


def migrate_and_die(path, moment):
    """In a child that is killed at that call or return. Returns whether it lived to the end."""
    child = os.fork()
    if not child:
        events = itertools.count()

        def watch(frame, event, argument):
            if frame.f_globals["__name__"].startswith("mailspur.index.") and next(events) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.setprofile(watch)
            migrations.bring_up_to_date(str(path))
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status == 0


@pytest.mark.skipif(sys.platform == "darwin", reason="Apple's SQLite can crash after a fork.")
def test_a_migration_killed_at_every_point(old, monkeypatch):
    monkeypatch.setenv("MAILSPUR_HOME", str(old.home))
    sql(old.index, LOSE_A_COPY)
    start = old.index.read_bytes()
    whole_formats = [everything_in(old.index)]
    for target in migrations.STEPS:
        monkeypatch.setattr(migrations, "FORMAT", target)
        migrations.bring_up_to_date(str(old.index))
        whole_formats.append(everything_in(old.index))

    formats_left = set()
    for moment in itertools.count():
        old.index.write_bytes(start)
        if migrate_and_die(old.index, moment):
            break
        assert everything_in(old.index) in whole_formats
        formats_left.add(format_of(old))
        migrations.bring_up_to_date(str(old.index))
        assert everything_in(old.index) == whole_formats[-1]
    assert formats_left == set(range(1, FORMAT + 1))


def test_only_messages_without_a_copy_are_marked_to_be_read_again(old):
    sql(old.index, LOSE_A_COPY)
    before = set(sql(old.index, "SELECT id, path FROM awaited"))
    old.json("status")
    marked = set(sql(old.index, "SELECT id, path FROM awaited")) - before
    assert marked == set(sql(old.index, "SELECT min(id), '' FROM details"))


def test_no_draft_is_from_someone_whom_an_older_release_took_for_the_user(old):
    colleague = "helene.martin@cabinet-martin.example"
    sql(old.index, f"UPDATE people SET written_as = 1 WHERE address = '{colleague}'")
    assert old.error("draft new", "--no-open", "--from", colleague)["code"] == "not_your_address"


def test_a_sync_then_drops_such_a_message_if_mail_has(old):
    sql(old.index, LOSE_A_COPY)
    old.with_one_account().receive(mail("Seul"))
    assert (old.subjects(), format_of(old)) == (["Seul"], FORMAT)
    old.assert_equals_fresh_build()
