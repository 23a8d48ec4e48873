"""Reading messages and files through the built workflow, with the keys that each takes."""

from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, ME, mail

PAY = "https://paiement.example/f?id=4&t=1"
NOTICE = f"""<p>Votre code est 048213.<p><a href="{PAY}">banque.example</a>
    <a href="file:///etc">Aide</a> <a href="mailto:aide@banque.example">Écrire</a>"""
ROWS = ["Poste,Note,Prix", *(f"Tuile {n},rouge,{n}" for n in range(20)), "Zinguerie,,950"]


class Person:
    """Counts keys: one for each character, and one for Return with or without a modifier."""

    def __init__(self, alfred):
        self.alfred, self.keys = alfred, 0

    def act(self, search, action):
        """Search, list the first row's actions, and take the first that `action` leaves."""
        self.keys = len(search) + 1 + len(action) + 1
        return self.alfred.keyword(search).enter(mod="shift").type(action).enter()

    def take_first(self):
        self.keys += 1
        return self.alfred.enter()


@pytest.fixture
def person(workflow, mac):
    alfred = Alfred(workflow, mac.env, MAILSPUR_STAY_READY="0")
    return Person(alfred.with_python_found())


def test_read_a_conversation(person, mac):
    first = mail("Devis", "Voici le prix.", files=[("devis.txt", b"950")])
    body = "Merci.\n\nLe 11 avr. 2023, Jean Dupont a écrit :\n> Voici le prix."
    reply = mail("Re: Devis", body, sender=ME, date=APRIL_2023 + 60, references=[first.message_id])
    mac.receive(reply, first)
    title, *entries = person.act("mail merci", "conv").text.split("─" * 24)
    assert (title, person.keys) == ("Devis · 2 messages\n\n", 16)
    assert entries[0].endswith("📎 devis.txt (3 bytes)\n\nVoici le prix.\n\n")
    assert entries[1].endswith("\n\nMerci.")
    messages = mac.json("conversation", mac.one("merci")["id"])["messages"]
    assert [each["body"] for each in messages] == ["Voici le prix.", "Merci."]


def test_open_a_link_then_copy_it_and_a_code(person, mac):
    mac.receive(mail("Avis", "", html=NOTICE))
    listed = person.act("mail avis", "open l").titles
    assert listed == ["paiement.example · banque.example", "aide@banque.example"]
    person.take_first()
    assert (mac.calls("open"), person.keys) == ([[PAY]], 18)
    assert person.act("mail avis", "open l").enter(mod="cmd").clipboard == PAY
    assert len(mac.calls("open")) == 1
    person.act("mail avis", "cod")
    assert (person.take_first().clipboard, person.keys) == ("048213", 15)

    shown = mac.json("show", mac.one("avis")["id"])["message"]
    assert shown["links"][0] == {
        "text": "banque.example",
        "url": PAY,
        "leads_to": "paiement.example",
    }
    assert shown["details"] == [{"kind": "code", "value": "048213", "text": "048213"}]


def test_read_a_file_at_the_match_then_open_it(person, mac):
    notes = "\n".join(row.replace(",", " ").replace("  ", " ") for row in ROWS)
    mac.receive(mail(files=[("notes.txt", notes.encode())]))
    alfred = person.act("mailfile zing", "r")
    assert person.keys == 16
    assert alfred.text.split("\n\n")[2] == "Tuile 18 rouge 18\nTuile 19 rouge 19\nZinguerie 950"
    alfred.enter_in_text_view()
    assert [Path(path).name for (path,) in mac.calls("open")] == ["notes.txt"]
    (file,) = mac.json("files", "zinguerie")["results"]
    assert mac.json("show", file["id"])["file"]["body"] == notes


def test_quick_look_and_the_text_view_show_the_message(alfred):
    preview = Path(alfred.keyword("mail vigilance").settle().item()["quicklookurl"])
    assert preview.read_text(encoding="utf-8-sig") == alfred.enter(mod="fn").text
    assert "valable six mois" in alfred.text
    alfred.keyword("mail relance").settle()
    assert not preview.exists()
