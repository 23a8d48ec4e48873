"""An index of format 1 meets this release. Mail's store is gone unless a test says otherwise."""

import sqlite3
from contextlib import closing

import pytest

from mailspur.index import migrations
from mailspur.index.schema import FORMAT, creation_script
from tests.support.alfred import Alfred
from tests.support.old_index import LOSE_A_COPY, format_of, mac_with_format_1, schema_of
from tests.support.sql import run_sql
from tests.support.store import mail


@pytest.fixture
def old(tmp_path):
    return mac_with_format_1(tmp_path)


def test_every_format_has_its_step():
    assert list(migrations.STEPS) == list(range(2, FORMAT + 1))


def test_a_migrated_index_has_the_schema_of_a_new_one(old, tmp_path):
    old.json("status")
    new = tmp_path / "new.sqlite"
    with closing(sqlite3.connect(new)) as db:
        db.executescript(creation_script())
    assert schema_of(old.index) == schema_of(new)
    for pragma in ("user_version", "application_id", "auto_vacuum", "journal_mode"):
        assert run_sql(old.index, f"PRAGMA {pragma}") == run_sql(new, f"PRAGMA {pragma}")
    for (table,) in run_sql(new, "SELECT name FROM sqlite_master WHERE name LIKE '%_config'"):
        version = f"SELECT v FROM {table} WHERE k = 'version'"
        assert run_sql(old.index, version) == run_sql(new, version)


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


def test_what_a_killed_rebuild_left_beside_it_is_removed(old):
    for suffix in ("", "-wal"):
        (old.home / f"index.sqlite.new{suffix}").write_bytes(b"words")
    old.json("status")
    assert list(old.home.glob("*.new*")) == []


def test_only_messages_without_a_copy_are_marked_to_be_read_again(old):
    run_sql(old.index, LOSE_A_COPY)
    before = set(run_sql(old.index, "SELECT id, path FROM awaited"))
    old.json("status")
    marked = set(run_sql(old.index, "SELECT id, path FROM awaited")) - before
    assert marked == set(run_sql(old.index, "SELECT min(id), '' FROM details"))


def test_what_macos_has_read_is_kept_and_is_due_once_more(old, monkeypatch):
    with monkeypatch.context() as patch, closing(sqlite3.connect(old.index)) as db:
        patch.setattr(migrations, "FORMAT", 2)
        migrations.migrate(db)
    reading = "x'01', 'Vision', 1, 'indexed', 0, NULL, NULL, 'notaire'"
    run_sql(old.index, f"INSERT INTO mac_readings VALUES ({reading})")
    old.json("status")
    kept = run_sql(old.index, "SELECT state, text, failures, due_at FROM mac_readings")
    assert kept == [("indexed", "notaire", 0, 0)]


def test_no_draft_is_from_someone_whom_an_older_release_took_for_the_user(old):
    colleague = "helene.martin@cabinet-martin.example"
    run_sql(old.index, f"UPDATE people SET written_as = 1 WHERE address = '{colleague}'")
    assert old.error("draft new", "--no-open", "--from", colleague)["code"] == "not_your_address"


def test_a_sync_then_drops_such_a_message_if_mail_has(old):
    run_sql(old.index, LOSE_A_COPY)
    old.with_one_account().receive(mail("Seul"))
    assert (old.subjects(), format_of(old)) == (["Seul"], FORMAT)
    old.assert_equals_fresh_build()
