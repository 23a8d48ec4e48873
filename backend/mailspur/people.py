"""Who the user is, and which address goes with whom."""

from __future__ import annotations

from mailspur.index import contacts
from mailspur.index.reader import Index


def own_addresses(index: Index) -> list[str]:
    return sorted({*index.state.own_addresses.split(), *contacts.senders_of_sent_mail(index)})
