"""Logging in and out: what Mail knows of an account's servers, trying them, and keeping them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.handoff.apps import run_script
from mailspur.sending import keychain, servers, smtp
from mailspur.sending.sent_mailbox import sent_mailbox
from mailspur.sending.servers import Login, Server

_POP_PORTS = ("110", "995")


@dataclass(frozen=True)
class Suggestion:
    """For one server. Each is empty if Mail does not say."""

    server: str = ""
    user: str = ""


def one_address(typed: str) -> str:
    people = parse_recipients(typed)
    if len(people) != 1:
        raise MailspurError("bad_address", f"“{typed}” is not one address.", "Give one of yours.")
    return people[0].address.lower()


def known_to_mail(address: str) -> tuple[Suggestion, Suggestion]:
    """For SMTP, and for IMAP. Raises if Mail cannot be asked."""
    known = {}
    for line in run_script("servers", address).splitlines():
        kind, host, port, user = line.replace("missing value", "").split("\t")
        if host and port not in _POP_PORTS:
            known[kind] = Suggestion(f"{host}:{port}" if port.strip("0") else host, user)
    return known.get("outgoing", Suggestion()), known.get("incoming", Suggestion())


def log_in(address: str, outgoing: Server, incoming: Server | None, typed: str) -> list[Notice]:
    """The password is kept only if both servers take it. No message is sent."""
    password = servers.checked_credential(typed, "password")
    login = Login(_probed(outgoing), _probed(incoming) if incoming else None, password)
    with smtp.logged_in(login.smtp, password):
        pass
    notices = []
    try:
        with sent_mailbox(login):
            pass
    except MailspurError as error:
        if error.code != "no_sent_mailbox":
            raise
        cause = f"No copy of what you send can be filed. {error.message}"
        notices.append(Notice(error.code, cause, error.hint))
    keychain.keep(address, login)
    return notices


def _probed(server: Server) -> Server:
    return replace(server, needs_starttls=servers.needs_starttls(server))
