"""A name stands for an address only if it leaves no choice, and a stranger is pointed out."""

import pytest

from tests.support.drafting import new, write
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

JEAN, HELENE, PAUL = "jean.dupont@toitures.example", "helene@new.example", "paul@x.example"


@pytest.fixture
def people(mac):
    for person, days_ago in [
        (DUPONT, 0),
        ("Hélène Martin <helene@old.example>", 900),
        (f"Hélène Martin <{HELENE}>", 0),
        (f"Paul Martin <{PAUL}>", 900),
        ("Paul Martin-Roy <roy@x.example>", 0),
        ("Ada Byron <ada@home.example>", 0),
        ("Ada Byron <ada@work.example>", 30),
    ]:
        mac.store.add(mail(sender=ME, to=[person], date=APRIL_2023 - days_ago * DAY), mac.sent)
    mac.receive(mail(sender="Dupont Matériaux <news@dupont.example>", bulk=True))
    return mac


@pytest.mark.parametrize(
    ("typed", "addresses"),
    [
        ("dupont", [JEAN]),
        ("HELENE", [HELENE]),
        ("Martin Paul", [PAUL]),
        ("Jean, Hélène", [JEAN, HELENE]),
        ("Dupont; Hélène", [JEAN, HELENE]),
        ("Martin, Paul, Dupont", [PAUL, JEAN]),
        ('"Martin, Paul"', [PAUL]),
        ("dupont, Zoé Roy <z@x.example>", [JEAN, "z@x.example"]),
        ("Dupont, hélène; a@x.example", [JEAN, HELENE, "a@x.example"]),
        ('"Roy, père, et fils" <r@x.example>\ndup', ["r@x.example", JEAN]),
        ("Martin, Zoé <z@x.example>, dupont", ["z@x.example", JEAN]),
    ],
)
def test_a_name_is_the_current_address_of_the_only_one_who_has_it(people, typed, addresses):
    answer = people.json("draft new", "--no-open", "--bcc", typed)
    assert [person["address"] for person in answer["draft"]["bcc"]] == addresses
    assert "stands for" in answer["notices"][0]["message"]


@pytest.mark.parametrize(
    ("typed", "choices"),
    [
        ("martin", [HELENE, PAUL, "roy@x.example"]),
        ("ada", ["ada@home.example", "ada@work.example"]),
    ],
)
def test_one_that_leaves_a_choice_lists_it(people, typed, choices):
    error = people.error("draft new", "--to", f"dupont, {typed}")
    assert error["code"] == "ambiguous_recipient"
    assert error["message"].count("@") == len(choices)
    assert [choice for choice in choices if choice not in error["message"]] == []
    assert people.json("draft list")["drafts"] == []


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("jean.dupont@toit", "bad_address"),
        ("matériaux", "bad_address"),
        ("Dupont, Hélène", "ambiguous_recipient"),
        ("Dupont, Zoé Roy <z@x.example>", "ambiguous_recipient"),
    ],
)
def test_nothing_else_is_guessed(people, typed, code):
    assert people.error("draft new", "--to", typed)["code"] == code


def test_with_no_index_a_name_says_why_it_is_not_found_and_an_address_works(mac):
    assert "There is no index yet." in mac.error("draft new", "--to", "dupont")["message"]
    (person,) = new(mac, "--to", "Roy, Zoé Marie <z@x.example>")["to"]
    assert person["name"] == "Roy, Zoé Marie"


def test_files_for_a_stranger_are_pointed_out_however_they_come_together(people):
    def strangers(*arguments):
        notices = people.json(*arguments)["notices"]
        return [notice["message"] for notice in notices if notice["code"] == "new_recipient"]

    file, typo = write(people, "Salaires.xlsx"), "jean.dupont@toiture.example"
    warning = [f"You have never exchanged mail with {typo}."]
    known = ["--to", JEAN.upper(), "--cc", "camille+archive@atelier.example, news@dupont.example"]
    assert strangers("draft new", "--no-open", *known, file) == []
    assert strangers("draft new", "--no-open", *known, "--bcc", typo, file) == warning
    assert strangers("draft new", "--no-open", "--to", typo) == []
    assert strangers("draft attach", new(people, "--to", typo)["path"], file) == warning
    assert strangers("draft edit", new(people, file)["path"], "--to", typo) == warning
