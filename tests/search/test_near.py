"""Near matches, periods among the words, and what a first screen holds."""

import time
from datetime import date

import pytest

from mailspur.query.periods import spoken_period
from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

MARTIN = "Hélène Martin <martin@cabinet.example>"


@pytest.fixture
def roof(mac):
    mac.receive(
        mail("Devis", "ardoises zinguerie lucarne", files=[("plan.txt", b"charpente faitage")]),
        mail("Relance", "ardoises zinguerie", sender=MARTIN, date=APRIL_2023 + DAY),
        mail("Compilation", "we are compiling it", date=APRIL_2023 + 40 * DAY),
    )
    return mac


def near(mac, query, command="search"):
    answer = mac.json(command, "--", query)
    return [
        (each.get("subject") or each["name"], each["missing"], each["corrected"])
        for each in answer["near"]
    ]


def test_they_come_apart_from_the_results_and_say_what_they_lack(roof):
    assert roof.subjects("ardoises zinguerie lucarne") == ["Devis"]
    assert near(roof, "ardoises zinguerie lucarne") == [("Relance", ["lucarne"], {})]
    assert near(roof, "lucrane") == [("Devis", ["lucrane"], {"lucrane": "lucarne"})]
    assert near(roof, "compiled") == [("Compilation", ["compiled"], {"compiled": "compiling"})]
    assert near(roof, "the mail from martin about zinguerie")[0] == (
        "Relance",
        ["the", "mail", "from", "about"],
        {},
    )
    assert near(roof, "charpente faitage poutre", "files") == [("plan.txt", ["poutre"], {})]
    assert "≈ lacks “lucarne”" in roof.run("search", "ardoises zinguerie lucarne").out


@pytest.mark.parametrize(
    "binding",
    ["from:dupont", "-relance", '"lucarne"', "date:2023-04-11", "subject:devis", "has:attachment"],
)
def test_operators_quotes_and_exclusions_bind(roof, binding):
    assert [subject for subject, *_ in near(roof, f"{binding} zinguerie ardoises poutre")] == [
        "Devis"
    ]


@pytest.mark.parametrize(
    "query", ["xyzzy plugh", "xyzzy plugh frobnitz ardoises", "the mail about xyzzy"]
)
def test_nonsense_gets_no_match(roof, query):
    answer = roof.json("search", query)
    assert (answer["results"], answer["near"], answer["total"]) == ([], [], 0)
    assert answer["notices"][0]["message"].startswith("No match")


def test_they_only_fill_nine_rows_of_the_first_page(mac):
    mac.receive(*(mail(f"N{n}", "ardoises zinc" if n < 7 else "ardoises") for n in range(20)))
    assert len(near(mac, "ardoises zinc ")) == 2
    assert mac.json("search", "--offset", 7, "ardoises zinc ")["near"] == []
    assert mac.json("search", "--limit", 3, "ardoises ")["total"] == 20


def test_a_period_among_the_words_finds_its_mail_and_those_words(roof):
    now = int(time.time())
    roof.receive(mail("Prévu", "ardoises en avril 2023 ou hier", date=now - 900 * DAY))
    roof.receive(mail("Veille", "ardoises", date=now - DAY))
    assert set(roof.subjects("ardoises avril 2023")) == {"Devis", "Relance", "Prévu"}
    assert set(roof.subjects("ardoises hier")) == {"Veille", "Prévu"}
    assert roof.subjects("date:yesterday") == roof.subjects("date:hier") == ["Veille"]
    assert roof.subjects('ardoises "hier"') == ["Prévu"]
    assert "during Apr 2023" in roof.run("search", "ardoises in April 2023").out
    assert near(roof, "zinguerie lucarne mai 2023") == [("Devis", ["mai 2023"], {})]


