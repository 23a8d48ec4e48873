"""What a sync hands to the index for one message, and the digests that the index keeps of it.

The digests' formulas are part of the format. Were one to change, every message would look changed,
and every attachment would be read again. So only numbers, strings and lists of them are digested,
never a record, whose `repr` changes with its class.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mailspur.model import BodyState, FileState, Person
from mailspur.system.hashes import digest, digest_of_text


@dataclass
class Entry:
    """All that the index keeps of one message."""

    id: str
    copies: list[KnownCopy]
    placement: Placement
    date: int
    size: int
    id_hash: int  # Mail's own hash of its Message-ID.
    message_id: str
    subject: str
    topic: str  # The words of the subject, without "Re:" and its kin.
    sender: Person
    submitter: str  # The address in its Sender header, if it has one.
    recipients: list[tuple[str, Person]]  # Each after its field: to, cc or bcc.
    attachments: list[ListedAttachment]
    body_state: BodyState
    has_links: bool  # To the web.
    is_bulk: bool  # A newsletter, a list's post or a notification.
    is_newsletter: bool  # Bulk, and written to nobody in particular.
    is_automatic: bool  # An out-of-office answer or a bounce.
    is_from_a_person: bool  # No mailing, notification or automatic answer.
    body_length: int  # Of its own words.
    text: SearchableText
    text_digest: int
    thread_links: set[ThreadLink]
    awaited: list[WatchedPath]  # Where the parts that are not downloaded yet will appear.


class KnownCopy(NamedTuple):
    """A row of Mail's database, as the table `copies` has it."""

    row: int
    id: str  # Of its message.
    signature: int  # Changes when anything about the copy does.
    mailbox: int
    labels: str  # The keys of Gmail's labels, with spaces between.
    source: int | None  # Changes when its text may have. Format 1 had neither this nor a checksum.
    checksum: int | None  # Like `source`, but it outlasts a rewriting of the file's flags.
    unread: bool


class Placement(NamedTuple):
    """Where a message is and how it is flagged, over all its copies."""

    mailboxes: frozenset[int]  # Their keys.
    sent: bool
    unread: bool
    flag: int | None
    discarded: bool
    is_draft: bool


@dataclass
class SearchableText:
    """The folded text by which a message is found before its attachments have been read."""

    body: str
    subject: str
    sender: str
    to: str
    cc: str
    bcc: str
    filenames: str  # Each is followed by `schema.MARK`.
    own: str  # The body without its quotations and signature. Empty if it has neither.

    @property
    def characters(self) -> int:
        return sum(len(text) for text in vars(self).values())


@dataclass
class ListedAttachment:
    """What is known of an attachment, apart from its text."""

    part: str
    name: str
    size: int
    state: FileState
    digest: bytes | None = None  # Of its bytes, if they have been looked at.
    own_file: WatchedPath | None = None  # If Mail keeps it beside the message.


@dataclass
class AttachmentText:
    """What came of reading one attachment."""

    state: FileState
    text: str = ""
    digest: bytes | None = None  # Of the file's bytes, if they could be read.


class ThreadLink(NamedTuple):
    """Messages that have a link with the same digest are in one thread."""

    digest: int
    is_own_id: bool  # Made from the message's own Message-ID, and not from one that it cites.


class WatchedPath(NamedTuple):
    """A path whose change, or appearance, is a reason to read a message again."""

    path: str
    changed_at: float | None  # None while there is nothing at the path.


def text_digest(date: int, attachments: list[ListedAttachment], text: SearchableText) -> int:
    """Of all that a message's full-text rows depend on, apart from what is inside attachments."""
    listed = ", ".join(
        f"File(part={each.part!r}, name={each.name!r}, size={each.size},"
        f" state={each.state.value!r})"
        for each in attachments
    )
    columns = (text.body, "", text.subject, text.sender, text.to, text.cc, text.bcc, text.filenames)
    return digest_of_text(f"({date}, [{listed}])" + "\n".join(columns) + text.own)


def link_digest(conversation_or_message_id: int | str) -> int:
    return digest(conversation_or_message_id)


@lru_cache(maxsize=20_000)
def mailbox_key(url: str) -> int:
    return digest(url)


@lru_cache(maxsize=20_000)
def place_key(mailbox_keys: frozenset[int]) -> int:
    """Names a set of mailboxes."""
    return digest(sorted(mailbox_keys))
