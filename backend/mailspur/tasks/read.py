"""Reading messages from disk, without Mail."""

from __future__ import annotations

import unicodedata
from pathlib import Path
from typing import NamedTuple

from mailspur import display
from mailspur.applemail.content import Content
from mailspur.errors import MailspurError
from mailspur.index.originals import original, unavailable
from mailspur.index.reader import Index
from mailspur.index.records import File, Message
from mailspur.search import excerpts
from mailspur.search.answer import Answer
from mailspur.search.meaning import Meaning
from mailspur.search.parser import Parsed

MAX_SHOWN = 200_000


class Letter(NamedTuple):
    """A message with its text, which is plain and has no control character."""

    message: Message
    files: list[File]
    body: str

    def __str__(self) -> str:
        message = self.message
        fields = {
            "From": str(message.sender),
            **{field.title(): ", ".join(map(str, message.recipients(field))) for field in ("to", "cc", "bcc")},
            "Date": display.day_and_time(message.date),
            "Subject": message.title,
            "In": ", ".join(map(str, message.mailboxes)),
            "Attachments": ", ".join(f"{file.name} ({file.weight})" for file in self.files),
        }
        return "".join(f"{name}: {value}\n" for name, value in fields.items() if value) + f"\n{self.body}"

    def to_json(self) -> dict[str, object]:
        files = [{"id": file.id, "name": file.name, "size": file.size, "state": file.state} for file in self.files]
        return self.message.to_json() | {"attachments": files, "body": self.body}


def read(id: str) -> Letter:
    with Index() as index:
        message = index.message(id)
        try:
            return _letter(index, message, original(index, message))
        except MailspurError as error:
            if error.code == "no_access":
                error.hint += " Or open it in Mail."
            raise


def marked_text(id: str, query: str) -> list[tuple[str, bool]]:
    """A message's text in pieces, and whether each is a word that the query asks for."""
    text = read(id).body
    try:
        with Index() as index:
            sought = Meaning(Parsed(query), index).sought
    except MailspurError:
        sought = []
    edges = [0, *(edge for span in excerpts.spans(text, sought) for edge in span), len(text)]
    return [(text[start:end], bool(n % 2)) for n, (start, end) in enumerate(zip(edges, edges[1:])) if start < end]


def add_excerpts(answer: Answer, *, hurried: bool = False, previews: Path | None = None) -> None:
    """With `previews`, that folder is also left holding these messages, and no other, as text for Quick Look."""
    if not (answer.sought or previews):
        return
    with Index() as index:
        for message, content in excerpts.originals(index, answer.messages, hurried=hurried):
            message.excerpt = excerpts.excerpt(message, content, answer.sought)
            if previews and (content.texts or content.state == "indexed"):
                previews.mkdir(mode=0o700, parents=True, exist_ok=True)
                message.preview = str(previews / f"{message.id}.txt")
                # The signature tells Quick Look the encoding.
                Path(message.preview).write_text(str(_letter(index, message, content)), encoding="utf-8-sig")
    current = {message.preview for message in answer.messages}
    for path in previews.glob("*.txt") if previews else ():
        if str(path) not in current:
            path.unlink(missing_ok=True)


def _letter(index: Index, message: Message, content: Content) -> Letter:
    if content.state != "indexed" and not content.texts:
        raise unavailable("its text has not been downloaded to this Mac")
    text = content.body(link_targets=True)
    if len(text) > MAX_SHOWN or content.state != "indexed":
        text = f"{text[:MAX_SHOWN]}\n\n[Open the message in Mail for the rest.]"
    return Letter(message, index.files_of(message), unicodedata.normalize("NFC", display.printable(text)))