@pytest.mark.parametrize(
    ("said", "first", "after"),
    [
        ("last week", date(2023, 12, 25), date(2024, 1, 1)),
        ("la semaine dernière", date(2023, 12, 25), date(2024, 1, 1)),
        ("le mois dernier", date(2023, 12, 1), date(2024, 1, 1)),
        ("l’an dernier", date(2023, 1, 1), date(2024, 1, 1)),
        ("aujourd’hui", date(2024, 1, 3), date(2024, 1, 4)),
        ("avant-hier", date(2024, 1, 1), date(2024, 1, 2)),
    ],
)
def test_spoken_periods(said, first, after):
    period = spoken_period(said, today=date(2024, 1, 3))
    assert (period.first_day, period.day_after) == (first, after)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("date:2023-04-11..2023-04-12", {"Devis", "Relance"}),
        ("date:2023-04-12..2023-05", {"Relance", "Compilation"}),
        ("date:..2023-04-11", {"Devis"}),
        ("date:2023-05..", {"Compilation"}),
        ("de:martin", {"Relance"}),
        ("a\u0300:me objet:devis", {"Devis"}),
        ("label:inbox -objet:devis", {"Relance", "Compilation"}),
    ],
)
def test_ranges_and_other_names_of_operators(roof, query, expected):
    assert set(roof.subjects(query)) == expected


def test_a_message_is_found_by_its_id_or_link(roof):
    message = roof.one("relance")
    for typed in (message["message_id"], f"<{message['message_id']}>", message["link"]):
        assert roof.subjects(f"id:{typed}") == ["Relance"]
    assert roof.error("search", "date:2024..2023 ")["code"] == "bad_query"


def newsletter(number):
    raw = b"List-Id: <news.bati.example>\n\ntoiture"
    return mail(
        "Toiture", raw=raw, message_id="", sender="Bâti <l@bati.example>", date=APRIL_2023 + number
    )


@pytest.mark.parametrize("count", [20, 69, 230])
def test_bulk_mail_never_pushes_a_correspondent_off_the_first_screen(mac, count):
    mac.store.add(mail("Bonjour", sender=ME, to=[DUPONT]), mac.sent)
    old = [
        mail(f"Ancien {n}", "la toiture " + "et " * 900, date=APRIL_2023 - n * 400 * DAY)
        for n in range(4)
    ]
    mac.receive(*old, *map(newsletter, range(1, count + 1)))
    found = mac.subjects("toiture -subject:bonjour")
    assert {each.subject for each in old} <= set(found[:9])
    assert (len(found), len(mac.search("is:bulk"))) == (count + 4, count)
    pages = [
        mac.json("search", "--limit", 5, "--offset", n, "toiture -subject:bonjour")
        for n in range(0, 20, 5)
    ]
    assert [result["subject"] for page in pages for result in page["results"]] == found[:20]


def test_in_alfred_a_conversation_is_one_row_that_says_the_words(workflow, mac):
    question = mail("Lot 4", "Et les gouttières ?", sender=MARTIN, date=APRIL_2023 + 1)
    quoting = "Oui.\n> Et les gouttières ?"
    replies = [
        mail(f"Re: Lot 4 ({n})", quoting, references=[question.message_id], date=APRIL_2023 + n)
        for n in (2, 3)
    ]
    mac.receive(question, *replies, mail("Zinc", "gouttières posées"))
    alfred = Alfred(workflow, mac.env).keyword("mail gouttiere ")
    assert sorted(alfred.titles) == ["Lot 4", "Zinc"]
    assert "3 messages" in alfred.item("Lot 4")["subtitle"]
    assert len(mac.search("gouttiere ")) == 4
    assert alfred.type("dupont ").titles[0] == "Re: Lot 4 (3)"

    alfred.type("gouttieres posees cuivre")
    assert alfred.titles[:2] == ["Zinc", "No exact match. These come nearest."]
    assert alfred.item()["subtitle"].startswith("≈ lacks “cuivre” · Jean Dupont")


def test_in_alfred_typing_after_paging_returns_to_the_first_page(workflow, mac):
    mac.receive(*(mail(f"N{n}", "ardoises", date=APRIL_2023 + n) for n in range(25)))
    alfred = Alfred(workflow, mac.env).keyword("mail ardo")
    assert alfred.settle().item("More results")["subtitle"] == "Page 2 · 25 matches"
    assert alfred.enter("More results").titles[0] == "N4"
    assert alfred.type(f"{alfred.query}i").titles[0] == "N24"
    assert alfred.enter("More results").titles[0] == "N4"


def test_has_link(mac):
    html = '<a href="https://suivi.example/x?utm_source=a">Suivre</a>'
    mac.receive(mail("Lien", "", html=html), mail("Nu", "voir https://a.example"), mail("Rien"))
    assert sorted(mac.subjects("has:link")) == ["Lien", "Nu"]
