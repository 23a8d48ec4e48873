import json

import pytest

from mailspur.messages import filing, in_mail
from tests.support.mac import wait_until
from tests.support.store import APRIL_2023, mail


@pytest.fixture
def id(mac):
    """A message with one copy in the Inbox and one in another account."""
    mac.other = mac.store.add_mailbox(mac.store.add_account("Home"), "Archive")
    message = mail(message_id="a@x.example")
    mac.store.add(message, mac.other, read=False)
    mac.receive(message, read=False)
    return mac.one("devis")["id"]


def places(mac):
    return [location["mailbox"] for location in mac.one("devis in:anywhere")["locations"]]


@pytest.mark.parametrize(
    ("command", "verb"), [("reply", "reply"), ("reply --all", "reply-all"), ("forward", "forward")]
)
def test_replies_are_mails_own_from_the_inbox_copy(mac, id, command, verb):
    assert "Work ▸ INBOX" in mac.json(command, id)["summary"]
    assert mac.script_calls() == [
        ["message", verb, "2", mac.account.uuid, "INBOX", "a@x.example", "", "", ""]
    ]
    assert (mac.desktop.events, mac.desktop.front) == ([[verb.replace("-", " to "), 2]], "Mail")


def test_a_copy_in_drafts_is_never_answered(mac):
    drafts = mac.store.add_mailbox(mac.account, "Drafts", "drafts")
    mac.store.add(message := mail(), drafts)
    mac.sync()
    id = mac.one("devis")["id"]
    assert [mac.error(command, id)["code"] for command in ("reply", "forward")] == [
        "is_draft",
        "is_draft",
    ]

    row = mac.store.add(message, mac.store.add_mailbox(mac.account, "Archive", "archive"))
    mac.sync()
    assert mac.error("reply", "--in", "drafts", id)["code"] == "is_draft"
    mac.json("reply", id)
    assert mac.desktop.events == [["reply", row]]


def test_a_mailbox_that_mail_cannot_name_is_found_by_its_containers(mac):
    _, nested = (mac.store.add_mailbox(mac.account, path) for path in ("_Reçus", "Clients/_Reçus"))
    mac.store.add_mailbox(mac.store.add_account("Local", scheme="local"), "_Vieux")
    mac.store.add(mail(), nested)
    mac.sync()
    id = mac.one("devis")["id"]
    mac.arrange_desktop(unnameable=["_Rec\u0327us", "Clients/_Rec\u0327us", "_Vieux"])
    mac.json("move", id, "_Reçus")
    assert places(mac) == ["_Reçus"]
    mac.json("move", id, "local vieux")
    assert places(mac) == ["_Vieux"]


def test_a_mailbox_out_of_reach_is_not_a_message_that_has_gone(mac, id):
    for hidden in ("INBOX", mac.account.uuid):
        mac.arrange_desktop(unlisted=[hidden])
        assert mac.error("reply", id)["code"] == "mailbox_unreachable"


def test_marks_and_flags_take_every_copy_and_show_in_the_next_search(mac, id):
    mac.json("mark", "--read", id)
    mac.json("flag", "--color", "Purple", id)
    assert mac.one("is:read")["flag_color"] == "purple"
    assert [sorted(call[2::7]) for call in mac.script_calls()] == [["1", "2"], ["1", "2"]]
    mac.json("flag", "--clear", id)
    mac.json("mark", "--unread", id)
    assert mac.subjects("is:unread -is:flagged") == ["Devis"]


def test_a_move_says_which_copy_it_took(mac, id):
    said = mac.json("move", id, "renovations")["summary"]
    assert (
        said
        == "Moved 1 message from Work ▸ INBOX to Work ▸ Chantiers/Rénovations. Another copy stays in Home ▸ Archive."
    )
    mac.json("move", "--in", "home archive", id, "work inbox")
    assert places(mac) == ["INBOX", "Chantiers/Rénovations"]
    assert mac.error("move", id, "nowhere")["code"] == "no_such_mailbox"
    assert mac.error("move", id, "work")["code"] == "ambiguous_mailbox"


