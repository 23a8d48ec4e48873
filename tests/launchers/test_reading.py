"""Reading a message or a file in the launcher."""

import pytest

from mailspur.demo.papers import spreadsheet
from mailspur.errors import MailspurError
from mailspur.launcher.screen import Reach
from tests.support.launchers import answer
from tests.support.store import mail


def test_a_spreadsheet_opens_at_the_match_under_its_titles(mac):
    rows = [["Poste", "Note", "Prix"], *(["Tuile", "rouge", n] for n in range(20))]
    mac.receive(mail(files=[("lots.xlsx", spreadsheet(*rows, ["Zinc", "", 950]))]))
    (file,) = mac.json("files", "lots")["results"]
    ((shown, _),) = answer(mac, "read-file", "tuile zinc", target=file["id"], has_room=False).pieces
    sheet, *lines = shown.split("\n\n")[2].split("\n")
    assert sheet.startswith("Sheet: ")
    assert lines == [
        "Poste │ Note │ Prix",
        "Tuile │ rouge │ 18",
        "Tuile │ rouge │ 19",
        "Zinc │  │ 950",
    ]
    assert shown.endswith("Tuile │ rouge │ 17")
    assert mac.json("show", file["id"])["file"]["body"].endswith("\nZinc\t\t950")


def test_a_resident_process_gives_a_message_and_says_what_it_lacks(mac):
    mac.receive(mail())
    asked = {"target": mac.one("devis")["id"], "reach": Reach.INDEX}
    assert answer(mac, "pane", "bonjour", **asked).pieces == [("Bonjour", True)]
    with pytest.raises(MailspurError, match="This message has no link"):
        answer(mac, "links", **asked)
