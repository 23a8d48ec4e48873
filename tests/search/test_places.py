from tests.support.store import mail


def test_a_mailbox_is_searched_with_the_folders_inside_it(mac):
    for path in ("Sites", "Sites/Lyon", "Sites/Lyon/Lot 4", "Sites 2019", "INBOX/Clients"):
        mac.store.add(mail(path), mac.store.add_mailbox(mac.account, path))
    mac.store.add(mail("Other"), mac.store.add_mailbox(mac.store.add_account("Home"), "Sites/Nice"))
    mac.receive(mail("New"))
    assert set(mac.subjects("in:sites/lyon ")) == {"Sites/Lyon", "Sites/Lyon/Lot 4"}
    assert set(mac.subjects("in:sites ")) == {"Sites", "Sites/Lyon", "Sites/Lyon/Lot 4", "Other"}
    assert set(mac.subjects("-in:sites ")) == {"Sites 2019", "INBOX/Clients", "New"}
    assert mac.subjects("in:inbox") == ["New"]


def test_a_mailbox_and_an_account_are_asked_of_one_copy(mac):
    message = mail()
    mac.store.add(message, mac.store.add_mailbox(mac.store.add_account("Home"), "Archive"))
    mac.receive(message)
    assert mac.search("account:home in:inbox") == []
    assert mac.one("account:work in:inbox") == mac.one("account:work account:home")
