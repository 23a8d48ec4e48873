"""The account's Sent mailbox on its IMAP server, where a message must end exactly once."""

from __future__ import annotations

import imaplib
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mailspur.applemail.mailboxes import role_by_name
from mailspur.errors import MailspurError
from mailspur.model import Role
from mailspur.sending import servers
from mailspur.sending.outgoing import Outgoing
from mailspur.sending.servers import Login, Server, quoted

# How long a server is given to file its own copy. Gmail always does, and so do a few others.
SECONDS_FOR_GMAIL = 30
SECONDS_FOR_OTHERS = 5
_SECONDS_BETWEEN_LOOKS = 0.5
_GMAIL_CAPABILITY = b"X-GM-EXT-1"
_LISTED = re.compile(rb'\((?P<flags>[^)]*)\) (?:"\\?(?P<separator>.)"|NIL) (?P<name>.+)')


class SentMailbox:
    def __init__(self, server: Server, connection: imaplib.IMAP4) -> None:
        self._connection = connection
        self._name = _name_of_sent(server, connection)

    def holds(self, header: str, value: str) -> bool:
        if not value:
            return False
        # Selected each time, since a server may otherwise search only what it held at first.
        _require(self._connection.select(self._name, readonly=True))
        return any(
            _require(self._connection.search(None, "UNDELETED HEADER", header, quoted(value)))
        )

    def file(self, sent: Outgoing) -> None:
        """Unless the server files its own copy."""
        is_gmail = _GMAIL_CAPABILITY in b" ".join(_require(self._connection.capability()))
        deadline = time.monotonic() + (SECONDS_FOR_GMAIL if is_gmail else SECONDS_FOR_OTHERS)
        mark = ("Message-ID", sent.message_id) if sent.message_id else ("Date", sent.date)
        while not self.holds(*mark):
            if time.monotonic() >= deadline:
                _require(self._connection.append(self._name, r"(\Seen)", "", sent.own_copy))
                return
            time.sleep(_SECONDS_BETWEEN_LOOKS)


@contextmanager
def sent_mailbox(login: Login) -> Iterator[SentMailbox]:
    server = login.imap
    if server is None:
        hint = "Run `mailspur login` again, if the account has one."
        raise MailspurError("no_sent_mailbox", "The login names no IMAP server.", hint)
    try:
        connection = _connect(server)
        try:
            _log_in(connection, server, login.password)
            yield SentMailbox(server, connection)
        finally:
            with suppress(OSError):
                connection.shutdown()
    except (OSError, imaplib.IMAP4.error) as error:
        raise servers.failure(server, error) from error


def _connect(server: Server) -> imaplib.IMAP4:
    if server.needs_starttls:
        return imaplib.IMAP4(server.host, server.port, timeout=servers.SECONDS)
    return imaplib.IMAP4_SSL(
        server.host, server.port, ssl_context=servers.tls(), timeout=servers.SECONDS
    )


def _log_in(connection: imaplib.IMAP4, server: Server, password: str) -> None:
    if server.needs_starttls:
        if "STARTTLS" not in connection.capabilities:
            raise servers.no_tls(server)
        connection.starttls(servers.tls())
    try:
        connection.login(quoted(server.user), password)  # It quotes only the password.
    except imaplib.IMAP4.abort:
        raise
    except imaplib.IMAP4.error as error:
        raise servers.login_refused(server, servers.worded(error.args[0])) from error


def _name_of_sent(server: Server, connection: imaplib.IMAP4) -> str:
    """As the server writes it. Some, like iCloud, flag none, and it is then told by its name."""
    named = []
    for line in _require(connection.list()):
        if isinstance(line, tuple):  # The name follows apart, after its length in braces.
            line = line[0].rpartition(b"{")[0] + quoted(line[1].decode("latin-1")).encode()
        listed = _LISTED.fullmatch(line or b"")
        if not listed or not listed["name"].isascii():
            continue
        flags, name = listed["flags"].lower().split(), listed["name"].decode()
        if rb"\sent" in flags:
            return name
        if rb"\noselect" not in flags and role_by_name(_path(listed)) is Role.SENT:
            named.append(name)
    if not named:
        cause = f"{server.host} has no Sent mailbox."
        raise MailspurError("no_sent_mailbox", cause, "Send a message from Mail, which makes one.")
    return named[0]


def _path(listed: re.Match[bytes]) -> list[str]:
    """IMAP spells accents in a UTF-7 of its own, with `&` for `+` and `,` for `/`."""
    pieces = listed["name"].strip(b'"').split(listed["separator"] or b"\n")
    return [
        each.translate(bytes.maketrans(b"&,", b"+/")).decode("utf-7", "replace") for each in pieces
    ]


def _require(answer: tuple[str, list[Any]]) -> list[Any]:
    status, lines = answer
    if status != "OK":
        raise imaplib.IMAP4.error(servers.worded(lines[-1]))
    return lines
