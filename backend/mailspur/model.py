"""The records and states that every package shares."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

GMAIL = ("gmail.com", "googlemail.com")


class TextEnum(str, Enum):
    """An enum that SQLite, JSON and f-strings take as its value, like Python 3.11's `StrEnum`."""

    def __str__(self) -> str:
        return str(self.value)


class Role(TextEnum):
    """What a mailbox is for, whatever its name.

    Those that best say where a message is come first.
    """

    INBOX = "inbox"
    NONE = ""
    SENT = "sent"
    DRAFTS = "drafts"
    ARCHIVE = "archive"
    ALL = "all"  # Gmail's All Mail.
    JUNK = "junk"
    TRASH = "trash"

    @property
    def is_discarded(self) -> bool:
        return self in (Role.JUNK, Role.TRASH)


class BodyState(TextEnum):
    """Whether a message's text is in the index, or why not."""

    INDEXED = "indexed"
    NOT_DOWNLOADED = "not_downloaded"
    TRUNCATED = "truncated"
    TOO_LARGE = "too_large"
    TOO_COMPLEX = "too_complex"
    DAMAGED = "damaged"
    UNREADABLE = "unreadable"
    ENCRYPTED = "encrypted"


class FileState(TextEnum):
    """Whether an attachment's text is in the index, or why not."""

    INDEXED = "indexed"
    PARTLY_READ = "partly_read"  # It holds a file, or a scanned page, that gave no text.
    WAITING = "waiting"
    NOT_DOWNLOADED = "not_downloaded"
    NO_TEXT = "no_text"
    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    UNSUPPORTED = "unsupported"


WHY_UNREAD = {
    FileState.WAITING: "waiting to be read",
    FileState.NOT_DOWNLOADED: "not downloaded by Mail",
    FileState.PARTLY_READ: "holding a file or a scan that was not read",
    FileState.TOO_LARGE: "too large",
    FileState.NO_TEXT: "with no text",
    FileState.ENCRYPTED: "protected by a password",
    FileState.DAMAGED: "damaged",
    FileState.UNSUPPORTED: "of a type that is not read",
}


class FlagColor(TextEnum):
    """In the order of Mail's numbers for them."""

    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"
    GRAY = "gray"

    @property
    def number(self) -> int:
        return list(FlagColor).index(self)

    @classmethod
    def numbered(cls, number: int) -> FlagColor:
        # Mail keeps the number in three bits, which allow one more than there are colours.
        return list(cls)[number % len(cls)]


@dataclass(frozen=True)
class Person:
    """A display name and an address; either may be empty."""

    name: str
    address: str

    @property
    def label(self) -> str:
        return self.name or self.address

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.address else self.label

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "address": self.address}


def plain_address(address: str) -> str:
    """One spelling for all that reach a mailbox: with `+tag` and, at Gmail, with any dots."""
    local, _, domain = address.lower().partition("@")
    local = local.partition("+")[0] or local
    if domain in GMAIL:
        local, domain = local.replace(".", ""), GMAIL[0]
    return f"{local}@{domain}"
