"""What reading a message gives: its texts, links and attachments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from io import StringIO

from mailspur.mime.headers import Headers
from mailspur.mime.parse import Part
from mailspur.mime.payload import Payload
from mailspur.model import BodyState
from mailspur.text.charsets import decode
from mailspur.text.display import one_line
from mailspur.text.links import Link, written_links
from mailspur.text.markup import Rendering, render, visible_text

# What is shown may reach these limits, and so may its alternative forms.
MAX_TEXT_CHARACTERS = 2_000_000
MAX_TEXT_BYTES = 6_000_000  # Markup included.

_PGP_START = "-----BEGIN PGP MESSAGE-----"
_PGP_END = "-----END PGP MESSAGE-----"
_BEYOND_ASCII = bytes(range(0x80, 0x100))
_COMPARED_CHARACTERS = 5000
_SHARED_BY_TWINS = 0.9  # Of their words.
_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_SIGNATURE_RULE = "-- "


@dataclass
class TextPart:
    source: str
    is_html: bool
    is_alternative: bool  # Another form of what is shown, such as the plain twin of an HTML part.

    def visible(self, *, link_targets: bool = False) -> str:
        if self.is_html and link_targets:
            return visible_text(self.source, link_targets=True)
        return self.rendering.text

    @cached_property
    def rendering(self) -> Rendering:
        return render(self.source) if self.is_html else Rendering(self.source)


@dataclass
class Attachment:
    """A file of a message. Its bytes stay where they are until they are asked for."""

    part: str  # Its number, such as "2.1".
    name: str
    size: int
    source: Payload | None  # None if it has not been downloaded.
    charset: str | None = None  # The label of its part.

    @property
    def own_file(self) -> str:
        """Its path, if it is kept apart from its message."""
        return self.source.own_file if self.source else ""

    def read(self) -> bytes:
        return self._downloaded().read()

    def chunks(self) -> Iterator[bytes]:
        return self._downloaded().chunks()

    def _downloaded(self) -> Payload:
        if self.source is None:
            raise FileNotFoundError(self.name)
        return self.source


@dataclass
class Content:
    headers: Headers
    texts: list[TextPart] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    # Wrappers, logos and named bodies: no files to a reader, though Mail's database lists them.
    unlisted: list[Attachment] = field(default_factory=list)
    parts: set[str] = field(default_factory=set)  # The number of every part, logos included.
    awaited: list[str] = field(default_factory=list)  # Where what is missing will appear.
    state: BodyState = BodyState.INDEXED  # TOO_LARGE when `texts` holds only the start.

    @property
    def message_id(self) -> str:
        value = self.headers.decoded("Message-ID")
        return next(iter(_message_ids(value)), value)

    @property
    def references(self) -> list[str]:
        """The ancestors' Message-IDs, oldest first."""
        named = " ".join(map(self.headers.get, ("References", "In-Reply-To")))
        return list(dict.fromkeys(_message_ids(named)))

    @cached_property
    def links(self) -> list[Link]:
        """The links to the web in all its texts, each address once."""
        by_url: dict[str, Link] = {}
        for text in sorted(self.texts, key=lambda text: text.is_alternative):
            for link in text.rendering.links + written_links(text.visible()):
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


def _message_ids(value: str) -> list[str]:
    return ["".join(one_line(match).split()) for match in _MESSAGE_ID.findall(value)]


@dataclass
class _Room:
    """How much more text may be taken."""

    characters: int = MAX_TEXT_CHARACTERS
    source_bytes: int = MAX_TEXT_BYTES


class TextCollector:
    """Adds texts to a message's content, up to the limits."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._shown_room = _Room()
        self._alternative_room = _Room()

    def add_part(self, part: Part, source: Payload, alternative: bool) -> None:
        text = self._decoded(part, source, alternative)
        if text.lstrip().startswith(_PGP_START):
            self._content.state = BodyState.ENCRYPTED
            text = text.partition(_PGP_END)[2]
        delete_spaces = part.parameters.get("delsp", "").lower() == "yes"
        if delete_spaces or part.parameters.get("format", "").lower() == "flowed":
            text = _unwrap_flowed(text, delete_spaces=delete_spaces)
        self.add(text, is_html=part.kind == "text/html", alternative=alternative)

    def add_invitation(self, part: Part, source: Payload, alternative: bool) -> None:
        from mailspur.mime import invitations  # An excerpt seldom needs it.

        calendar = self._decoded(part, source, alternative)
        self.add(invitations.readable(calendar), alternative=alternative)
        if alternative:  # The form that is shown has the description, but often not the time.
            self.add(invitations.readable(calendar, descriptions=False), alternative=False)

    def add(self, text: str, *, is_html: bool = False, alternative: bool) -> None:
        room = self._alternative_room if alternative else self._shown_room
        if is_html and len(text) > room.characters:  # Without its markup it may well fit.
            text, is_html = visible_text(text[:MAX_TEXT_BYTES]), False
        if len(text) > room.characters:
            self.mark_cut()
            text = text[: room.characters]
        room.characters -= len(text)
        self._content.texts.append(TextPart(text, is_html, alternative))

    def add_unless_shown(self, text: str, *, is_html: bool, alternative: bool) -> None:
        """Text that mostly repeats the one before it is kept as an alternative."""
        self.add(text, is_html=is_html, alternative=alternative)
        if len(self._content.texts) > 1:
            previous, added = self._content.texts[-2:]
            words = _first_words(added)
            if len(words & _first_words(previous)) >= _SHARED_BY_TWINS * len(words):
                added.is_alternative = True

    def mark_cut(self) -> None:
        if self._content.state == BodyState.INDEXED:
            self._content.state = BodyState.TOO_LARGE

    def _decoded(self, part: Part, source: Payload, alternative: bool) -> str:
        room = self._alternative_room if alternative else self._shown_room
        limit = room.source_bytes
        data = source.read(limit + 1)
        if len(data) > limit:
            self.mark_cut()
            data = data[:limit].rstrip(_BEYOND_ASCII)  # So as not to end inside a character.
        room.source_bytes -= len(data)
        return decode(data, part.parameters.get("charset"))


def _first_words(text: TextPart) -> set[str]:
    return set(text.visible()[:_COMPARED_CHARACTERS].split())


def _unwrap_flowed(text: str, *, delete_spaces: bool) -> str:
    """Each paragraph of `format=flowed` (RFC 3676) on one line. Its only library is unmaintained.

    A space ends each line that was wrapped: with `delete_spaces`, even in the middle of a word.
    """
    unwrapped = StringIO()
    wrapped_depth = None  # How deeply the previous line is quoted, if its paragraph goes on.
    for ended_line in StringIO(text.replace("\r\n", "\n")):
        line = ended_line.removesuffix("\n")
        words = line.lstrip(">")
        depth = len(line) - len(words)
        words = words.removeprefix(" ")  # The sender adds one to protect what the line begins with.
        if depth != wrapped_depth or words == _SIGNATURE_RULE:
            if wrapped_depth is not None:
                unwrapped.write("\n")
            if depth:
                unwrapped.write(">" * depth + " ")
        if words.endswith(" ") and words != _SIGNATURE_RULE:
            unwrapped.write(words[:-1] if delete_spaces else words)
            wrapped_depth = depth
        else:
            unwrapped.write(f"{words}\n")
            wrapped_depth = None
    return unwrapped.getvalue()
