"""Sorting a message's parts into texts, attachments and the wrappers that hold more of both."""

from __future__ import annotations

import mimetypes
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mailspur.applemail import layout, mime, pictures, smime, winmail
from mailspur.applemail.mime import Part
from mailspur.applemail.records import Attachment, Content, as_payload, header
from mailspur.applemail.spans import Span
from mailspur.applemail.texts import Texts
from mailspur.applemail.transfer import Payload
from mailspur.model import BodyState
from mailspur.text.display import one_line
from mailspur.text.headers import decode_words

MAX_UNWRAPPED_BYTES = 30_000_000  # Forwards and wrappers that must be decoded into memory.

_BYTES_PER_BASE64_CHARACTER = 0.73  # Three in four, less the line breaks.
_EMPTIED = "X-Apple-Content-Length"
_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_RESOURCE_FORK = "application/applefile"
_ENCLOSED_FIELDS = ("From", "To", "Cc", "Subject")
_BOUNCE_FIELDS = ("Original-Recipient", "Final-Recipient", "Action", "Status", "Diagnostic-Code")


@dataclass(frozen=True)
class _Position:
    """Where a part stands in its message."""

    number: str = ""
    is_alternative: bool = False
    is_first: bool = True  # Where the body is expected.
    is_wrapping: bool = False  # Part of an encryption, or a file's resource fork.

    def inside(self, position: int) -> _Position:
        number = f"{self.number}.{position}".lstrip(".")
        return _Position(number, self.is_alternative, self.is_first, self.is_wrapping)


