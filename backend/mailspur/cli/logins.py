"""`mailspur login` and `logout`."""

from __future__ import annotations

import click

from mailspur.cli.output import Report, echo, reporting
from mailspur.errors import MailspurError
from mailspur.sending import keychain, logins
from mailspur.sending.logins import Suggestion
from mailspur.sending.servers import typed_server

_NO_SERVER = "none"


@click.command()
@click.argument("address")
@reporting
def login(address: str) -> Report:
    """Ask for an address's servers and app password, try them, and keep them in the Keychain."""
    address = logins.one_address(address)
    smtp, imap = _suggestions(address)
    typed = _ask("Outgoing (SMTP) server", smtp.server)
    outgoing = typed_server(typed, _ask("Its user name", smtp.user or address), usual_port=587)
    typed = _ask(f"IMAP server, for the copy in Sent (or “{_NO_SERVER}”)", imap.server)
    incoming = None
    if typed.strip().lower() != _NO_SERVER:
        user = _ask("Its user name", imap.user or outgoing.user)
        incoming = typed_server(typed, user, usual_port=993)
    password = click.prompt("App password", hide_input=True, err=True)
    notices = logins.log_in(address, outgoing, incoming, password)
    summary = f"The login of {address} works, and is kept in the Keychain."
    return Report({"summary": summary, "notices": notices}, [summary], notices)


@click.command()
@click.argument("address")
@reporting
def logout(address: str) -> Report:
    """Delete an address's login from the Keychain."""
    address = logins.one_address(address)
    was_kept = keychain.forget(address)
    summary = f"Forgot the login of {address}." if was_kept else f"{address} had no login."
    return Report({"summary": summary}, [summary])


def _suggestions(address: str) -> tuple[Suggestion, Suggestion]:
    try:
        smtp, imap = logins.known_to_mail(address)
    except MailspurError as error:
        echo(f"Mail could not be asked for the servers. {error.message}", err=True)
        return Suggestion(), Suggestion()
    if not smtp.server:
        exchange = "If it is an Exchange account, send from Mail instead, with `draft open`."
        echo(f"Mail names no outgoing server for {address}. {exchange}", err=True)
    return smtp, imap


def _ask(question: str, default: str) -> str:
    answer: str = click.prompt(question, default=default or None, err=True)
    return answer
