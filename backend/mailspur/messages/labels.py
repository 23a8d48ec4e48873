"""How a message and a file are described, in every front end. A keystroke may import this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mailspur.index.records import File, Message
from mailspur.search.hits import FileHit, size_label, title_of
from mailspur.text import display


class FileFacts(NamedTuple):
    """In the order that a row gives them."""

    who: str
    when: str
    copies: str  # Empty for a file that was sent once.
    size: str

    def __str__(self) -> str:
        return " · ".join(fact for fact in self if fact)


def file_facts(hit: FileHit) -> FileFacts:
    when = display.when(hit.first_message.date)
    return FileFacts(hit.who, when, hit.copies_label, size_label(hit.file))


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
