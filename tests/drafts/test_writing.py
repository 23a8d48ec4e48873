"""The recipients, sender, subject and text of a new draft."""

from pathlib import Path

import pytest

from tests.support.drafting import new, parsed
from tests.support.store import APRIL_2023, DUPONT, ME, mail


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a@x.example,b@x.example ; a@x.example;", [("", "a@x.example"), ("", "b@x.example")]),
        ("a@x.example b@x.example\r\n", [("", "a@x.example"), ("", "b@x.example")]),
        ("de Gaulle, Charles [mailto:c@x.example\u200e]", [("de Gaulle, Charles", "c@x.example")]),
        ("Jean@Work <j@x.example>", [("Jean@Work", "j@x.example")]),
        (
            '"Martin, Hélène" <h@x.example>, <b@x.example>',
            [("Martin, Hélène", "h@x.example"), ("", "b@x.example")],
        ),
        ("“Roux; C.” <c@x.example>", [("Roux; C.", "c@x.example")]),
        (
            "Dupont, Jean <j@x.example>; O'Neil <o'n@x.example>",
            [("Dupont, Jean", "j@x.example"), ("O'Neil", "o'n@x.example")],
        ),
        ("'a@x.example' <a@x.example>", [("a@x.example", "a@x.example")]),
        ("mailto:a+b@x.example\u00a0", [("", "a+b@x.example")]),
        ("a@x.example (Ada)", [("Ada", "a@x.example")]),
        ("a@bücher.example", [("", "a@xn--bcher-kva.example")]),
    ],
)
def test_recipients_as_people_paste_them(mac, typed, expected):
    draft = new(mac, "--to", typed)
    assert [
        (each.display_name, each.addr_spec) for each in parsed(draft)["To"].addresses
    ] == expected
    assert [(each["name"], each["address"]) for each in draft["to"]] == expected


@pytest.mark.parametrize(
    "typed",
    [
        "dupont",
        "bob, Ada <a@x.example>",
        "Bob, a@x.example",
        "a@x",
        "a@x.example via List <l@x.example>",
        "Jean Dupont, Ada Roux <a@x.example>",
        "a@@x.example",
        "a@x.example\nBcc: b@x.example",
    ],
)
def test_what_is_not_an_address_is_refused(mac, typed):
    assert mac.error("draft new", "--to", typed)["code"] == "bad_address"


def test_text_stays_text(mac):
    subject, body = '../=?utf-8?q?x?= "$(x)"', "From me\n.\n--\nfin  \n" + "é" * 2000
    draft = new(mac, "--subject", subject, "--body", body)
    assert (parsed(draft)["Subject"], parsed(draft).get_body().get_content()) == (subject, body)
    assert Path(draft["path"]).parent == mac.home / "drafts"
    assert new(mac, "--subject", subject)["path"] != draft["path"]
    assert mac.error("draft new", "--subject", "x\nBcc: b@x.example")["code"] == "bad_subject"


def test_from_is_the_last_used_then_the_setting_then_left_to_mail(mac):
    mac.store.add(mail(sender=ME, to=[DUPONT]), mac.sent)
    mac.store.add(
        mail(sender="Camille <c@perso.example>", to=[DUPONT], date=APRIL_2023 + 1), mac.sent
    )
    mac.sync()
    assert new(mac, "--to", DUPONT.upper())["from"] == {
        "name": "Camille",
        "address": "c@perso.example",
    }
    assert new(mac, "--to", "dupont@toitures.example")["from"] is None
    mac.env["MAILSPUR_FROM"] = "alias@atelier.example"
    assert new(mac, "--to", "new@x.example")["from"]["address"] == "alias@atelier.example"
    assert new(mac, "--to", DUPONT, "--from", ME)["from"]["address"] == "camille@atelier.example"
    assert mac.error("draft new", "--from", DUPONT)["code"] == "not_your_address"


def test_no_header_makes_a_line_too_long(mac):
    name = '"' * 800
    draft = new(
        mac, "--to", '"' + name.replace('"', '\\"') + '" <a@x.example>', "--subject", "s" * 2000
    )
    assert max(map(len, Path(draft["path"]).read_bytes().splitlines())) <= 998
    assert (draft["to"][0]["name"], draft["subject"]) == (name, "s" * 2000)
    assert mac.error("draft new", "--to", "a" * 1000 + "@x.example")["code"] == "bad_address"


def test_a_bare_sender_gets_the_name_that_the_index_knows(mac):
    mac.store.add(mail(sender="Camille R. <camille@atelier.example>", to=[DUPONT]), mac.sent)
    mac.sync()
    assert new(mac, "--from", "camille@atelier.example")["from"]["name"] == "Camille R."
