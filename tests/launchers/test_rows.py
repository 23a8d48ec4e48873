"""What a list says, and what it leaves out."""

import pytest

from tests.support.launchers import answer, choose, in_alfred, items, offer, titles
from tests.support.store import APRIL_2023, mail

LETTER = "Bonjour,\n\nLes ardoises arrivent jeudi.\n\n> Et la livraison ?\n-- \nJean Dupont"


@pytest.mark.parametrize("query", ["", "in:inbox", "devis", "dupont", "zinc", "subject:devis"])
def test_without_a_match_in_the_body_the_excerpt_is_the_opening(mac, query):
    mac.receive(mail(body=LETTER, files=[("a.txt", b"zinc")]))
    opening = "Bonjour, Les ardoises arrivent jeudi."
    assert mac.one(query)["excerpt"] == opening
    row = in_alfred(mac, "mail", query, answered=f"mail:{query}")["items"][0]
    assert row["subtitle"].endswith(opening)
    assert mac.json("thread", mac.one(query)["id"])["results"][0]["excerpt"] == opening


def test_a_row_names_the_labels_that_tell_something(mac):
    gmail = mac.store.add_account("Gmail")
    everything = mac.store.add_mailbox(gmail, "[Gmail]/All Mail", "all")
    inbox, clients, important = (
        mac.store.add_mailbox(gmail, name, backing=everything)
        for name in ("INBOX", "Clients", "[Gmail]/Important")
    )
    mac.store.add(twice := mail("Un"), inbox, clients, important)
    mac.store.add(twice, mac.archive)
    mac.store.add(mail("Deux"), important)
    mac.sync()

    def place(query):
        return items(answer(mac, "mail", query))[0].facts[-1]

    assert place("un ") == "Gmail ▸ INBOX, Clients"
    assert place("un account:work") == "Work ▸ Chantiers/Rénovations"
    assert place("deux ") == "Gmail ▸ All Mail"


def test_no_row_shows_how_the_query_was_parsed(mac):
    mac.receive(mail())
    (row,) = answer(mac, "mail", "zzz yyy -is:read").rows
    assert row.subtitle == "Searched 1 message, leaving out Trash and Junk."


def test_help_starts_with_what_people_need(mac):
    listed = titles(answer(mac, "mail", "?").rows)
    assert (listed[:3], listed[10]) == (["from:dupont", "is:unanswered", "is:awaiting"], ">")
    assert len(set(listed)) == len(listed)


def test_read_starts_at_the_match_and_has_the_whole_conversation(mac):
    words = ["premier", "ardoises", "dernier"]
    mac.receive(
        *(mail(body=word, date=APRIL_2023 + n, references=["t"]) for n, word in enumerate(words))
    )
    (row,) = items(answer(mac, "mail", "ardoises "))

    def order(action):
        text = "".join(piece for piece, _ in choose(mac, offer(row, action)).pieces)
        return sorted(words, key=text.index)

    assert (order("read"), order("from-start")) == (["ardoises", "dernier", "premier"], words)


def test_read_says_how_much_of_a_long_conversation_it_shows(mac):
    mac.receive(*(mail(body=f"mot{n}x", date=APRIL_2023 + n, references=["t"]) for n in range(30)))
    ((text, _),) = answer(mac, "read", target=mac.one("mot28x")["id"]).pieces
    assert text.startswith(
        "Devis · 27 messages around this one, of 30 · the 25 before this one are"
    )
    assert [f"mot{n}x" in text for n in (2, 3, 29)] == [False, True, True]
