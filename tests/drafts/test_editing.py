"""Correcting a draft changes what was named, and nothing else."""

from pathlib import Path

import pytest

from tests.support.drafting import attachments, new, parsed, write
from tests.support.store import DUPONT, mail

JEAN, ADA = "jean.dupont@toitures.example", "Ada Byron <ada@x.example>"
HOME = "camille@maison.example"


@pytest.fixture
def reply(mac):
    mac.store.add_mailbox(mac.store.add_account("Home", HOME), "INBOX")
    mac.receive(mail("Devis", "Bonjour,\nVoici le devis."))
    files = write(mac, "Plan.pdf", b"plan"), write(mac, "Décompte.xlsx", b"sums")
    return new(mac, "--reply-to", mac.one("devis")["id"], "--cc", ADA, "--body", "Merci.", *files)


def edit(mac, draft, *changes):
    return mac.json("draft edit", draft["path"], *changes)["draft"]


def differences(before, after):
    return {
        name: after[name]
        for name in before
        if before[name] != after[name] and name not in ("date", "size", "digest")
    }


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (["--to", "b@x.example"], {"to": [{"name": "", "address": "b@x.example"}]}),
        (["--cc", ""], {"cc": []}),
        (
            ["--bcc", "ADA@x.example"],
            {"cc": [], "bcc": [{"name": "Ada Byron", "address": "ada@x.example"}]},
        ),
        (["--no-quotation"], {"body": "Merci."}),
        (["--bcc", "Zoé <z@x.example>"], {"bcc": [{"name": "Zoé", "address": "z@x.example"}]}),
        (["--from", HOME], {"from": {"name": "", "address": HOME}}),
        (["--subject", "Été =?x?="], {"subject": "Été =?x?="}),
        (["--remove", "DECOMPTE.xlsx"], {"attachments": [{"name": "Plan.pdf", "size": 4}]}),
        (["--remove", "/a/Plan.pdf", "--remove", "De\u0301compte.xlsx"], {"attachments": []}),
    ],
)
def test_only_what_is_named_changes(mac, reply, changes, expected):
    before = parsed(reply)
    assert differences(reply, edit(mac, reply, *changes)) == expected
    after = parsed(reply)
    assert after["References"] == after["In-Reply-To"] == before["In-Reply-To"]
    assert after["Message-ID"] != before["Message-ID"]


def test_someone_who_stays_keeps_their_name(mac, reply):
    after = edit(mac, reply, "--to", "ada@x.example", "--cc", "dupont")
    assert (after["to"], after["cc"]) == (reply["cc"], reply["to"])


def test_a_new_text_keeps_the_quotation_once(mac, reply):
    expected = reply["body"].replace("Merci.", "Non,\nmerci.")
    assert edit(mac, reply, "--body", "Non,\r\nmerci.")["body"] == expected
    assert edit(mac, reply, "--body", reply["body"])["body"] == reply["body"]
    between_the_lines = reply["body"].replace("> Voici", "\nBonjour.\n\n> Voici")
    assert edit(mac, reply, "--body", between_the_lines)["body"] == between_the_lines
    assert attachments(reply) == [("Plan.pdf", b"plan"), ("Décompte.xlsx", b"sums")]


def test_a_line_taken_out_of_the_quotation_does_not_come_back(mac, reply):
    shortened = "Merci.\n\nM. Dupont a écrit :\n> Bonjour,\n"
    assert edit(mac, reply, "--body", shortened)["body"] == shortened


def test_words_below_the_quotation_are_neither_lost_nor_left_by_a_guess(mac, reply):
    edit(mac, reply, "--body", f"{reply['body']}\nPS : à demain")
    assert mac.error("draft edit", reply["path"], "--body", "Non.")["code"] == "ambiguous_text"
    assert edit(mac, reply, "--no-quotation")["body"].split() == [
        "Merci.",
        "PS",
        ":",
        "à",
        "demain",
    ]


def test_a_quotation_that_mail_wrote_stays_too(mac, reply):
    quotation = "\n\n> Le 11 avr. 2023 à 10:00, Jean a écrit\xa0:\n> \n> Bonjour\n\n"
    edit(mac, reply, "--no-quotation", "--body", f"Oui.{quotation}")
    assert edit(mac, reply, "--body", "Non.")["body"] == f"Non.{quotation}"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (["--to", "jean@"], "bad_address"),
        (["--cc", "personne"], "bad_address"),
        (["--from", "other@x.example"], "not_your_address"),
        (["--subject", "a\nBcc: x@x.example"], "bad_subject"),
        (["--remove", "Plan.pdf", "--remove", "Autre.pdf"], "no_such_file"),
        (["--signature"], "no_signature"),
    ],
)
def test_a_refused_change_takes_the_others_with_it(mac, reply, change, code):
    before = Path(reply["path"]).read_bytes()
    assert mac.error("draft edit", reply["path"], "--body", "Autre", *change)["code"] == code
    assert Path(reply["path"]).read_bytes() == before


def test_a_change_to_the_same_keeps_the_digest_and_no_change_is_a_mistake(mac, reply):
    assert edit(mac, reply, "--to", DUPONT, "--body", "Merci.") == reply
    assert mac.error("draft edit", reply["path"])["code"] == "usage"


def test_a_subject_made_of_names_does_not_name_a_file_taken_off(mac):
    draft = new(mac, write(mac, "Plan.pdf"), write(mac, "Salaires.xlsx"))
    assert edit(mac, draft, "--remove", "Salaires.xlsx")["subject"] == "Plan.pdf"


def test_files_that_share_a_name_are_told_apart(mac):
    draft = new(mac, write(mac, "a/scan.pdf", b"1"), write(mac, "b/scan.pdf", b"2"))
    error = mac.error("draft edit", draft["path"], "--remove", "scan.pdf")
    assert error["hint"] == "Give one of scan.pdf#1, scan.pdf#2."
    assert attachments(edit(mac, draft, "--remove", "scan.pdf#1")) == [("scan.pdf", b"2")]
