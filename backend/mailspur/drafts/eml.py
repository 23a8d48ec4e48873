"""The bytes of an `.eml` file: writing a draft, reading one, and changing one in place.

Headers are encoded here and written as they are: the modern `email` policy would turn a long
Message-ID in References into encoded words, which breaks the thread.
"""

from __future__ import annotations

import base64
import email
import email.policy
import mimetypes
import quopri
import re
import secrets
import time
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from email.header import Header
from email.message import Message
from email.utils import formataddr, formatdate, getaddresses, make_msgid, mktime_tz, parsedate_tz
from typing import cast
from urllib.parse import quote

from mailspur.documents.formats import extension, format_of
from mailspur.drafts import OUR_DOMAIN
from mailspur.drafts.attaching import AttachedFile, attachment_name
from mailspur.drafts.draft import Draft
from mailspur.mime.headers import decode_words
from mailspur.model import Person
from mailspur.text.charsets import decode
from mailspur.text.display import one_line
from mailspur.text.markup import visible_text

# LF line ends: with CRLF, Quick Look shows only the headers.
_AS_WRITTEN = email.policy.compat32.clone(max_line_length=0, mangle_from_=False, linesep="\n")
_AS_RECEIVED = email.policy.compat32.clone(max_line_length=0)
_LONGEST_PLAIN_TEXT = 300  # Even quoted, and beside an address, this fits in a line's 998 bytes.
_LONGEST_NAME_SECTION = 60
_END_OF_YEAR_9999 = 253_402_214_400
_MOST_SEMICOLONS = 300  # More than a file name can hold. Python parses them in quadratic time.
_MOST_LINES = 4_000_000  # The largest draft has under three million.
# With its folded lines. An mbox's opening `From ` line counts as one.
_HEADER_FIELD = re.compile(rb"(?:From |[!-9;-~]+:).*\n(?:[ \t].*\n)*")
# These describe the body, and follow it when it becomes a part.
_OF_THE_BODY = re.compile(
    rb"content-(?:type|transfer-encoding|disposition|id|length|md5):", re.IGNORECASE
)
# Any change would break their signature or encryption.
_SEALED = (
    "multipart/signed",
    "multipart/encrypted",
    "application/pkcs7-mime",
    "application/x-pkcs7-mime",
)


# Writing


def to_bytes(draft: Draft) -> bytes:
    message = Message()
    senders = [draft.sender] if draft.sender else []
    for name, people in {"from": senders, **draft.recipients}.items():
        if people:  # An empty To would block sending.
            message[name.title()] = ",\n ".join(map(_encode_person, people))
    for name, value in (subject_header(draft.subject) | fresh_headers()).items():
        message[name] = value
    if draft.references:
        message["In-Reply-To"] = f"<{draft.references[-1]}>"
        message["References"] = "\n ".join(f"<{reference}>" for reference in draft.references)
    message["MIME-Version"] = "1.0"
    message["Content-Type"] = "multipart/mixed"
    text = quopri.encodestring(draft.body.encode("utf-8", "replace"))
    message.attach(_part('text/plain; charset="utf-8"', "quoted-printable", text))
    for file in draft.attachments:
        message.attach(_attachment(file))
    return message.as_bytes(policy=_AS_WRITTEN)


def subject_header(subject: str) -> dict[str, str]:
    return {"Subject": _encode(subject, "Subject")}


def fresh_headers() -> dict[str, str]:
    """Dated now, with a new Message-ID: Mail ignores a file whose id it already has."""
    return {
        "Date": formatdate(time.time(), localtime=True),
        "Message-ID": make_msgid(domain=OUR_DOMAIN),
    }


def _attachment(file: AttachedFile) -> Message:
    """Always base64, and never a container type, so that no reader changes a byte."""
    name = attachment_name(file.name)
    kind = format_of(name).media_type or mimetypes.types_map.get(extension(name), "")
    if kind.startswith(("message/", "multipart/")) or not kind:
        kind = "application/octet-stream"
    if _is_plain(name) and not set(name) & set('"\\<'):
        label, filename = name, f'filename="{name}"'
    else:
        # The standard form is RFC 2231. Older Outlooks read only encoded words, in `name`.
        label, filename = Header(name, "utf-8", maxlinelen=68).encode(), _extended_filename(name)
    part = _part(f'{kind};\n name="{label}"', "base64", base64.encodebytes(file.data))
    part["Content-Disposition"] = f"attachment;\n {filename}"
    return part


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


# Reading. The `mime` package is unfit here: it reads for a search, so it cuts long texts, opens
# wrappers and hides logos, while a review must show all that would leave.


