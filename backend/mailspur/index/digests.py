"""The digests that an index stores. Their formulas are part of its format.

A sync compares stored digests with new ones. Were a formula to change, every message would look
changed, and the text of every attachment would be dropped and read again. So only numbers,
strings and lists of them are digested here, never a record, whose `repr` changes with its class.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from mailspur.index.entry import ListedAttachment, SearchableText


def text_digest(date: int, attachments: list[ListedAttachment], text: SearchableText) -> int:
    """Of all that a message's full-text rows depend on, apart from what is inside attachments."""
    listed = ", ".join(
        f"File(part={each.part!r}, name={each.name!r}, size={each.size},"
        f" state={each.state.value!r})"
        for each in attachments
    )
    columns = (text.body, "", text.subject, text.sender, text.to, text.cc, text.bcc, text.filenames)
    return _digest(f"({date}, [{listed}])" + "\n".join(columns) + text.unquoted)


def link_digest(conversation_or_message_id: int | str) -> int:
    return _digest(repr(conversation_or_message_id))


@lru_cache(maxsize=20_000)
def mailbox_key(url: str) -> int:
    return _digest(repr(url))


def place_key(mailbox_keys: Iterable[int]) -> int:
    """Names a set of mailboxes."""
    return _digest(repr(sorted(mailbox_keys)))


def _digest(text: str) -> int:
    """64 bits with a sign, which is what SQLite stores as an integer."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)
