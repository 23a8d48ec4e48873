"""What the index knows of a mailbox, a message and a file."""

from __future__ import annotations

from dataclasses import dataclass, field
from sqlite3 import Row
from typing import ClassVar
from urllib.parse import quote

from mailspur.documents.formats import FileKind, format_of
from mailspur.index.schema import FIELD_SEPARATOR, RECORD_SEPARATOR
from mailspur.model import BodyState, FileState, FlagColor, Person, Role
from mailspur.text import display


@dataclass(frozen=True)
class Mailbox:
    COLUMNS: ClassVar = "mailbox, account_id, account, path, name, role, data_folder"

    key: int
    account_id: str  # Empty for On My Mac, which AppleScript has no account for.
    account: str
    path: str  # As Mail stores it, with its accents decomposed. AppleScript wants it so.
    name: str
    role: Role
    data_folder: str

    @classmethod
    def from_row(cls, row: Row) -> Mailbox:
        return cls(
            key=row["mailbox"],
            account_id=row["account_id"],
            account=row["account"],
            path=row["path"],
            name=row["name"],
            role=Role(row["role"]),
            data_folder=row["data_folder"],
        )

    def __str__(self) -> str:
        return f"{self.account} ▸ {self.name}"

    def to_json(self) -> dict[str, str]:
        return {"account": self.account, "mailbox": self.name, "role": self.role}


@dataclass
class Shortfall:
    """Why a near match is not a match."""

    missing: list[str]  # Every typed word that it lacks.
    corrected: dict[str, str]  # The word that it has in place of a typo, or of its relative.
    fillers: list[str]  # Those that were set aside, such as "the".
    unproved: list[str]  # Figures for which it has one that may be the same.

    def __str__(self) -> str:
        reasons = [f"“{word}” for “{typo}”" for typo, word in self.corrected.items()]
        reasons += [f"perhaps “{figure}”" for figure in self.unproved]
        lacking = [word for word in self.missing if word not in [*self.corrected, *self.unproved]]
        named = [word for word in lacking if word not in self.fillers]
        if not named and not reasons:
            named = lacking  # Fillers are named only if there is nothing else to say.
        if named:
            reasons.append("lacks " + ", ".join(f"“{word}”" for word in named))
        return f"≈ {'; '.join(reasons)}"

    def to_json(self) -> dict[str, object]:
        return {"missing": self.missing, "corrected": self.corrected}


@dataclass
class Thread:
    """The conversation that a row stands for."""

    size: int
    latest: Message  # Not an unsent draft.
    to_answer: Message  # The latest that is no bounce or out-of-office answer either.
    with_files: Message  # The best match that has attachments, if any has.
    unread_ids: list[str]


@dataclass
class Message:
    COLUMNS: ClassVar = """
        seq, id, message_id, subject, sender_name, sender_address, recipients, filenames,
        date, unread, flag, sent, body
    """

    seq: int  # Its key in this index. Unlike `id`, it may differ after a rebuild.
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

    # Filled in by a search.
    top_hit: bool = False
    thread: Thread | None = field(default=None, compare=False)  # If its row stands for one.
    excerpt: str = ""
    excerpt_lead: int = 0  # How many of its characters come before the match.
    matched_file: str = ""
    preview: str = ""  # The path of its text, for Quick Look.
    shortfall: Shortfall | None = None  # Only a near match has one.

    @classmethod
    def from_row(cls, row: Row, mailboxes: list[Mailbox], own: frozenset[str]) -> Message:
        return cls(
            seq=row["seq"],
            id=row["id"],
            message_id=row["message_id"],
            subject=row["subject"],
            sender=Person(row["sender_name"], row["sender_address"]),
            packed_recipients=row["recipients"],
            filenames=row["filenames"].split(FIELD_SEPARATOR) if row["filenames"] else [],
            date=row["date"],
            unread=bool(row["unread"]),
            flag=None if row["flag"] is None else FlagColor.numbered(row["flag"]),
            sent=bool(row["sent"]) and row["sender_address"] in own,
            body_state=BodyState(row["body"]),
            mailboxes=mailboxes,
        )

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    @property
    def link(self) -> str:
        """Mail needs the brackets, and the `@` left as it is."""
        return f"message://%3C{quote(self.message_id, safe='@')}%3E" if self.message_id else ""

    @property
    def is_draft(self) -> bool:
        return is_draft_in(self.mailboxes)

    @property
    def latest(self) -> Message:
        return self.thread.latest if self.thread else self

    @property
    def to_answer(self) -> Message:
        return self.thread.to_answer if self.thread else self

    @property
    def with_files(self) -> Message:
        return self.thread.with_files if self.thread else self

    @property
    def unread_ids(self) -> list[str]:
        if self.thread:
            return self.thread.unread_ids
        return [self.id] if self.unread else []

    @property
    def match_label(self) -> str:
        """Which message its row opens, when that is not the latest."""
        if self.latest.id == self.id:
            return ""
        sender = "" if self.who == self.latest.who else f"{self.who}, "
        return f"match: {sender}{display.when(self.date)}"

    @property
    def correspondent(self) -> Person:
        """The other party: the sender, or for the user's own mail its first recipient."""
        if self.sent and (recipients := self.recipients("to")):
            return recipients[0]
        return self.sender

    @property
    def who(self) -> str:
        if self.is_draft:
            return "Unsent draft"
        if self.sent:
            return f"To {self.correspondent.label}"
        return self.sender.label or "Unknown sender"

    @property
    def icon(self) -> str:
        parts = ["unread" if self.unread_ids else "message"]
        if self.flag:
            parts.append("flag")
        if self.filenames:
            parts.append("clip")
        return "-".join(parts)

    def recipients(self, header: str) -> list[Person]:
        """Those in `to`, `cc` or `bcc`."""
        return [
            person for kind, person in unpack_recipients(self.packed_recipients) if kind == header
        ]

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "message_id": self.message_id or None,
            "link": self.link or None,
            "subject": self.subject,
            "from": self.sender.to_json(),
            "to": [person.to_json() for person in self.recipients("to")],
            "cc": [person.to_json() for person in self.recipients("cc")],
            "date": display.iso(self.date),
            "unread": self.unread,
            "draft": self.is_draft,
            "flagged": self.flag is not None,
            "flag_color": self.flag,
            "locations": [mailbox.to_json() for mailbox in self.mailboxes],
            "attachments": [{"name": name} for name in self.filenames],
            "top_hit": self.top_hit,
            "excerpt": self.excerpt or None,
            "matched_file": self.matched_file or None,
            **(self.shortfall.to_json() if self.shortfall else {}),
        }


