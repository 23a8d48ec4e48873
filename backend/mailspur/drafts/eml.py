"""A draft, to and from the bytes of an `.eml` file.

Headers are encoded here and written as they are: the modern `email` policy would turn a long
Message-ID in References into encoded words, which breaks the thread.
"""

from __future__ import annotations

import base64
import email
import email.policy
import mimetypes
import os
import quopri
import time
from dataclasses import dataclass, field
from email.header import Header
from email.message import Message
from email.utils import formataddr, formatdate, getaddresses, make_msgid, mktime_tz, parsedate_tz

from mailspur.applemail.content import decode_words, header, payload
from mailspur.decoding import decode
from mailspur.display import one_line
from mailspur.people import Person

# LF line ends: with CRLF, Quick Look shows only the headers.
_AS_WRITTEN = email.policy.compat32.clone(max_line_length=0, mangle_from_=False, linesep="\n")
_OFFICE = "application/vnd.openxmlformats-officedocument"
_TYPES = {  # Python 3.9 knows none of these.
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
}


@dataclass
class Draft:
    sender: Person | None = None
    to: list[Person] = field(default_factory=list)
    cc: list[Person] = field(default_factory=list)
    bcc: list[Person] = field(default_factory=list)
    subject: str = ""
    body: str = ""
    references: list[str] = field(default_factory=list)  # The last is the message replied to.
    attachments: list[tuple[str, bytes]] = field(default_factory=list)
    date: int = 0

    @property
    def recipients(self) -> dict[str, list[Person]]:
        return {"to": self.to, "cc": self.cc, "bcc": self.bcc}


def to_bytes(draft: Draft) -> bytes:
    """Dated now, and with a new Message-ID: Mail does nothing with a file whose id it already has."""
    message = Message()
    for name, people in {"from": [draft.sender] if draft.sender else [], **draft.recipients}.items():
        if people:  # An empty To would block sending.
            message[name.title()] = ",\n ".join(map(_encode_person, people))
    message["Subject"] = _encode(draft.subject, "Subject")
    message["Date"] = formatdate(time.time(), localtime=True)
    message["Message-ID"] = make_msgid(domain="mailspur.invalid")
    if draft.references:
        message["In-Reply-To"] = f"<{draft.references[-1]}>"
        message["References"] = "\n ".join(f"<{reference}>" for reference in draft.references)
    message["MIME-Version"] = "1.0"
    message["Content-Type"] = "multipart/mixed"
    text = quopri.encodestring(draft.body.encode("utf-8", "replace"))
    message.attach(_part("text/plain", "quoted-printable", text, charset="utf-8"))
    for name, data in draft.attachments:
        message.attach(_attachment(one_line(name), data))
    return message.as_bytes(policy=_AS_WRITTEN)


def from_bytes(data: bytes) -> Draft:
    message = email.message_from_bytes(data)
    date = parsedate_tz(header(message, "Date"))
    draft = Draft(
        sender=next(iter(_people(message, "From")), None),
        to=_people(message, "To"),
        cc=_people(message, "Cc"),
        bcc=_people(message, "Bcc"),
        subject=header(message, "Subject"),
        references=[reference.strip("<>") for reference in str(message.get("References", "")).split()],
        date=mktime_tz(date) if date else 0,
    )
    for part in message.walk():
        if name := part.get_filename():
            is_verbatim = isinstance(part.get_param("filename", header="Content-Disposition"), tuple)
            draft.attachments.append((name if is_verbatim else decode_words(name), payload(part)))
        elif part.get_content_type() == "text/plain":
            draft.body += decode(payload(part), part.get_content_charset())
    return draft


def _attachment(name: str, data: bytes) -> Message:
    """Always base64, and never a container type, so that no reader changes a byte."""
    extension = os.path.splitext(name)[1].lower()
    kind = _TYPES.get(extension) or mimetypes.types_map.get(extension, "")
    if kind.startswith(("message/", "multipart/")) or not kind:
        kind = "application/octet-stream"
    value = name if _is_plain(name) and not set(name) & set('"\\<') else ("utf-8", "", name)
    part = _part(kind, "base64", base64.encodebytes(data), name=value)
    part.add_header("Content-Disposition", "attachment", filename=value)
    return part


def _part(kind: str, encoding: str, content: bytes, **parameters: str | tuple[str, str, str]) -> Message:
    part = Message()
    part.add_header("Content-Type", kind, **parameters)
    part["Content-Transfer-Encoding"] = encoding
    part.set_payload(content.decode("ascii"))
    return part


def _is_plain(text: str) -> bool:
    """Text that looks like an encoded word must itself be encoded, to stay what it is."""
    return text.isascii() and "=?" not in text and len(text) < 900


def _encode(text: str, header_name: str) -> str:
    return text if _is_plain(text) else Header(text, "utf-8", header_name=header_name).encode()


def _encode_person(person: Person) -> str:
    return formataddr(person) if _is_plain(person.name) else f"{_encode(person.name, 'From')} <{person.address}>"


def _people(message: Message, name: str) -> list[Person]:
    pairs = getaddresses([one_line(str(value)) for value in message.get_all(name, [])])
    return [Person((decode_words(name), address)) for name, address in pairs if address]
