"""A draft leaves as it was reviewed, at most once, and one copy ends in Sent."""

import email
import os
import pty
import re
import signal
import threading
import time
from email.utils import parsedate_to_datetime
from pathlib import Path

import pytest

from mailspur.sending import sent_mailbox, smtp
from tests.support.drafting import new, write
from tests.support.mac import wait_until
from tests.support.mail_servers import FLAGGED_SENT, Smtp
from tests.support.store import DUPONT, ME, mail

JEAN, BLIND = "jean.dupont@toitures.example", "blind@x.example"
BODY = "Bonjour,\n.\n.. deux points\nFrom ici, été\n"


@pytest.fixture
def draft(mac, account):
    file = write(mac, "Devis n°4.pdf", bytes(range(256)))
    people = ["--to", DUPONT, "--cc", JEAN.upper(), "--bcc", BLIND]
    return new(mac, *people, "--subject", '-"Devis"', "--body", BODY, file)


@pytest.fixture
def logged_in(account):
    assert "error" not in account.log_in()
    return account


def send(mac, draft):
    return mac.json("draft send", draft["path"], "--confirm", draft["digest"])


def refusal(mac, draft):
    return mac.error("draft send", draft["path"], "--confirm", draft["digest"])


def shown(mac, draft):
    return mac.json("draft show", draft["path"])["draft"]


def on_the_wire(data):
    """Its date aside."""
    return re.sub(rb"(?m)^Date: .*\n", b"", data.replace(b"\r\n", b"\n")).replace(b"\n", b"\r\n")


def test_the_server_gets_the_file_but_for_its_date_and_bcc(mac, logged_in, draft):
    path = Path(draft["path"])
    file = re.sub(rb"Date: .*", b"Date: Mon, 1 Jan 2024 10:00:00 +0100", path.read_bytes())
    path.write_bytes(file)
    answer = send(mac, shown(mac, draft))

    (delivery,) = logged_in.smtp.deliveries
    assert delivery.sender == "camille@atelier.example"
    assert [address.lower() for address in delivery.recipients] == [JEAN, BLIND]
    assert on_the_wire(delivery.data) == on_the_wire(file.replace(f"Bcc: {BLIND}\n".encode(), b""))
    assert b"\n" not in delivery.data.replace(b"\r\n", b"")
    date = parsedate_to_datetime(email.message_from_bytes(delivery.data)["Date"])
    assert date.timestamp() == pytest.approx(time.time(), abs=600)

    ((flags, copy),) = logged_in.sent
    assert (b"\\Seen" in flags, on_the_wire(copy)) == (True, on_the_wire(file))
    assert (answer["filed"], answer["notices"], path.exists()) == (True, [], False)
    assert Path(answer["draft"]["path"]).read_bytes() == file
    assert mac.script_calls() == [["servers", logged_in.address]]


def test_a_reply_leaves_in_its_thread(mac, logged_in):
    original = mac.one("devis")
    send(mac, new(mac, "--reply-to", original["id"], "--body", "Merci."))
    message = email.message_from_bytes(logged_in.smtp.deliveries[0].data)
    assert message["In-Reply-To"] == message["References"] == f"<{original['message_id']}>"


def test_it_takes_the_setting_the_digest_and_the_users_answer_to_macos(mac, logged_in, draft):
    del mac.env["MAILSPUR_ALLOW_SEND"]
    assert refusal(mac, draft)["code"] == "sending_disabled"
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    changed = mac.json("draft edit", draft["path"], "--subject", "Autre")["draft"]
    assert refusal(mac, draft)["code"] == "draft_changed"
    assert mac.error("draft send", draft["path"])["code"] == "unconfirmed"
    assert logged_in.keychain["questions"] == 0

    logged_in.arrange_keychain(denies=True)
    assert refusal(mac, changed)["code"] == "keychain_refused"
    assert logged_in.smtp.deliveries == []
    logged_in.arrange_keychain(denies=False)
    send(mac, changed)
    assert (logged_in.keychain["questions"], len(logged_in.smtp.deliveries)) == (2, 1)


