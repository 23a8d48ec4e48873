"""The forms of a draft: what is asked for, what it holds, its file, and what a list shows of it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mailspur.drafts.attaching import AttachedFile, size_warnings
from mailspur.drafts.body import Signature, own_words
from mailspur.errors import Notice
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
    forward: str = ""  # The id of the message to pass on.
    signature: bool = False

    @property
    def recipients(self) -> dict[str, str]:
        return {"to": self.to, "cc": self.cc, "bcc": self.bcc}


@dataclass(frozen=True)
class DraftChanges:
    """As the user typed them. What is None stays as it is."""

    to: str | None = None
    cc: str | None = None
    bcc: str | None = None
    sender: str | None = None
    subject: str | None = None
    body: str | None = None
    signature: bool | None = None
    no_quotation: bool = False
    remove: Sequence[str] = ()  # Names of files.

    @property
    def recipients(self) -> dict[str, str]:
        typed = {"to": self.to, "cc": self.cc, "bcc": self.bcc}
        return {field: text for field, text in typed.items() if text is not None}


@dataclass
class Draft:
    sender: Person | None = None
    to: list[Person] = field(default_factory=list)
    cc: list[Person] = field(default_factory=list)
    bcc: list[Person] = field(default_factory=list)
    subject: str = ""
    body: str = ""  # The whole text, with that of the signature.
    signature: Signature | None = None
    message_id: str = ""
    references: list[str] = field(default_factory=list)  # The last is the one quoted or forwarded.
    attachments: list[AttachedFile] = field(default_factory=list)
    date: int = 0
    maybe_sent: int = 0  # When it was given to a server that never said whether it took it.
    is_sealed: bool = False  # By a digital signature or by encryption.
    unshown: list[str] = field(default_factory=list)  # What else its file holds for its readers.
    misread: list[str] = field(default_factory=list)  # What servers or readers may get wrong.

    @property
    def recipients(self) -> dict[str, list[Person]]:
        return {"to": self.to, "cc": self.cc, "bcc": self.bcc}

    @property
    def everyone(self) -> list[Person]:
        return [*self.to, *self.cc, *self.bcc]

    @property
    def unquoted_words(self) -> str:
        return without_quotations(own_words(self.body, self.signature))


@dataclass(frozen=True)
class StoredDraft:
    """A file as read in one go, so that its digest is of exactly the draft that is shown."""

    path: Path
    stamp: str
    data: bytes
    draft: Draft

    @property
    def digest(self) -> str:
        return digest_of(self.data)

    @cached_property  # It takes a digest of every file.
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
            has_text=bool(draft.unquoted_words.strip()),
            is_signed=draft.signature is not None,
            maybe_sent=draft.maybe_sent,
        )

    def to_json(self) -> dict[str, object]:
        return {**self.summary.to_json(), "body": self.draft.body, "digest": self.digest}


def digest_of(data: bytes) -> str:
    """What a confirmation names."""
    return hashlib.sha256(data).hexdigest()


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
    has_text: bool  # Beyond its signature and what it quotes.
    is_signed: bool
    maybe_sent: int

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    @property
    def everyone(self) -> list[Person]:
        return [person for people in self.recipients.values() for person in people]

    @property
    def doubts(self) -> list[Notice]:
        if not self.maybe_sent:
            return []
        message = (
            f"This draft may have been sent already, on {display.day_and_time(self.maybe_sent)}."
        )
        return [
            Notice("maybe_sent", message, "Look in Sent, or ask a recipient, before you send it.")
        ]

    @property
    def notices(self) -> list[Notice]:
        return self.doubts + size_warnings(self.size)

    def mentions(self, query: str) -> bool:
        names = [*map(str, self.everyone), *(file.name for file in self.attachments)]
        text = fold(" ".join([self.subject, *names]))
        return all(word in text for word in words(query))

    def describe(self) -> str:
        people = ", ".join(person.label for person in self.everyone)
        addressed = f"To {people}" if people else "No recipient yet"
        files = f"{display.count(len(self.attachments), 'file')}, {display.size(self.size)}"
        doubt = "May have been sent · " if self.maybe_sent else ""
        return f"{doubt}{addressed} · {display.when(self.date)} · {files}"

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
            "signature": self.is_signed,
            "date": display.iso(self.date),
            "size": self.size,
            "notices": [notice.to_json() for notice in self.notices],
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
