"""Whole jobs that end in a draft, key by key, through the built workflow."""

import pytest

from tests.drafts.test_writing import attachments, write
from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, DAY, ME, mail

JEAN, ADA = "jean.dupont@toitures.example", "ada@x.example"


class Keyboard:
    """Counts the keys pressed. A modifier counts with its key."""

    def __init__(self, alfred):
        self.alfred, self.keys = alfred, 0

    def type(self, text):
        self.keys += len(text)
        if self.alfred.filter:
            self.alfred.type(self.alfred.query + text)
        else:
            self.alfred.keyword(text)
        return self

    def enter(self, mod=None):
        self.keys += 1
        self.alfred.enter(mod=mod)
        return self

    @property
    def row(self):
        return self.alfred.item()["title"], self.alfred.item()["subtitle"]


@pytest.fixture
def keyboard(workflow, mac):
    mac.receive(
        mail("Relance", to=[ME, f"Ada Byron <{ADA}>"]),
        mail("Papiers", sender="Greffe <greffe@x.example>", files=[("Kbis.txt", b"extract")]),
    )
    write(mac, "Solde.csv", b"cells")
    return Keyboard(Alfred(workflow, mac.env).with_python_found())


def made(mac):
    (draft,) = mac.json("draft list")["drafts"]
    assert mac.calls("open") == [["-a", "Mail", draft["path"]]]
    to, cc = ([person["address"] for person in draft[field]] for field in ("to", "cc"))
    return to, cc, draft["subject"], attachments(draft)


def test_a_reply_to_all_with_a_file_from_disk_and_a_received_one(keyboard, mac):
    keyboard.type("mail relance").enter("shift").type("all file").enter()
    keyboard.type("solde").enter("cmd").type("kbis").enter()
    files = [("Solde.csv", b"cells"), ("Kbis.txt", b"extract")]
    assert made(mac) == ([JEAN], [ADA], "Re: Relance", files)
    assert keyboard.keys == 33


def test_a_new_draft_with_a_copy_a_subject_and_one_more_file(keyboard, mac):
    keyboard.type("draft kbis").enter().type("dup cc:ada subject:Pièces").enter("cmd")
    keyboard.type("solde").enter()
    assert keyboard.row == (
        f"New draft to {JEAN}",
        f"Cc {ADA} · “Pièces” · With 2 files (12 bytes) · ⌘↩ adds a file",
    )
    keyboard.enter()
    files = [("Kbis.txt", b"extract"), ("Solde.csv", b"cells")]
    assert made(mac) == ([JEAN], [ADA], "Pièces", files)
    assert keyboard.keys == 44


def test_a_choice_of_address_and_a_sender_left_to_mail_are_both_shown(keyboard, mac):
    mac.store.add_mailbox(mac.store.add_account("Home", "camille@maison.example"), "INBOX")
    mac.receive(mail(sender="Jean Dupont <jd@new.example>", date=APRIL_2023 + DAY))
    keyboard.type("draft solde").enter().type("dupont, greffe")
    assert keyboard.alfred.titles == ["Jean Dupont <jd@new.example>", f"Jean Dupont <{JEAN}>"]
    keyboard.enter()
    assert keyboard.row[1].startswith("jd@new.example, greffe@x.example · From camille@atelier")
    keyboard.alfred.type("new@x.example")
    assert keyboard.row[1].startswith("Mail chooses the sender")
    keyboard.enter()
    assert keyboard.alfred.notifications[0].startswith("Mail will choose the sender.")
