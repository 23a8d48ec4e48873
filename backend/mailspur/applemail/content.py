"""What a message says and carries: its texts and attachments, wherever Mail has put them."""

from __future__ import annotations

import base64
import mimetypes
import re
from dataclasses import dataclass, field
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import compat32
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, cast

from mailspur.applemail import emlx, layout
from mailspur.decoding import decode
from mailspur.display import one_line
from mailspur.markup import visible_text

_LARGEST_LOGO = 100_000
_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_EMPTIED = "X-Apple-Content-Length"
_AS_RECEIVED = compat32.clone(max_line_length=0)
_ENCODED_WORD = r"=\?[\w.:*-]+\?[BbQq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
_PICTURE_NAME = re.compile(r"screen ?shot|capture|photo|scan|img_\d", re.IGNORECASE)
_MESSAGE_ID = re.compile(r"<([^<>]+)>")


class Text(NamedTuple):
    source: str
    is_html: bool
    is_alternative: bool  # Another form of what is shown, such as the plain twin of an HTML part.

    def visible(self, *, link_targets: bool = False) -> str:
        return visible_text(self.source, link_targets=link_targets) if self.is_html else self.source


class Attachment(NamedTuple):
    part: str
    name: str
    size: int
    source: Message | Path | None  # Inside the message, beside it, or not downloaded.

    def read(self) -> bytes:
        if self.source is None:
            raise FileNotFoundError(self.name)
        return self.source.read_bytes() if isinstance(self.source, Path) else payload(self.source)


@dataclass
class Content:
    headers: Message
    texts: list[Text] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    parts: set[str] = field(default_factory=set)  # The number of every part, logos included.
    awaited: list[str] = field(default_factory=list)  # Where what is missing will appear.
    state: str = "indexed"

    @property
    def message_id(self) -> str:
        value = header(self.headers, "Message-ID")
        return next(iter(_message_ids(value)), value)

    @property
    def references(self) -> list[str]:
        """The ancestors' Message-IDs, oldest first."""
        named = " ".join(self.headers.get(name, "") for name in ("References", "In-Reply-To"))
        return list(dict.fromkeys(_message_ids(named)))

    def body(self, *, link_targets: bool = False) -> str:
        """What a mail program would show or, if that is blank, its alternative."""
        for alternative in (False, True):
            texts = [
                text.visible(link_targets=link_targets) for text in self.texts if text.is_alternative == alternative
            ]
            if body := "\n\n".join(filter(None, map(str.strip, texts))):
                break
        return body


def read_content(path: str) -> Content:
    """Raises OSError, or `emlx.Unreadable` for a file past the limits or not a message."""
    message, whole = emlx.parse(path)
    content = Content(message)
    _Walk(path, content).message(message, "", alternative=False)
    if not whole:
        content.state = "truncated"
    if content.state != "indexed":
        content.awaited.append(path)
    return content


def header(message: Message, name: str) -> str:
    return decode_words(message.get(name, ""))


