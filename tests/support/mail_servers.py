"""Real servers on loopback: aiosmtpd for SMTP, and Dovecot 2.3 for IMAP."""

import asyncio
import getpass
import grp
import imaplib
import json
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from tests.support import keychain
from tests.support.mac import wait_until

HOST = "localhost"
PASSWORD = 'abcd "efgh" i\\jk \'l$m'
DOVECOT = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")

AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert(HOST)


def serving(certificate):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate.configure_cert(context)
    return context


class Delivery(NamedTuple):
    sender: str
    recipients: list
    data: bytes


class Smtp:
    """A submission server. `fault` is the step at which it goes wrong, and how."""

    def __init__(self, *, tls="starttls", certificate=CERTIFICATE, **options):
        self.deliveries, self.logins, self.refused = [], [], {}
        self.fault = ""
        self.on_delivery = lambda data: None
        context = serving(certificate)
        options |= {
            "hostname": HOST,
            "authenticator": self._authenticate,
            "auth_required": tls == "starttls",
        }
        options |= {"tls_context": context} if tls == "starttls" else {"auth_require_tls": False}
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # Clients hang up on it, on purpose.
        self._server = self._loop.run_until_complete(
            self._loop.create_server(
                lambda: _Session(self, loop=self._loop, **options),
                "127.0.0.1",
                ssl=context if tls == "implicit" else None,
            )
        )
        self.address = f"{HOST}:{self._server.sockets[0].getsockname()[1]}"
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def close(self):
        self._loop.call_soon_threadsafe(self._server.close)
        wait_until(lambda: not self._server.is_serving())

    def _authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login.decode())
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refused:
            envelope.rcpt_tos.append(address)
        return self.refused.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if self.fault == "refuses the data":
            return "554 5.7.1 It looks like spam"
        self.deliveries.append(Delivery(envelope.mail_from, envelope.rcpt_tos, envelope.content))
        self.on_delivery(envelope.content)
        if self.fault == "cuts after the data":
            server.transport.abort()
        if self.fault == "is silent after the data":
            await asyncio.sleep(600)
        return "250 OK"


class _Session(SMTP):
    async def smtp_DATA(self, argument):
        fault = self.event_handler.fault
        if fault == "cuts during the data":
            await self.push("354 Go ahead")
            await self._reader.readline()
        if fault in ("cuts before the data", "cuts during the data"):
            return self.transport.abort()
        return await super().smtp_DATA(argument)

    async def smtp_QUIT(self, argument):
        self.transport.abort()


_DOVECOT_CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/certificate.pem
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/%n.passwd
}}
userdb {{
  driver = passwd-file
  args = {folder}/%n.passwd
  default_fields = uid={user} gid={group} home={folder}/homes/%n
}}
namespace inbox {{
  inbox = yes
  separator = /
  mailbox "Boîte d’envois" {{
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
FLAGGED_SENT = '"Bo&AO4-te d&IBk-envois"'  # Only its flag says what it is.


class Dovecot:
    def __init__(self, folder):
        self.folder, self.users = folder, []
        self.port, self.starttls_port = _free_ports(2)

    def add_user(self, mailbox=FLAGGED_SENT, *, is_gmail=False):
        name = f"user{len(self.users)}"
        self.users.append(name)
        extra = "userdb_imap_capability=+X-GM-EXT-1" if is_gmail else ""
        (self.folder / f"{name}.passwd").write_text(f"{name}:{{PLAIN}}{PASSWORD}::::::{extra}\n")
        with self.session(name) as imap:
            imap.create(mailbox)
        return name

    @contextmanager
    def session(self, user):
        context = ssl.create_default_context()
        AUTHORITY.configure_trust(context)
        with imaplib.IMAP4_SSL(HOST, self.port, ssl_context=context) as imap:
            imap.login(user, PASSWORD)
            yield imap

    def messages(self, user, mailbox=FLAGGED_SENT):
        """The flags and the bytes of each."""
        with self.session(user) as imap:
            _, (count,) = imap.select(mailbox, readonly=True)
            fetched = imap.fetch("1:*", "(FLAGS BODY[])")[1] if int(count) else []
        return [(imaplib.ParseFlags(head), data) for head, data in fetched[::2]]


@contextmanager
def running_dovecot():
    if not DOVECOT:
        pytest.skip("needs Dovecot")
    # It will not read mail as root, and a socket's path must be short.
    is_root = os.geteuid() == 0
    user = pwd.getpwnam("nobody" if is_root else getpass.getuser())
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        dovecot = Dovecot(folder := Path(name))
        folder.chmod(0o755)
        (folder / "homes").mkdir()
        os.chown(folder / "homes", user.pw_uid, user.pw_gid)
        CERTIFICATE.private_key_and_cert_chain_pem.write_to_path(folder / "certificate.pem")
        configuration = _DOVECOT_CONFIGURATION.format(
            user=user.pw_name,
            login_user="dovenull" if is_root else user.pw_name,
            group=grp.getgrgid(user.pw_gid).gr_name,
            **vars(dovecot),
        )
        (folder / "dovecot.conf").write_text(configuration, encoding="utf-8")
        process = subprocess.Popen([DOVECOT, "-F", "-c", folder / "dovecot.conf"])
        try:
            wait_until(lambda: process.poll() is not None or _listens(dovecot.port))
            assert process.poll() is None
            yield dovecot
        finally:
            process.terminate()
            process.wait()


def _free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Account:
    """A user of both servers, and a Mac that trusts their certificate."""

    def __init__(self, mac, dovecot, address="camille@atelier.example"):
        self.mac, self.dovecot, self.address = mac, dovecot, address
        self.smtp = Smtp()
        self.imap = f"{HOST}:{dovecot.port}"
        self.user = dovecot.add_user()
        AUTHORITY.cert_pem.write_to_path(mac.folder / "authority.pem")
        mac.env["SSL_CERT_FILE"] = str(mac.folder / "authority.pem")

    @property
    def sent(self):
        return self.dovecot.messages(self.user)

    @property
    def keychain(self):
        return keychain.read(self.mac.folder / "keychain.json")

    def arrange_keychain(self, **changes):
        (self.mac.folder / "keychain.json").write_text(json.dumps(self.keychain | changes))

    def log_in(self, *answers, password=PASSWORD):
        """With no terminal, even the password is read from standard input."""
        # The stand-in for Mail opens the store, which would leave this connection a deleted log.
        self.mac.store.close()
        del self.mac.store
        answers = answers or (self.smtp.address, self.user, self.imap, "")
        typed = "".join(f"{answer}\n" for answer in (*answers, password))
        process = self.mac.start(
            "login", "--json", self.address, stdin=subprocess.PIPE, start_new_session=True
        )
        out, err = process.communicate(typed)
        return json.loads(out) | {"asked": err}