@dataclass(frozen=True)
class History:
    """Of a file that was sent more than once."""

    first_message: Message
    copies: int


@dataclass
class File:
    """An attachment, with the message that carries it."""

    COLUMNS: ClassVar = "file, part, name, size, state, digest"
    SEPARATOR: ClassVar = "-"  # In an id, between the message's id and the part's number.

    key: int
    part: str
    name: str
    size: int
    state: FileState
    message: Message
    digest: bytes | None = None  # Of its content, once that has been read.

    # Filled in by a search.
    history: History | None = None
    top_hit: bool = False
    shortfall: Shortfall | None = None

    @classmethod
    def from_row(cls, row: Row, message: Message) -> File:
        return cls(
            key=row["file"],
            part=row["part"],
            name=row["name"],
            size=row["size"],
            state=FileState(row["state"]),
            message=message,
            digest=row["digest"],
        )

    @property
    def id(self) -> str:
        return f"{self.message.id}{self.SEPARATOR}{self.part}"

    @property
    def first_message(self) -> Message:
        """Where its content first appeared, which is what dates it."""
        return self.history.first_message if self.history else self.message

    @property
    def who(self) -> str:
        first = self.first_message
        if not self.history:
            return first.who
        sender = "you" if first.sent else first.who
        return f"First from {sender}"

    @property
    def copies_label(self) -> str:
        return f"{self.history.copies:,} copies" if self.history else ""

    @property
    def size_label(self) -> str:
        if self.state is FileState.NOT_DOWNLOADED:
            return "not downloaded"
        return display.size(self.size)

    @property
    def kind(self) -> FileKind:
        return format_of(self.name).kind

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "size": self.size,
            "state": self.state,
            "from": self.message.sender.to_json(),
            "date": display.iso(self.first_message.date),
            "first_from": self.first_message.sender.to_json(),
            "copies": self.history.copies if self.history else 1,
            "top_hit": self.top_hit,
            "message": self.message.to_json(),
            **(self.shortfall.to_json() if self.shortfall else {}),
        }


def is_draft_in(mailboxes: list[Mailbox]) -> bool:
    """Gmail lists a draft in All Mail and under labels too. One that was sent can linger."""
    roles = {mailbox.role for mailbox in mailboxes}
    return Role.DRAFTS in roles and roles.isdisjoint({Role.SENT, Role.INBOX})


def pack_recipients(recipients: list[tuple[str, Person]]) -> str:
    return RECORD_SEPARATOR.join(
        [FIELD_SEPARATOR.join((kind, person.name, person.address)) for kind, person in recipients]
    )


def unpack_recipients(packed: str) -> list[tuple[str, Person]]:
    records = [record.split(FIELD_SEPARATOR) for record in packed.split(RECORD_SEPARATOR) if record]
    return [(kind, Person(*person)) for kind, *person in records]
