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


@pytest.fixture
def mac(indexed):
    indexed.env.pop("MAILSPUR_DATE_ORDER", None)
    return indexed


def letters(mac, query):
    return "".join(sorted(subject[0] for subject in mac.subjects(query)))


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
def test_meaning(mac, query, expected):
    assert letters(mac, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        *(operator.example for operator in OPERATORS.values()),
        *SYNTAX,
        "after:25/04/2023 before:1.12.1999 date:04/2023 larger:2.5M in:anywhere is:flagged has:spreadsheet",
        'a OR (b -"c d") OR',
    ],
)
def test_every_beginning_of_a_query_is_valid(mac, query):
    mac.env["MAILSPUR_DATE_ORDER"] = "dmy"
    for length in range(len(query) + 1):
        assert "results" in typed(mac, query[:length])


@pytest.mark.parametrize(
    ("order", "expected", "reading"), [("dmy", "A", "3 Apr 2023"), ("mdy", "", "4 Mar 2023")]
)
def test_the_date_order_setting_decides_and_is_echoed(mac, order, expected, reading):
    mac.env["MAILSPUR_DATE_ORDER"] = order
    assert letters(mac, "date:03/04/2023") == expected
    assert f"during {reading}" in mac.run("search", "date:03/04/2023").out


@pytest.mark.parametrize(
    ("query", "code", "cause"),
    [
        ("after:03/04/2023", "ambiguous_date", "3 Apr 2023 or 4 Mar 2023"),
        ("after:2023-02-30 ", "bad_query", "2023-02-30"),
        ("after:demain", "bad_query", "demain"),
        ("larger:1,500K", "bad_query", "1,500K"),
        ("is:purple", "bad_query", "purple"),
        ("in:nowhere", "no_such_mailbox", "nowhere"),
        ("account:nobody", "no_such_account", "nobody"),
        ("mot " * 129, "query_too_big", "128 words"),
        ("(" * 11, "query_too_big", "10 brackets"),
    ],
)
def test_what_cannot_be_read_is_said(mac, query, code, cause):
    error = mac.error("search", query)
    assert error["code"] == code
    assert cause in error["message"]


@pytest.mark.parametrize("leaf", ["subject:devi", "in:inbox", "-from:me"])
@pytest.mark.parametrize("level", ["x -y z OR -(", "is:read -y in:sent OR -(", "-x OR -(y "])
def test_the_deepest_query_allowed_fits_sqlite(mac, level, leaf):
    assert "results" in mac.json("search", "--", level * MAX_DEPTH + leaf)


def test_matches_only_in_the_trash_are_said(mac):
    answer = mac.json("search", "perime")
    assert [notice["code"] for notice in answer["notices"]] == ["only_discarded"]
    assert letters(mac, answer["suggestions"][0]["query"]) == "E"


def test_explain(mac):
    explanation = mac.json("search", "--explain", "from:me OR date:2023-04 -is:read gros-œu")[
        "explanation"
    ]
    assert explanation == (
        "(from:camille@atelier.example OR during Apr 2023) AND NOT is read AND “gros oeu…”, leaving out Trash and Junk"
    )