def test_a_move_that_mail_reports_and_does_not_make_is_a_failure(mac, id, monkeypatch):
    monkeypatch.setattr(filing, "SECONDS_FOR_MOVE", 0.3)
    mac.script_answers("message", out="done")
    assert mac.error("move", id, "sent")["code"] == "move_failed"
    with mac.without_disk_access():
        assert (
            json.loads(mac.spawn("trash", "--json", id).out)["error"]["code"] == "move_unverified"
        )


def test_a_gmail_move_changes_the_label(mac):
    gmail = mac.store.add_account("Gmail")
    all_mail = mac.store.add_mailbox(gmail, "[Gmail]/All Mail", "all")
    inbox, _ = (
        mac.store.add_mailbox(gmail, name, backing=all_mail) for name in ("INBOX", "Clients")
    )
    mac.store.add(mail(), inbox)
    mac.sync()
    mac.json("move", mac.one("devis")["id"], "clients")
    assert places(mac) == ["Clients", "[Gmail]/All Mail"]
    mac.json("move", mac.one("devis")["id"], "archive")
    assert places(mac) == ["[Gmail]/All Mail"]
    assert [call[4] for call in mac.script_calls()] == ["INBOX", "Clients"]


def test_a_move_leaves_its_account_only_when_the_other_is_named(mac):
    mac.store.add_mailbox(mac.store.add_account("Home"), "Impôts")
    mac.receive(mail())
    id = mac.one("devis")["id"]
    error = mac.error("move", id, "impots")
    assert (error["code"], mac.script_calls()) == ("other_account", [])
    assert "“Home impots”" in error["hint"]
    assert mac.json("move", id, "home impots")["summary"].endswith("to Home ▸ Impôts.")


def test_a_moved_message_is_not_called_gone_while_another_sync_runs(mac, monkeypatch):
    monkeypatch.setattr(in_mail, "SECONDS_FOR_A_TURN", 0)
    mac.store.move(*mac.receive(mail()), mac.archive)
    mac.store.commit()
    with mac.holding("write"):
        assert mac.error("open", mac.one("devis")["id"])["code"] == "index_busy"


def test_trash_never_deletes(mac, id):
    mac.json("trash", id)
    assert places(mac) == ["Archive", "Trash"]
    assert mac.error("trash", "--in", "trash", id)["code"] == "already_there"
    assert mac.error("trash", id)["code"] == "no_trash"  # The other account has none.
    assert (len(mac.script_calls()), places(mac)) == (1, ["Archive", "Trash"])


def test_trash_takes_the_trash_in_use_and_not_a_folder_inside_it(mac):
    in_use, inside = (
        mac.store.add_mailbox(mac.account, path) for path in ("Corbeille", "Corbeille/2019")
    )
    for number, box in enumerate((in_use, inside, inside)):
        mac.store.add(mail(f"Vieux {number}"), box)
    mac.receive(mail())
    mac.json("trash", mac.one("devis")["id"])
    assert places(mac) == ["Corbeille"]


def test_a_stale_row_never_reaches_another_message(mac):
    mac.receive(mail("Un"), mail("Deux", date=APRIL_2023 + 1))
    id = mac.one("un ")["id"]
    mac.store.renumber()
    mac.store.commit()
    mac.json("flag", id)
    assert mac.subjects("is:flagged") == ["Un"]


@pytest.mark.parametrize("command", ["open", "trash"])
def test_a_message_that_has_gone_is_said_and_leaves_the_index(mac, command):
    (row, _) = mac.receive(mail(), mail("Autre"))
    id = mac.one("devis")["id"]
    mac.store.remove(row)
    mac.store.commit()
    assert mac.error(command, id)["code"] == "gone"
    assert (mac.search("devis"), mac.calls("open"), mac.script_calls()) == ([], [], [])


@pytest.mark.parametrize("number", [-1728, 9001])
def test_when_mail_says_it_has_gone_a_sync_starts(mac, id, number):
    mac.script_answers("message", error=number)
    mac.store.add(mail("Nouveau"), mac.inbox)
    mac.store.commit()
    assert json.loads(mac.spawn("reply", "--json", id).out)["error"]["code"] == "gone"
    assert wait_until(lambda: mac.subjects("nouveau")) == ["Nouveau"]
