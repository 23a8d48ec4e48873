"""A row stands for its conversation, and each action takes the message that the user means."""

import pytest

from tests.support.alfred import Alfred
from tests.support.launchers import answer, items, offer
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

MARTIN = "Hélène Martin <h@cabinet.example>"
FIRST = "Voici le devis pour les ardoises."


def reply(day, body, **more):
    date = APRIL_2023 + day * DAY
    return mail("Re: Toiture", body, date=date, message_id=f"{day}", references=["0"], **more)


@pytest.fixture
def negotiation(mac):
    """Three versions of a quote, an unread answer that only quotes, and what was never sent."""
    drafts = mac.store.add_mailbox(mac.account, "Brouillons", "drafts")
    mac.store.add(mail("Toiture", FIRST, message_id="0", files=[("v1.txt", b"zinc")]), mac.inbox)
    mac.store.add(reply(1, f"Devis revu.\n\n> {FIRST}", files=[("v2.txt", b"plomb")]), mac.inbox)
    mac.store.add(reply(2, "Devis final.", files=[("v3.txt", b"cuivre")]), mac.inbox)
    quoting = f"Merci.\n\nLe 11 avril 2023, Jean a écrit :\n{FIRST}"
    mac.store.add(reply(5, quoting, sender=MARTIN, cc=[DUPONT]), mac.inbox, read=False)
    mac.store.add(reply(6, "Devis refusé.", sender=ME, to=[MARTIN]), mac.trash)
    mac.store.add(reply(7, "Devis accepté.", sender=ME, to=[MARTIN]), drafts)
    mac.sync()
    return mac


@pytest.fixture
def alfred(workflow, negotiation):
    return Alfred(workflow, negotiation.env).with_python_found()


def taken(mac: Mac, effect):
    return mac.json("show", effect["variables"]["target"])["message"]["message_id"]


def test_each_key_takes_its_own_message(alfred, negotiation):
    expected = {
        "devis ": ("2", "2"),
        "ardoises ": ("0", "0"),  # The others only quote it.
        "plomb ": ("1", "1"),
        "toiture ": ("2", "2"),  # Only the subject has it.
        "toiture ardoises ": ("0", "0"),
        "devsi ": ("2", "2"),  # A near match.
        "dupont ": ("2", "2"),
        "merci ": ("5", None),
        "": ("5", "2"),
    }
    for query, (opened, saved) in expected.items():
        row = alfred.keyword(f"mail {query}").item("Toiture")
        save = row["mods"]["ctrl"]
        assert taken(negotiation, row) == opened, query
        assert (taken(negotiation, save) if save.get("valid", True) else None) == saved, query
        assert taken(negotiation, row["mods"]["cmd"]) == "5", query


def test_the_row_shows_the_latest_and_says_which_message_matched(alfred):
    row = alfred.keyword("mail devis ").item()
    assert row["subtitle"].startswith(
        "Hélène Martin · 16 Apr 2023 · 6 messages · match: Jean Dupont, 13 Apr 2023"
    )
    assert row["icon"]["path"] == "icons/unread-clip.png"
    assert "match:" not in alfred.type("merci ").item()["subtitle"]
    assert "match: Unsent draft" in alfred.type("accepté ").item()["subtitle"]


def test_the_newest_version_is_saved(alfred, negotiation):
    alfred.keyword("mail devis").enter(mod="ctrl")
    assert [path.name for path in (negotiation.folder / "Downloads").iterdir()] == ["v3.txt"]


def test_the_list_of_actions_takes_the_same_messages(alfred, negotiation):
    alfred.keyword("mail ardoises ").enter(mod="shift")
    targets = {item["title"]: taken(negotiation, item) for item in alfred.items}
    assert {title for title, id in targets.items() if id == "5"} == {
        "All Mail with This Person",
        "Reply",
        "Reply All",
        "Reply with a File",
        "Reply All with a File",
    }
    assert targets["Forward"] == targets["Save Attachments"] == "0"
    alfred.enter("Mark as Read")
    assert negotiation.search("is:unread") == []


def test_in_the_thread_each_message_is_answered_itself(alfred, negotiation):
    alfred.keyword("mail devis ").enter(mod="shift").enter("Show Thread").enter(mod="shift")
    assert taken(negotiation, alfred.item("Reply")) == "0"


def row_of(mac, query):
    """Its title's message, and those that Save and Reply take."""
    (row,) = items(answer(mac, "mail", query))
    saves = [each.target for each in row.offers if each.action.name == "save"]
    ids = [row.id, *(saves or [row.id]), offer(row, "reply-all").target]
    return [mac.json("show", id)["message"]["message_id"] for id in ids]


def test_a_file_that_does_not_match_leaves_the_row_to_one_that_does(mac):
    mac.receive(
        mail("Toiture", "Ci-joint.", message_id="0", files=[("devis.txt", b"zinc")]),
        reply(1, "Mon RIB.", files=[("rib.txt", b"iban")]),
    )
    assert row_of(mac, "toiture devis ") == ["0", "0", "1"]
    assert row_of(mac, "toiture ") == ["1", "1", "1"]


def test_a_page_quotes_what_its_blockquotes_hold(mac):
    quoted = f'<blockquote type="cite"><blockquote>Plomb</blockquote>{FIRST}</blockquote>'
    below = f"<p>Le 11/04/2023, Jean a écrit :</p>{quoted}<p>Nouveau devis.</p>"
    mac.receive(
        mail("Toiture", FIRST, message_id="0"),
        reply(1, "", html=below),
        reply(2, "", html=f"Merci.{quoted}"),
    )
    assert [row_of(mac, word)[0] for word in ("devis ", "ardoises ")] == ["1", "0"]


@pytest.mark.parametrize(
    "automatic",
    [
        {"sender": "MAILER-DAEMON@atelier.example"},
        {"raw": b"Message-ID: <1>\nReferences: <0>\nAuto-Submitted: auto-replied\n\nAbsente."},
    ],
)
def test_nobody_answers_a_bounce_or_an_out_of_office_message(mac, automatic):
    mac.receive(mail("Toiture", FIRST, message_id="0"), reply(1, "Absente.", **automatic))
    assert row_of(mac, "toiture ") == ["0", "0", "0"]
    assert row_of(mac, "") == ["1", "1", "0"]


def test_a_conversation_calls_an_unsent_reply_a_draft(negotiation):
    id = negotiation.one("cuivre")["id"]
    messages = negotiation.json("conversation", id)["messages"]
    assert [each["message_id"] for each in messages if each.get("draft")] == ["7"]
    *_, thrown_away, unsent = negotiation.run("conversation", id).out.split("─" * 24)
    assert thrown_away.startswith("\n[In Work ▸ Trash]")
    assert unsent.startswith("\n[A draft, which has not been sent]")
