"""An account's servers, which are spoken to only over TLS with a verified certificate."""

from __future__ import annotations

import re
import socket
import ssl
from dataclasses import dataclass, field

from mailspur.errors import MailspurError
from mailspur.text.display import one_line

SECONDS = 60  # For a connection, or for an answer.
_HOST_AND_PORT = re.compile(
    r"(?:\w+://)?(?P<host>(?:[\w-]{1,63}\.)*[\w-]{1,63})\.?(?::(?P<port>\d{1,5}))?/?", re.ASCII
)
_LAST_PORT = 65_535


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    user: str
    needs_starttls: bool = False  # It speaks in the clear until it is asked not to.

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Login:
    smtp: Server
    imap: Server | None  # For the copy in Sent. A POP account has none.
    password: str = field(repr=False)


def typed_server(typed: str, user: str, usual_port: int) -> Server:
    found = _HOST_AND_PORT.fullmatch(one_line(typed))
    port = int(found["port"] or usual_port) if found else 0
    if not found or not 0 < port <= _LAST_PORT:
        hint = f"Write mail.company.example, or mail.company.example:{usual_port}."
        raise MailspurError("bad_server", f"“{one_line(typed)}” is not a server’s name.", hint)
    return Server(found["host"].lower(), port, checked_credential(user, "user name"))


def checked_credential(typed: str, kind: str) -> str:
    """Google shows an app password with no-break spaces, which come along when it is copied."""
    text = typed.replace("\xa0", " ").strip()
    if not (text and text.isascii() and text.isprintable()):
        cause = f"The {kind} is empty, or has an accent or another character beyond ASCII."
        raise MailspurError("bad_login", cause, "Use an app password, or send with `draft open`.")
    return text


def worded(answer: bytes | str) -> str:
    """A server's own words, fit to show."""
    return one_line(answer.decode(errors="replace") if isinstance(answer, bytes) else answer)


def quoted(text: str) -> str:
    """As both IMAP and `security` take it."""
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))


def needs_starttls(server: Server) -> bool:
    """Found by trying, since a port's number proves nothing."""
    try:
        with socket.create_connection((server.host, server.port), SECONDS) as plain:
            tls().wrap_socket(plain, server_hostname=server.host).close()
    except OSError as error:
        if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLCertVerificationError):
            return True
        raise failure(server, error) from error
    return False


def tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def failure(server: Server, error: Exception) -> MailspurError:
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = f"The certificate of {server.host} cannot be trusted: {error.verify_message}."
        return MailspurError("bad_certificate", cause, "Check the server’s name, and the network.")
    cause = f"The connection to {server} failed: {one_line(str(error)).rstrip('.')}."
    return MailspurError("connection_failed", cause, "Check the network, and the server’s name.")


def no_tls(server: Server) -> MailspurError:
    cause = f"{server} offers no encryption, so it was not given the password."
    return MailspurError("no_tls", cause, "Check the server’s name and port.")


def login_refused(server: Server, answer: str) -> MailspurError:
    return MailspurError(
        "login_refused",
        f"{server.host} refused the login of {server.user}: {answer}",
        "Run `mailspur login` with an app password. An account that has none, such as Exchange, "
        "sends only from Mail, with `draft open`.",
    )
