"""Narrowing a search with operators."""

import time
from datetime import datetime, timedelta, timezone

import pytest

from mailspur.query.operators import OPERATORS, SYNTAX
from mailspur.query.parser import MAX_DEPTH
from tests.support.launchers import typed
from tests.support.mac import Mac
from tests.support.store import DAY, DUPONT, ME, mail

MARTIN = "Hélène Martin <martin@cabinet.example>"


def paris(*fields):
    return int(datetime(*fields, tzinfo=timezone(timedelta(hours=2))).timestamp())


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("operators")).with_one_account()
    home = mac.store.add_mailbox(mac.store.add_account("Maison Bleue"), "INBOX")
    add = mac.store.add
    add(
        mail(
            "A devis",
            "toiture",
            cc=[MARTIN],
            date=paris(2023, 4, 3),
            files=[("phone numbers.pdf", b"x" * 9000)],
        ),
        mac.inbox,
    )
    add(
        mail("B toiture", "devis", sender=MARTIN, date=paris(2023, 4, 3) - 1),
        mac.archive,
        read=False,
    )
    add(
        mail(
            "C facture",
            sender=ME,
            to=[MARTIN],
            bcc=[DUPONT],
            date=paris(2024, 6, 1),
            files=[("c.xlsx", b"")],
        ),
        mac.sent,
    )
    add(
        mail("D", sender="jean.martin@cabinet.example", date=int(time.time()) - 10 * DAY),
        home,
        flag=0,
    )
    add(mail("E devis périmé"), mac.trash)
    mac.sync()
    return mac


def letters(indexed, query):
    return "".join(sorted(subject[0] for subject in indexed.subjects(query)))


@pytest.mark.parametrize(
    ("query", "expected"),
    {
        "devis": "AB",
        "-devis": "CD",
        '"toiture" -subject:devis': "B",
        "-dev": "ABCD",
        "facture OR toiture from:martin": "B",
        "facture OR (toiture is:unread)": "BC",
        "devis AND toiture": "AB",
        "-(devis OR is:flagged)": "C",
        "subject:(toiture OR facture)": "BC",
        "body:devis": "B",
        "from:dup": "A",
        "From: Dupont": "A",
        'from:"hélène martin"': "B",
        "from:martin": "BD",
        "from:martin@cabinet.example": "B",
        "from:<Martin@Cabinet.example>": "B",
        "from:@cabinet.example": "BD",
        "from:me": "C",
        "to:me": "ABD",
        "de:moi": "C",
        "à:Moi": "ABD",
        "a:moi objet:devis": "A",
        "de:martin": "BD",
        "a\u0300:me objet:devis": "A",
        "label:inbox -objet:devis": "D",
        "to:martin": "C",
        "cc:martin": "A",
        "bcc:dupont": "C",
        "with:hélène": "ABC",
        "filename:pdf": "A",
        "has:attachment": "AC",
        "has:spreadsheet": "C",
        "larger:10k": "A",
        "larger:0,01Mo": "A",
        "smaller:10KB": "BCD",
        "is:unread": "B",
        "is: unread": "B",
        "is:read": "ACD",
        "is:starred": "D",
        "in:inbox": "AD",
        "in:sent": "C",
        "in:Chantiers/Rénovations": "B",
        "in:renov": "B",
        "in:trash": "E",
        "devis in:anywhere": "ABE",
        "devis -in:trash": "AB",
        "-(facture OR -in:trash)": "E",
        'account:"maison bleue"': "D",
        "date:2023": "AB",
        "date:2024-06": "C",
        "date:06/2024": "C",
        "date:2023/04/03": "A",
        "before:2023-04-03": "B",
        "after:2023.04.03 before:2025": "AC",
        "after:31/05/2024": "CD",
        "after:05/31/2024": "CD",
        "newer_than:2w": "D",
        "newer_than:1m": "D",
        "older_than:9d": "ABCD",
        "newer_than:999y": "ABCD",
    }.items(),
)
def test_meaning(indexed, query, expected):
    assert letters(indexed, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        *(operator.example for operator in OPERATORS.values()),
        *SYNTAX,
        "after:25/04/2023 before:1.12.1999 date:04/2023 larger:2.5M in:anywhere is:flagged has:spreadsheet",
        'a OR (b -"c d") OR',
    ],
)
def test_every_beginning_of_a_query_is_valid(indexed, monkeypatch, query):
    monkeypatch.setitem(indexed.env, "MAILSPUR_DATE_ORDER", "dmy")
    for length in range(len(query) + 1):
        assert "results" in typed(indexed, query[:length])


