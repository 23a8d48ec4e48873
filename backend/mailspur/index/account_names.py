"""Which accounts `MAILSPUR_MCP_ACCOUNTS` names. Unlike `account:` in a search, it never guesses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from unicodedata import combining, normalize

from mailspur import settings
from mailspur.index.records import Mailbox
from mailspur.index.state import State

_SEPARATORS = re.compile("[,:]")
_QUOTES = "\"'“”„‘’«»"
_EXPECTED = "accounts’ whole names or addresses, with commas between them"


def allowed_mailboxes(mailboxes: Iterable[Mailbox], state: State) -> frozenset[Mailbox]:
    """Raises unless every name is that of an account, and there is one."""
    by_name: defaultdict[tuple[str, ...], set[Mailbox]] = defaultdict(set)
    addresses = state.addresses_by_owner
    for mailbox in mailboxes:
        for name in (mailbox.account, *addresses.get(mailbox.account_id, [])):
            by_name[_pieces(name)].add(mailbox)

    allowed: set[Mailbox] = set()
    typed = _pieces(settings.MCP_ACCOUNTS.text())
    while typed:
        # The longest is meant, since a name that holds a separator takes several pieces.
        fitting = [pieces for pieces in by_name if typed[: len(pieces)] == pieces]
        if fitting:
            longest = max(fitting, key=len)
            allowed |= by_name[longest]
            typed = typed[len(longest) :]
        elif not typed[0]:  # A stray separator.
            typed = typed[1:]
        else:
            raise settings.MCP_ACCOUNTS.invalid(_EXPECTED)
    if not allowed:
        raise settings.MCP_ACCOUNTS.invalid(_EXPECTED)
    return frozenset(allowed)


def _pieces(text: str) -> tuple[str, ...]:
    """Signs are kept, which a search drops: they may be all that tells two accounts apart."""
    letters = normalize("NFD", text.casefold())
    plain = "".join(each for each in letters if not combining(each) and each not in _QUOTES)
    return tuple(" ".join(piece.split()) for piece in _SEPARATORS.split(plain))
