"""What reading a message gives: its texts, links and attachments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mailspur.applemail.spans import Span
from mailspur.applemail.transfer import Payload
from mailspur.model import BodyState
from mailspur.text.display import one_line
from mailspur.text.headers import Headers, decode_words
from mailspur.text.links import Link, written_links
from mailspur.text.markup import Rendering, render, visible_text

_MESSAGE_ID = re.compile(r"<([^<>]+)>")


@dataclass
class TextPart:
    source: str
    is_html: bool
    is_alternative: bool  # Another form of what is shown, such as the plain twin of an HTML part.

    def visible(self, *, link_targets: bool = False) -> str:
        if self.is_html and link_targets:
            return visible_text(self.source, link_targets=True)
        return self.rendering.text

    @property
    def links(self) -> list[Link]:
        return self.rendering.links + written_links(self.rendering.text)

    @cached_property
    def rendering(self) -> Rendering:
        return render(self.source) if self.is_html else Rendering(self.source)


@dataclass
class Attachment:
    part: str
    name: str
    size: int
    source: Payload | Path | None  # Inside the message, beside it, or not downloaded.
    charset: str | None = None  # The label of its part.

    def read(self) -> bytes:
        if self.source is None:
            raise FileNotFoundError(self.name)
        return self.source.read_bytes() if isinstance(self.source, Path) else self.source.read()

    def chunks(self) -> Iterator[bytes]:
        if self.source is None:
            raise FileNotFoundError(self.name)
        return as_payload(self.source).chunks()


@dataclass
class Content:
    headers: Headers
    texts: list[TextPart] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    # Wrappers, logos and bodies: no files to a reader, but an id may name them all the same.
    unlisted: list[Attachment] = field(default_factory=list)
    parts: set[str] = field(default_factory=set)  # The number of every part, logos included.
    awaited: list[str] = field(default_factory=list)  # Where what is missing will appear.
    state: BodyState = BodyState.INDEXED  # TOO_LARGE when `texts` holds only the start.

    @property
    def message_id(self) -> str:
        value = header(self.headers, "Message-ID")
        return next(iter(_message_ids(value)), value)

    @property
    def references(self) -> list[str]:
        """The ancestors' Message-IDs, oldest first."""
        named = " ".join(self.headers.get(name, "") for name in ("References", "In-Reply-To"))
        return list(dict.fromkeys(_message_ids(named)))

    @cached_property
    def links(self) -> list[Link]:
        """The links to the web in all its texts, each address once."""
        by_url: dict[str, Link] = {}
        for text in sorted(self.texts, key=lambda text: text.is_alternative):
            for link in text.links:
                by_url.setdefault(link.url, link)
        return list(by_url.values())

    def body(self, *, link_targets: bool = False) -> str:
        """What a mail program would show or, if that is blank, its alternative."""
        for alternative in (False, True):
            texts = [
                text.visible(link_targets=link_targets)
                for text in self.texts
                if text.is_alternative == alternative
            ]
            if body := "\n\n".join(filter(None, map(str.strip, texts))):
                break
        return body


def header(headers: Headers, name: str) -> str:
    return decode_words(headers.get(name, ""))


def as_payload(source: Payload | Path) -> Payload:
    return Payload(Span.on_disk(str(source))) if isinstance(source, Path) else source


def _message_ids(value: str) -> list[str]:
    return ["".join(one_line(match).split()) for match in _MESSAGE_ID.findall(value)]
