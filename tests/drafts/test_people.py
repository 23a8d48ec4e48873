"""Who the user is, which of their addresses a draft leaves from, and whom it goes to."""

import pytest

from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

WORK, HOME = "camille@atelier.example", "camille@maison.example"
JEAN = "jean.dupont@toitures.example"
LEA, GUEST = "Léa Petit <lea@atelier.example>", "guest@guild.example"
OLD = "c.roux@ancien.example"
YEAR = 365 * DAY


@pytest.fixture
def mac(mac):
    """With a second account."""
    home = mac.store.add_account("Home", HOME)
    mac.home_inbox = mac.store.add_mailbox(home, "INBOX")
    mac.home_sent = mac.store.add_mailbox(home, "Sent", "sent")
    return mac


def with_headers(headers, subject="Devis", **fields):
    message = mail(subject, **fields)
    message.raw = f"{headers}\n".encode() + message.to_bytes()
    return message


def draft(mac, *options):
    return mac.json("draft new", "--no-open", *options)


def addresses(answer):
    written = answer["draft"]
    to, cc = ([person["address"] for person in written[field]] for field in ("to", "cc"))
    return written["from"] and written["from"]["address"], to, cc


def reply(mac, *options, query="devis"):
    return addresses(draft(mac, "--reply-to", mac.one(query)["id"], *options))


def sender_to(mac, recipient):
    return addresses(draft(mac, "--to", recipient))[0]


def is_me(mac, address):
    found = [each["from"]["address"] for each in mac.search("from:me")]
    return address in found


NOT_MINE = {
    "sent on her behalf": with_headers(f"Sender: {WORK}", sender="lea@x.example", to=[GUEST]),
    "dragged into Sent": mail(sender="lea@x.example"),
    "a list's post dragged there": mail(sender="lea@x.example", to=[GUEST], bulk=True),
    "her mail to others dragged there": mail(sender="Léa Morel <lea@x.example>", to=[GUEST]),
    "a shared Sent": mail(sender=LEA, to=[GUEST]),
}


@pytest.mark.parametrize("case", NOT_MINE)
def test_the_mail_of_another_in_sent_is_not_the_users(mac, case):
    mac.store.add(mail("Bonjour", sender=ME, to=[DUPONT]), mac.sent)
    mac.store.add(NOT_MINE[case], mac.sent)
    mac.sync()
    lea = mac.one("devis")["from"]["address"]
    assert mac.subjects("from:me") == ["Bonjour"]
    assert reply(mac) == (WORK, [lea], [])
    assert sender_to(mac, GUEST) is None
    assert mac.error("draft new", "--from", lea)["code"] == "not_your_address"


def test_a_colleagues_row_is_not_shown_as_the_users(mac):
    mac.store.add(mail(sender=LEA, to=[GUEST]), mac.sent)
    mac.store.add(mail("Bonjour", sender=ME, to=[GUEST]), mac.sent)
    mac.sync()
    assert "To " not in mac.run("search", "devis").out
    assert f"To {GUEST}" in mac.run("search", "bonjour").out


@pytest.mark.parametrize(
    ("name", "headers", "sent", "to_oneself", "expected"),
    [
        ("ROUX Camille", f"Sender: {WORK}", 1, 1, True),
        ("Camille Ancel", "X-Mailer: Mail", 10, 1, True),
        ("", "X-Mailer: Mail", 1, 0, True),
        ("", "X-Mailer: Mail", 3, 1, False),
    ],
)
def test_an_address_that_no_account_has(mac, name, headers, sent, to_oneself, expected):
    sender = f"{name} <{OLD}>"
    mac.store.add(mail(sender=ME, to=[DUPONT]), mac.sent)
    for _ in range(sent):
        mac.store.add(with_headers(headers, sender=sender, to=[GUEST]), mac.sent)
    mac.receive(*(mail(sender=sender) for _ in range(to_oneself)))
    assert is_me(mac, OLD) == expected


def test_an_account_whose_address_macos_does_not_give(mac):
    firm = mac.store.add_account("Firm", "FIRM\\croux")
    sent = mac.store.add_mailbox(firm, "Sent", "sent")
    for _ in range(2):
        mac.store.add(mail("Envoi", sender="c@firm.example", to=[GUEST]), sent)
    mac.store.add(mail("Glissé", to=["c@firm.example"]), sent)
    mac.store.add(mail(sender=LEA, to=[GUEST]), mac.store.add_mailbox(firm, "INBOX"))
    mac.sync()
    assert set(mac.subjects("from:me")) == {"Envoi"}
    assert reply(mac)[0] == "c@firm.example"


def test_the_answer_follows_the_evidence_as_a_fresh_build_would(mac):
    mac.store.add(mail(sender=OLD, to=[GUEST], files=[("a.txt", b"one")]), mac.sent)
    mac.sync()
    assert is_me(mac, OLD)
    (row,) = mac.receive(mail("Note", sender=OLD))
    assert not is_me(mac, OLD)
    mac.assert_equals_fresh_build()
    mac.store.remove(row)
    mac.sync()
    assert is_me(mac, OLD)
    mac.assert_equals_fresh_build()


