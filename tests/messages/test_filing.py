"""Archiving, marking and moving several messages, and whole conversations."""

import json

import pytest

from mailspur.errors import MailspurError
from mailspur.messages import selection
from tests.support.alfred import Alfred
from tests.support.launchers import answer, choose, items, offer
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail


def said(day, body="Bonjour", **more):
    """A message of one conversation. Its Message-ID is its day."""
    return mail(
        "Toiture", body, date=APRIL_2023 + day * DAY, message_id=f"{day}", references=["t"], **more
    )


def answered(day, **more):
    return said(day, sender=ME, to=[DUPONT], **more)


def where(mac):
    """The mailboxes of each message, by its Message-ID."""
    return {
        each["message_id"]: " + ".join(place["mailbox"] for place in each["locations"])
        for each in mac.search("in:anywhere")
    }


def id_of(mac, message_id):
    return mac.one(f"in:anywhere id:{message_id}")["id"]


def row_of(mac, query):
    (row,) = items(answer(mac, "mail", query))
    return row


@pytest.fixture
def thread(mac):
    """One message is filed, two are in the Inbox, and the user has one sent and one unsent."""
    mac.store.add_mailbox(mac.account, "Archive", "archive")
    mac.store.add(said(0), mac.archive, read=False)
    mac.store.add(answered(1), mac.sent)
    mac.store.add(said(2, "Les ardoises."), mac.inbox, read=False)
    mac.store.add(said(3), mac.inbox)
    mac.store.add(answered(4), mac.store.add_mailbox(mac.account, "Drafts", "drafts"))
    mac.sync()
    return mac


FILED = "Chantiers/Rénovations"
AT_FIRST = {"0": FILED, "1": "Sent", "2": "INBOX", "3": "INBOX", "4": "Drafts"}


@pytest.fixture
def gmail(mac):
    account = mac.store.add_account("Gmail", "camille@atelier.example")
    everything = mac.store.add_mailbox(account, "[Gmail]/All Mail", "all")
    labels = {
        "INBOX": "",
        "Archive": "",
        "Clients": "",
        "[Gmail]/Sent": "sent",
        "[Gmail]/Important": "",
    }
    mac.store.add_mailbox(account, "[Gmail]/Trash", "trash")
    return {
        name.rpartition("/")[2]: mac.store.add_mailbox(account, name, role, backing=everything)
        for name, role in labels.items()
    }


@pytest.mark.parametrize(
    ("query", "action", "title", "moved"),
    [
        ("", "archive", "Archive (2 messages)", {"2": "Archive", "3": "Archive"}),
        ("ardoises ", "archive", "Archive (2 messages)", {"2": "Archive", "3": "Archive"}),
        ("in:inbox is:unread", "trash", "Move to Trash (2 messages)", {"2": "Trash", "3": "Trash"}),
        ("toiture ", "trash", "Move to Trash (3 messages)", dict.fromkeys("023", "Trash")),
        ("before:2023-04-14", "trash", "Move to Trash (2 messages)", {"0": "Trash", "2": "Trash"}),
        (
            "(in:inbox toiture) OR (in:inbox zinc)",
            "trash",
            "Move to Trash (2 messages)",
            dict.fromkeys("23", "Trash"),
        ),
        ("in:chantiers", "trash", "Move to Trash (1 message)", {"0": "Trash"}),
        ("in:drafts", "trash", "Move to Trash (1 message)", {"4": "Trash"}),
    ],
)
def test_a_row_takes_its_conversation_as_far_as_it_is_in_the_list(
    thread, query, action, title, moved
):
    chosen = offer(row_of(thread, query), action)
    assert chosen.title == title
    assert choose(thread, chosen).summary.startswith(f"Moved {len(moved)} message")
    assert (where(thread), len(thread.script_calls())) == (AT_FIRST | moved, 1)


def test_a_list_of_sent_mail_offers_no_move_of_a_conversation(thread):
    names = {each.action.name for each in row_of(thread, "in:sent").offers}
    assert names.isdisjoint({"archive", "move", "trash"})
    alone = items(answer(thread, "thread", target=id_of(thread, "1")))[1]
    choose(thread, offer(alone, "trash"))
    assert where(thread) == AT_FIRST | {"1": "Trash"}


def test_mail_that_came_after_the_row_was_shown_is_left_alone(thread):
    chosen = offer(row_of(thread, "in:inbox"), "archive")
    thread.receive(said(5), read=False)
    choose(thread, chosen)
    assert [each["message_id"] for each in thread.search("in:inbox")] == ["5"]


