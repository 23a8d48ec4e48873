"""What the index knows of a mailbox, a message and a file."""

from __future__ import annotations

from mailspur import display
from mailspur.index.schema import FIELD_SEPARATOR, RECORD_SEPARATOR
from mailspur.lean import quote
from mailspur.people import Person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FLAG_COLORS = ("red", "orange", "yellow", "green", "blue", "purple", "gray")
KINDS = {
    "pdf": ("pdf",),
    "spreadsheet": ("xlsx", "xlsm", "xls", "ods", "csv", "numbers"),
    "document": ("docx", "doc", "odt", "rtf", "pages"),
    "slides": ("pptx", "ppt", "odp", "key"),
    "image": ("jpg", "jpeg", "png", "gif", "heic", "tif", "tiff", "webp"),
    "archive": ("zip", "7z", "gz", "rar"),
    "text": ("txt", "md", "xml", "json", "html", "ics", "vcf"),
}


class Mailbox:
    __slots__ = ("account", "account_id", "data_folder", "key", "name", "path", "role")

    def __init__(self, row: tuple[int, str, str, str, str, str, str]) -> None:
        self.key, self.account_id, self.account, self.path, self.name, self.role, self.data_folder = row

    @property
    def full_name(self) -> str:
        return f"{self.account} ▸ {self.name}"

    def __str__(self) -> str:
        return self.full_name

    def to_json(self) -> dict[str, str]:
        return {"account": self.account, "mailbox": self.name, "role": self.role}


class Message:
    """A row of `SELECT {COLUMNS} FROM messages JOIN details USING (seq)`, and its mailboxes."""

    COLUMNS = """
        seq, id, message_id, subject, sender_name, sender_address, recipients, filenames,
        date, unread, flag, sent, body, place
    """

    # Filled in by a search.
    top_hit = False
    thread_size = 1
    excerpt = ""
    matched_file = ""
    preview = ""

    def __init__(self, row: tuple[Any, ...], mailboxes: list[Mailbox]) -> None:
        self.seq: int = row[0]
        self.id: str = row[1]
        self.message_id: str = row[2]
        self.subject: str = row[3]
        self.sender = Person(row[4:6])
        self._recipients: str = row[6]
        self.filenames: list[str] = row[7].split(FIELD_SEPARATOR) if row[7] else []
        self.date: int = row[8]
        self.unread = bool(row[9])
        self.flag: int | None = row[10]
        self.sent = bool(row[11])
        self.body_state: str = row[12]
        self.mailboxes = mailboxes

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    @property
    def link(self) -> str:
        """Mail needs the brackets, and the `@` left as it is."""
        return f"message://%3C{quote(self.message_id)}%3E" if self.message_id else ""

    @property
    def flag_color(self) -> str | None:
        return None if self.flag is None else FLAG_COLORS[self.flag % len(FLAG_COLORS)]

    @property
    def correspondent(self) -> Person:
        """The other party: the sender, or for the user's own mail its first recipient."""
        return next(iter(self.recipients("to")), self.sender) if self.sent else self.sender

    @property
    def who(self) -> str:
        return f"To {self.correspondent.label}" if self.sent else self.sender.label or "Unknown sender"

    @property
    def icon(self) -> str:
        badges = "-flag" * (self.flag is not None) + "-clip" * bool(self.filenames)
        return ("unread" if self.unread else "message") + badges

    def recipients(self, field: str) -> list[Person]:
        """Those in `to`, `cc` or `bcc`."""
        return [person for kind, person in unpack_recipients(self._recipients) if kind == field]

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
            "flagged": self.flag is not None,
            "flag_color": self.flag_color,
            "locations": [mailbox.to_json() for mailbox in self.mailboxes],
            "attachments": [{"name": name} for name in self.filenames],
            "top_hit": self.top_hit,
            "excerpt": self.excerpt or None,
            "matched_file": self.matched_file or None,
        }


class File:
    """An attachment: a row of `SELECT {COLUMNS} FROM attachments`, and its message."""

    COLUMNS = "file, part, name, size, state"
    SEPARATOR = "-"  # In an id, between the message's and the part's number.

    top_hit = False

    def __init__(self, row: tuple[int, str, str, int, str], message: Message) -> None:
        self.key, self.part, self.name, self.size, self.state = row
        self.message = message
        self.id = f"{message.id}{self.SEPARATOR}{self.part}"

    @property
    def weight(self) -> str:
        return "not downloaded" if self.state == "not_downloaded" else display.size(self.size)

    @property
    def kind(self) -> str:
        extension = self.name.rpartition(".")[2].lower()
        return next((kind for kind, extensions in KINDS.items() if extension in extensions), "other")

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "size": self.size,
            "state": self.state,
            "from": self.message.sender.to_json(),
            "date": display.iso(self.message.date),
            "top_hit": self.top_hit,
            "message": self.message.to_json(),
        }


def pack_recipients(recipients: list[tuple[str, Person]]) -> str:
    return RECORD_SEPARATOR.join([FIELD_SEPARATOR.join((field, *person)) for field, person in recipients])


def unpack_recipients(packed: str) -> list[tuple[str, Person]]:
    records = [record.split(FIELD_SEPARATOR) for record in packed.split(RECORD_SEPARATOR) if record]
    return [(field, Person(person)) for field, *person in records]