@pytest.mark.parametrize(
    ("login", "spelling", "another"),
    [
        ("c@x.example", "c+bills@x.example", "c+bills@y.example"),
        ("c.roux@gmail.com", "croux+a@googlemail.com", "c.rouxel@gmail.com"),
    ],
)
def test_other_spellings_of_an_address_are_the_user(mac, login, spelling, another):
    inbox = mac.store.add_mailbox(mac.store.add_account("Third", login), "INBOX")
    mac.store.add(mail(to=[spelling, another]), inbox)
    mac.receive(mail("Autre", to=[another]))
    assert mac.subjects("to:me") == ["Devis"]
    assert reply(mac, "--reply-all") == (login, [JEAN], [another])


@pytest.mark.parametrize(
    ("box", "headers", "to", "expected"),
    [
        ("home_inbox", "List-Id: <members>", [GUEST], HOME),
        ("home_inbox", "X-Mailer: Mail", [WORK, HOME], HOME),
        ("home_inbox", f"Delivered-To: {HOME}", [WORK], WORK),
        ("archive", f"Delivered-To: {HOME}", [GUEST], HOME),
        ("archive", f"Delivered-To: {GUEST}", [GUEST], WORK),
    ],
)
def test_a_reply_leaves_from_the_address_that_was_reached(mac, box, headers, to, expected):
    other = {WORK: (HOME, mac.home_sent), HOME: (WORK, mac.sent)}[expected]
    mac.store.add(mail("Bonjour", sender=other[0], to=[JEAN], date=APRIL_2023 + DAY), other[1])
    mac.store.add(with_headers(headers, to=to), getattr(mac, box))
    mac.sync()
    assert reply(mac)[0] == expected


def test_an_address_that_the_user_has_left_is_not_written_from(mac):
    long_ago = APRIL_2023 - 5 * YEAR
    mac.store.add(mail("Avant", sender=OLD, to=[JEAN], date=long_ago), mac.sent)
    mac.store.add(mail("Après", sender=ME, to=[GUEST]), mac.sent)
    mac.receive(mail(to=[OLD], date=long_ago + DAY))
    assert reply(mac, "--reply-all") == (WORK, [JEAN], [])
    assert sender_to(mac, JEAN) == WORK
    assert [notice["code"] for notice in draft(mac, "--from", OLD)["notices"]] == ["unsure_sender"]


@pytest.mark.parametrize(
    ("box", "reply_to", "fields", "expected"),
    [
        ("inbox", GUEST, {"sender": f"Site <{WORK}>"}, [GUEST]),
        ("sent", GUEST, {"sender": f"Site <{WORK}>"}, [GUEST]),
        ("inbox", GUEST, {"sender": WORK, "to": ["sales@atelier.example"]}, [GUEST]),
        ("sent", GUEST, {"sender": ME, "to": [JEAN]}, [JEAN]),
        ("inbox", HOME, {}, [JEAN]),
        ("inbox", f"Team: {GUEST}, b@x.example (Bob);", {}, [GUEST, "b@x.example"]),
    ],
)
def test_a_reply_follows_reply_to(mac, box, reply_to, fields, expected):
    mac.store.add(with_headers(f"Reply-To: {reply_to}", **fields), getattr(mac, box))
    mac.sync()
    assert reply(mac) == (WORK, expected, [])


def test_a_new_draft_leaves_from_the_address_of_the_last_exchange(mac):
    mac.env["MAILSPUR_FROM"] = HOME
    mac.receive(mail())
    assert sender_to(mac, JEAN) == WORK
    mac.store.add(mail(sender=HOME, to=[JEAN], date=APRIL_2023 + DAY), mac.home_sent)
    unsent = mail(sender=ME, to=[JEAN], date=APRIL_2023 + 2 * DAY)
    mac.store.add(unsent, mac.store.add_mailbox(mac.account, "Drafts", "drafts"))
    mac.sync()
    assert sender_to(mac, JEAN) == HOME
    mac.receive(mail(date=APRIL_2023 + 3 * DAY))
    assert sender_to(mac, f"{GUEST}, {JEAN}") == WORK
    assert sender_to(mac, GUEST) == HOME


def test_a_sender_left_to_mail_is_said_to_be(mac):
    without_index = draft(mac, "--to", GUEST)
    mac.receive(mail())
    for answer in (without_index, draft(mac, "--to", GUEST)):
        assert answer["draft"]["from"] is None
        assert [notice["code"] for notice in answer["notices"]] == ["no_sender"]


def test_the_senders_name_is_the_one_that_the_user_signs_with(mac):
    mac.store.add(mail(sender=ME, to=[GUEST]), mac.sent)
    mac.receive(mail(to=[f"Plombier <{HOME}>"]))
    assert draft(mac, "--to", JEAN)["draft"]["from"] == {"name": "Camille Roux", "address": HOME}
