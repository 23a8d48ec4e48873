"""Replies to all, and received files in a draft."""

import pytest

from tests.support.drafting import attachments, new, write
from tests.support.invoices import EXPECTED, QUERY, receive_invoices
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


def test_received_files_join_those_on_disk_or_no_draft_is_made(mac):
    mac.receive(mail(files=[("a.txt", b"one"), ("b.txt", b"two")]))
    ids = {file["name"]: file["id"] for file in mac.json("files")["results"]}
    mac.error("draft new", "--attachment", ids["a.txt"], "--attachment", f"{ids['a.txt']}9")
    assert mac.json("draft list")["drafts"] == []
    options = ["--attachment", ids["b.txt"], "--attachment", ids["a.txt"]]
    draft = new(mac, *options, write(mac, "c.txt", b"three"))
    assert attachments(draft) == [("c.txt", b"three"), ("b.txt", b"two"), ("a.txt", b"one")]


def test_every_match_of_a_search_is_attached_and_no_near_one(mac):
    receive_invoices(mac)
    assert mac.error("draft new", "--attach-all", "facture volt licorne")["code"] == "no_match"
    assert mac.json("draft list")["drafts"] == []
    assert attachments(new(mac, "--attach-all", QUERY)) == list(EXPECTED.items())


def test_received_files_are_added_to_a_draft_that_waits(mac):
    receive_invoices(mac)
    path = new(mac, write(mac, "c.txt", b"three"))["path"]
    assert "Name a file" in mac.error("draft attach", path)["message"]
    (prices,) = mac.json("files", "tarifs")["results"]
    options = ["--attachment", prices["id"], "--attach-all", QUERY]
    draft = mac.json("draft attach", *options, path)["draft"]
    assert attachments(draft) == [("c.txt", b"three"), ("tarifs.txt", b"prix"), *EXPECTED.items()]


def test_a_list_that_an_earlier_release_cached_does_not_block_copies(mac):
    mac.receive(mail(files=[("a.txt", b"one")]))
    (file,) = mac.json("files")["results"]
    (mac.home / "cache").mkdir(exist_ok=True)
    (mac.home / "cache/files").write_bytes(b")\x02\xfa\x051.0.0{0")
    assert attachments(new(mac, "--attachment", file["id"])) == [("a.txt", b"one")]


def test_a_bare_sender_gets_the_name_that_the_index_knows(mac):
    mac.store.add(mail(sender="Camille R. <camille@atelier.example>", to=[DUPONT]), mac.sent)
    mac.sync()
    assert new(mac, "--from", "camille@atelier.example")["from"]["name"] == "Camille R."
