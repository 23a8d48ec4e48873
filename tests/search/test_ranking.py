"""What comes first among the matches."""

import time

import pytest

from mailspur.text.signatures import without_signature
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


FILLER = "et la suite du texte " * 300


def crowd(count, subject, body, **more):
    return [aged(n + 1, f"{subject} {n}", body, **more) for n in range(count)]


@pytest.mark.parametrize(
    ("subject", "body"),
    [("Lot", f"devis {FILLER} toiture"), ("Notes sur le devis de la toiture du lot", "")],
    ids=["in long texts", "in long subjects"],
)
def test_old_mail_is_a_candidate_behind_hundreds_of_newer_matches(mac, subject, body):
    old = [aged(3000, "Devis toiture Moreau"), aged(3001, "Suite", "le devis de la toiture")]
    mac.receive(*old, *crowd(250, subject, body))
    assert mac.subjects("devis toiture")[0] == "Devis toiture Moreau"
    if body:
        assert mac.subjects("devis toiture")[1] == "Suite"
    assert mac.json("search", "devis toiture pdf")["near"][0]["subject"] == "Devis toiture Moreau"


def test_with_several_words_the_first_screen_has_the_nine_best_and_pages_do_not_repeat(mac):
    best = [aged(2000 + n, f"Devis toiture {n}") for n in range(9)]
    mac.receive(*best, *crowd(12, "Lot", f"devis {FILLER} toiture"))
    found = mac.subjects("devis toiture")
    assert found == [each.subject for each in best] + [f"Lot {n}" for n in range(12)]
    pages = [
        mac.json("search", "--limit", 4, "--offset", n, "devis toiture") for n in range(0, 24, 4)
    ]
    assert [result["subject"] for page in pages for result in page["results"]] == found
    assert mac.subjects("devis toiture", "--sort", "date")[0] == "Lot 0"


SIGNED = "Bien reçu.\n\nCordialement,\nNoé\nZinguerie du Lac"


@pytest.mark.parametrize("body", ["Merci.\n\n> la zinguerie", SIGNED], ids=["quoted", "signed"])
@pytest.mark.parametrize("count", [3, 90])
def test_own_words_beat_newer_quotations_and_signatures(mac, body, count):
    own = aged(400, "Question", f"Et la zinguerie ? {FILLER[:300]}")
    mac.receive(own, *crowd(count, "Re: Lot", body, sender=OTHER))
    found = mac.subjects("zinguerie")
    assert (found[0], len(found)) == ("Question", count + 1)


@pytest.mark.parametrize(
    ("body", "typed", "excerpt"),
    [
        ("> la lucarne de hier\nUne lucarne suffit.", "lucarne", "Une lucarne suffit."),
        (SIGNED, "noé", "Bien reçu."),
        (SIGNED, "lac", "Noé Zinguerie du Lac"),
        (f"{SIGNED}\n\nPS : le lac déborde", "lac", "PS : le lac déborde"),
    ],
)
def test_the_excerpt_is_what_the_sender_wrote_if_that_can_tell_why(mac, body, typed, excerpt):
    mac.receive(mail("Re: Lot", body, sender=OTHER))
    assert mac.one(typed)["excerpt"].endswith(excerpt)


@pytest.mark.parametrize(
    "signature",
    [
        "Cordialement, Paul",
        "Bonne journée,\nPaul GIRARD - Gérant",
        "P. Girard",
        "Paul Girard | Conducteur de travaux",
        "Cordialement / Best regards\nP.G.",
        "-- ",
    ],
)
def test_where_a_signature_starts(signature):
    own = "Bonjour,\nPaul Durand viendra lundi.\n"
    assert without_signature(f"{own}{signature}\nZinguerie du Lac", "Paul Girard") == own


def test_the_order_and_the_form_of_the_words_do_not_shut_old_mail_out(mac):
    old = [
        aged(3000, "Planning gymnase"),
        aged(3001, "Suite", "Les désamiantages, les démolitions"),
    ]
    signed = "Vu.\n-- \nDésamiantage démolition"
    mac.receive(*old, *crowd(400, "Planning hebdo gymnase", signed))
    assert mac.subjects("gymnase planning")[0] == "Planning gymnase"
    assert mac.subjects("désamiantage démolition")[0] == "Suite"


def test_a_newsletter_named_after_a_trade_leaves_a_top_hit_to_people(mac):
    paper = "Le Moniteur du Bardage <l@moniteur.example>"
    mac.receive(aged(90, "Lot", "le bardage"), *crowd(12, "Numéro", "", sender=paper, bulk=True))
    assert mac.subjects("bardage")[:3] == ["Numéro 0", "Numéro 1", "Lot"]


SHOP = "SNCF <offres@sncf.example>"


def test_people_come_before_newsletters_unless_the_query_names_one(mac):
    mac.receive(
        aged(900, "Situation", f"{FILLER} retenue de garantie, voir Batiweb"),
        *crowd(4, "Retenue de garantie", "", sender="Batiweb <l@batiweb.example>", bulk=True),
    )
    assert mac.subjects("retenue de garantie")[0] == "Situation"
    assert mac.subjects("batiweb garantie")[0] == "Retenue de garantie 0"
    assert mac.subjects("batiweb")[0] == "Retenue de garantie 0"


def test_a_ticket_comes_before_the_adverts_of_its_shop(mac):
    ticket = aged(300, "Votre billet", "Lyon, Paris", sender="SNCF <noreply@sncf.example>")
    mac.receive(ticket, *crowd(4, "Paris", "", sender=SHOP, bulk=True))
    assert mac.subjects("sncf paris")[0] == "Votre billet"


def test_a_post_to_a_list_is_no_newsletter(mac):
    raw = b"List-Id: <l.example>\nList-Post: <mailto:l@l.example>\n\n"
    mac.receive(aged(9, "Lot", f"{FILLER} toiture"), aged(10, "Toiture", raw=raw, message_id=""))
    assert mac.subjects("toiture")[0] == "Toiture"
