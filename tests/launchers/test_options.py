"""The choices that an action on a message offers."""

import pytest

from mailspur.errors import MailspurError
from tests.support.launchers import answer, choose, in_alfred, in_raycast, offer, titles
from tests.support.store import mail


def test_another_account_is_offered_only_by_its_name(mac):
    gmail = mac.store.add_account("Gmail")
    all_mail = mac.store.add_mailbox(gmail, "[Gmail]/All Mail", "all")
    exchange = mac.store.add_account("Exchange", scheme="ews")
    for name in ("Archive", "Expenses"):
        mac.store.add_mailbox(exchange, name)
    mac.store.add(mail(), mac.store.add_mailbox(gmail, "INBOX", backing=all_mail))
    mac.sync()
    id = mac.one("devis")["id"]

    def offered(typed):
        return titles(answer(mac, "move", typed, target=id).rows)

    assert offered("archive") == ["[Gmail]/All Mail"]
    assert offered("expenses") == []
    assert offered("exchange archive") == ["Exchange ▸ Archive"]
    assert offered("exch") == ["Exchange ▸ Expenses", "Exchange ▸ Archive"]


def test_real_destinations_come_first(mac):
    for name, role in (
        ("Brouillons", "drafts"),
        ("Notes", ""),
        ("Archive", "archive"),
        ("Élus", ""),
    ):
        mac.store.add_mailbox(mac.account, name, role)
    mac.store.add_mailbox(mac.store.add_account("Autre"), "Achats")
    mac.receive(mail())
    (row,) = answer(mac, "mail").rows
    assert titles(choose(mac, offer(row, "move")).rows) == [
        *("Chantiers/Rénovations", "Élus", "Archive", "Trash"),
        *("Brouillons", "Notes", "Sent", "Autre ▸ Achats"),
    ]


def test_an_action_with_nothing_to_act_on_is_not_listed(mac):
    mac.store.add(mail(), mac.archive)
    mac.receive(mail("Avis", "Code : 048213, sur WWW.BANQUE.EXAMPLE"))

    def listed(query):
        (item,) = in_alfred(mac, "mail", query)["items"]
        actions = in_alfred(mac, "actions", **item["mods"]["shift"]["variables"])
        return [each["title"] for each in actions["items"]]

    assert listed("devis") == [
        *("Open in Mail", "Read", "All Mail with This Person", "Reply", "Reply All"),
        *("Reply with a File", "Reply All with a File", "Forward", "Copy Link"),
        *("Mark as Unread", "Flag", "Move to Mailbox", "Move to Trash"),
    ]
    assert set(listed("avis")) - set(listed("devis")) == {
        "Archive",
        "Open or Copy a Link in It",
        "Copy Code, Phone or IBAN",
    }
    assert in_raycast(mac, "data", "idle", target=mac.one("avis")["id"]) == {
        "names": ["thread", "from-start"]
    }


def test_flag_toggles(mac):
    mac.receive(mail())
    for title, color in (("Flag", "red"), ("Clear Flag", None)):
        (row,) = answer(mac, "mail").rows
        assert offer(row, "flag").title == title
        choose(mac, offer(row, "flag"))
        assert mac.one("devis")["flag_color"] == color


def test_a_move_to_a_mailbox_that_has_gone_since_it_was_listed(mac):
    mac.receive(mail())
    with pytest.raises(MailspurError) as refusal:
        answer(mac, "move-here", target=mac.one("devis")["id"], value="12345")
    assert (refusal.value.code, mac.script_calls()) == ("no_such_mailbox", [])


@pytest.mark.parametrize("url", ["file:///Applications", "smb://a.example", "-a Mail"])
def test_no_other_kind_of_link_is_opened(mac, url):
    with pytest.raises(MailspurError, match="Only http"):
        answer(mac, "open-web-link", value=url)
    assert mac.calls("open") == []
