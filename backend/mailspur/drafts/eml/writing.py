"""A draft as headers and parts.

Headers are encoded here and written as they are: the modern `email` policy would turn a long
Message-ID in References into encoded words, which breaks the thread.
"""

from __future__ import annotations

import base64
import email.policy
import mimetypes
import quopri
import time
from collections.abc import Sequence
from email.header import Header
from email.message import Message
from email.utils import formataddr, formatdate, make_msgid
from urllib.parse import quote

from mailspur.documents.formats import extension, format_of
from mailspur.drafts import OUR_DOMAIN
from mailspur.drafts.attaching import AttachedFile, attachment_name
from mailspur.drafts.body import Picture, Signature, as_page
from mailspur.drafts.draft import Draft
from mailspur.model import Person

# LF line ends: with CRLF, Quick Look shows only the headers.
_AS_WRITTEN = email.policy.compat32.clone(max_line_length=0, mangle_from_=False, linesep="\n")
_LONGEST_PLAIN_TEXT = 300  # Even quoted, and beside an address, this fits in a line's 998 bytes.
_LONGEST_NAME_SECTION = 60


def to_bytes(draft: Draft) -> bytes:
    message = Message()
    for name, value in (headers_of(draft) | fresh_headers()).items():
        if value:  # An empty To would block sending.
            message[name] = value
    if draft.references:
        message["In-Reply-To"] = f"<{draft.references[-1]}>"
        message["References"] = "\n ".join(f"<{reference}>" for reference in draft.references)
    message["MIME-Version"] = "1.0"
    message["Content-Type"] = "multipart/mixed"
    for part in (text_part(draft.body, draft.signature), *map(file_part, draft.attachments)):
        message.attach(part)
    return written(message)


def written(part: Message) -> bytes:
    return part.as_bytes(policy=_AS_WRITTEN)


def headers_of(draft: Draft) -> dict[str, str]:
    """Those that the user fills in, empty ones too."""
    fields = {"from": [draft.sender] if draft.sender else [], **draft.recipients}
    headers = {
        name.title(): ",\n ".join(map(_encode_person, each)) for name, each in fields.items()
    }
    return headers | {"Subject": _encode(draft.subject, "Subject")}


def fresh_headers() -> dict[str, str]:
    """Dated now, with a new Message-ID: Mail ignores a file whose id it already has."""
    return {"Date": date_now(), "Message-ID": make_msgid(domain=OUR_DOMAIN)}


def date_now() -> str:
    return formatdate(time.time(), localtime=True)


def text_part(text: str, signature: Signature | None) -> Message:
    """Only a signature makes it more than plain text."""
    plain = _text("plain", text)
    if signature is None:
        return plain
    page = _text("html", as_page(text, signature))
    if signature.pictures:
        pictures = map(_picture, signature.pictures)
        page = _multipart('related; type="text/html"', [page, *pictures])
    return _multipart("alternative", [plain, page])


def file_part(file: AttachedFile) -> Message:
    """Always base64, and never a container type, so that no reader changes a byte."""
    name = attachment_name(file.name)
    kind = format_of(name).media_type or mimetypes.types_map.get(extension(name), "")
    if kind.startswith(("message/", "multipart/")) or not kind:
        kind = "application/octet-stream"
    return _named_part(file, kind, "attachment")


def _picture(picture: Picture) -> Message:
    part = _named_part(picture.file, picture.media_type, "inline")
    part["Content-ID"] = f"<{picture.content_id}>"
    return part


def _named_part(file: AttachedFile, kind: str, disposition: str) -> Message:
    name = attachment_name(file.name)
    if _is_plain(name) and not set(name) & set('"\\<'):
        label, filename = name, f'filename="{name}"'
    else:
        # The standard form is RFC 2231. Older Outlooks read only encoded words, in `name`.
        label, filename = Header(name, "utf-8", maxlinelen=68).encode(), _extended_filename(name)
    part = _part(f'{kind};\n name="{label}"', "base64", base64.encodebytes(file.data))
    part["Content-Disposition"] = f"{disposition};\n {filename}"
    return part


def _text(subtype: str, text: str) -> Message:
    encoded = quopri.encodestring(text.encode("utf-8", "replace"))
    return _part(f'text/{subtype}; charset="utf-8"', "quoted-printable", encoded)


def _multipart(subtype: str, parts: Sequence[Message]) -> Message:
    whole = Message()
    whole["Content-Type"] = f"multipart/{subtype}"
    whole.set_payload(list(parts))
    return whole


def _extended_filename(name: str) -> str:
    """RFC 2231, a line for each section.

    No character is split, as some readers decode each alone.
    """
    sections = ["utf-8''"]
    for character in name:
        encoded = quote(character, safe="")
        if len(sections[-1] + encoded) > _LONGEST_NAME_SECTION:
            sections.append("")
        sections[-1] += encoded
    if len(sections) == 1:
        return f"filename*={sections[0]}"
    return ";\n ".join(f"filename*{number}*={section}" for number, section in enumerate(sections))


def _part(content_type: str, encoding: str, content: bytes) -> Message:
    part = Message()
    part["Content-Type"] = content_type
    part["Content-Transfer-Encoding"] = encoding
    part.set_payload(content.decode("ascii"))
    return part


def _is_plain(text: str) -> bool:
    """Text that looks like an encoded word must itself be encoded, to stay what it is."""
    return text.isascii() and "=?" not in text and len(text) <= _LONGEST_PLAIN_TEXT


def _encode(text: str, header_name: str) -> str:
    return text if _is_plain(text) else Header(text, "utf-8", header_name=header_name).encode()


def _encode_person(person: Person) -> str:
    if _is_plain(person.name):
        return formataddr((person.name, person.address))
    return f"{_encode(person.name, 'From')} <{person.address}>"
