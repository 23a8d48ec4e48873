"""What a sync hands to the index: messages, and later the text of their attachments."""

from __future__ import annotations

from dataclasses import dataclass

from mailspur.applemail.copies import Copy
from mailspur.model import BodyState, FileState, Person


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
    unquoted: str = ""  # The body without its quotations. Empty for a message that is no reply.

    @property
    def characters(self) -> int:
        return sum(len(text) for text in vars(self).values())


@dataclass
class ListedAttachment:
    """What is known of an attachment without opening it."""

    part: str
    name: str
    size: int
    state: FileState


@dataclass(frozen=True)
class ThreadLink:
    """Messages that have a link with the same digest are in one thread."""

    digest: int
    is_own_id: bool  # Made from the message's own Message-ID, and not from one that it cites.


@dataclass
class WatchedPath:
    """A path whose change, or appearance, is a reason to read a message again."""

    path: str
    changed_at: float | None  # None while there is nothing at the path.


@dataclass
class Entry:
    """All that the index keeps of one message."""

    id: str
    lead: Copy  # The copy whose headers and file stand for the message.
    copies: list[Copy]
    signatures: dict[int, int]  # Of each copy, by its row in Mail's database.
    date: int
    message_id: str
    submitter: str  # The address in its Sender header, if it has one.
    recipients: list[tuple[str, Person]]  # Each after its field: to, cc or bcc.
    attachments: list[ListedAttachment]
    body_state: BodyState
    body_length: int
    has_links: bool  # To the web.
    is_bulk: bool  # A newsletter, a list's post or a notification.
    is_automatic: bool  # An out-of-office answer or a bounce.
    text: SearchableText
    text_digest: int
    topic: str  # The words of the subject, without "Re:" and its kin.
    thread_links: set[ThreadLink]
    awaited: list[WatchedPath]  # Where the parts that are not downloaded yet will appear.
    # The attachments that Mail keeps as files of their own, by position in `attachments`.
    separate_files: dict[int, WatchedPath]


@dataclass
class AttachmentText:
    """What came of reading one attachment."""

    state: FileState
    text: str = ""
    digest: bytes | None = None  # Of the file's bytes, if they could be read.


@dataclass
class ReadAttachments:
    """The attachments of one indexed message, in order, once they have been read."""

    seq: int
    entry: Entry
    texts: list[AttachmentText]
