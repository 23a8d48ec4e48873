"""What a launcher shows while a draft is being put together.

Without an index, there is simply less.
"""

from __future__ import annotations

from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError
from mailspur.index import contacts
from mailspur.index.reader import Index
from mailspur.model import Person
from mailspur.people import own_addresses
from mailspur.text.folding import words


def complete_recipients(typed: str, limit: int) -> list[tuple[Person, str]]:
    """People whom the last recipient typed may be, each with what the whole list then becomes.

    Every list returned is one that a draft accepts.
    """
    if not _is_valid(typed):
        typed = typed.rstrip(",; ")  # After "dupont,", it is still Dupont who is to be completed.
    cut = max(typed.rfind(","), typed.rfind(";")) + 1
    before, last = f"{typed[:cut]} ".lstrip(), typed[cut:].strip()
    unwanted = before.replace(",", " ").replace(";", " ").split()
    try:
        with Index() as index:
            if not last:
                unwanted += own_addresses(index)
            if not _is_valid(before):
                before = _with_names_completed(index, before)
            found = contacts.matching(index, last, limit + len(unwanted))
    except MailspurError:
        return []
    offers = [
        (person, before + person.address) for person in found if person.address not in unwanted
    ]
    return [(person, completed) for person, completed in offers if _is_valid(completed)][:limit]


def senders() -> list[str]:
    try:
        with Index() as index:
            return own_addresses(index)
    except MailspurError:
        return []


def _with_names_completed(index: Index, recipients: str) -> str:
    """Each bare name replaced by the address of its likeliest owner."""
    pieces = recipients.replace(";", ",").split(",")
    completed = []
    for piece, following in zip(pieces, [*pieces[1:], ""]):
        is_surname = "<" in following and not piece.islower()  # As in `Dupont, Jean <address>`.
        is_bare_name = words(piece) and not set(piece) & set('@"<') and not is_surname
        found = contacts.matching(index, piece, 1) if is_bare_name else []
        completed.append(found[0].address if found else piece.strip())
    return ", ".join(completed)


def _is_valid(recipients: str) -> bool:
    try:
        parse_recipients(recipients)
    except MailspurError:
        return False
    return True
