"""Collecting the texts of one message, up to the limits."""

from __future__ import annotations

from dataclasses import dataclass

from mailspur.applemail.mime import Part
from mailspur.applemail.records import Content, TextPart
from mailspur.applemail.transfer import Payload
from mailspur.model import BodyState
from mailspur.text import flowed
from mailspur.text.charsets import decode
from mailspur.text.markup import visible_text

# What is shown may reach these limits, and so may its alternative forms.
MAX_TEXT_CHARACTERS = 2_000_000
MAX_TEXT_BYTES = 6_000_000  # Markup included.

_PGP_START = "-----BEGIN PGP MESSAGE-----"
_PGP_END = "-----END PGP MESSAGE-----"
_BEYOND_ASCII = bytes(range(0x80, 0x100))
_COMPARED_CHARACTERS = 5000
_SHARED_BY_TWINS = 0.9  # Of their words.


@dataclass
class _Allowance:
    """How much more text may be taken."""

    characters: int = MAX_TEXT_CHARACTERS
    source_bytes: int = MAX_TEXT_BYTES


class Texts:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._shown_room = _Allowance()
        self._alternative_room = _Allowance()

    def add_part(self, part: Part, source: Payload, alternative: bool) -> None:
        text = self._decoded(part, source, alternative)
        if text.lstrip().startswith(_PGP_START):
            self._content.state = BodyState.ENCRYPTED
            text = text.partition(_PGP_END)[2]
        delete_spaces = part.parameters.get("delsp", "").lower() == "yes"
        if delete_spaces or part.parameters.get("format", "").lower() == "flowed":
            text = flowed.unwrap(text, delete_spaces=delete_spaces)
        self.add(text, is_html=part.kind == "text/html", alternative=alternative)

    def add_invitation(self, part: Part, source: Payload, alternative: bool) -> None:
        from mailspur.text.invitations import readable  # Few messages need it.

        calendar = self._decoded(part, source, alternative)
        self.add(readable(calendar), alternative=alternative)
        if alternative:  # The form that is shown has the description, but often not the time.
            self.add(readable(calendar, descriptions=False), alternative=False)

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
