"""The rows of a search in Alfred: a conversation, a near match, and the way to the next page."""

from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, mail

MARTIN = "Hélène Martin <martin@cabinet.example>"


def test_a_conversation_is_one_row_that_says_the_words(workflow, mac):
    question = mail("Lot 4", "Et les gouttières ?", sender=MARTIN, date=APRIL_2023 + 1)
    quoting = "Oui.\n> Et les gouttières ?"
    replies = [
        mail(f"Re: Lot 4 ({n})", quoting, references=[question.message_id], date=APRIL_2023 + n)
        for n in (2, 3)
    ]
    mac.receive(question, *replies, mail("Zinc", "gouttières posées"))
    alfred = Alfred(workflow, mac.env).keyword("mail gouttiere ")
    assert sorted(alfred.titles) == ["Lot 4", "Zinc"]
    assert "3 messages" in alfred.item("Lot 4")["subtitle"]
    assert len(mac.search("gouttiere ")) == 4
    assert alfred.type("dupont ").titles[0] == "Re: Lot 4 (3)"

    alfred.type("gouttieres posees cuivre")
    assert alfred.titles[:2] == ["Zinc", "No exact match. These come nearest."]
    assert alfred.item()["subtitle"].startswith("≈ lacks “cuivre” · Jean Dupont")


def test_typing_after_paging_returns_to_the_first_page(workflow, mac):
    mac.receive(*(mail(f"N{n}", "ardoises", date=APRIL_2023 + n) for n in range(25)))
    alfred = Alfred(workflow, mac.env).keyword("mail ardo")
    assert alfred.settle().item("More results")["subtitle"] == "⇥ Page 2 · 25 matches"
    assert alfred.enter("More results").titles[0] == "N4"
    assert alfred.type(f"{alfred.query}i").titles[0] == "N24"
    assert alfred.enter("More results").titles[0] == "N4"
