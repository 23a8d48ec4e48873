"""Logins in the Keychain, where macOS asks the user each time that one is read.

The servers are kept in the secret with the password. In a file, another program could change them
and have the password sent to itself.
"""

from __future__ import annotations

import json
import subprocess
from dataclasses import asdict

from mailspur.errors import MailspurError, NotMacOSError
from mailspur.sending.servers import Login, Server, quoted
from mailspur.system.subprocesses import run_program
from mailspur.text.display import one_line

_SERVICE = "Mailspur"
_SECONDS = 120  # For the user to answer macOS.
_NOT_FOUND = 44
_LONGEST_COMMAND = 4000  # `security` takes the rest of a longer line for a command, and prints it.
_HOW_TO_ALLOW = "Try again, and choose Allow when macOS asks."


def has(address: str) -> bool:
    """This reads no secret, so macOS asks nothing."""
    return _security("find-generic-password", *_item(address)) is not None


def read(address: str) -> Login:
    secret = _security("find-generic-password", *_item(address), "-w")
    try:
        saved = json.loads(secret or "")
        imap = Server(**saved["imap"]) if saved["imap"] else None
        return Login(Server(**saved["smtp"]), imap, saved["password"])
    except (ValueError, KeyError, TypeError):
        raise no_login(address) from None


def keep(address: str, login: Login) -> None:
    # With `-T ""` no program is trusted, not even `security`.
    secret = ["-l", f"Mailspur: send mail as {address}", "-T", "", "-w", json.dumps(asdict(login))]
    command = " ".join(["add-generic-password", *map(quoted, [*_item(address), *secret])])
    if len(command) > _LONGEST_COMMAND:
        raise MailspurError("bad_login", "The password is too long.", "Use an app password.")
    forget(address)  # An item that is updated may keep the programs that it was told to trust.
    _security("-i", typed=f"{command}\n")  # An argument would show in the list of processes.


def forget(address: str) -> bool:
    """Returns whether there was a login."""
    return _security("delete-generic-password", *_item(address)) is not None


def no_login(address: str) -> MailspurError:
    hint = (
        f"In a terminal, run `mailspur login {address}`. Or, as an Exchange account must, "
        "use `draft open` and press Send in Mail."
    )
    return MailspurError("no_login", f"Mailspur has no login for {address}.", hint)


def _item(address: str) -> list[str]:
    return ["-s", _SERVICE, "-a", address.lower()]


def _security(*arguments: str, typed: str = "") -> str | None:
    """What it prints, or None if there is no such item."""
    try:
        done = run_program(["security", *arguments], seconds=_SECONDS, typed=typed)
    except FileNotFoundError:
        raise NotMacOSError("`security` was not found.", "This needs a Mac.") from None
    except subprocess.TimeoutExpired:
        cause = "The Keychain’s question was not answered in time."
        raise MailspurError("keychain_refused", cause, _HOW_TO_ALLOW) from None
    if done.returncode == _NOT_FOUND:
        return None
    if done.returncode:
        cause = f"The Keychain refused ({one_line(done.stderr) or f'status {done.returncode}'})."
        raise MailspurError("keychain_refused", cause, _HOW_TO_ALLOW)
    return done.stdout
