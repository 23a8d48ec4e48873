"""Slices by date, here of a few messages each. However they are cut, the answers are the same."""

import random

import pytest

from mailspur.index import upkeep
from tests.support.old_index import mac_with_format_1
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, DAY, index_contents, mail

NEWEST = 2


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(upkeep, "NEWEST_SLICE", NEWEST)
    monkeypatch.setattr("mailspur.sync.message_pass._HEAD_START", 1)


def on_day(day, **more):
    body = f"la lucarne du lot{day}\n\n> zinc{day}"
    files = [("note.txt", b"ardoise%d de Trelaze" % day)] if day % 3 == 0 else []
    return mail(f"Re: Jour {day}", body, date=APRIL_2023 + day * DAY, files=files, **more)


def sizes(mac):
    return [
        size for (size,) in run_sql(mac.index, "SELECT messages FROM slices ORDER BY first DESC")
    ]


def pages_by_slice(mac):
    firsts = run_sql(mac.index, "SELECT first FROM slices ORDER BY first DESC")
    return [run_sql(mac.index, f"SELECT * FROM message_text_{first}_data") for (first,) in firsts]


def is_in_the_file(mac, word):
    return any(word in path.read_bytes() for path in mac.home.glob("index*"))


def test_a_first_build_cuts_slices_that_grow_with_age_and_merges_each(mac):
    mac.receive(*map(on_day, range(60)))
    assert sizes(mac) == [1 + 2, 8, 40, 9]  # With the one that had a head start.
    for (first,) in run_sql(mac.index, "SELECT first FROM slices"):
        assert run_sql(
            mac.index, f"SELECT count(DISTINCT segid) FROM message_text_{first}_idx"
        ) == [(1,)]
    assert mac.subjects("lucarne", "--sort", "date") == [f"Re: Jour {n}" for n in range(59, -1, -1)]
    assert len(mac.json("files", "--limit", 99, '"de trel')["results"]) == 20


def test_slices_stay_few_and_the_newest_small_as_mail_keeps_coming(mac):
    for day in range(0, 90, 3):
        mac.receive(*map(on_day, range(day, day + 3)))
        assert sizes(mac)[0] <= 2 * NEWEST and len(sizes(mac)) <= 6
    mac.assert_equals_fresh_build()


def test_old_mail_that_arrives_late_joins_its_own_time(mac):
    days = list(range(60))
    random.Random(0).shuffle(days)
    for start in range(0, 60, 12):
        mac.receive(*map(on_day, days[start : start + 12]))
    assert len(sizes(mac)) > 2
    assert mac.subjects("lot7 ") == ["Re: Jour 7"]
    mac.assert_equals_fresh_build()


def test_erasing_recent_mail_leaves_the_other_slices_unwritten(mac):
    *_, row = mac.receive(
        *map(on_day, range(30)), mail("Secret", "xqwyzk", date=APRIL_2023 + 30 * DAY)
    )
    _, *older = pages_by_slice(mac)
    mac.store.remove(row)
    assert is_in_the_file(mac, b"qwyzk")
    mac.sync("--compact")
    assert not is_in_the_file(mac, b"qwyzk")
    assert pages_by_slice(mac)[1:] == older != []


def test_a_deleted_word_is_erased_though_its_slice_is_split_and_joined_meanwhile(mac):
    (row,) = mac.receive(mail("Secret", "xqwyzk", date=APRIL_2023 + 9 * DAY + 1))
    mac.store.remove(row)
    for day in range(0, 30, 5):
        mac.receive(*map(on_day, range(day, day + 5)))
    mac.sync("--compact")
    assert not is_in_the_file(mac, b"qwyzk")
    mac.assert_equals_fresh_build()


def test_a_word_that_was_cut_inside_a_character_moves_too(mac):
    mac.receive(mail("Long", "a" + "я" * 20_000, date=APRIL_2023 + 9 * DAY))
    mac.receive(*map(on_day, range(8)))
    assert (len(sizes(mac)), mac.subjects("aяяя")) == (2, ["Long"])


def test_a_migrated_index_is_split_with_every_word_in_its_place(tmp_path):
    old = mac_with_format_1(tmp_path)
    old.json("status")
    before = index_contents(old.index)
    with old.writer() as index:
        while index.upkeep.improve(files_are_read=True):
            pass
    assert sizes(old) == [2, 8, 40, 199]
    assert index_contents(old.index) == before


def test_a_slice_that_has_lost_a_table_is_damage(mac):
    mac.receive(*map(on_day, range(12)))
    ((first,),) = run_sql(mac.index, "SELECT max(first) FROM slices")
    run_sql(mac.index, f"DROP TABLE message_text_{first}")
    assert mac.error("search", "lucarne")["code"] == "damaged_index"
    mac.sync()
    mac.assert_equals_fresh_build()
