"""What comes first among the matches."""

import time

import pytest

from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

NOW = int(time.time())
OTHER = "Noé <noe@macon.example>"


def aged(days, *arguments, **more):
    return mail(*arguments, date=NOW - days * DAY, **more)


def test_mail_from_a_person_beats_mail_that_mentions_them(mac):
    mentions = [aged(days, "Dossier Dupont", sender=OTHER) for days in range(1, 80)]
    mac.receive(aged(3000, "Ancien Dupont"), aged(2000, "Dernier"), *mentions)
    assert mac.subjects("dupont")[:2] == ["Dernier", "Ancien Dupont"]


def test_an_exact_subject_from_ten_years_ago_wins(mac):
    newer = [aged(days, f"Notes sur le bail commercial du lot {days}") for days in range(30, 130)]
    mac.receive(aged(3650, "Re: Bail commercial"), *newer)
    assert mac.subjects("bail commercial")[0] == "Re: Bail commercial"
    assert mac.subjects("bail commercial", "--sort", "date")[-1] == "Re: Bail commercial"
    assert "Re: Bail commercial" not in mac.subjects("bail commercial after:2000 subject:notes")


def test_a_file_name_outweighs_the_body_and_the_rest_is_newest_first(mac):
    mac.receive(
        aged(400, "Pièce", files=[("kbis.bin", b"x")]),
        *(aged(n, f"N{n}", "le kbis") for n in range(1, 6)),
    )
    results = mac.search("kbis")
    assert [message["subject"] for message in results] == ["Pièce", "N1", "N2", "N3", "N4", "N5"]
    assert [message["top_hit"] for message in results] == [True] * 3 + [False] * 3


def test_bulk_mail_sinks(mac):
    mac.receive(
        aged(60, "Votre toiture"), *(aged(days, "Promo toiture", bulk=True) for days in range(1, 6))
    )
    assert mac.subjects("toiture")[0] == "Votre toiture"


@pytest.mark.parametrize("typed", ["cheval ", "cheval"], ids=["whole", "half typed"])
@pytest.mark.parametrize("others", [5, 60])
def test_the_form_typed_beats_newer_mail_with_another_form(mac, typed, others):
    newer = [aged(days, f"Lot {days}", "les chevaux") for days in range(1, others + 1)]
    mac.receive(aged(others + 1, "Lot ancien", "le cheval"), *newer)
    assert mac.subjects(typed)[0] == "Lot ancien"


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
