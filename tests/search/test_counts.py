"""Counts, mailboxes and people, which come from the index alone."""

import shutil

import pytest

from tests.support.alfred import Alfred
from tests.support.launchers import answer, choose, offer, titles
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

NEW_YEAR_IN_PARIS = 1_704_063_600
JEAN = DUPONT.partition("<")[2].removesuffix(">")


def groups(mac, by, query=""):
    return [(each["key"], each["count"]) for each in mac.json("count", "--by", by, query)["groups"]]


def test_each_grouping_of_an_index_whose_store_is_gone(mac):
    home = mac.store.add_mailbox(mac.store.add_account("Home"), "INBOX")
    twice = mail("Facture", sender="Noé <Noe@Brun.example>", date=NEW_YEAR_IN_PARIS)
    mac.store.add(twice, home, read=False)
    mac.store.add(mail("Facture"), mac.trash)
    mac.receive(twice, mail("Facture", date=NEW_YEAR_IN_PARIS - 1), mail("Facture"), mail())
    shutil.rmtree(mac.store.root)

    assert groups(mac, "sender", "facture") == [(JEAN, 2), ("noe@brun.example", 1)]
    assert groups(mac, "domain") == [(JEAN.partition("@")[2], 3), ("brun.example", 1)]
    assert groups(mac, "month", "facture") == [("2023-04", 1), ("2023-12", 1), ("2024-01", 1)]
    assert groups(mac, "year", "in:anywhere") == [("2023", 4), ("2024", 1)]
    assert groups(mac, "account") == [("Work", 4), ("Home", 1)]
    assert groups(mac, "mailbox", "account:home") == [("Home ▸ INBOX", 1)]
    assert (
        mac.run("count", "--by=sender", "noe").out
        == "      1  Noé <noe@brun.example>\n      1  in all\n"
    )
    assert [mac.error("count", query)["code"] for query in ("after:202", "€")] == [
        "bad_query",
        "no_words",
    ]
    assert [tuple(each.values()) for each in mac.json("mailboxes")["mailboxes"]] == [
        ("Home", "INBOX", "inbox", 1, 1),
        ("Work", "INBOX", "inbox", 4, 0),
        ("Work", "Chantiers/Rénovations", "", 0, 0),
        ("Work", "Sent", "sent", 0, 0),
        ("Work", "Trash", "trash", 1, 0),
    ]


def test_a_count_goes_past_the_thousand_where_a_search_stops(mac):
    for n in range(1001):
        mac.store.add(mail(date=APRIL_2023 + n), mac.inbox, file="none")
    mac.sync()
    assert (mac.json("count", "devis")["total"], groups(mac, "year")) == (1001, [("2023", 1001)])


@pytest.fixture
def moved_house(mac):
    """Jean has an old address and a new one. A service and a stranger use his name."""
    old, new = "DUPONT Jean <jean@ancien.example>", "Jean Dupont <jd@neuf.example>"
    for years, address in ((0, old), (2, new)):
        date = APRIL_2023 + years * 365 * DAY
        mac.store.add(
            mail(
                f"Lot {years}", sender=address, date=date, files=[(f"{years}.txt", b"%d" % years)]
            ),
            mac.inbox,
        )
        mac.store.add(mail(f"Merci {years}", sender=ME, to=[address], date=date + 1), mac.sent)
    mac.receive(
        mail("Partage", sender="Jean Dupont <no-reply@nuage.example>"),
        mail("Autre", "Vu avec Dupont.", sender="Support <aide@un.example>"),
        mail("Encore", sender="Support <aide@deux.example>"),
    )
    return mac


def test_a_person_has_all_their_addresses_and_the_current_one_first(moved_house):
    def found(query):
        return [each["addresses"] for each in moved_house.json("people", query)["people"]]

    assert found("jean ancien") == [["jd@neuf.example", "jean@ancien.example"]]
    assert found("dupont") == [
        ["jd@neuf.example", "jean@ancien.example"],
        ["no-reply@nuage.example"],
    ]
    assert found("support") == [["aide@deux.example"], ["aide@un.example"]]
    assert found("zzz") == found("@") == []
    assert set(moved_house.subjects("person:jean@ancien.example")) == {
        "Lot 0",
        "Merci 0",
        "Lot 2",
        "Merci 2",
    }


def test_a_stranger_who_borrows_a_name_does_not_become_the_current_address(moved_house):
    moved_house.receive(mail(sender="Jean Dupont <x@faux.example>", date=APRIL_2023 + 800 * DAY))
    assert moved_house.json("people", "dupont")["people"][0]["addresses"][0] == "jd@neuf.example"


def test_a_name_alone_does_not_tie_firms_or_spam_to_anyone(mac):
    mac.store.add(
        mail(sender="Jean Dupont <x@faux.example>"),
        mac.store.add_mailbox(mac.account, "Junk", "junk"),
    )
    mac.receive(mail(), *(mail(sender=f"Service Client <sav@{firm}.example>") for firm in "ab"))
    assert [len(each["addresses"]) for each in mac.json("people")["people"]] == [1] * 4


def test_of_two_addresses_in_use_the_one_typed_is_taken_and_a_name_asks(mac):
    mac.receive(
        *(mail(sender=f"Jean Martin <jm@{n}.example>", date=APRIL_2023 + n) for n in (1, 2))
    )

    def written_to(query):
        (row,) = [row for row in answer(mac, "mail", query).rows if row.section == "People"]
        return offer(row, "write-to").query

    assert [written_to(query) for query in ("jm@1.example", "martin")] == [
        "jm@1.example ",
        "jean martin ",
    ]


def test_a_count_kept_to_an_account_names_no_other(mac):
    mac.store.add(twice := mail(), mac.trash)
    mac.store.add(twice, mac.store.add_mailbox(mac.store.add_account("Home"), "INBOX"))
    mac.sync()
    assert (groups(mac, "account", "account:work"), groups(mac, "account")) == (
        [("Work", 1)],
        [("Home", 1)],
    )


def test_typing_a_name_offers_the_person_after_the_best_match(workflow, moved_house):
    alfred = Alfred(workflow, moved_house.env).with_python_found()
    person = alfred.keyword("mail dupo").items[1]
    assert (person["title"], person["text"]["copy"]) == ("Jean Dupont", "jd@neuf.example")
    assert alfred.enter("Jean Dupont").titles == ["Merci 2", "Lot 2", "Merci 0", "Lot 0"]
    assert alfred.keyword("mail dupo").enter("Jean Dupont", mod="alt").titles == ["2.txt", "0.txt"]
    alfred.keyword("mail dupo").enter("Jean Dupont", mod="cmd").enter()
    (draft,) = moved_house.json("draft list")["drafts"]
    assert [each["address"] for each in draft["to"]] == ["jd@neuf.example"]


def test_only_a_name_offers_a_person(moved_house):
    def offered(query):
        return [row for row in answer(moved_house, "mail", query).rows if row.section == "People"]

    assert [titles(offered(query)) for query in ("dupont lot", "camille", "from:dupont", "du")] == [
        []
    ] * 4
    (row,) = offered("jean@ancien.example")
    assert (
        choose(moved_house, offer(row, "write-to")).form["plan"]["fields"]["to"]
        == "jd@neuf.example"
    )
