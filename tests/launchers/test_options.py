"""The choices that an action on a message offers."""

import pytest

from mailspur.errors import MailspurError
from tests.support.launchers import answer, titles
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
