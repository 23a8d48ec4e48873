"""Noticing that a draft has been sent from Mail."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from mailspur import disk
from mailspur.drafts.listing import Summary, waiting
from mailspur.index.reader import Index
from mailspur.index.records import Message


def file_sent_drafts() -> None:
    """Move to `sent/` each draft that exactly one later message in Sent, and no other draft, is like."""
    with disk.lock("drafts", wait=False) as held:
        drafts = waiting() if held else []
        if not drafts:
            return
        with Index() as index:
            since = min(draft.date for draft in drafts)
            sent = index.messages(index.column("SELECT seq FROM details WHERE seq >= ? AND sent", (since,)))
        matches = {draft.path: [message.id for message in sent if _is_sent_as(draft, message)] for draft in drafts}
        claims = Counter(id for ids in matches.values() for id in ids)
        for path, ids in matches.items():
            if len(ids) == 1 and claims[ids[0]] == 1:
                from mailspur.drafts.folder import file_as_sent

                file_as_sent(Path(path))


def _is_sent_as(draft: Summary, message: Message) -> bool:
    """The Message-ID is no help, as Mail may give the sent message a new one."""
    addressed = {person.address.lower() for field in ("to", "cc") for person in draft.recipients[field]}
    received = {person.address for field in ("to", "cc") for person in message.recipients(field)}
    names = sorted(name for name, _ in draft.attachments)
    if message.date < draft.date or names != sorted(message.filenames) or (addressed and addressed != received):
        return False
    return bool(addressed and names) or message.subject == draft.subject != ""
