"""Random queries on random stores, against a reference that looks at every message."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailspur.query.operators import OPERATORS
from tests.support.mac import Mac
from tests.support.store import mail

WORDS = ["devis", "devise", "de", "toit", "toiture", "lot", "x", "facture"]
PEOPLE = ["anne", "annette", "bob"]
BOXES = ["inbox", "sent", "trash"]
YEARS = {2021: 1_625_000_000, 2022: 1_656_000_000, 2023: 1_688_000_000}


def random_message(chance, number):
    year = chance.choice(list(YEARS))
    return {
        "subject": chance.choices(WORDS, k=chance.randint(1, 3)),
        "body": chance.choices(WORDS, k=chance.randint(0, 5)),
        "from": [chance.choice(PEOPLE)],
        "to": [chance.choice(PEOPLE)],
        "in": chance.sample(BOXES, chance.choice([1, 1, 2])),
        "unread": chance.random() < 0.3,
        "year": year,
        "date": YEARS[year] + number,
    }


def random_query(chance, depth=0):
    """Its text, and whether a message matches it."""
    kind = chance.random()
    if depth < 3 and kind < 0.35:
        parts = [random_query(chance, depth + 1) for _ in range(chance.randint(2, 3))]
        joiner, rule = chance.choice([(" ", all), (" OR ", any)])
        return f"({joiner.join(text for text, _ in parts)})", lambda m: rule(
            test(m) for _, test in parts
        )
    if kind < 0.5:
        text, test = random_query(chance, depth + 1)
        return f"-{text}", lambda m: not test(m)
    if kind < 0.65:
        year, box = chance.choice(list(YEARS)), chance.choice(BOXES[:2])
        return chance.choice(
            [
                ("is:unread", lambda m: m["unread"]),
                (f"in:{box}", lambda m: box in m["in"]),
                (f"date:{year}", lambda m: m["year"] == year),
                (f"before:{year}", lambda m: m["year"] < year),
            ]
        )
    field = chance.choice(["", "", "subject", "body", "from", "to"])
    phrase = chance.choices(
        PEOPLE if field in ("from", "to") else WORDS, k=chance.choice([1, 1, 1, 2])
    )
    fields = [field] if field else ["subject", "body"]
    text = f'{field}{":" * bool(field)}"{" ".join(phrase)}"'
    return text, lambda m: any(
        f" {' '.join(phrase)} " in f" {' '.join(m[name])} " for name in fields
    )


@pytest.mark.parametrize(("seed", "size"), [(1, 30), (2, 200), (3, 1600)])
def test_results_are_exactly_the_matches(mac, monkeypatch, seed, size):
    monkeypatch.setattr("mailspur.index.upkeep.NEWEST_SLICE", 3)
    chance = random.Random(seed)
    messages = [random_message(chance, number) for number in range(size)]
    for number, m in enumerate(messages):
        people = {"sender": f"{m['from'][0]}@p.example", "to": [f"{m['to'][0]}@p.example"]}
        raw = f"Message-ID: <{number}>\n\n{' '.join(m['body'])}".encode()
        written = mail(
            " ".join(m["subject"]), date=m["date"], raw=raw, message_id=str(number), **people
        )
        for box in m["in"]:
            mac.store.add(written, getattr(mac, box), read=not m["unread"])
    mac.sync()
    mac.env["MAILSPUR_MAIL_ROOT"] = "/nowhere"
    for box in BOXES:  # Excerpts would take most of the time.
        getattr(mac, box).data.rename(getattr(mac, box).data.with_name("Away"))

    for _ in range(80):
        text, test = random_query(chance)
        start = chance.choice(["", "", "d", "de", "to", "dev", "devis", "toitu"])
        expected = [
            number
            for number, m in sorted(enumerate(messages), key=lambda each: -each[1]["date"])
            if test(m)
            and m["in"] != ["trash"]
            and any(word.startswith(start) for word in m["subject"] + m["body"])
        ]
        by_date, best = (
            [
                int(found["message_id"])
                for found in mac.search(f"{text} {start}", "--sort", sort, "--limit", 60)
            ]
            for sort in ("date", "best")
        )
        assert by_date == expected[:60], text
        assert set(best) <= set(expected), text
        assert len(set(best)) == len(best) == len(by_date), text
        # Past the top hits, the first screen is newest first, and so is what follows it.
        assert sorted(best[3:6], key=expected.index) == best[3:6], text
        assert best[9:] == [number for number in expected if number not in best[:9]][:51], text


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("small")).with_one_account()
    mac.receive(mail(), mail("Autre"))
    return mac


PIECES = [
    *(f"{name}:" for name in OPERATORS),
    *"\"“()-*^{}:/.,\\%' \x00\udcff",
    "OR",
    "NOT",
    "me",
    "2023",
    "1",
    "²",
    "devis",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_no_string_crashes_a_search(small, query):
    answer = json.loads(small.run("search", "--json", "--", query).out)
    said = ("bad_query", "no_such_mailbox", "no_such_account", "ambiguous_date", "query_too_big")
    assert "results" in answer or answer["error"]["code"] in said
