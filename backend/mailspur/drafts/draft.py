"""What is asked of a draft, and what it holds, whatever the file that it is kept in."""

from __future__ import annotations

from dataclasses import dataclass, field

from mailspur.model import Person
from mailspur.text.display import one_line


@dataclass(frozen=True)
class DraftFields:
    """As the user typed them. What is left empty is filled in where it can be."""

    to: str = ""
    cc: str = ""
    bcc: str = ""
    sender: str = ""
    subject: str = ""
    body: str = ""
    reply_to: str = ""  # The id of the message to answer.
    reply_all: bool = False


@dataclass(frozen=True)
class AttachedFile:
    name: str
    data: bytes


@dataclass
class Draft:
    sender: Person | None = None
    to: list[Person] = field(default_factory=list)
    cc: list[Person] = field(default_factory=list)
    bcc: list[Person] = field(default_factory=list)
    subject: str = ""
    body: str = ""
    references: list[str] = field(default_factory=list)  # The last is the message replied to.
    attachments: list[AttachedFile] = field(default_factory=list)
    date: int = 0

    @property
    def recipients(self) -> dict[str, list[Person]]:
        return {"to": self.to, "cc": self.cc, "bcc": self.bcc}


def attachment_name(name: str) -> str:
    """Never blank: a mail program may not show a part that has no name."""
    return one_line(name) or "Untitled"