def test_the_review_shows_the_sender_and_who_is_new(mac, logged_in, draft):
    review = mac.run("draft", "send", draft["path"])
    expected = ["camille@atelier.example", f"Bcc: {BLIND}", "Devis n°4.pdf", BODY]
    assert [text for text in expected if text not in review.out] == []
    assert review.err.startswith(f"You have never exchanged mail with {BLIND}. ")
    assert (review.status, review.err.split()[-1]) == (1, draft["digest"])


def test_a_review_with_no_index_says_that_it_cannot_tell_who_is_new(mac, logged_in, draft):
    mac.index.unlink()
    assert "cannot tell whether you know" in mac.run("draft", "send", draft["path"]).err


@pytest.mark.parametrize(("answer", "deliveries"), [(b"y\n", 1), (b"\n", 0)])
def test_a_terminal_asks(mac, logged_in, draft, answer, deliveries):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    asked = mac.spawn("draft", "send", draft["path"], stdin=terminal, stdout=terminal).err
    assert asked.index(f"Bcc: {BLIND}") < asked.index("never exchanged") < asked.index("Send it?")
    assert len(logged_in.smtp.deliveries) == len(logged_in.sent) == deliveries


def test_with_no_login_the_way_on_is_mail(mac, account, draft):
    assert "no login for camille@atelier.example" in mac.run("draft", "send", draft["path"]).err
    error = refusal(mac, draft)
    assert (error["code"], "`draft open`" in error["hint"]) == ("no_login", True)
    assert (mac.script_calls(), account.smtp.logins) == ([], [])


@pytest.mark.parametrize("change", [["--subject="], ["--to=", "--cc=", "--bcc="]])
def test_a_draft_with_no_recipient_or_no_subject_is_not_sent(mac, account, draft, change):
    changed = mac.json("draft edit", draft["path"], *change)["draft"]
    assert refusal(mac, changed)["code"] == "incomplete_draft"


# Nothing is sent, and the draft is as it was.


def assert_nothing_was_sent(account, draft):
    assert (account.smtp.deliveries, account.sent) == ([], [])
    assert shown(account.mac, draft) == draft


@pytest.mark.parametrize("answer", ["550 5.1.1 No such user", "451 4.7.1 Greylisted"])
def test_one_refused_recipient_sends_nothing_to_the_others(mac, logged_in, draft, answer):
    logged_in.smtp.refused[BLIND] = answer
    error = refusal(mac, draft)
    assert (error["code"], f"{BLIND} ({answer})" in error["message"]) == ("recipient_refused", True)
    assert ("later" in error["hint"]) == answer.startswith("4")
    assert_nothing_was_sent(logged_in, draft)


@pytest.mark.parametrize(
    ("fault", "code"),
    [("cuts before the data", "connection_failed"), ("refuses the data", "message_refused")],
)
def test_a_sure_failure_can_be_tried_again(mac, logged_in, draft, fault, code):
    logged_in.smtp.fault = fault
    error = refusal(mac, draft)
    assert (error["code"], error["hint"].startswith("Nothing was sent.")) == (code, True)
    assert_nothing_was_sent(logged_in, draft)
    logged_in.smtp.fault = ""
    assert send(mac, draft)["filed"]


def test_a_connection_cut_during_a_large_message_sends_nothing(mac, logged_in):
    draft = new(mac, "--to", DUPONT, write(mac, "Plans.pdf", bytes(12_000_000)))
    logged_in.smtp.fault = "cuts during the data"
    assert refusal(mac, draft)["code"] == "connection_failed"
    assert_nothing_was_sent(logged_in, draft)


def test_a_message_over_the_servers_limit_is_told_with_both_sizes(mac, account):
    account.smtp = Smtp(data_size_limit=50_000)
    account.log_in()
    draft = new(mac, "--to", DUPONT, write(mac, "Plans.pdf", bytes(40_000)))
    assert refusal(mac, draft)["message"] == "The message is 55 KB, and localhost takes 50 KB."
    assert_nothing_was_sent(account, draft)


