"""An exact match for a figure has the same value. What cannot be proved is a near match."""

import random
import string
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mailspur.text.figures import figures_in
from mailspur.text.terms import terms_of
from tests.support.mac import Mac
from tests.support.store import mail

TEXTS = [
    "100 000,00 EUR",
    "10 000 000",
    "£4,310,000",
    "£4,310",
    "7 300 €",
    "6120,75",
    "+212612345678",
    "06 12 34 56 78",
    "12/5/2023",
    "12,50",
    "10:50",
    "10,5 m",
    "17:12",
    "17/12",
    "03:02:21",
    "version 3.2.21",
    "2022-06-15T10:00:00Z",
    "23 mai 2021",
    "3 février 2021",
    "2 mars 2021",
    "03/02/2021",
    "2 150,00",
    "56 €",
    "FA-2023.0412",
    "2916,40EUR",
    "1.8590 le litre",
    "$23K",
    "du 4 au 7 juin 2024",
    "28-03-24",
    "89,90 €",
    "lots 101,102,103",
    "commande 2023.045",
    "1,500 kg",
]


@pytest.fixture(scope="module")
def figures(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("figures")).with_one_account()
    mac.receive(*(mail("x", f"Voir {text} ici", message_id=str(n)) for n, text in enumerate(TEXTS)))
    return mac


def found(mac, query, key="results"):
    return {TEXTS[int(each["message_id"])] for each in mac.json("search", "--", query)[key]}


@pytest.mark.parametrize("end", ["", " "], ids=["typing", "typed"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("10 000 000", ["10 000 000"]),
        ("100000", ["100 000,00 EUR"]),
        ("4310", ["£4,310"]),
        ("4,310.00", ["£4,310"]),
        ("310", []),
        ("7 300,00", ["7 300 €"]),
        ("1,859", ["1.8590 le litre"]),
        ("1859", []),
        ("23,00", []),
        ("2916.4", ["2916,40EUR"]),
        ("+33612345678", ["06 12 34 56 78"]),
        ("00212 612 345 678", ["+212612345678"]),
        ("06 12 34 78 56", []),
        ("56,00", ["56 €"]),
        ("12,50", ["12,50"]),
        ("10.5", ["10,5 m"]),
        ('"10.5"', ["10,5 m"]),
        ("10:50", ["10:50"]),
        ("17/12", ["17/12"]),
        ("3 février 2021", ["3 février 2021"]),
        ("15 juin 2022", ["2022-06-15T10:00:00Z"]),
        ("2022-06-15", ["2022-06-15T10:00:00Z"]),
        ("23.05.21", ["23 mai 2021"]),
        ("045", ["commande 2023.045"]),
        ("28-03-24", ["28-03-24"]),
        ("0412", ["FA-2023.0412"]),
    ],
)
def test_a_figure_finds_its_value_and_no_other(figures, query, end, expected):
    assert found(figures, query + end) == set(expected)


@pytest.mark.parametrize(
    ("query", "near"),
    [
        ("6120 ", "6120,75"),
        ("6120,", "6120,75"),
        ("89 ", "89,90 €"),
        ("7 3", "7 300 €"),
        ("102 ", "lots 101,102,103"),
        ("1,5", "1,500 kg"),
        ("4 juin 2024", "du 4 au 7 juin 2024"),
        ("28/03/2024", "28-03-24"),
        ("150,00", "2 150,00"),
        ("0612345678", "+212612345678"),
        ("+212612345678", "06 12 34 56 78"),
        ("3 février 2021", "03/02/2021"),
    ],
)
def test_what_may_be_the_same_is_a_near_match_that_says_so(figures, query, near):
    assert near in found(figures, query, "near") - found(figures, query)
    assert f"≈ perhaps “{query.strip()}”" in figures.run("search", "--", query).out
    assert any(near[1:] in each["excerpt"] for each in figures.json("search", "--", query)["near"])


@pytest.mark.parametrize(
    ("order", "exact", "near"),
    [
        ("dmy", {"3 février 2021"}, set()),
        ("mdy", {"2 mars 2021"}, set()),
        ("unset", set(), {"3 février 2021", "2 mars 2021"}),
    ],
)
def test_a_date_in_figures_follows_the_date_order(figures, monkeypatch, order, exact, near):
    monkeypatch.setitem(figures.env, "MAILSPUR_DATE_ORDER", order)
    assert found(figures, "03/02/2021") == {"03/02/2021", *exact}
    assert found(figures, "03/02/2021", "near") - {"version 3.2.21"} == near


