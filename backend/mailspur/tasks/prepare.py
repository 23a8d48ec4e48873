"""What a launcher shows while a draft is being put together. Without an index, there is simply less."""

from __future__ import annotations

from mailspur.errors import MailspurError
from mailspur.index import contacts
from mailspur.index.reader import Index
from mailspur.people import Person


def complete_recipients(typed: str, limit: int) -> list[tuple[Person, str]]:
    """People whom the last recipient typed may be, each with what the whole list then becomes."""
    cut = max(typed.rfind(","), typed.rfind(";")) + 1
    before, last = f"{typed[:cut]} ".lstrip(), typed[cut:].strip()
    try:
        with Index() as index:
            unwanted = before.replace(",", " ").replace(";", " ").split() + ([] if last else index.own_addresses())
            found = contacts.matching(index, last, limit + len(unwanted))
    except MailspurError:
        return []
    return [(person, before + person.address) for person in found if person.address not in unwanted][:limit]


def senders() -> list[str]:
    try:
        with Index() as index:
            return index.own_addresses()
    except MailspurError:
        return []
