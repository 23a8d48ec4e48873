"""The first answer has the mail that has just come, or says that it may not."""

import pytest

from mailspur.search import find
from tests.support import launchers
from tests.support.mac import wait_until
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail

CHECKING = "Checking for new mail…"


@pytest.fixture
def mac(mac, monkeypatch):
    monkeypatch.setattr(find, "FIRST_ANSWER_SECONDS", 600)  # However busy this machine is.
    mac.receive(code(1))
    yield mac
    wait_until(lambda: not mac.is_syncing())


def code(number):
    files = [(f"code {number}.txt", b"%d" % number)]
    return mail(f"Code {number}", date=APRIL_2023 + number, files=files)


def arrives(mac, number):
    mac.store.add(code(number), mac.inbox)
    mac.store.commit()


def in_alfred(mac, query, screen="mail", **variables):
    return [row["title"] for row in launchers.in_alfred(mac, screen, query, **variables)["items"]]


def in_raycast(mac, query, screen="mail", **request):
    reply = launchers.in_raycast(mac, "screen", screen, query=query, **request)
    return [row["title"] for row in reply["rows"]]


def test_the_first_answer_has_it_however_recent_the_last_sync(mac):
    first_answers = {
        "Code 2": lambda: in_alfred(mac, ""),
        "code 3.txt": lambda: in_alfred(mac, "", "files"),
        "Code 4": lambda: in_raycast(mac, "", is_first=True),
        "code 5.txt": lambda: in_raycast(mac, "", "files", is_first=True),
    }
    for number, (newest, first_answer) in enumerate(first_answers.items(), start=2):
        arrives(mac, number)
        assert first_answer()[0] == newest
        wait_until(lambda: not mac.is_syncing())


def test_later_keystrokes_do_not_wait_and_say_so_above_the_old_mail(mac):
    arrives(mac, 2)
    with mac.holding("write"):
        (mac.home / "sync.requested").touch()
        assert in_alfred(mac, "code", answered="mail:cod") == [CHECKING, "Code 1"]
        assert in_raycast(mac, "code") == [CHECKING, "Code 1"]
        assert in_raycast(mac, "zzz") == [CHECKING, "No match. Try fewer or other words."]
        assert in_alfred(mac, "is:", answered="mail:is")[0] == "is:unread"
        assert [notice["code"] for notice in mac.json("search")["notices"]] == ["checking"]


def test_tab_completes_from_the_row_that_says_so(mac):
    arrives(mac, 2)
    with mac.holding("write"):
        (mac.home / "sync.requested").touch()
        checking, best, *_ = launchers.in_alfred(mac, "mail", "from:dup", answered="mail:")["items"]
    assert (checking["title"], checking["autocomplete"]) == (CHECKING, best["autocomplete"])


def test_a_sync_that_outlasts_the_wait_is_said(mac, monkeypatch):
    monkeypatch.setattr(find, "FIRST_ANSWER_SECONDS", 0.2)
    arrives(mac, 2)
    with mac.holding("write"):
        (mac.home / "sync.requested").touch()
        assert in_alfred(mac, "") == [CHECKING, "Code 1"]


def test_nobody_waits_for_a_long_sync_and_return_is_still_for_the_best_result(mac):
    arrives(mac, 2)
    run_sql(mac.index, "UPDATE state SET value = 5000 WHERE name = 'remaining'")
    with mac.holding("write"):
        (mac.home / "sync.requested").touch()
        assert in_alfred(mac, "") == ["Code 1", "Updating the index: 5,000 to go…"]


def test_the_wait_ends_with_a_sync_that_fails(mac):
    rows = mac.receive(*(mail(f"Lot {n}") for n in range(10)))
    mac.store.forget(rows)
    mac.store.commit()
    assert in_alfred(mac, "code")[1].startswith("Results are stale")
