"""Replies and forwards: their recipients, subject, quotation and threading."""

from email.message import EmailMessage
from pathlib import Path

import pytest

from mailspur.text import subjects
from tests.support.drafting import attachments, new, write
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
    assert (
        draft["body"] == f"Voici.\n\nLe 11 avril 2023 à 10:00, {DUPONT} a écrit :\n\n> Un\n> Deux\n"
    )
    mac.json("draft attach", draft["path"], write(mac, "b.pdf"))
    headers = f"In-Reply-To: <{long_id}>\nReferences: <root@x.example>\n <{long_id}>\n"
    assert headers in Path(draft["path"]).read_text()


def test_a_subject_that_is_a_reply_in_another_language_is_kept(mac):
    mac.receive(mail("AW: Angebot"))
    assert new(mac, "--reply-to", mac.one("angebot")["id"])["subject"] == "AW: Angebot"


@pytest.mark.parametrize(
    ("subject", "of_reply", "of_forward"),
    [
        ("Devis", "Re: Devis", "Fwd: Devis"),
        ("RE\xa0: RE: AW: Devis", "RE\xa0: Devis", "Fwd: Devis"),
        ("TR : Devis", "Re: Devis", "TR : Devis"),
        ("Re[2]: Fwd: Devis", "Re[2]: Devis", "Fwd: Devis"),
        ("WG:Angebot", "Re: Angebot", "WG:Angebot"),
        ("Réf : 2023-14", "Re: Réf : 2023-14", "Fwd: Réf : 2023-14"),
        ("Travaux: lot 4", "Re: Travaux: lot 4", "Fwd: Travaux: lot 4"),
        ("[EXT] RE: Devis", "[EXT] RE: Devis", "Fwd: [EXT] RE: Devis"),
        ("", "Re:", "Fwd:"),
    ],
)
def test_a_subject_has_one_prefix(subject, of_reply, of_forward):
    assert (subjects.of_reply(subject), subjects.of_forward(subject)) == (of_reply, of_forward)


FRENCH, ENGLISH = (
    f"Le 11 avril 2023 à 10:00, {DUPONT} a écrit :",
    f"On 11 Apr 2023 10:00, {DUPONT} wrote:",
)
NOTICE = "This message is for the addressee and may not be copied. " * 20


@pytest.mark.parametrize(
    ("subject", "text", "own_words", "introduction"),
    [
        ("Plan", "Can you send it?", "Voici le plan.", ENGLISH),
        ("Plan", f"C’est parfait.\n\nCordialement,\nJean\n{NOTICE}", "Thanks.", FRENCH),
        ("Plan", f"Yes, please.\n\n{FRENCH}\n> Voulez-vous le plan et les devis ?", "", ENGLISH),
        ("Votre facture", "", "", FRENCH),
        ("Plan", "OK", "Merci.", FRENCH),
        ("Angebot", "Anbei das Angebot des Herstellers. Hast du es gesehen?", "", ENGLISH),
    ],
)
def test_a_quotation_is_introduced_in_its_own_language(mac, subject, text, own_words, introduction):
    mac.receive(mail(subject, text))
    draft = new(mac, "--reply-to", mac.one("")["id"], "--body", own_words)
    assert draft["body"].startswith(f"{own_words}\n\n{introduction}\n\n>")


def test_a_forward_has_the_text_and_the_files_but_neither_recipients_nor_bcc(mac):
    files = [("devis.pdf", b"%PDF 1"), ("devis.pdf", b"%PDF 2")]
    mac.receive(mail("Devis", "Voici le devis.", cc=[ADA], bcc=[BOB], files=files))
    id = mac.one("devis")["id"]
    draft = new(mac, "--forward", id, write(mac, "note.txt"))
    assert (draft["subject"], addressed(draft)) == ("Fwd: Devis", [[], []])
    assert (draft["from"]["address"], attachments(draft)) == (
        "camille@atelier.example",
        [*files, ("note.txt", b"x")],
    )
    assert draft["body"] == (
        f"\n\n-------- Message transféré --------\nDe : {DUPONT}\nDate : 11 avril 2023 à 10:00\n"
        f"Objet : Devis\nÀ : {ME}\nCc : {ADA}\n\nVoici le devis.\n"
    )
    assert (
        mac.json("draft edit", draft["path"], "--body", "Vu.")["draft"]["body"]
        == f"Vu.{draft['body']}"
    )
    assert "Forwarded message" in new(mac, "--forward", id, "--body", "For you.")["body"]
    assert mac.error("draft new", "--forward", id, "--reply-to", id)["code"] == "bad_request"


def test_a_forward_keeps_a_small_pasted_picture_and_an_invitation(mac):
    message = EmailMessage()
    message["Subject"] = "RIB"
    message.set_content('Voici : <img src="cid:p" width="900" height="160">', subtype="html")
    message.add_related(
        b"picture", "image", "png", cid="<p>", filename="image001.png", disposition="inline"
    )
    message.add_alternative("BEGIN:VCALENDAR\n", subtype="calendar", params={"method": "REQUEST"})
    mac.receive(mail("RIB", raw=message.as_bytes()))
    assert mac.one("rib")["attachments"] == []
    files = attachments(new(mac, "--forward", mac.one("rib")["id"]))
    assert {data for _, data in files} == {b"picture", b"BEGIN:VCALENDAR\n"}


def test_a_forward_keeps_where_links_lead(mac):
    mac.receive(mail("Plans", "", html='<a href="https://x.example/plans">Download</a>'))
    assert "https://x.example/plans" in new(mac, "--forward", mac.one("plans")["id"])["body"]


@pytest.mark.parametrize(
    ("file", "files", "code"),
    [("hollow", [("devis.pdf", b"%PDF")], "not_downloaded"), ("none", [], "no_body")],
)
def test_a_message_that_is_not_all_on_this_mac_is_not_forwarded(mac, file, files, code):
    mac.receive(mail("Devis", files=files), file=file)
    assert mac.error("draft new", "--forward", mac.one("devis")["id"])["code"] == code
    assert mac.json("draft list")["drafts"] == []
