"""Submitting a message, in steps, so that it is known how far it went.

`smtplib.sendmail` would go on past a refused recipient, and cannot tell a connection cut during
the message from one cut after it.
"""

from __future__ import annotations

import re
import smtplib
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from mailspur.errors import MailspurError
from mailspur.sending import servers
from mailspur.sending.servers import Server
from mailspur.text import display

SECONDS_FOR_THE_VERDICT = 300  # A server scans a message before it answers.
_GREETING = "[127.0.0.1]"  # Recipients can read it, so it is not the Mac's name.
_GO_AHEAD = 354


class UnknownOutcomeError(Exception):
    """The server may have taken the message."""


class Submission:
    def __init__(self, server: Server, connection: smtplib.SMTP) -> None:
        self._server = server
        self._connection = connection

    def offer(self, sender: str, recipients: Sequence[str], message: bytes) -> None:
        """All but the last line, without which a server delivers nothing."""
        options = self._options_for(message)
        if not _is_yes(answer := self._connection.mail(sender, options)):
            raise self._refusal(answer, f"a message from {sender}")
        answers = {address: self._connection.rcpt(address) for address in recipients}
        refused = [
            f"{address} ({_worded(answer)})"
            for address, answer in answers.items()
            if not _is_yes(answer)
        ]
        if refused:
            cause = f"{self._server.host} refused {', '.join(refused)}."
            worst = max(code for code, _ in answers.values())
            raise MailspurError("recipient_refused", cause, _remedy(worst))
        answer = self._connection.docmd("DATA")
        if answer[0] != _GO_AHEAD:
            raise self._refusal(answer, "the message")
        self._connection.send(re.sub(rb"(?m)^\.", b"..", message))

    def commit(self) -> None:
        """Returns only if the server took the message, and raises a refusal only if it said so."""
        if self._connection.sock:
            self._connection.sock.settimeout(SECONDS_FOR_THE_VERDICT)
        try:
            answer = self._connection.docmd(".")
        except OSError as error:
            raise UnknownOutcomeError(display.one_line(str(error))) from error
        if 400 <= answer[0] < 600:
            raise self._refusal(answer, "the message")
        if not _is_yes(answer):
            raise UnknownOutcomeError(_worded(answer))

    def _options_for(self, message: bytes) -> list[str]:
        features, host = self._connection.esmtp_features, self._server.host
        limit = int(features["size"]) if features.get("size", "").isdecimal() else 0
        if 0 < limit < len(message):
            sizes = f"{display.size(len(message))}, and {host} takes {display.size(limit)}"
            hint = "Take a file off with `draft edit --remove`."
            raise MailspurError("draft_too_large", f"The message is {sizes}.", hint)
        options = [f"SIZE={len(message)}"] if "size" in features else []
        if message.isascii():
            return options
        if "8bitmime" not in features:
            cause = f"The draft has accents that are not encoded, which {host} does not take."
            raise MailspurError("unfit_draft", cause, "Give its text again with `draft edit`.")
        return [*options, "BODY=8BITMIME"]

    def _refusal(self, answer: tuple[int, bytes], what: str) -> MailspurError:
        cause = f"{self._server.host} refused {what}: {_worded(answer)}"
        return MailspurError("message_refused", cause, _remedy(answer[0]))


@contextmanager
def logged_in(server: Server, password: str) -> Iterator[Submission]:
    with closing(_connect(server)) as connection:
        try:
            _log_in(connection, server, password)
            yield Submission(server, connection)
        except (smtplib.SMTPException, ssl.SSLError, socket.timeout, ConnectionError) as error:
            raise servers.failure(server, error) from error
        with suppress(OSError):  # Its answer would change nothing, and is not waited for.
            connection.putcmd("QUIT")


def _connect(server: Server) -> smtplib.SMTP:
    try:
        if server.needs_starttls:
            return smtplib.SMTP(server.host, server.port, _GREETING, timeout=servers.SECONDS)
        return smtplib.SMTP_SSL(
            server.host, server.port, _GREETING, timeout=servers.SECONDS, context=servers.tls()
        )
    except smtplib.SMTPConnectError as error:
        cause = f"{server} takes no mail: {servers.worded(error.smtp_error)}"
        raise MailspurError("bad_server", cause, "Check the server’s name and port.") from error
    except OSError as error:
        raise servers.failure(server, error) from error


def _log_in(connection: smtplib.SMTP, server: Server, password: str) -> None:
    if server.needs_starttls:
        connection.ehlo_or_helo_if_needed()
        if not connection.has_extn("starttls"):
            raise servers.no_tls(server)
        connection.starttls(context=servers.tls())
    connection.ehlo_or_helo_if_needed()
    if not {"PLAIN", "LOGIN"} & set(connection.esmtp_features.get("auth", "").upper().split()):
        raise servers.login_refused(server, "it takes no password.")
    try:
        connection.login(server.user, password)
    except smtplib.SMTPAuthenticationError as error:
        raise servers.login_refused(server, _worded((error.smtp_code, error.smtp_error))) from error


def _remedy(code: int) -> str:
    return "Try again later." if 400 <= code < 500 else "Correct it with `draft edit`."


def _is_yes(answer: tuple[int, bytes]) -> bool:
    return 200 <= answer[0] < 300


def _worded(answer: tuple[int, bytes | str]) -> str:
    code, text = answer
    return f"{code} {servers.worded(text)}"
