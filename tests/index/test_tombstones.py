"""Full-text rows that are dead and not yet compacted change no answer."""

import pytest

from mailspur.documents import formats
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, DAY, mail

NOTE = [("note.txt", b"zinc")]


def mails(count, subject="Note", body="", *, since=0, **more):
    days = range(since, since + count)
    return [mail(subject, body, date=APRIL_2023 + day * DAY, **more) for day in days]


def tombstones(mac):
    return run_sql(mac.index, "SELECT count(*) FROM tombstones")[0][0]


@pytest.fixture
def answer(mac, monkeypatch):
    """To a query, once each message with a file has been read again, and so has dead rows."""

    def search(query):
        return mac.json("search", query) | {"coverage": None}

    def before_and_after_compaction(query):
        monkeypatch.setattr(formats, "READER_VERSION", 99)
        mac.sync()
        assert tombstones(mac)
        before = search(query)
        mac.sync("--compact")
        assert before == search(query)
        return before

    return before_and_after_compaction


def test_a_first_build_leaves_none(mac):
    mac.receive(*mails(3, files=NOTE))
    assert (tombstones(mac), len(mac.search("zinc"))) == (0, 3)


@pytest.mark.parametrize("typo", ["lucarnu"])
def test_the_commoner_spelling_is_suggested(mac, answer, typo):
    mac.receive(*mails(2, body="lucarne", files=NOTE), *mails(3, body="lucarno", since=2))
    assert "Did you mean “lucarno”" in str(answer(typo))


def test_near_matches_have_the_rarer_word(mac, answer):
    mac.receive(*mails(2, "Rare", "lucarne", files=NOTE), *mails(3, "Banal", "ardoise", since=2))
    found = str(answer("lucarne ardoise"))
    assert "Rare" in found and "Banal" not in found


def test_an_old_subject_still_reaches_the_top_hits(mac, answer):
    newer = mails(44, "Suite des travaux de la lucarne et de la cour", since=1, files=NOTE)
    mac.receive(mail("La lucarne", date=APRIL_2023), *newer)
    assert answer("lucarne")["results"][0]["subject"] == "La lucarne"