class _Walk:
    """Visits the parts of one file, numbering them as IMAP does, since Mail files them by that number."""

    def __init__(self, path: str, content: Content) -> None:
        self._partial = path.endswith(layout.PARTIAL)
        self._stem = path.removesuffix(layout.PARTIAL).removesuffix(".emlx")
        self._content = content

    def message(self, message: Message, number: str, *, alternative: bool) -> None:
        is_multipart = message.get_content_maintype() == "multipart" and message.is_multipart()
        self._part(message, number if is_multipart else f"{number}.1".lstrip("."), alternative)

    def _part(self, part: Message, number: str, alternative: bool) -> None:
        self._content.parts.add(number)
        kind = part.get_content_type()
        if kind.startswith("multipart/") and part.is_multipart():
            children = cast("list[Message]", part.get_payload())
            shown = _richest(children) if kind == "multipart/alternative" else None
            for position, child in enumerate(children, start=1):
                hidden = alternative or (shown is not None and child is not shown)
                self._part(child, f"{number}.{position}".lstrip("."), hidden)
            return
        try:
            self._leaf(part, number, alternative)
        except (TypeError, ValueError):  # What `email` raises on nonsense. The other parts are still worth having.
            self._content.state = "damaged"

    def _leaf(self, part: Message, number: str, alternative: bool) -> None:
        kind = part.get_content_type()
        source = self._source(part, number)
        name = decode_words(part.get_filename(""))
        is_named_body = part is self._content.headers and kind == "text/html"
        attached = (bool(name) and not is_named_body) or part.get_content_disposition() == "attachment"
        if kind.startswith("message/"):
            self._enclosed(part, source, number, alternative)
        elif not attached and kind.startswith(("text/", "multipart/")) and kind != "text/calendar":
            self._text(part, source, alternative)
        else:
            attached = True
        if attached and not kind.endswith(_SIGNATURES):
            self._attachment(part, source, number, name)

    def _source(self, part: Message, number: str) -> Message | Path | None:
        """Where a part's bytes are. Mail empties parts of a partial file and keeps them beside it."""
        # The only part of a message can be emptied with no marker.
        alone = part is self._content.headers
        if _EMPTIED not in part and not (self._partial and alone and not str(part.get_payload()).strip()):
            return part
        folder = Path(layout.attachments_folder(self._stem), number)
        names = [name for name in sorted(layout.list_folder(folder)) if name != ".DS_Store"]
        if names and (folder / names[0]).is_file():
            return folder / names[0]
        still_encoded = Path(f"{self._stem}.{number}.emlxpart")
        if still_encoded.is_file() and still_encoded.stat().st_size <= emlx.MAX_BYTES:
            part.set_payload(still_encoded.read_bytes().decode("ascii", "surrogateescape"))
            return part
        self._content.awaited += [str(folder), str(still_encoded)]
        return None

    def _text(self, part: Message, source: Message | Path | None, alternative: bool) -> None:
        if source is None:
            if not alternative:
                self._content.state = "not_downloaded"
            return
        if isinstance(source, Path) and source.stat().st_size > emlx.MAX_BYTES:
            raise emlx.Unreadable("too_large")
        data = source.read_bytes() if isinstance(source, Path) else payload(source)
        text = decode(data, part.get_content_charset())
        if str(part.get_param("delsp")).lower() == "yes":  # Flowed text may then wrap inside a word.
            text = re.sub(r" \r?\n", "", text)
        self._content.texts.append(Text(text, part.get_content_type() == "text/html", alternative))

    def _enclosed(self, part: Message, source: Message | Path | None, number: str, alternative: bool) -> None:
        """A forwarded message, or the blocks of a delivery report."""
        if isinstance(source, Path):
            with source.open("rb") as file:
                enclosed = [emlx.parse_stream(file, source.stat().st_size)]
        elif source is None or not part.is_multipart():
            enclosed = []
        elif _is_base64(part):  # Against the standard, and `email` does not expect it.
            enclosed = [emlx.parse_stream(BytesIO(data := payload(part)), len(data))]
        else:
            enclosed = cast("list[Message]", part.get_payload())
        for message in enclosed:
            names = [name for name in ("From", "To", "Cc", "Subject", "Final-Recipient") if name in message]
            lines = "\n".join(f"{name}: {header(message, name)}" for name in names)
            self._content.texts.append(Text(lines, False, alternative))
            self.message(message, number, alternative=alternative)

    def _attachment(self, part: Message, source: Message | Path | None, number: str, name: str) -> None:
        size = _size(part, source)
        is_embedded_image = (
            part.get_content_maintype() == "image" and "Content-ID" in part and not _PICTURE_NAME.match(name)
        )
        if is_embedded_image and size < _LARGEST_LOGO and part.get_content_disposition() != "attachment":
            return
        name = name or f"Attachment {number}{mimetypes.guess_extension(part.get_content_type()) or ''}"
        self._content.attachments.append(Attachment(number, name, size, source))


def _richest(alternatives: list[Message]) -> Message | None:
    """The form a mail program shows: the last that is text."""
    kinds = ("text/plain", "text/html", "multipart/")
    return next((part for part in reversed(alternatives) if part.get_content_type().startswith(kinds)), None)


def payload(part: Message) -> bytes:
    if not part.is_multipart():
        return cast(bytes, part.get_payload(decode=True))
    data = b"".join(each.as_bytes(policy=_AS_RECEIVED) for each in cast("list[Message]", part.get_payload()))
    return base64.decodebytes(data) if _is_base64(part) else data


def _is_base64(part: Message) -> bool:
    return part.get("Content-Transfer-Encoding", "").lower() == "base64"


def _size(part: Message, source: Message | Path | None) -> int:
    """The decoded size, worked out without decoding. For a part that is not here it is an estimate."""
    if isinstance(source, Path):
        return source.stat().st_size
    is_base64 = _is_base64(part)
    if source is None:
        declared = part.get(_EMPTIED, "").strip()
        return int(int(declared[:12]) * (0.73 if is_base64 else 1)) if declared.isdecimal() else 0
    if is_base64 and isinstance(encoded := part.get_payload(), str):
        return (len(encoded) - sum(map(encoded.count, "\r\n="))) * 3 // 4
    return len(payload(part))


def decode_words(value: str) -> str:
    # Only the encoded words go to `decode_header`, which would garble raw accents beside them.
    return one_line(_ENCODED_WORDS.sub(_decode_run, value))


def _decode_run(run: re.Match[str]) -> str:
    try:
        return "".join(decode(text, label) if label else run[0] for text, label in decode_header(run[0]))
    except HeaderParseError:
        return run[0]


def _message_ids(value: str) -> list[str]:
    return ["".join(one_line(match).split()) for match in _MESSAGE_ID.findall(value)]
