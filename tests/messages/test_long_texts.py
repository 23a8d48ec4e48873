"""Reading what does not fit on a screen or in a page: a conversation, a spreadsheet."""

import json
import os
from unittest import mock

import pytest

from mailspur.demo.papers import spreadsheet
from mailspur.launcher import alfred, raycast
from mailspur.launcher.request import Request
from tests.support.store import APRIL_2023, mail


def as_launcher(mac, front_end, *arguments, is_resident=False, **variables):
    with mock.patch.dict(os.environ, mac.env):
        return front_end.respond(Request(list(arguments), variables, is_resident))


def test_a_spreadsheet_opens_at_the_match_under_its_titles(mac):
    rows = [["Poste", "Note", "Prix"], *(["Tuile", "rouge", n] for n in range(20))]
    mac.receive(mail(files=[("lots.xlsx", spreadsheet(*rows, ["Zinc", "", 950]))]))
    (file,) = mac.json("files", "lots")["results"]
    shown = as_launcher(mac, alfred, "run", "read-file", target=file["id"], found_by="tuile zinc")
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
    id = mac.one("devis")["id"]
    text = as_launcher(mac, raycast, "read", "read", id, "bonjour", is_resident=True)
    assert json.loads(text) == {"pieces": [{"text": "Bonjour", "marked": True}]}
    links = as_launcher(mac, raycast, "choices", "open-web-link", id, "", is_resident=True)
    assert json.loads(links)["error"]["message"] == "This message has no link."


def test_the_pages_of_a_conversation_hold_all_of_it_once(mac):
    pytest.importorskip("mcp", reason="needs Python 3.10")
    from mailspur.mcp.messages import conversation

    bodies = ["Début", "mot\n" * 7000 + "fin", *(f"Réponse {n}" for n in range(60))]
    first = mail(body=bodies[0])
    replies = [
        mail("Re: Devis", body, date=APRIL_2023 + 60 * n, references=[first.message_id])
        for n, body in enumerate(bodies[1:], start=1)
    ]
    mac.receive(first, *replies)
    id, offset, read = mac.one("début")["id"], 0, []
    with mock.patch.dict(os.environ, mac.env):
        while offset is not None:
            page = conversation(id, offset)
            assert len(page["messages"]) <= 50
            for each in page["messages"]:
                read.append(read.pop() + each["body"] if each["continued"] else each["body"])
            offset = page["next_offset"]
    assert read == bodies