def test_mail_that_came_late_under_an_old_date_stops_the_action(thread):
    chosen = offer(row_of(thread, "in:inbox"), "trash")
    thread.receive(said(-1), read=False)
    with pytest.raises(MailspurError, match="changed since its row"):
        choose(thread, chosen)
    assert thread.script_calls() == []


def test_a_message_that_has_left_the_list_is_left_where_it_went(thread):
    (row,) = thread.receive(said(5))
    chosen = offer(row_of(thread, "in:inbox"), "archive")
    thread.store.move(row, thread.trash)
    thread.store.commit()
    choose(thread, chosen)
    assert where(thread) == AT_FIRST | {"2": "Archive", "3": "Archive", "5": "Trash"}


def test_a_key_pressed_twice_takes_no_copy_outside_the_list(mac):
    home = mac.store.add_account("Home")
    mac.store.add_mailbox(home, "Bin", "trash")
    mac.store.add(said(0), mac.store.add_mailbox(home, "Maison"))
    mac.receive(said(0))
    chosen = offer(row_of(mac, "in:inbox"), "trash")
    choose(mac, chosen)
    with pytest.raises(MailspurError, match="changed since its row"):
        choose(mac, chosen)
    assert where(mac) == {"0": "Maison + Trash"}


def test_trash_clears_every_inbox_that_the_list_shows(mac, gmail):
    mac.store.add(said(0), gmail["INBOX"])
    mac.receive(said(0), said(0))
    choose(mac, offer(row_of(mac, "in:inbox"), "trash"))
    assert mac.search("in:inbox") == []


def test_a_sent_message_with_no_answer_is_a_conversation_too(mac):
    mac.store.add(answered(0), mac.sent)
    mac.sync()
    assert mac.error("trash", "--conversation", id_of(mac, "0"))["code"] == "nothing_to_change"
    assert mac.json("mark", "--read", "--conversation", id_of(mac, "0"))["failed"] == []


def test_archive_takes_the_copy_that_is_named(thread):
    thread.receive(said(0))
    thread.json("archive", "--in", "chantiers", id_of(thread, "0"))
    assert where(thread) == AT_FIRST | {"0": "INBOX + Archive"}


def test_a_message_of_which_one_copy_was_moved_says_so(thread, gmail):
    thread.store.add(said(3), gmail["INBOX"])
    thread.sync()
    thread.arrange_desktop(unlisted=["Archive"])
    error = thread.error("archive", id_of(thread, "3"))
    assert error["message"].startswith("Only the copy in Gmail ▸ INBOX was done. Mail does not let")


def test_a_row_is_marked_as_far_as_it_is_in_the_list(thread):
    def unread():
        return {each["message_id"] for each in thread.search("is:unread")}

    choose(thread, offer(row_of(thread, "in:inbox"), "mark-read"))
    assert unread() == {"0"}
    outcome = choose(thread, offer(row_of(thread, "in:inbox"), "mark-unread"))
    assert (unread(), outcome.summary) == (
        {"0", "2", "3"},
        "Marked 2 messages as unread in Work ▸ INBOX.",
    )


def test_a_move_leaves_what_is_in_another_account_and_says_so(thread):
    thread.store.add(said(5), thread.store.add_mailbox(thread.store.add_account("Home"), "Maison"))
    thread.sync()
    (filed,) = choose(thread, offer(row_of(thread, ""), "move"), query="chantiers").rows
    with pytest.raises(MailspurError, match=r"Moved 2 of 3 messages .* stays in Home ▸ Maison"):
        choose(thread, filed.offers[0])
    assert where(thread) == AT_FIRST | {"2": FILED, "3": FILED, "5": "Maison"}


def test_alfred_archives_with_one_key_and_comes_back_to_the_list(workflow, thread):
    thread.receive(mail("Facture"))
    alfred = Alfred(workflow, thread.env).with_python_found().keyword("mail in:inbox")
    alfred.enter("Toiture", mod="cmd+alt")
    assert (alfred.query, alfred.titles) == ("in:inbox", ["Facture"])
    assert alfred.notifications == ["Moved 2 messages from Work ▸ INBOX to Work ▸ Archive."]
    alfred.enter(mod="shift").enter("Move to Mailbox").enter("Chantiers")
    assert (alfred.query, alfred.titles) == ("in:inbox", ["No match. Try fewer or other words."])