def test_a_password_that_was_revoked_since(mac, logged_in, draft):
    (item,) = (items := logged_in.keychain["items"]).values()
    item["secret"] = item["secret"].replace("abcd", "gone")
    logged_in.arrange_keychain(items=items)
    error = refusal(mac, draft)
    assert (error["code"], "`draft open`" in error["hint"]) == ("login_refused", True)
    assert_nothing_was_sent(logged_in, draft)


def test_a_certificate_that_is_no_longer_trusted_is_not_given_the_password(mac, logged_in, draft):
    del mac.env["SSL_CERT_FILE"]
    logged_in.smtp.logins.clear()
    assert (refusal(mac, draft)["code"], logged_in.smtp.logins) == ("bad_certificate", [])
    assert_nothing_was_sent(logged_in, draft)


def test_a_server_that_is_down(mac, logged_in, draft):
    logged_in.smtp.close()
    assert refusal(mac, draft)["code"] == "connection_failed"
    assert_nothing_was_sent(logged_in, draft)


# At most once


def assert_needs_a_new_confirmation(account, draft):
    mac = account.mac
    account.smtp.fault = ""
    assert "may have been sent" in refusal(mac, draft)["message"]
    assert "May have been sent" in mac.run("draft", "list").out
    for command in ("show", "open", "send"):
        assert "may have been sent" in mac.run("draft", command, draft["path"]).err
    assert len(account.smtp.deliveries) == 1

    sent = send(mac, shown(mac, draft))["draft"]
    first, second = account.smtp.deliveries
    assert on_the_wire(first.data) == on_the_wire(second.data)
    assert (sent["digest"], sent["notices"]) == (draft["digest"], [])


@pytest.mark.parametrize("fault", ["cuts after the data", "is silent after the data"])
def test_an_unknown_outcome_is_not_sent_again_unasked(mac, logged_in, draft, fault, monkeypatch):
    logged_in.smtp.fault = fault
    with monkeypatch.context() as patch:
        patch.setattr(smtp, "SECONDS_FOR_THE_VERDICT", 0.2)
        assert refusal(mac, draft)["code"] == "maybe_sent"
    assert_needs_a_new_confirmation(logged_in, draft)


def test_nor_is_one_whose_sending_was_killed(mac, logged_in, draft):
    logged_in.smtp.fault = "is silent after the data"
    process = mac.start("draft", "send", draft["path"], "--confirm", draft["digest"])
    wait_until(lambda: logged_in.smtp.deliveries)
    process.kill()
    process.communicate()
    assert_needs_a_new_confirmation(logged_in, draft)


def test_each_unknown_outcome_spends_its_confirmation_and_outlives_an_edit(mac, logged_in, draft):
    logged_in.smtp.fault = "cuts after the data"
    for _ in range(2):
        reviewed = shown(mac, draft)
        codes = [refusal(mac, reviewed)["code"] for _ in range(2)]
        assert codes == ["maybe_sent", "draft_changed"]
    mac.json("draft restore", mac.json("draft discard", draft["path"])["path"])
    edited = mac.json("draft edit", draft["path"], "--body", "Encore")
    assert "maybe_sent" in [notice["code"] for notice in edited["notices"]]


def test_two_sendings_at_once_deliver_once(mac, logged_in, draft):
    arguments = ("draft", "send", draft["path"], "--confirm", draft["digest"])
    processes = [mac.start(*arguments) for _ in range(2)]
    for process in processes:
        process.communicate()
    assert sorted(process.returncode for process in processes) == [0, 1]
    assert len(logged_in.smtp.deliveries) == len(logged_in.sent) == 1


def test_confirming_again_says_that_it_was_sent(mac, logged_in, draft):
    send(mac, draft)
    assert refusal(mac, draft)["code"] == "already_sent"


