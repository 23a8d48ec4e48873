"""When a message came, said among the words or after `date:`."""

import time
from datetime import date

import pytest

from mailspur.query.periods import spoken_period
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
        ("avant-hier", date(2024, 1, 1), date(2024, 1, 2)),
    ],
)
def test_spoken_periods(said, first, after):
    period = spoken_period(said, today=date(2024, 1, 3))
    assert (period.first_day, period.day_after) == (first, after)