@pytest.mark.parametrize(
    ("command", "moved"),
    [
        (["archive"], {"2": "Archive", "3": "Archive"}),
        (["trash"], dict.fromkeys("023", "Trash")),
        (["trash", "--in", "inbox"], dict.fromkeys("23", "Trash")),
    ],
)
def test_a_command_takes_the_conversation_of_any_of_its_messages(thread, command, moved):
    done = thread.json(*command, "--conversation", id_of(thread, "1"))["done"]
    assert (where(thread), done) == (AT_FIRST | moved, [id_of(thread, each) for each in moved])


def test_a_conversation_that_is_partly_there_already_is_moved_without_a_failure(thread):
    thread.json("move", "--conversation", id_of(thread, "3"), "chantiers")
    assert where(thread) == AT_FIRST | {"2": FILED, "3": FILED}
    again = thread.error("move", "--conversation", id_of(thread, "3"), "chantiers")
    assert again["code"] == "already_there"
    assert (
        thread.error("archive", "--conversation", id_of(thread, "3"))["code"] == "nothing_to_change"
    )


def test_each_message_goes_to_the_archive_of_its_own_account(thread, gmail):
    thread.store.add(said(3), gmail["INBOX"])
    thread.store.add(said(5), gmail["INBOX"], gmail["Important"])
    thread.sync()
    thread.json("archive", id_of(thread, "0"), id_of(thread, "3"), id_of(thread, "5"))
    assert where(thread) == AT_FIRST | {
        "0": "Archive",
        "3": "Archive + [Gmail]/All Mail",
        "5": "[Gmail]/All Mail",
    }
    assert len(thread.script_calls()) == 1


def test_gmail_keeps_a_label_and_the_users_own_message(mac, gmail):
    mac.store.add(said(0), gmail["Clients"])
    mac.store.add(answered(1, cc=[ME]), gmail["INBOX"], gmail["Sent"])
    mac.store.add(answered(2), gmail["Sent"])
    mac.sync()
    assert mac.error("archive", id_of(mac, "0"))["code"] == "already_there"
    mac.store.add(said(3), gmail["Clients"], gmail["Archive"])
    mac.sync()
    assert (
        mac.error("move", "--conversation", "--in=clients", id_of(mac, "0"), "clients")["code"]
        == "already_there"
    )
    mac.json("trash", id_of(mac, "3"))
    assert mac.json("trash", "--conversation", id_of(mac, "2"))["done"] == [id_of(mac, "0")]
    assert mac.json("archive", "--conversation", id_of(mac, "2"))["done"] == [id_of(mac, "1")]


def test_an_account_with_no_archive_is_named(mac):
    mac.receive(mail())
    error = mac.error("archive", mac.one("devis")["id"])
    assert (error["code"], "in Work" in error["message"], mac.script_calls()) == (
        "no_archive",
        True,
        [],
    )


def test_one_failure_stops_no_other_and_each_is_reported(thread):
    thread.arrange_desktop(unlisted=["Chantiers/Re\u0301novations"])
    ids = [id_of(thread, "0"), "0" * 16, id_of(thread, "2")]
    result = thread.run("trash", "--json", *ids)
    report = json.loads(result.out)
    assert (result.status, report["done"], report["error"]["code"]) == (1, ids[2:], "some_failed")
    assert {each["id"]: each["code"] for each in report["failed"]} == {
        ids[0]: "mailbox_unreachable",
        ids[1]: "no_such_message",
    }
    assert report["summary"] == "Moved 1 of 3 messages from Work ▸ INBOX to Work ▸ Trash."
    assert [line[:16] for line in thread.run("trash", *ids[:2]).out.splitlines()] == ids[1::-1]


def test_after_a_timeout_what_mail_did_is_told_from_what_it_did_not(thread):
    ids = [id_of(thread, "2"), id_of(thread, "3")]
    thread.arrange_desktop(quirks=["hangs after one move"])
    report = json.loads(thread.run("trash", "--json", *ids).out)
    assert (report["done"], [each["code"] for each in report["failed"]]) == (ids[:1], ["timeout"])


def test_too_many_messages_are_refused_whole(thread, monkeypatch):
    monkeypatch.setattr(selection, "MOST_AT_ONCE", 2)
    error = thread.error("trash", "--conversation", id_of(thread, "0"))
    assert (error["code"], thread.script_calls()) == ("too_many_messages", [])