class _TextHeadersPolicy(email.policy.Compat32):
    """Headers as text, even those in which an editor has left raw accents."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if name.lower().startswith("content-") and value.count(";") > _MOST_SEMICOLONS:
            raise ValueError(f"{name} has too many parameters")
        return decode(value.encode("ascii", "surrogateescape"))


def from_bytes(data: bytes) -> Draft:
    message = _parse(data)
    draft = Draft(
        sender=next(iter(_people(message, "From")), None),
        to=_people(message, "To"),
        cc=_people(message, "Cc"),
        bcc=_people(message, "Bcc"),
        subject=_header(message, "Subject"),
        references=[
            reference.strip("<>") for reference in str(message.get("References", "")).split()
        ],
        date=_date(message),
    )
    html = ""
    for part in _leaves(message):
        if _is_attachment(part):
            draft.attachments.append(AttachedFile(_name_of(part), _payload(part)))
        elif part.get_content_type() == "text/plain":
            draft.body += decode(_payload(part), part.get_content_charset())
        elif part.get_content_type() == "text/html":
            html += decode(_payload(part), part.get_content_charset())
    if html and not draft.body.strip():
        draft.body = visible_text(html)
    return draft


def beyond_a_draft(data: bytes) -> list[str]:
    """What a file holds that its readers would see, and that a `Draft` has no place for."""
    message = _parse(data)
    kinds = [part.get_content_type() for part in _leaves(message) if not _is_attachment(part)]
    extras = [f"{kind} part" for kind in dict.fromkeys(kinds) if kind != "text/plain"]
    if message.get_content_type() in _SEALED:
        extras.append("signature or encryption")
    if "Reply-To" in message:
        extras.append("Reply-To")
    return extras


def _parse(data: bytes) -> Message:
    if data.count(b"\n") + data.count(b"\r") > _MOST_LINES:
        raise ValueError("too many lines")
    return email.message_from_bytes(data.removeprefix(BOM_UTF8), policy=_TextHeadersPolicy())


def _header(message: Message, name: str) -> str:
    return decode_words(message.get(name, ""))


def _people(message: Message, field: str) -> list[Person]:
    pairs = getaddresses([one_line(str(value)) for value in message.get_all(field, [])])
    return [Person(decode_words(name), address) for name, address in pairs if address]


def _date(message: Message) -> int:
    """Zero if there is none that makes sense."""
    try:
        parsed = parsedate_tz(_header(message, "Date"))
        date = mktime_tz(parsed) if parsed else 0
    except (ValueError, OverflowError):
        return 0
    return date if 0 < date < _END_OF_YEAR_9999 else 0


def _leaves(part: Message) -> Iterator[Message]:
    """Unlike `walk`, this does not enter an attached message."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for each in cast("list[Message]", part.get_payload()):
            yield from _leaves(each)
    else:
        yield part


def _is_attachment(part: Message) -> bool:
    if part.get_filename() or part.get_content_disposition() == "attachment":
        return True
    return part.get_content_maintype() not in ("text", "multipart")


def _name_of(part: Message) -> str:
    name = part.get_filename("")
    is_verbatim = isinstance(part.get_param("filename", header="Content-Disposition"), tuple)
    return attachment_name(name if is_verbatim else decode_words(name))


def _payload(part: Message) -> bytes:
    """A part's bytes. `email` has parsed an attached message, so that one is written out again."""
    if not part.is_multipart():
        return cast(bytes, part.get_payload(decode=True))
    enclosed = cast("list[Message]", part.get_payload())
    data = b"".join(each.as_bytes(policy=_AS_RECEIVED) for each in enclosed)
    is_base64 = part.get("Content-Transfer-Encoding", "").lower() == "base64"
    return base64.decodebytes(data) if is_base64 else data


# Changing a file's own bytes. `email` would write every header and part out again, and not always
# as it found them.


def with_files(data: bytes, files: Sequence[AttachedFile], headers: Mapping[str, str]) -> bytes:
    """The message with these files added, and these headers set. Raises ValueError if it is sealed.

    The headers given have LF line ends, and take those of the message.
    """
    fields, body = _split(data.removeprefix(BOM_UTF8))
    newline = b"\r\n" if data[: data.find(b"\n")].endswith(b"\r") else b"\n"
    parsed = email.message_from_bytes(b"".join(fields))
    if parsed.get_content_type() in _SEALED:
        raise ValueError("it is signed or encrypted")

    boundary = parsed.get_boundary("").encode("ascii", "surrogateescape")
    closing = re.search(rb"^--%b--[ \t]*\r?$" % re.escape(boundary), body, re.MULTILINE)
    if parsed.get_content_type() == "multipart/mixed" and closing:
        before, after = body[: closing.start()], body[closing.start() :]
    else:
        boundary = f"=_{secrets.token_hex(16)}".encode()
        moved = b"".join(filter(_OF_THE_BODY.match, fields))
        fields = [field for field in fields if not _OF_THE_BODY.match(field)]
        before = b"--" + boundary + newline + moved + newline + body + newline
        after = b"--" + boundary + b"--" + newline
        mixed = f'multipart/mixed; boundary="{boundary.decode()}"'
        headers = {**headers, "Content-Type": mixed}
        if "MIME-Version" not in parsed:
            headers["MIME-Version"] = "1.0"

    for name, value in headers.items():
        fields = _with_field(fields, f"{name}: {value}\n".encode().replace(b"\n", newline))
    parts = [_attachment(file).as_bytes(policy=_AS_WRITTEN) for file in files]
    added = [(b"--%b\n%b\n" % (boundary, part)).replace(b"\n", newline) for part in parts]
    return b"".join([*fields, newline, before, *added, after])


def _split(data: bytes) -> tuple[list[bytes], bytes]:
    """Each header as it was written, and the body."""
    if not data.endswith(b"\n") and not re.search(rb"\n\r?\n", data):
        data += b"\n"  # The file ends within its last header.
    fields, position = [], 0
    while field := _HEADER_FIELD.match(data, position):
        fields.append(field[0])
        position = field.end()
    blank_line = b"\r\n" if data.startswith(b"\r\n", position) else b"\n"
    return fields, data[position:].removeprefix(blank_line)


def _with_field(fields: list[bytes], new: bytes) -> list[bytes]:
    label = new[: new.index(b":") + 1].lower()
    replaced = [new if field.lower().startswith(label) else field for field in fields]
    return replaced if new in replaced else [*fields, new]
