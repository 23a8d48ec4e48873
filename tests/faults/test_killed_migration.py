"""A migration that is killed leaves one whole format, and the next run finishes it."""

import itertools
import os
import signal
import sys

import pytest

from mailspur.index import migrations, storage
from mailspur.index.schema import FORMAT
from tests.support.old_index import LOSE_A_COPY, format_of, mac_with_format_1, schema_of
from tests.support.sql import run_sql


def everything_in(path):
    tables = run_sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")
    rows = {table: run_sql(path, f"SELECT * FROM {table}") for (table,) in tables}
    return run_sql(path, "PRAGMA user_version"), schema_of(path), rows


def migrate_and_die(path, moment):
    """In a child that is killed at that call or return. Returns whether it lived to the end.

    In a loop over the messages, only the first turn counts.
    """
    child = os.fork()
    if not child:
        reached = set()

        def watch(frame, event, argument):
            if frame.f_globals["__name__"].startswith("mailspur.index."):
                reached.add((frame.f_code, frame.f_lineno, event))
            if len(reached) > moment:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.setprofile(watch)
            storage.bring_up_to_date(str(path))
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status == 0


@pytest.mark.skipif(sys.platform == "darwin", reason="Apple's SQLite can crash after a fork.")
def test_a_migration_killed_at_every_point(tmp_path, monkeypatch):
    old = mac_with_format_1(tmp_path)
    monkeypatch.setenv("MAILSPUR_HOME", str(old.home))
    run_sql(old.index, LOSE_A_COPY)
    start = old.index.read_bytes()
    whole_formats = [everything_in(old.index)]
    for target in migrations.STEPS:
        monkeypatch.setattr(migrations, "FORMAT", target)
        storage.bring_up_to_date(str(old.index))
        whole_formats.append(everything_in(old.index))

    formats_left = set()
    for moment in itertools.count():
        old.index.write_bytes(start)
        if migrate_and_die(old.index, moment):
            break
        assert everything_in(old.index) in whole_formats
        formats_left.add(format_of(old))
        storage.bring_up_to_date(str(old.index))
        assert everything_in(old.index) == whole_formats[-1]
    assert formats_left == set(range(1, FORMAT + 1))