def test_a_draft_just_sent_from_mail_is_not_sent_again(mac, logged_in):
    draft = new(mac, "--to", DUPONT, write(mac, "Plan.pdf", b"plan"))
    sent = mail(
        "Plan", sender=ME, to=[DUPONT], date=int(time.time()) + 60, files=[("Plan.pdf", b"plan")]
    )
    mac.store.add(sent, mac.sent)
    mac.store.commit()
    assert (refusal(mac, draft)["code"], logged_in.smtp.deliveries) == ("already_sent", [])


def test_an_interruption_while_the_copy_is_awaited_says_that_it_was_sent(mac, account, draft):
    account.user = account.dovecot.add_user(is_gmail=True)
    account.log_in()
    process = mac.start("draft", "send", draft["path"], "--confirm", draft["digest"])
    log = account.dovecot.folder / "log"
    wait_until(lambda: account.smtp.deliveries)
    logins = f"Login: user=<{account.user}>"
    # Those of its creation, of `login`, of the look before sending, and of the wait.
    wait_until(lambda: log.read_text().count(logins) == 4)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert (out.startswith("Sent."), "no copy could be filed" in err) == (True, True)


def test_a_restored_draft_leaves_again_only_once_it_is_changed(mac, logged_in, draft):
    mac.json("draft restore", send(mac, draft)["draft"]["path"])
    assert refusal(mac, draft)["code"] == "already_sent"
    send(mac, mac.json("draft edit", draft["path"], "--bcc", "")["draft"])
    assert len(logged_in.smtp.deliveries) == len(logged_in.sent) == 2


# The copy in Sent


def file_own_copy(account, after):
    def append(data):
        with account.dovecot.session(account.user) as imap:
            imap.append(FLAGGED_SENT, None, None, data)

    account.smtp.on_delivery = lambda data: threading.Timer(after, append, [data]).start()


@pytest.mark.parametrize("is_gmail", [True, False])
def test_a_server_that_files_its_own_copy_gets_no_other(mac, account, draft, is_gmail, monkeypatch):
    if not is_gmail:
        monkeypatch.setattr(sent_mailbox, "SECONDS_FOR_OTHERS", 30)
    account.user = account.dovecot.add_user(is_gmail=is_gmail)
    account.log_in()
    file_own_copy(account, after=1)
    assert send(mac, draft)["filed"]
    assert [data for _, data in account.sent] == [account.smtp.deliveries[0].data]


def test_a_message_that_sent_turns_out_to_have_is_not_sent_again(mac, logged_in, draft):
    file_own_copy(logged_in, after=0)
    logged_in.smtp.fault = "cuts after the data"
    assert refusal(mac, draft)["code"] == "maybe_sent"
    wait_until(lambda: logged_in.sent)
    assert refusal(mac, shown(mac, draft))["code"] == "already_sent"
    assert (len(logged_in.smtp.deliveries), mac.json("draft list")["drafts"]) == (1, [])


@pytest.mark.parametrize("name", ['"Sent Messages"', '"INBOX/&AMk-l&AOk-ments envoy&AOk-s"'])
def test_a_sent_mailbox_with_no_flag_is_found_by_its_name(mac, account, draft, name):
    account.user = account.dovecot.add_user(name)
    account.log_in()
    assert send(mac, draft)["filed"]
    assert len(account.dovecot.messages(account.user, name)) == 1


@pytest.mark.parametrize("is_filed", [True, False])
def test_a_draft_that_is_the_only_copy_says_so_and_is_kept(mac, logged_in, draft, is_filed):
    mac.json("draft restore", send(mac, draft)["draft"]["path"])  # Its name has served before.
    draft = mac.json("draft edit", draft["path"], "--bcc", "")["draft"]
    if not is_filed:
        with logged_in.dovecot.session(logged_in.user) as imap:
            imap.delete(FLAGGED_SENT)
    answer = send(mac, draft)
    codes = [notice["code"] for notice in answer["notices"]]
    assert (answer["filed"], codes) == (is_filed, [] if is_filed else ["not_filed"])
    os.utime(kept := answer["draft"]["path"], (0, 0))
    mac.json("draft discard", new(mac)["path"])
    assert (len(logged_in.smtp.deliveries), os.path.exists(kept)) == (2, not is_filed)
