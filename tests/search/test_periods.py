"""When a message came, said among the words or after `date:`."""

import plistlib
import time
from datetime import date, timedelta

import pytest

from mailspur.index.reader import Index
from mailspur.query.parser import parse
from mailspur.query.periods import spoken_period
from mailspur.search.resolve import resolve
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, DAY, mail


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("periods")).with_one_account()
    mac.receive(
        mail("Ancien", "ardoises en avril 2023 ou hier", date=APRIL_2023 - 900 * DAY),
        mail("Devis", "ardoises zinguerie lucarne"),
        mail("Relance", "ardoises zinguerie", date=APRIL_2023 + DAY),
        mail("Compilation", date=APRIL_2023 + 40 * DAY),
        mail("Veille", "ardoises", date=int(time.time()) - DAY),
    )
    return mac


def test_a_period_among_the_words_finds_its_mail_and_those_words(dated):
    assert set(dated.subjects("ardoises avril 2023")) == {"Devis", "Relance", "Ancien"}
    assert set(dated.subjects("ardoises hier")) == {"Veille", "Ancien"}
    assert dated.subjects("date:yesterday") == dated.subjects("date:hier") == ["Veille"]
    assert dated.subjects('ardoises "hier"') == ["Ancien"]
    assert "during Apr 2023" in dated.run("search", "ardoises in April 2023").out


def test_a_near_match_may_lack_the_period(dated):
    (near,) = dated.json("search", "zinguerie lucarne mai 2023")["near"]
    assert (near["subject"], near["missing"], near["corrected"]) == ("Devis", ["mai 2023"], {})


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("date:2023-04-11..2023-04-12", {"Devis", "Relance"}),
        ("date:2023-04-12..2023-05", {"Relance", "Compilation"}),
        ("date:..2023-04-11", {"Ancien", "Devis"}),
        ("date:2023-05..", {"Compilation", "Veille"}),
    ],
)
def test_a_range_includes_both_ends_and_may_lack_one(dated, query, expected):
    assert set(dated.subjects(query)) == expected


@pytest.mark.parametrize(
    ("said", "first", "after"),
    [
        ("last week", date(2023, 12, 25), date(2024, 1, 1)),
        ("la semaine dernière", date(2023, 12, 25), date(2024, 1, 1)),
        ("le mois dernier", date(2023, 12, 1), date(2024, 1, 1)),
        ("l’an dernier", date(2023, 1, 1), date(2024, 1, 1)),
        ("aujourd’hui", date(2024, 1, 3), date(2024, 1, 4)),
        ("septembre", date(2023, 9, 1), date(2023, 10, 1)),
        ("in January", date(2024, 1, 1), date(2024, 2, 1)),
        ("le 14 décembre", date(2023, 12, 14), date(2023, 12, 15)),
        ("Jan 3rd", date(2024, 1, 3), date(2024, 1, 4)),
        ("4 janv.", date(2023, 1, 4), date(2023, 1, 5)),
        ("29 février", date(2020, 2, 29), date(2020, 3, 1)),
        ("14/12", date(2023, 12, 14), date(2023, 12, 15)),
        ("avant-hier", date(2024, 1, 1), date(2024, 1, 2)),
    ],
)
def test_spoken_periods(said, first, after):
    period = spoken_period(said, today=date(2024, 1, 3))
    assert (period.first_day, period.day_after) == (first, after)


@pytest.mark.parametrize("said", ["mar", "sept", "31 février", "24/7", "12.10", "mars 12"])
def test_what_may_be_something_else_is_no_period_among_the_words(said):
    assert spoken_period(said, today=date(2024, 1, 3)) is None


def test_a_month_or_a_day_without_its_year_is_the_latest(mac):
    day = (date.today() - timedelta(days=100)).replace(day=14)
    month, noon = day.strftime("%B"), int(time.mktime(day.timetuple())) + DAY // 2
    mac.receive(
        mail("Facture du mois", date=noon),
        mail("Facture d’avant", date=noon - 365 * DAY),
        mail("Facture d’après", f"Rappel : {month}", date=noon + 60 * DAY),
    )
    assert mac.subjects(f"facture {month}") == ["Facture du mois", "Facture d’après"]
    for when in (f"14 {month}", f"date:{month}", f"date:14 {month}", f"date:14/{day.month}"):
        assert mac.subjects(f"facture {when}") == ["Facture du mois"], when
    assert mac.subjects(f"date:{month} {day.year - 1} facture") == ["Facture d’avant"]
    assert mac.subjects(f"before:14 {month} {day.year}") == ["Facture d’avant"]
    assert mac.json("search", f"facture {month}")["near"][0]["subject"] == "Facture d’avant"
    assert mac.subjects(f"facture {month[:5]}")[0] == "Facture du mois"
    assert mac.subjects(f"-date:14 {month} -date:14 {month} {day.year - 1}") == ["Facture d’après"]
    assert mac.subjects(f"date:14 {month} OR date:1 mai 1999") == ["Facture du mois"]
    assert mac.subjects(f"date:{month}..{day.year - 1}-{day.month}") == ["Facture d’avant"]


@pytest.mark.parametrize(
    ("preferences", "setting", "read_as"),
    [
        ({"AppleLocale": "fr_FR"}, "", "3 Apr 2023"),
        ({"AppleLocale": "en_US"}, "unset", "4 Mar 2023"),
        ({"AppleLocale": "en_US@rg=frzzzz"}, "", "3 Apr 2023"),
        ({"AppleLocale": "en_US", "AppleICUDateFormatStrings": {"1": "dd/MM/y"}}, "", "3 Apr 2023"),
        ({"AppleLocale": "fr_FR"}, "mdy", "4 Mar 2023"),
        ({"AppleLocale": "fr_CA"}, "", "is ambiguous"),
        ({}, "", "is ambiguous"),
    ],
)
def test_the_date_order_is_that_of_the_macs_region(mac, preferences, setting, read_as):
    mac.receive(mail())
    path = mac.folder / "Library/Preferences/.GlobalPreferences.plist"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(plistlib.dumps(preferences, fmt=plistlib.FMT_BINARY))
    mac.env["MAILSPUR_DATE_ORDER"] = setting
    result = mac.run("search", "date:03/04/2023")
    assert read_as in (result.out or result.err).splitlines()[0]


@pytest.mark.parametrize("whole", ["date:14 décembre 2023 devis", "date:1er mars..2 avril"])
def test_a_date_in_several_words_is_no_error_while_it_is_typed(dated, monkeypatch, whole):
    for name, value in dated.env.items():
        monkeypatch.setenv(name, value)
    for length in range(len("date:"), len(whole) + 1):
        with Index() as index:
            assert resolve(parse(whole[:length]), index).parsed.terms[0].operator.name == "date"
