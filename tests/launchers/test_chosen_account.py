"""The account chosen in Raycast's dropdown is a filter that no query can get round."""

import pytest

from mailspur.errors import MailspurError
from tests.support.launchers import answer, items, titles
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, mail

ACCOUNTS = ["Atelier", "atelier!", "Atelier Nord", 'Chez "Léa" (perso)', "🏠"]


@pytest.fixture(scope="module")
def mac(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("accounts")).with_one_account()
    for number, name in enumerate(ACCOUNTS):
        inbox = mac.store.add_mailbox(mac.store.add_account(name), "INBOX")
        files = [(f"devis {number}.txt", name.encode())]
        mac.store.add(mail(f"Devis {number}", date=APRIL_2023 + number, files=files), inbox)
    account = mac.store.add_account("Chantier")
    site = mac.store.add_mailbox(account, "Plans")
    mac.store.add(mail("Ardoises", message_id="first@x.example"), site)
    mac.store.add(mail("Re: Ardoises", date=APRIL_2023 + 9, references=["first@x.example"]), site)
    mac.store.add(mail("Amiante"), mac.store.add_mailbox(account, "Trash"))
    mac.sync()
    return mac


def found(mac, account, query, screen="mail"):
    return titles(items(answer(mac, screen, query, account=account)))


def proposed(mac, account, query):
    rows = answer(mac, "mail", query, account=account).rows
    return [row.completion for row in rows if row.kind == "proposal"]


@pytest.mark.parametrize(("number", "account"), list(enumerate(ACCOUNTS)))
def test_it_is_known_by_its_exact_name(mac, number, account):
    assert found(mac, account, "OR devis") == [f"Devis {number}"]


def test_it_narrows_attachments(mac):
    assert found(mac, "Atelier", "OR devis", "files") == ["devis 0.txt"]


def test_the_history_with_a_person_is_still_folded(mac):
    assert found(mac, "Chantier", "with:dupont ") == ["Re: Ardoises"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ardoisse", "ardoises"), ("amiante", "in:anywhere amiante"), ("in:pla", "in:Plans ")],
)
def test_only_what_it_holds_is_proposed(mac, typed, meant):
    assert proposed(mac, "Chantier", typed) == [meant]
    assert proposed(mac, "Atelier", typed) == []


def test_one_that_is_gone_is_an_error(mac):
    with pytest.raises(MailspurError) as refusal:
        found(mac, "Nord", "devis")
    assert refusal.value.code == "no_such_account"
