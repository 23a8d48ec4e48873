"""What is offered when little or nothing matches: near matches, and other spellings."""

import pytest

from tests.support.alfred import Alfred
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, DAY, mail

MARTIN = "Hélène Martin <martin@cabinet.example>"


@pytest.fixture(scope="module")
def roof(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("near")).with_one_account()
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
    mac.receive(*(mail(f"N{n}", "ardoises zinc lucarne"[: 21 if n < 7 else 13]) for n in range(20)))
    assert len(near(mac, "ardoises zinc lucarne")) == 2
    assert mac.json("search", "--offset", 7, "ardoises zinc lucarne")["near"] == []
    assert mac.json("search", "--limit", 3, "ardoises ")["total"] == 20


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("atestation urssaf", "attestation urssaf"),
        ("vigilence", "vigilance"),
        ("attestasoin", "attestation"),
        ("edvis", "devis"),
    ],
)
def test_the_nearest_spelling_is_offered_apart_from_results(demo, typed, meant):
    answer = demo.json("search", typed)
    assert answer["results"] == []
    assert [suggestion["query"] for suggestion in answer["suggestions"]] == [meant]


def test_a_word_of_deleted_mail_is_not_suggested(mac):
    mac.store.remove(mac.receive(mail(body="amiante"), mail("Autre"))[0])
    mac.sync()
    assert mac.json("search", "amainte")["suggestions"] == []


LONG = "et la suite du texte " * 300


def others(count):
    return [mail(f"Autre {n}", "le chantier avance", date=APRIL_2023 + n) for n in range(count)]


def test_a_strong_one_takes_a_row_of_the_first_screen_from_a_weak_exact_match(workflow, mac):
    weak = [mail(f"Lot {n}", f"devis {LONG} toiture pdf", date=APRIL_2023 + n) for n in range(12)]
    mac.receive(mail("Devis toiture", date=APRIL_2023 - 900 * DAY), *weak)
    assert near(mac, "devis toiture pdf") == [("Devis toiture", ["pdf"], {})]
    assert sorted(mac.subjects("devis toiture pdf")) == sorted(each.subject for each in weak)
    assert mac.json("search", "--sort", "date", "devis toiture pdf")["near"] == []
    rows = Alfred(workflow, mac.env).keyword("mail devis toiture pdf").items
    assert (len(rows), rows[8]["title"]) == (13, "Devis toiture")
    assert rows[8]["subtitle"].startswith("≈ lacks “pdf”")


def test_a_row_is_not_earned_by_a_common_word_or_by_chance(mac):
    mac.receive(mail("Revue", f"lucarne {LONG * 9} chantier"), mail("Lot", "bardage"), *others(200))
    assert near(mac, "chantier xyzzy") == []
    assert near(mac, "lucarne chantier xyzzy") == []
    assert near(mac, "bardage chantier") == [("Lot", ["chantier"], {})]


def test_a_slip_is_mended_even_if_someone_else_has_made_it(mac):
    mac.receive(mail("Réception du chantier"), mail("Réception"), mail("Hôtel", "la recepiton"))
    assert near(mac, "recepiton chantier")[0] == (
        "Réception du chantier",
        ["recepiton"],
        {"recepiton": "reception"},
    )


def test_a_short_form_stands_for_a_much_longer_word_only(mac):
    mac.receive(mail("Rénovation"), mail("Formation"), mail("Excellent"), mail("Reseller"))
    assert near(mac, "réno ") == [("Rénovation", ["réno"], {"réno": "renovation"})]
    assert near(mac, "format ") == near(mac, "excel ") == near(mac, "résilier ") == []


@pytest.mark.parametrize("kept", [0, 1])
def test_an_exact_match_in_trash_is_mentioned_first(workflow, mac, kept):
    mac.store.add(mail("Devis bornes recharge"), mac.trash)
    mac.receive(mail("Bornes de recharge"), *[mail("Devis", "bornes, recharge")][:kept])
    titles = Alfred(workflow, mac.env).keyword("mail devis bornes recharge").titles
    assert titles[kept].endswith("matches are in Trash or Junk.")
    assert titles[kept + 1 :] == ["Bornes de recharge"]
    assert "in Trash or Junk" in mac.run("search", "devis bornes recharge").out.splitlines()[0]


def test_an_old_file_is_near_by_its_name_behind_newer_ones_with_the_words_inside(mac):
    newer = [
        mail(f"Lot {n}", files=[("a.txt", f"devis {n} toiture".encode())], date=APRIL_2023 + n)
        for n in range(60)
    ]
    mac.receive(mail("Lot", files=[("Devis toiture.txt", b"x")], date=APRIL_2023 - DAY), *newer)
    assert near(mac, "devis toiture ardoise", "files")[0] == ("Devis toiture.txt", ["ardoise"], {})
