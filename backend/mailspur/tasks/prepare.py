"""What a launcher shows while a draft is being put together."""

from __future__ import annotations

from mailspur.errors import MailspurError
from mailspur.index import contacts
from mailspur.index.reader import Index
from mailspur.people import Person


def suggest_recipients(typed: str, limit: int) -> list[Person]:
    """Drafting needs no index, so without one there is simply no one to suggest."""
    try:
        with Index() as index:
            own = index.own_addresses()
            found = contacts.matching(index, typed.encode("utf-8", "replace").decode(), limit + len(own))
    except MailspurError:
        return []
    return [person for person in found if typed or person.address not in own][:limit]
