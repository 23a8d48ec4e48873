"""A login is tried before it is kept, and its password is nowhere but in the Keychain."""

import json
import os
import pty
import subprocess
import sys
import termios
from datetime import datetime

import pytest
import trustme

from tests.support.drafting import new
from tests.support.mac import wait_until
from tests.support.mail_servers import AUTHORITY, HOST, PASSWORD, Smtp
from tests.support.store import DUPONT
from tests.support.terminal import shown_on


def send(mac):
    draft = new(mac, "--to", DUPONT, "--subject", "Devis")
    return mac.run("draft", "send", "--json", draft["path"], "--confirm", draft["digest"])


def tell_mail(account, incoming_port):
    host, port = account.smtp.address.split(":")
    servers = {
        "email addresses": ["alias@atelier.example", account.address.title()],
        "server name": HOST,
        "port": incoming_port,
        "user name": account.user,
        "delivery account": {"server name": host, "port": int(port), "user name": "camille"},
    }
    account.mac.arrange_desktop(servers={account.mac.account.uuid: servers})


def test_what_mail_knows_is_offered(mac, account):
    tell_mail(account, account.dovecot.port)
    answer = account.log_in("", "", "", "")
    assert f"[{account.smtp.address}]" in answer["asked"]
    assert (answer["notices"], account.smtp.logins, account.smtp.deliveries) == (
        [],
        ["camille"],
        [],
    )
    assert (send(mac).status, len(account.sent)) == (0, 1)


def test_a_pop_account_sends_and_says_that_no_copy_is_filed(mac, account):
    tell_mail(account, 995)
    answer = account.log_in("", "", "None")
    assert (":995" in answer["asked"], answer["notices"][0]["code"]) == (False, "no_sent_mailbox")
    assert json.loads(send(mac).out)["notices"][0]["code"] == "not_filed"


def test_an_exchange_account_is_pointed_to_mail(account):
    account.smtp = Smtp(auth_exclude_mechanism=["PLAIN", "LOGIN"])
    answer = account.log_in()
    assert "If it is an Exchange account" in answer["asked"]
    assert (answer["error"]["code"], "`draft open`" in answer["error"]["hint"]) == (
        "login_refused",
        True,
    )


@pytest.mark.parametrize("tls", ["implicit", "starttls"])
def test_either_kind_of_tls_is_found_whatever_the_port(mac, account, tls):
    account.smtp = Smtp(tls=tls)
    port = account.dovecot.port if tls == "implicit" else account.dovecot.starttls_port
    account.log_in(f" smtps://{account.smtp.address.upper()}/ ", account.user, f"{HOST}:{port}", "")
    assert (send(mac).status, len(account.smtp.deliveries), len(account.sent)) == (0, 1, 1)


def test_a_password_pasted_with_no_break_spaces_works(account):
    assert "error" not in account.log_in(password=PASSWORD.replace(" ", "\xa0") + " ")


BAD_CERTIFICATES = {
    "unknown authority": lambda: trustme.CA().issue_cert(HOST),
    "another name": lambda: AUTHORITY.issue_cert("other.example"),
    "expired": lambda: AUTHORITY.issue_cert(HOST, not_after=datetime(2020, 1, 1)),
}


@pytest.mark.parametrize("tls", ["implicit", "starttls"])
@pytest.mark.parametrize("flaw", BAD_CERTIFICATES)
def test_a_bad_certificate_is_not_given_the_password(account, flaw, tls):
    account.smtp = Smtp(tls=tls, certificate=BAD_CERTIFICATES[flaw]())
    assert account.log_in()["error"]["code"] == "bad_certificate"
    assert (account.smtp.logins, account.keychain["items"]) == ([], {})


def test_nor_is_an_imap_server_under_another_name(account):
    for port in (account.dovecot.port, account.dovecot.starttls_port):
        answer = account.log_in(account.smtp.address, account.user, f"127.0.0.1:{port}", "")
        assert answer["error"]["code"] == "bad_certificate"


def test_nor_is_a_server_with_no_encryption(account):
    account.smtp = Smtp(tls=None)
    assert (account.log_in()["error"]["code"], account.smtp.logins) == ("no_tls", [])


def test_a_login_that_fails_leaves_the_earlier_one(account):
    account.log_in()
    kept, outgoing = account.keychain["items"], account.smtp.address
    failures = [
        account.log_in(password="wrong"),
        account.log_in(outgoing, "camille", account.imap, "no body"),
        account.log_in(account.imap, "camille", "none"),
        account.log_in(password="été"),
        account.log_in("smtp..example", "camille"),
    ]
    codes = [failure["error"]["code"] for failure in failures]
    assert codes == ["login_refused", "login_refused", "bad_server", "bad_login", "bad_server"]
    assert account.keychain["items"] == kept


def test_logging_in_again_makes_macos_ask_again_and_logging_out_forgets(mac, account):
    account.log_in()
    (item,) = (items := account.keychain["items"]).values()
    item["asks"] = False  # The user chose Always Allow.
    account.arrange_keychain(items=items)
    account.log_in()
    assert [item["asks"] for item in account.keychain["items"].values()] == [True]
    summaries = [mac.json("logout", account.address.upper())["summary"] for _ in range(2)]
    assert summaries == [
        f"Forgot the login of {account.address}.",
        f"{account.address} had no login.",
    ]
    assert json.loads(send(mac).out)["error"]["code"] == "no_login"


def test_the_password_is_not_shown_and_is_in_no_argument_variable_or_file(mac, account):
    screen, terminal = pty.openpty()
    with_terminal = f"import os, sys; os.close(os.open({os.ttyname(terminal)!r}, os.O_RDWR)); from mailspur.cli import main; main()"
    process = subprocess.Popen(
        [sys.executable, "-c", with_terminal, "login", account.address],
        env=mac.env,
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
    )
    os.write(screen, f"{account.smtp.address}\n{account.user}\n{account.imap}\n\n".encode())
    wait_until(lambda: not termios.tcgetattr(screen)[3] & termios.ECHO)
    os.write(screen, f"{PASSWORD}\n".encode())
    assert process.wait() == 0
    shown = shown_on(screen)
    assert "is kept in the Keychain" in shown

    account.smtp.fault = "cuts after the data"
    said = [shown, *send(mac)[1:]]
    files = [
        path for path in mac.folder.rglob("*") if path.is_file() and path.name != "keychain.json"
    ]
    assert {"calls.jsonl", "environment of security.json"} <= {path.name for path in files}
    traces = [*(text.encode() for text in said), *(path.read_bytes() for path in files)]
    assert [trace for trace in traces if b"efgh" in trace or b"efgh".hex().encode() in trace] == []
