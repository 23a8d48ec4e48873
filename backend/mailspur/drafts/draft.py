"""The forms of a draft: what is asked for, what it holds, its file, and what a list shows of it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mailspur.drafts.attaching import AttachedFile, size_warnings
from mailspur.model import Person
from mailspur.system import hashes
from mailspur.text import display
from mailspur.text.folding import fold, words
from mailspur.text.quotations import without_quotations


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


@dataclass(frozen=True)
class StoredDraft:
    """A file as read in one go, so that its digest is of exactly the draft that is shown."""

    path: Path
    stamp: str
    data: bytes
    draft: Draft

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def summary(self) -> Summary:
        draft = self.draft
        return Summary(
            path=str(self.path),
            stamp=self.stamp,
            size=len(self.data),
            date=draft.date,
            subject=draft.subject,
            sender=draft.sender,
            recipients=draft.recipients,
            attachments=[
                FileSummary(file.name, len(file.data), hashes.content_digest([file.data]).hex())
                for file in draft.attachments
            ],
            has_text=bool(without_quotations(draft.body).strip()),
        )

    def to_json(self) -> dict[str, object]:
        return {**self.summary.to_json(), "body": self.draft.body, "digest": self.digest}


@dataclass(frozen=True)
class FileSummary:
    name: str
    size: int
    digest: str  # The one that the index keeps of an attachment, in hexadecimal.


@dataclass(frozen=True)
class Summary:
    """A draft without its text and the bytes of its files."""

    path: str
    stamp: str  # Of the file. The summary holds for as long as this does.
    size: int
    date: int
    subject: str
    sender: Person | None
    recipients: dict[str, list[Person]]  # By field: to, cc and bcc.
    attachments: list[FileSummary]
    has_text: bool  # Beyond what it quotes.

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    @property
    def everyone(self) -> list[Person]:
        return [person for people in self.recipients.values() for person in people]

    def mentions(self, query: str) -> bool:
        names = [*map(str, self.everyone), *(file.name for file in self.attachments)]
        text = fold(" ".join([self.subject, *names]))
        return all(word in text for word in words(query))

    def describe(self) -> str:
        people = ", ".join(person.label for person in self.everyone)
        addressed = f"To {people}" if people else "No recipient yet"
        files = f"{display.count(len(self.attachments), 'file')}, {display.size(self.size)}"
        return f"{addressed} · {display.when(self.date)} · {files}"

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "subject": self.subject,
            "from": self.sender.to_json() if self.sender else None,
            **{
                field: [person.to_json() for person in people]
                for field, people in self.recipients.items()
            },
            "attachments": [{"name": file.name, "size": file.size} for file in self.attachments],
            "date": display.iso(self.date),
            "size": self.size,
            "notices": [notice.to_json() for notice in size_warnings(self.size)],
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Summary:
        """The reverse of `asdict`."""
        records: dict[str, Any] = {
            "sender": Person(**saved["sender"]) if saved["sender"] else None,
            "recipients": {
                field: [Person(**person) for person in people]
                for field, people in saved["recipients"].items()
            },
            "attachments": [FileSummary(**file) for file in saved["attachments"]],
        }
        return cls(**(saved | records))
