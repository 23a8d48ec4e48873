"""The same thing written another way is a match, in both directions, and nothing else is."""

import pytest

from mailspur.query.word_forms import other_numbers
from tests.support.mac import Mac
from tests.support.store import mail

SAME = {
    "work": ["travail", "travaux"],
    "company": ["company", "companies"],
    "horse": ["cheval", "chevaux"],
    "office": ["bureau", "bureaux"],
    "minutes": ["compte-rendu", "comptes-rendus"],
    "child": ["child", "children"],
    "phone": [
        "06 12 34 56 78",
        "0612345678",
        "06.12.34.56.78",
        "+33 6 12 34 56 78",
        "+33612345678",
        "+33 (0)6 12 34 56 78",
        "0033 612 345 678",
    ],
    "london": ["020 7946 0958", "+44 20 7946 0958", "02079460958", "+442079460958"],
    "america": ["(415) 555-0132", "+1 415 555 0132", "4155550132"],
    "iban": ["FR76 3000 6000 0112 3456 7890 189", "FR7630006000011234567890189"],
    "british iban": ["GB29 NWBK 6016 1331 9268 19", "GB29NWBK60161331926819"],
    "siret": ["732 829 320 00074", "73282932000074", "732829320 00074"],
    "amount": ["12 450,50", "12450.50", "12,450.50", "12\u202f450,50 €", "12.450,5"],
    "million": ["1 245 050", "1245050"],
    "date": ["3 février 2021", "03/02/2021", "2021-02-03", "February 3rd, 2021", "3 Feb 2021"],
    "first": ["1er août 2019", "1/8/2019", "01/08/19"],
    "apostrophe": ["O’Brien", "OBrien", "O'Brien"],
    "umlaut": ["Müller", "Mueller"],
}
OTHERS = ["ouvre", "moi", "new", "cest", "2 mars 2021", "06 12 34 56 79"]


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("forms")).with_one_account()
    mac.env["MAILSPUR_DATE_ORDER"] = "dmy"
    texts = [text for same in SAME.values() for text in same] + OTHERS
    mac.receive(
        *(
            mail("x", f"Voir {text} ici.", message_id=f"{n}@x.example")
            for n, text in enumerate(texts)
        ),
        mail("x", sender="Sean O'Brien <sean@x.example>"),
        mail("x", sender="Jörg Müller <j@x.example>"),
        mail("Pièce", files=[("note.txt", b"Les vitraux : 7 310,20")]),
    )
    return mac


def bodies(mac, query):
    found = [mac.json("show", result["id"])["message"]["body"] for result in mac.search(query)]
    return {body.removeprefix("Voir ").removesuffix(" ici.") for body in found} - {"Bonjour"}


@pytest.mark.parametrize("kind", SAME)
def test_each_form_finds_all_the_others_and_no_more(indexed, kind):
    for typed in SAME[kind]:
        assert bodies(indexed, f"{typed} ") == set(SAME[kind]), typed


@pytest.mark.parametrize("typed", ["oeuvre", "mois", "news", "c'est", "124,50"])
def test_what_only_looks_alike_is_no_match(indexed, typed):
    assert indexed.search(f"{typed} ") == []


def test_quotes_and_exclusions_mean_the_typed_form(indexed):
    assert bodies(indexed, '"travaux"') == {"travaux"}
    assert bodies(indexed, "travail -travaux") == {"travail"}
    assert bodies(indexed, '"0612345678"') == {"0612345678"}


def test_forms_are_sought_in_files_senders_and_named_places(indexed):
    assert [file["name"] for file in indexed.json("files", "vitrail 7310.20")["results"]] == [
        "note.txt"
    ]
    assert indexed.one("vitrail")["matched_file"] == "note.txt"
    assert indexed.one("from:obrien")["from"]["name"] == "Sean O'Brien"
    assert indexed.one("de:joerg")["from"]["name"] == "Jörg Müller"
    assert len(indexed.search("voir 12 450,50 ici")) == len(SAME["amount"])
    assert len(indexed.search("body:(12 450,50)")) == len(SAME["amount"])


def test_the_forms_are_explained_and_the_one_found_is_in_the_excerpt(indexed):
    answer = indexed.json("search", "--explain", "chevaux ")
    assert "“chevaux” (or “cheval”)" in answer["explanation"]
    assert {result["excerpt"] for result in answer["results"]} == {
        "Voir cheval ici.",
        "Voir chevaux ici.",
    }


def test_plurals_without_an_index():
    assert "analyses" in other_numbers("analysis")
    assert "tax" in other_numbers("taxes")
    assert "clas" not in other_numbers("class")


def test_a_number_is_read_apart_from_another_beside_it(mac):
    mac.receive(mail("Tarif 2023", "appelez le 0612345678, soit 12450.50"))
    assert mac.subjects("06 12 34 56 78 2023") == mac.subjects("2023 12 450,50") == ["Tarif 2023"]
