"""A message or a file as a search found it, with the JSON and the words that front ends share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from mailspur.documents.formats import format_of
from mailspur.index.records import File, Message
from mailspur.model import FileState
from mailspur.search.listed import Listed
from mailspur.text import display


@dataclass
class Shortfall:
    """Why a near match is not a match."""

    missing: list[str] = field(default_factory=list)  # Every typed word that it lacks.
    corrected: dict[str, str] = field(default_factory=dict)  # What it has in place of some.
    fillers: list[str] = field(default_factory=list)  # Those that were set aside, such as "the".
    unproved: list[str] = field(default_factory=list)  # Figures that it only perhaps has.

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
class Hit:
    """A message that matches. In a launcher it stands for its whole conversation."""

    message: Message
    latest: Message  # Of the conversation, and not an unsent draft.
    to_answer: Message  # The latest that is no bounce or out-of-office answer either.
    with_files: Message  # The best match that has attachments, if any has.
    listed: Listed
    thread_size: int = 1
    top_hit: bool = False
    shortfall: Shortfall | None = None  # Only a near match has one.
    found_as: list[str] = field(default_factory=list)  # The equivalents that it has instead.
    matched_file: str = ""

    # These take reading Mail's files, which a search leaves to its caller.
    excerpt: str = ""
    excerpt_lead: int | None = None  # Its characters before the match. None for opening words.
    preview: str = ""  # The path of its text, for Quick Look.

    @classmethod
    def of(cls, message: Message) -> Hit:
        """For a message by itself."""
        return cls(message, message, message, message, Listed.alone(message))

    def to_json(self) -> dict[str, object]:
        message = self.message
        return {
            "id": message.id,
            "message_id": message.message_id or None,
            "link": message.link or None,
            "subject": message.subject,
            "from": message.sender.to_json(),
            "to": [person.to_json() for person in message.recipients("to")],
            "cc": [person.to_json() for person in message.recipients("cc")],
            "date": display.iso(message.date),
            "unread": message.unread,
            "flagged": message.flag is not None,
            "flag_color": message.flag,
            "locations": [mailbox.to_json() for mailbox in message.mailboxes],
            "attachments": [{"name": name} for name in message.filenames],
            "top_hit": self.top_hit,
            "excerpt": self.excerpt or None,
            "matched_file": self.matched_file or None,
            **({"draft": True} if message.is_draft else {}),
            **_differences(self),
        }


@dataclass
class FileHit:
    """An attachment that matches. It stands for every file with the same content."""

    file: File
    first_message: Message  # Where that content first appeared, which is what dates it.
    copies: int = 1
    top_hit: bool = False
    shortfall: Shortfall | None = None
    found_as: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, file: File) -> FileHit:
        """For a file by itself."""
        return cls(file, file.message)

    @property
    def who(self) -> str:
        first = self.first_message
        if self.copies == 1:
            return who_of(first)
        return f"First from {'you' if first.sent else who_of(first)}"

    @property
    def copies_label(self) -> str:
        return f"{self.copies:,} copies" if self.copies > 1 else ""

    def to_json(self) -> dict[str, object]:
        file = self.file
        return {
            "id": file.id,
            "name": file.name,
            "kind": format_of(file.name).kind,
            "size": file.size,
            "state": file.state,
            "from": file.message.sender.to_json(),
            "date": display.iso(self.first_message.date),
            "first_from": self.first_message.sender.to_json(),
            "copies": self.copies,
            "top_hit": self.top_hit,
            "message": Hit.of(file.message).to_json(),
            **_differences(self),
        }


def _differences(hit: Hit | FileHit) -> dict[str, object]:
    found_as = {"found_as": hit.found_as} if hit.found_as else {}
    return {**found_as, **(hit.shortfall.to_json() if hit.shortfall else {})}


# How every front end describes a message or a file.


def remarks(hit: Hit | FileHit) -> list[str]:
    """How it differs from what was typed."""
    found = [str(hit.shortfall)] if hit.shortfall else []
    if hit.found_as:
        found.append("as " + ", ".join(f"“{label}”" for label in hit.found_as))
    return found


def title_of(message: Message) -> str:
    return message.subject or "(No subject)"


def who_of(message: Message) -> str:
    if message.is_draft:
        return "Unsent draft"
    if message.sent:
        return f"To {message.correspondent.label}"
    return message.sender.label or "Unknown sender"


def size_label(file: File) -> str:
    return "not downloaded" if file.state is FileState.NOT_DOWNLOADED else display.size(file.size)


def name_and_size(file: File) -> str:
    return f"{file.name} ({size_label(file)})"


def heading(message: Message, files: Sequence[File] = ()) -> dict[str, str]:
    """The fields above its text, less the empty ones. Given its `files`, it tells their sizes."""
    attachments = map(name_and_size, files) if files else message.filenames
    fields = {
        "From": str(message.sender),
        "To": ", ".join(map(str, message.recipients("to"))),
        "Cc": ", ".join(map(str, message.recipients("cc"))),
        "Bcc": ", ".join(map(str, message.recipients("bcc"))),
        "Date": display.day_and_time(message.date),
        "Subject": title_of(message),
        "In": ", ".join(map(str, message.mailboxes)),
        "Attachments": ", ".join(attachments),
    }
    return {name: value for name, value in fields.items() if value}


def file_facts(hit: FileHit) -> str:
    facts = [hit.who, display.when(hit.first_message.date), hit.copies_label, size_label(hit.file)]
    return " · ".join(filter(None, facts))
