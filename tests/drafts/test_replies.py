"""Replies: their recipients, subject, quotation and threading."""

from pathlib import Path

import pytest

from tests.support.drafting import new, write
from tests.support.store import DUPONT, ME, mail

JEAN = "jean.dupont@toitures.example"
ADA, BOB = "ada@x.example", "bob@x.example"


def addressed(draft):
    return [[person["address"] for person in draft[field]] for field in ("to", "cc")]


@pytest.mark.parametrize(
    ("message", "options", "expected"),
    [
        ({"to": [ME, ADA], "cc": [BOB, ADA, DUPONT]}, [], [[JEAN], [ADA, BOB]]),
        ({"to": ["alias@atelier.example", ADA]}, [], [[JEAN], [ADA]]),
        ({"sender": ME, "to": [ADA, ME], "cc": [BOB]}, [], [[ADA], [BOB]]),
        ({"to": [ME, ADA]}, ["--to", ADA, "--cc", BOB], [[ADA], [BOB, JEAN]]),
        ({"to": [ME, ADA]}, ["--bcc", ADA.upper()], [[JEAN], []]),
        ({"sender": ME, "to": [ME]}, [], [["camille@atelier.example"], []]),
    ],
)
def test_a_reply_to_all_reaches_everyone_else_once(mac, message, options, expected):
    mac.env["MAILSPUR_FROM"] = "alias@atelier.example"
    mac.receive(mail("Devis", **message))
    draft = new(mac, "--reply-to", mac.one("devis")["id"], "--reply-all", *options)
    assert addressed(draft) == expected


def test_a_reply_to_all_needs_a_message(mac):
    assert "needs a message" in mac.error("draft new", "--reply-all")["message"]


def test_a_reply_has_recipients_subject_quotation_and_threading(mac):
    long_id = "x" * 120 + "@outlook.example"
    raw = f"Message-ID: <{long_id}>\nReferences: <root@x.example>\n"
    raw += "Reply-To: =?utf-8?q?Compta=2C_T?=\n <c@t.example>\n\nUn\nDeux"
    mac.receive(mail("Relance", raw=raw.encode(), message_id=long_id))
    draft = new(
        mac, "--reply-to", mac.one("relance")["id"], "--body", "Voici.", write(mac, "a.pdf")
    )
    assert (draft["subject"], draft["to"]) == (
        "Re: Relance",
        [{"name": "Compta, T", "address": "c@t.example"}],
    )
    assert draft["from"]["address"] == "camille@atelier.example"
    assert draft["body"] == f"Voici.\n\nOn 11 Apr 2023 10:00, {DUPONT} wrote:\n\n> Un\n> Deux\n"
    mac.json("draft attach", draft["path"], write(mac, "b.pdf"))
    headers = f"In-Reply-To: <{long_id}>\nReferences: <root@x.example>\n <{long_id}>\n"
    assert headers in Path(draft["path"]).read_text()


def test_a_subject_that_is_a_reply_in_another_language_is_kept(mac):
    mac.receive(mail("AW: Angebot"))
    assert new(mac, "--reply-to", mac.one("angebot")["id"])["subject"] == "AW: Angebot"
