"""Sorting a message's parts into texts, attachments and the wrappers that hold more of both."""

from __future__ import annotations

import mimetypes
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Optional

from mailspur.mime import pictures, wrappers
from mailspur.mime.content import Attachment, Content, TextCollector
from mailspur.mime.parse import Part, Splitter
from mailspur.mime.payload import Payload, Span
from mailspur.model import BodyState
from mailspur.text.display import one_line

# Given a part and its number, it says where the bytes are, or None if they are not to be had.
FindBytes = Callable[[Part, str], Optional[Payload]]

MAX_UNWRAPPED_BYTES = 30_000_000  # Forwards and wrappers that must be decoded into memory.

_BYTES_PER_BASE64_CHARACTER = 0.73  # Three in four, less the line breaks.
_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_RESOURCE_FORK = "application/applefile"
_ENCLOSED_FIELDS = ("From", "To", "Cc", "Subject")
_BOUNCE_FIELDS = ("Original-Recipient", "Final-Recipient", "Action", "Status", "Diagnostic-Code")


def content_of_bytes(data: bytes) -> Content:
    """A message that stands alone, such as an `.eml` file. Raises `Unreadable`."""
    return Walk(Span.of_bytes(data), _bytes_in_place).content()


def _bytes_in_place(part: Part, _number: str) -> Payload | None:
    is_gone = part.emptied_length is not None and part.payload.span.is_blank()
    return None if is_gone else part.payload


@dataclass(frozen=True)
class _Position:
    """Where a part stands in its message."""

    number: str = ""
    is_alternative: bool = False
    is_first: bool = True  # Where the body is expected.
    is_plumbing: bool = False  # Part of an encryption, or a file's resource fork.

    def inside(self, position: int) -> _Position:
        number = f"{self.number}.{position}".lstrip(".")
        return _Position(number, self.is_alternative, self.is_first, self.is_plumbing)