def test_the_excerpt_shows_the_value_as_it_was_written(mac):
    mac.receive(mail("x", "Le 4 mai, " + "rien de neuf. " * 20 + "Total : £4,310 à régler"))
    assert "Total : £4,310 à régler" in mac.one("4 310,00")["excerpt"]


def test_values_are_found_in_subjects_and_names_of_files(mac):
    mac.receive(mail("Solde 1 250,50", files=[("relevé 2021-05-23 12,50.csv", b"a")]))
    assert mac.one("subject:1250.5 filename:(23 mai 2021) filename:12.5 has:spreadsheet")


@pytest.mark.parametrize("unit", ["1", "1 ", "1.", "12 ", "1,000", "+1 ", "FR12 ", "0-", "1:"])
def test_endless_digits_are_read_in_one_pass(unit):
    text = unit * 50_000
    assert sum(figure.end - figure.start for figure in figures_in(text)) < 10 * len(text)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*"0019 .,:/-+€", "196", "2021", "33", "FR", "mai"])).map("".join))
@example("0.196")
def test_any_text_gives_terms_that_the_index_does_not_split(text):
    terms = terms_of(text, limit=1000).text
    assert not set(terms) & set(string.punctuation)


# The reference below never reads a text: it knows each value because it chose it, and spells it.

FRENCH = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"


def spellings_of_amount(amount):
    english = {f"{amount:,.2f}", f"{amount:.2f}", f"{amount.normalize():,f}"}
    english.add(f"{amount.normalize():f}")
    marks = [",.", " ,", "\u202f,", ".,", "'."]
    return {each.translate(str.maketrans(",.", mark)) for each in english for mark in marks}


def spellings_of_day(day):
    return {
        f"{day:%Y-%m-%d}",
        f"{day:%d/%m/%Y}",
        f"{day.day}/{day.month}/{day:%y}",
        f"{day:%d.%m.%y}",
        f"{day.day} {FRENCH.split()[day.month - 1]} {day.year}",
        f"{day:%B} {day.day}, {day.year}",
        f"{day:%d-%b-%Y}",
    }


def spellings_of_phone(code, number):
    pairs = " ".join(number[n : n + 2] for n in range(1, 9, 2))
    abroad = {f"+{code}{number}", f"+{code} {number[0]} {pairs}", f"00{code} {number[0]} {pairs}"}
    at_home = {f"0{number}", f"0{number[0]} {pairs}", f"0{number[0]} {pairs}".replace(" ", ".")}
    return abroad | at_home if code == 33 else abroad


def confusable_values(chance):
    """Few digits, so that many values have the same ones in the same order."""

    def digits(most):
        return "".join(chance.choices("0012", k=most))

    values = {}
    for _ in range(25):
        amount = Decimal(chance.choice("12") + digits(chance.randint(2, 8))) / 100
        values[amount] = spellings_of_amount(amount)
        day = date(chance.choice([2001, 2010, 2012]), chance.choice([1, 2, 10, 12]), 1)
        day += timedelta(chance.choice([0, 1, 9, 11, 19, 20]))
        values[day] = spellings_of_day(day)
    for _ in range(4):
        number = f"6{digits(8)}"
        values |= {(code, number): spellings_of_phone(code, number) for code in (33, 34, 212)}
        hours, minutes = chance.choice([1, 10, 12]), chance.choice([1, 10, 20])
        values[hours, minutes, "time"] = {f"{hours}:{minutes:02}", f"{hours:02}:{minutes:02}"}
    return {value: sorted(spellings) for value, spellings in values.items()}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_any_spelling_finds_exactly_the_messages_with_that_value(mac, seed):
    chance = random.Random(seed)
    values = confusable_values(chance)
    held = [chance.sample(list(values), 3) for _ in range(120)]
    around = ["soit {} €", "({})", "le {}.", "{}, merci", "réf : {}\n", "EUR {} net"]
    for number, some in enumerate(held):
        text = " et ".join(chance.choice(around).format(chance.choice(values[v])) for v in some)
        mac.store.add(mail("x", text, message_id=str(number)), mac.inbox)
    mac.sync()
    mac.env["MAILSPUR_DATE_ORDER"] = "dmy"

    for value, spellings in values.items():
        # Up to four bare digits are also a word, which finds a year or a part of a reference.
        typed = chance.choice([each for each in spellings if len(each) > 4 or not each.isdigit()])
        expected = {number for number, some in enumerate(held) if value in some}
        assert {int(each["message_id"]) for each in mac.search(f"{typed} ")} == expected, typed
