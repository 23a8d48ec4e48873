"""What the index knows of a mailbox, a message and a file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar
from urllib.parse import quote

from mailspur.index.schema import FIELD_SEPARATOR, FILE_SHIFT, RECORD_SEPARATOR
from mailspur.model import BodyState, FileState, FlagColor, Person, Role

GMAIL_FOLDERS = ("[Gmail]/", "[Google Mail]/")
_ROLE_ORDER = {role: position for position, role in enumerate(Role)}


@dataclass(frozen=True)
class Mailbox:
    key: int
    account_id: str  # Empty for On My Mac, which AppleScript has no account for.
    account: str
    path: str  # As Mail stores it, with its accents decomposed. AppleScript wants it so.
    name: str
    role: Role
    data_folder: str

    @property
    def is_gmails_choice(self) -> bool:
        """Important and Starred are no places: Gmail lists there mail that is elsewhere."""
        return self.role is Role.NONE and self.name.startswith(GMAIL_FOLDERS)

    def __str__(self) -> str:
        return f"{self.account} ▸ {self.name}"

    def to_json(self) -> dict[str, str]:
        return {"account": self.account, "mailbox": self.name, "role": self.role}


@dataclass
class Message:
    seq: int  # Its key in one `Index` alone. Unlike `id`, a sync may change it.
    id: str
    message_id: str
    subject: str
    sender: Person
    packed_recipients: str  # There can be thousands, and most rows show none.
    filenames: list[str]
    date: int
    unread: bool
    flag: FlagColor | None
    sent: bool  # By the user. A Sent mailbox can also hold the mail of others.
    body_state: BodyState
    mailboxes: list[Mailbox]  # The most prominent first.

    @cached_property
    def link(self) -> str:
        """Mail needs the brackets, and the `@` left as it is."""
        return f"message://%3C{quote(self.message_id, safe='@')}%3E" if self.message_id else ""

    @cached_property
    def is_draft(self) -> bool:
        return is_draft_in({mailbox.role for mailbox in self.mailboxes})

    @property
    def correspondent(self) -> Person:
        """The other party: the sender, or for the user's own mail its first recipient."""
        if self.sent and (recipients := self.recipients("to")):
            return recipients[0]
        return self.sender

    @property
    def file_keys(self) -> range:
        first = self.seq << FILE_SHIFT
        return range(first, first + len(self.filenames))

    def first_recipients(self, most: int) -> list[Person]:
        first = self.packed_recipients.split(RECORD_SEPARATOR, most)[:most]
        return [person for _, person in unpack_recipients(RECORD_SEPARATOR.join(first))]

    def recipients(self, header: str) -> list[Person]:
        """Those in `to`, `cc` or `bcc`."""
        return [
            person for kind, person in unpack_recipients(self.packed_recipients) if kind == header
        ]


@dataclass
class StoredCopy:
    """One of the places where Mail keeps a message."""

    row: int
    folder: Mailbox  # Where its file is, and where AppleScript finds it.
    mailboxes: list[Mailbox]  # That folder and its labels, most prominent first.

    def is_in(self, mailbox: Mailbox) -> bool:
        """By key, since a sync may have changed what else is known of the mailbox."""
        return any(each.key == mailbox.key for each in self.mailboxes)


@dataclass
class File:
    """An attachment, with the message that carries it."""

    SEPARATOR: ClassVar = "-"  # In an id, between the message's id and the part's number.

    key: int  # Like its message's `seq`, it holds in one `Index` alone.
    part: str
    name: str
    size: int
    state: FileState
    message: Message
    digest: bytes | None = None  # Of its content, once that has been read.

    @property
    def id(self) -> str:
        return f"{self.message.id}{self.SEPARATOR}{self.part}"


def prominence(mailbox: Mailbox) -> tuple[int, str, str]:
    """Sorts first the mailbox that best says where a message is."""
    rank = len(_ROLE_ORDER) if mailbox.is_gmails_choice else _ROLE_ORDER[mailbox.role]
    return rank, mailbox.account, mailbox.name


def is_draft_in(roles: set[Role]) -> bool:
    """Gmail lists a draft in All Mail and under labels too. One that was sent can linger."""
    return Role.DRAFTS in roles and roles.isdisjoint({Role.SENT, Role.INBOX})


def pack_recipients(recipients: list[tuple[str, Person]]) -> str:
    return RECORD_SEPARATOR.join(
        [FIELD_SEPARATOR.join((kind, person.name, person.address)) for kind, person in recipients]
    )


def unpack_recipients(packed: str) -> list[tuple[str, Person]]:
    records = [record.split(FIELD_SEPARATOR) for record in packed.split(RECORD_SEPARATOR) if record]
    return [(kind, Person(*person)) for kind, *person in records]