class Walk:
    """Visits the parts of one file. It numbers them as IMAP does, like Mail's folders for them.

    What a wrapper holds is numbered under the wrapper, like the parts of a forwarded message.
    """

    def __init__(self, path: str, span: Span) -> None:
        self._partial = path.endswith(layout.PARTIAL)
        self._stem = path.removesuffix(layout.PARTIAL).removesuffix(".emlx")
        self._reader = mime.Reader()
        self._winmail_reader = winmail.Reader()
        self._root = self._reader.message(span)
        self._content = Content(self._root.headers)
        self._texts = Texts(self._content)
        self._unwrapped_bytes = 0
        self._embedded: dict[str, str] = {}  # The Content-ID of small pictures, by part number.

    def content(self) -> Content:
        self._message(self._root, _Position())
        if self._embedded:
            self._unlist_logos()
        return self._content

    def _message(self, message: Part, at: _Position) -> None:
        if not at.is_first:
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
                is_wrapping=is_encrypted or (is_fork and part.kind == "multipart/appledouble"),
            )
            self._part(child, child_at)

    def _leaf(self, part: Part, at: _Position) -> None:
        source = self._source(part, at.number)
        name = decode_words(part.filename)
        is_listed = False
        if not at.is_wrapping and not part.kind.endswith(_SIGNATURES):
            is_listed = self._read(part, source, name, at)
        if not (is_listed or name or part.kind == "text/calendar") and _is_text(part):
            return
        name = name or f"Attachment {at.number}{mimetypes.guess_extension(part.kind) or ''}"
        size = _size(part, source)
        if not size and isinstance(source, Payload) and _was_emptied_by_server(part):
            source = None
        attachment = Attachment(at.number, name, size, source, part.parameters.get("charset"))
        if not is_listed:
            self._content.unlisted.append(attachment)
        elif part.kind.startswith("image/") and part.disposition != "attachment":
            self._list(attachment, content_id=part.headers.get("Content-ID"))
        else:
            self._list(attachment)

    def _read(self, part: Part, source: Payload | Path | None, name: str, at: _Position) -> bool:
        """Take in whatever text or parts it holds, and say whether it is also a file to list."""
        is_file = bool(name) or part.disposition == "attachment"
        if part.kind.startswith("message/"):
            if source is not None:
                self._enclosed(part, as_payload(source), at)
            return is_file
        if part.kind.endswith("ms-tnef") or name.lower() == "winmail.dat":
            return source is None or not self._open_winmail(as_payload(source), at, part.depth)
        if name.lower() == "smime.p7m" or (part.kind.endswith("pkcs7-mime") and not name):
            return not self._open_smime(part, source, at)
        if not _is_text(part) or (is_file and not _is_named_body(part, at)):
            return True
        if source is None:
            if not at.is_alternative and not is_file:
                self._content.state = BodyState.NOT_DOWNLOADED
        elif part.kind == "text/calendar":
            self._texts.add_invitation(part, as_payload(source), at.is_alternative)
        else:
            self._texts.add_part(part, as_payload(source), at.is_alternative)
        if source is not None and part.kind == "text/html":
            return False
        # A text file sent with no message looks just like a body with a name, so it is both.
        return is_file

    def _source(self, part: Part, number: str) -> Payload | Path | None:
        """Where a part's bytes are.

        Mail empties parts of a partial file and keeps them beside it.
        """
        # The only part of a message can be emptied with no marker.
        is_unmarked = self._partial and part is self._root and _is_blank(part.payload.span)
        if _EMPTIED not in part.headers and not is_unmarked:
            return part.payload
        if not self._stem:  # Outside the store there is nowhere else to look.
            return None if _is_blank(part.payload.span) else part.payload
        folder = Path(layout.attachments_folder(self._stem), number)
        names = [name for name in sorted(layout.list_folder(folder)) if name != ".DS_Store"]
        if names and (folder / names[0]).is_file():
            return folder / names[0]
        still_encoded = Path(f"{self._stem}.{number}.emlxpart")
        if still_encoded.is_file() and still_encoded.stat().st_size <= mime.MAX_BYTES:
            return Payload(Span.on_disk(str(still_encoded)), part.payload.encoding)
        self._content.awaited += [str(folder), str(still_encoded)]
        return None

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
            enclosed, fields = self._reader.report(span, part.depth + 1), _BOUNCE_FIELDS
        else:
            enclosed = [self._reader.message(span, part.depth + 1)]
            fields = (*_ENCLOSED_FIELDS, "Final-Recipient")  # A read receipt has the last.
        for message in enclosed:
            names = [name for name in fields if name in message.headers]
            lines = "\n".join(f"{name}: {header(message.headers, name)}" for name in names)
            self._texts.add(lines, alternative=at.is_alternative)
            self._message(message, at)

    def _open_smime(self, part: Part, source: Payload | Path | None, at: _Position) -> bool:
        if source is None:
            self._content.state = BodyState.NOT_DOWNLOADED
            return True
        payload = as_payload(source)
        is_labelled = part.parameters.get("smime-type", "").lower().endswith("enveloped-data")
        if is_labelled or smime.is_encrypted(payload.read(smime.HEADER_BYTES)):
            self._content.state = BodyState.ENCRYPTED
            return True
        span = self._unwrapped(payload)
        signed = smime.signed_content(span.read(0, span.size)) if span else b""
        if signed:
            self._message(self._reader.message(Span.of_bytes(signed), part.depth + 1), at)
        elif span and self._content.state == BodyState.INDEXED:
            self._content.state = BodyState.DAMAGED
        return bool(signed)

    def _open_winmail(self, source: Payload, at: _Position, depth: int) -> bool:
        span = self._unwrapped(source)
        return span is not None and self._winmail(span, at, depth, is_forward=False)

    def _winmail(self, span: Span, at: _Position, depth: int, *, is_forward: bool) -> bool:
        try:
            opened = self._winmail_reader.read(span)
        except winmail.Damaged:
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
            self._reader.count_part(depth + 1)
            inner = at.inside(position)
            self._content.parts.add(inner.number)
            if file.is_message and self._winmail(file.data, inner, depth + 1, is_forward=True):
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

    def _unlist_logos(self) -> None:
        """Done last, since the page that gives a picture its size may come after it."""
        content = self._content
        declared = {}
        for text in content.texts:
            declared.update(text.rendering.pictures)
        files, content.attachments = content.attachments, []
        for file in files:
            content_id = self._embedded.get(file.part)
            if content_id is not None and pictures.is_logo(file, declared.get(content_id)):
                content.unlisted.append(file)
            else:
                content.attachments.append(file)


def _is_text(part: Part) -> bool:
    """A multipart counts, since one whose parts could not be found is read as it is."""
    return part.kind.startswith(("text/", "multipart/"))


def _was_emptied_by_server(empty: Part) -> bool:
    """Only a text file can have been empty when it was sent."""
    return "MS-Blob-Excluded" in empty.headers or not _is_text(empty)


def _is_named_body(part: Part, at: _Position) -> bool:
    if part.kind == "text/calendar":  # With a method it is an invitation, and not just a file.
        return at.is_first or "method" in part.parameters
    is_inline = part.disposition != "attachment"
    return at.is_first and is_inline and part.kind in ("text/plain", "text/html")


def _richest(alternatives: list[Part]) -> Part | None:
    """The form a mail program shows: the last that is text."""
    kinds = ("text/plain", "text/html", "multipart/")
    return next((part for part in reversed(alternatives) if part.kind.startswith(kinds)), None)


def _is_blank(span: Span) -> bool:
    return all(chunk.isspace() for chunk in span.chunks())


def _size(part: Part, source: Payload | Path | None) -> int:
    """The decoded size. For a part that is not here it is an estimate."""
    if isinstance(source, Path):
        return source.stat().st_size
    if source is not None:
        return source.size()
    declared = part.headers.get(_EMPTIED)
    if not declared.isdecimal():
        return 0
    size = int(declared[:12])
    return int(size * _BYTES_PER_BASE64_CHARACTER) if part.payload.encoding == "base64" else size