class Walk:
    """Visits the parts of one message, and numbers them as IMAP does. Raises `Unreadable`.

    What a wrapper holds is numbered under the wrapper, like the parts of a forwarded message.
    """

    def __init__(self, span: Span, find_bytes: FindBytes) -> None:
        self._find_bytes = find_bytes
        self._splitter = Splitter()
        self._winmail_reader = wrappers.WinmailReader()
        self._root = self._splitter.message(span)
        self._content = Content(self._root.headers)
        self._texts = TextCollector(self._content)
        self._unwrapped_bytes = 0
        self._embedded: dict[str, str] = {}  # The Content-ID of small pictures, by part number.

    def content(self) -> Content:
        self._message(self._root, _Position())
        if self._embedded:  # Last, since the page that gives a picture its size may follow it.
            pictures.unlist_logos(self._content, self._embedded)
        return self._content

    def _message(self, message: Part, at: _Position) -> None:
        if not at.is_first:  # An enclosed message has a body of its own.
            at = replace(at, is_first=True)
        self._part(message, at if message.children else at.inside(1))

    def _part(self, part: Part, at: _Position) -> None:
        self._content.parts.add(at.number)
        if not part.children:
            self._leaf(part, at)
            return
        is_encrypted = part.kind == "multipart/encrypted"
        if is_encrypted:
            self._content.state = BodyState.ENCRYPTED
        has_forms = part.kind == "multipart/alternative"
        shown = _richest(part.children) if has_forms else None
        for position, child in enumerate(part.children, start=1):
            is_fork = child.kind == _RESOURCE_FORK and len(part.children) > 1
            child_at = _Position(
                number=at.inside(position).number,
                is_alternative=at.is_alternative or (shown is not None and child is not shown),
                is_first=at.is_first and (position == 1 or has_forms),
                is_plumbing=is_encrypted or (is_fork and part.kind == "multipart/appledouble"),
            )
            self._part(child, child_at)

    def _leaf(self, part: Part, at: _Position) -> None:
        source = self._find_bytes(part, at.number)
        name = part.filename
        is_plumbing = at.is_plumbing or part.kind.endswith(_SIGNATURES)
        is_listed = not is_plumbing and self._take_in(part, source, name, at)
        if part.is_text and not (is_listed or name or part.kind == "text/calendar"):
            return  # A body, and nothing more.
        name = name or f"Attachment {at.number}{mimetypes.guess_extension(part.kind) or ''}"
        size = source.size() if source else _estimated_size(part)
        if not size and source and not source.own_file and _was_emptied_by_server(part):
            source = None
        attachment = Attachment(at.number, name, size, source, part.parameters.get("charset"))
        if not is_listed:
            self._content.unlisted.append(attachment)
        elif part.kind.startswith("image/") and part.disposition != "attachment":
            self._list(attachment, content_id=part.headers.get("Content-ID"))
        else:
            self._list(attachment)

    def _take_in(self, part: Part, source: Payload | None, name: str, at: _Position) -> bool:
        """Add whatever text or parts it holds. Returns whether it is also a file to list.

        A wrapper is listed only if it cannot be opened.
        """
        is_file = bool(name) or part.disposition == "attachment"
        if part.kind.startswith("message/"):
            if source:
                self._enclosed(part, source, at)
            return is_file
        if part.kind.endswith("ms-tnef") or name.lower() == "winmail.dat":
            span = self._unwrapped(source) if source else None
            return span is None or not self._open_winmail(span, at, part.depth, is_forward=False)
        if name.lower() == "smime.p7m" or (part.kind.endswith("pkcs7-mime") and not name):
            return not self._open_smime(part, source, at)
        if not part.is_text or (is_file and not _is_named_body(part, at)):
            return True
        if source is None:
            if not at.is_alternative and not is_file:
                self._content.state = BodyState.NOT_DOWNLOADED
            return is_file
        if part.kind == "text/calendar":
            self._texts.add_invitation(part, source, at.is_alternative)
        else:
            self._texts.add_part(part, source, at.is_alternative)
        # A text file sent with no message looks just like a body with a name, so it is both.
        return is_file and part.kind != "text/html"

    def _unwrapped(self, source: Payload) -> Span | None:
        """Its decoded bytes, or None past the limit."""
        self._unwrapped_bytes += source.size()
        if self._unwrapped_bytes > MAX_UNWRAPPED_BYTES:
            self._texts.mark_cut()
            return None
        return Span.of_bytes(source.read())

    def _enclosed(self, part: Part, source: Payload, at: _Position) -> None:
        """A forwarded message, or the blocks of a delivery report."""
        span = self._unwrapped(source) if source.encoding else source.span
        if span is None:
            return
        enclosed: Iterable[Part]
        fields: tuple[str, ...]
        if part.kind.endswith("delivery-status"):
            enclosed, fields = self._splitter.report(span, part.depth + 1), _BOUNCE_FIELDS
        else:
            enclosed = [self._splitter.message(span, part.depth + 1)]
            fields = (*_ENCLOSED_FIELDS, "Final-Recipient")  # A read receipt has the last.
        for message in enclosed:
            names = [name for name in fields if name in message.headers]
            lines = "\n".join(f"{name}: {message.headers.decoded(name)}" for name in names)
            self._texts.add(lines, alternative=at.is_alternative)
            self._message(message, at)

    def _open_smime(self, part: Part, source: Payload | None, at: _Position) -> bool:
        """Returns whether it is dealt with: read, or counted as encrypted or not downloaded."""
        if source is None:
            self._content.state = BodyState.NOT_DOWNLOADED
            return True
        is_labelled = part.parameters.get("smime-type", "").lower().endswith("enveloped-data")
        if is_labelled or wrappers.is_encrypted(source.read(wrappers.SMIME_START_BYTES)):
            self._content.state = BodyState.ENCRYPTED
            return True
        span = self._unwrapped(source)
        signed = wrappers.signed_content(span.whole()) if span else b""
        if signed:
            self._message(self._splitter.message(Span.of_bytes(signed), part.depth + 1), at)
        elif span and self._content.state == BodyState.INDEXED:
            self._content.state = BodyState.DAMAGED
        return bool(signed)

    def _open_winmail(self, span: Span, at: _Position, depth: int, *, is_forward: bool) -> bool:
        """Returns whether it could be read."""
        try:
            opened = self._winmail_reader.read(span)
        except wrappers.DamagedWinmail:
            return False
        if opened.is_cut:
            self._texts.mark_cut()
        if is_forward:
            self._texts.add(f"Subject: {opened.subject}", alternative=at.is_alternative)
        # Outlook usually sends the same words as plain text too.
        self._texts.add_unless_shown(
            opened.body, is_html=opened.is_html, alternative=at.is_alternative
        )
        for position, file in enumerate(opened.files, start=1):
            self._splitter.count_part(depth + 1)
            inner = at.inside(position)
            self._content.parts.add(inner.number)
            if file.is_message and self._open_winmail(file.data, inner, depth + 1, is_forward=True):
                continue
            name = one_line(file.name) or f"Attachment {inner.number}"
            attachment = Attachment(inner.number, name, file.data.size, Payload(file.data))
            is_picture = name.lower().endswith((".png", ".jpg", ".jpeg", ".gif"))
            is_embedded = is_picture and f"cid:{file.content_id}" in opened.body
            self._list(attachment, content_id=file.content_id if is_embedded else "")
        return True

    def _list(self, attachment: Attachment, *, content_id: str = "") -> None:
        self._content.attachments.append(attachment)
        if content_id and attachment.size < pictures.LARGEST_LOGO:
            self._embedded[attachment.part] = content_id.strip("<>")


def _was_emptied_by_server(empty: Part) -> bool:
    """Only a text file can have been empty when it was sent."""
    return "MS-Blob-Excluded" in empty.headers or not empty.is_text


def _is_named_body(part: Part, at: _Position) -> bool:
    if part.kind == "text/calendar":  # With a method it is an invitation, and not just a file.
        return at.is_first or "method" in part.parameters
    is_inline = part.disposition != "attachment"
    return at.is_first and is_inline and part.kind in ("text/plain", "text/html")


def _richest(alternatives: list[Part]) -> Part | None:
    """The form a mail program shows: the last that is text."""
    kinds = ("text/plain", "text/html", "multipart/")
    return next((part for part in reversed(alternatives) if part.kind.startswith(kinds)), None)


def _estimated_size(part: Part) -> int:
    """That of a part which is not here, once decoded."""
    declared = part.emptied_length or ""
    if not declared.isdecimal():
        return 0
    size = int(declared[:12])
    return int(size * _BYTES_PER_BASE64_CHARACTER) if part.payload.encoding == "base64" else size