@pytest.mark.parametrize(
    ("order", "expected", "reading"), [("dmy", "A", "3 Apr 2023"), ("mdy", "", "4 Mar 2023")]
)
def test_the_date_order_setting_decides_and_is_echoed(
    indexed, monkeypatch, order, expected, reading
):
    monkeypatch.setitem(indexed.env, "MAILSPUR_DATE_ORDER", order)
    assert letters(indexed, "date:03/04/2023") == expected
    assert f"during {reading}" in indexed.run("search", "date:03/04/2023").out


@pytest.mark.parametrize(
    ("query", "code", "cause"),
    [
        ("after:03/04/2023", "ambiguous_date", "3 Apr 2023 or 4 Mar 2023"),
        ("after:2023-02-30 ", "bad_query", "2023-02-30"),
        ("date:2024..2023 ", "bad_query", "2024..2023"),
        ("after:demain", "bad_query", "demain"),
        ("larger:1,500K", "bad_query", "1,500K"),
        ("is:purple", "bad_query", "purple"),
        ("in:nowhere", "no_such_mailbox", "nowhere"),
        ("account:nobody", "no_such_account", "nobody"),
        ("mot " * 129, "query_too_big", "128 words"),
        ("(" * 11, "query_too_big", "10 brackets"),
    ],
)
def test_what_cannot_be_read_is_said(indexed, query, code, cause):
    error = indexed.error("search", query)
    assert error["code"] == code
    assert cause in error["message"]


@pytest.mark.parametrize("leaf", ["subject:devi", "in:inbox", "-from:me"])
@pytest.mark.parametrize("level", ["x -y z OR -(", "is:read -y in:sent OR -(", "-x OR -(y "])
def test_the_deepest_query_allowed_fits_sqlite(indexed, level, leaf):
    assert "results" in indexed.json("search", "--", level * MAX_DEPTH + leaf)


def test_matches_only_in_the_trash_are_said(indexed):
    answer = indexed.json("search", "perime")
    assert [notice["code"] for notice in answer["notices"]] == ["only_discarded"]
    assert letters(indexed, answer["suggestions"][0]["query"]) == "E"


def test_explain(indexed):
    explanation = indexed.json("search", "--explain", "from:me OR date:2023-04 -is:read gros-œu")[
        "explanation"
    ]
    assert explanation == (
        "(from:camille@atelier.example OR during Apr 2023) AND NOT is read AND “gros oeu…”, leaving out Trash and Junk"
    )


@pytest.mark.parametrize("name", [name for name, each in OPERATORS.items() if each.choices])
def test_every_choice_is_in_the_help_is_completed_and_can_be_sought(indexed, name):
    (help,) = [each for each in typed(indexed, "?")["completions"] if each["query"] == f"{name}:"]
    completed = [each["query"] for each in typed(indexed, f"{name}:")["completions"]]
    assert completed == [f"{name}:{choice} " for choice in OPERATORS[name].choices]
    for choice in OPERATORS[name].choices:
        assert f" {choice}" in help["detail"]
        assert "results" in indexed.json("search", f"{name}:{choice}")


def test_a_message_is_found_by_its_id_or_link(indexed):
    message = indexed.one("facture")
    for id in (message["message_id"], f"<{message['message_id']}>", message["link"]):
        assert letters(indexed, f"id:{id}") == "C"


def test_has_link(mac):
    html = '<a href="https://suivi.example/x?utm_source=a">Suivre</a>'
    mac.receive(mail("Lien", "", html=html), mail("Nu", "voir https://a.example"), mail("Rien"))
    assert sorted(mac.subjects("has:link")) == ["Lien", "Nu"]


def test_a_mailbox_is_searched_with_the_folders_inside_it(mac):
    for path in ("Sites", "Sites/Lyon", "Sites/Lyon/Lot 4", "Sites 2019", "INBOX/Clients"):
        mac.store.add(mail(path), mac.store.add_mailbox(mac.account, path))
    mac.store.add(mail("Other"), mac.store.add_mailbox(mac.store.add_account("Home"), "Sites/Nice"))
    mac.receive(mail("New"))
    assert set(mac.subjects("in:sites/lyon ")) == {"Sites/Lyon", "Sites/Lyon/Lot 4"}
    assert set(mac.subjects("in:sites ")) == {"Sites", "Sites/Lyon", "Sites/Lyon/Lot 4", "Other"}
    assert set(mac.subjects("-in:sites ")) == {"Sites 2019", "INBOX/Clients", "New"}
    assert mac.subjects("in:inbox") == ["New"]


def test_a_mailbox_and_an_account_are_asked_of_one_copy(mac):
    message = mail()
    mac.store.add(message, mac.store.add_mailbox(mac.store.add_account("Home"), "Archive"))
    mac.receive(message)
    assert mac.search("account:home in:inbox") == []
    assert mac.one("account:work in:inbox") == mac.one("account:work account:home")
