"""What an `.eml` file holds, as a draft.

The `mime` package is unfit here: it reads for a search, so it cuts long texts, opens wrappers and
hides logos, while a review must show all that would leave.
"""

from __future__ import annotations

import base64
import email
import email.policy
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from email.message import Message
from email.utils import getaddresses, mktime_tz, parsedate_tz
from typing import cast

from mailspur.drafts.attaching import AttachedFile, attachment_name
from mailspur.drafts.body import Picture, Signature, as_page, signature_in
from mailspur.drafts.draft import Draft
from mailspur.mime.headers import decode_words
from mailspur.model import Person
from mailspur.text.charsets import decode
from mailspur.text.display import one_line
from mailspur.text.markup import visible_text

MAYBE_SENT = "X-Mailspur-Maybe-Sent"  # A date. The draft has it while a sending's fate is unknown.

_AS_RECEIVED = email.policy.compat32.clone(max_line_length=0)
_END_OF_YEAR_9999 = 253_402_214_400
_MOST_SEMICOLONS = 300  # More than a file name can hold. Python parses them in quadratic time.
_MOST_LINES = 4_000_000  # The largest draft has under three million.
# Headers with an address that a review does not show, such as Reply-To. In-Reply-To has an id.
_NAMES_SOMEONE = re.compile(r"(?i)sender|resent-(from|cc)|.+-to(?<!in-reply-to)")
# Any change would break their signature or encryption.
_SEALED = (
    "multipart/signed",
    "multipart/encrypted",
    "application/pkcs7-mime",
    "application/x-pkcs7-mime",
)


class _TextHeadersPolicy(email.policy.Compat32):
    """Headers as text, even those in which an editor has left raw accents."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if name.lower().startswith("content-") and value.count(";") > _MOST_SEMICOLONS:
            raise ValueError(f"{name} has too many parameters")
        return decode(value.encode("ascii", "surrogateescape"))


def from_bytes(data: bytes) -> Draft:
    message = parse(data)
    parts = list(leaves(message))
    page = text_of(parts, "text/html")
    markup = signature_in(page)
    signature = Signature(markup, pictures_shown(markup, parts)) if markup else None
    plain = text_of(parts, "text/plain")
    draft = Draft(
        sender=next(iter(_people(message, "From")), None),
        to=_people(message, "To"),
        cc=_people(message, "Cc"),
        bcc=_people(message, "Bcc"),
        subject=_header(message, "Subject"),
        body=visible_text(page) if page and not plain.strip() else plain,
        signature=signature,
        message_id=_header(message, "Message-ID").encode("ascii", "ignore").decode(),
        references=[
            reference.strip("<>") for reference in str(message.get("References", "")).split()
        ],
        attachments=[_file(part) for part in parts if is_file(part, signature)],
        date=_date(message, "Date"),
        maybe_sent=_date(message, MAYBE_SENT),
        is_sealed=message.get_content_type() in _SEALED,
        misread=_misread(message, parts),
    )
    shown = {"text/plain"}
    if signature and page.split() == as_page(plain, signature).split():
        shown.add("text/html")
    draft.unshown = _unshown(message, parts, shown)
    return draft


def parse(data: bytes) -> Message:
    if data.count(b"\n") + data.count(b"\r") > _MOST_LINES:
        raise ValueError("too many lines")
    return email.message_from_bytes(data.removeprefix(BOM_UTF8), policy=_TextHeadersPolicy())


def leaves(part: Message) -> Iterator[Message]:
    """Unlike `walk`, this does not enter an attached message."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for each in cast("list[Message]", part.get_payload()):
            yield from leaves(each)
    else:
        yield part


def text_of(parts: Sequence[Message], kind: str) -> str:
    texts = [part for part in parts if part.get_content_type() == kind and _is_text(part)]
    return "".join(decode(_payload(part), part.get_content_charset()) for part in texts)


def pictures_shown(markup: str, parts: Sequence[Message]) -> tuple[Picture, ...]:
    return tuple(
        Picture(_file(part), part.get_content_type(), _content_id(part))
        for part in parts
        if _is_shown_by(markup, part)
    )


def is_file(part: Message, signature: Signature | None) -> bool:
    return not (_is_text(part) or (signature and _is_shown_by(signature.markup, part)))


def _is_text(part: Message) -> bool:
    if part.get_filename() or part.get_content_disposition() == "attachment":
        return False
    return part.get_content_maintype() in ("text", "multipart")


def _is_shown_by(markup: str, part: Message) -> bool:
    content_id = _content_id(part)
    return bool(content_id) and not _is_text(part) and f"cid:{content_id}" in markup


def _content_id(part: Message) -> str:
    return one_line(part.get("Content-ID", "")).strip("<>")


def _unshown(message: Message, parts: Sequence[Message], shown: set[str]) -> list[str]:
    kinds = [part.get_content_type() for part in parts if _is_text(part)]
    unshown = [f"{kind} part" for kind in dict.fromkeys(kinds) if kind not in shown]
    if message.get_content_type() in _SEALED:
        unshown.append("digital signature or encryption")
    if (message.epilogue or "").strip():
        unshown.append("text after the last part")
    naming = [name for name in message if _NAMES_SOMEONE.fullmatch(name)]
    return unshown + [f"{name} ({_header(message, name)})" for name in naming]


def _misread(message: Message, parts: Sequence[Message]) -> list[str]:
    """The headers and parts that a server or a reader might take otherwise than the review does.

    That is a second From or Subject, an address that `email` did not find, or a file whose line
    ends would be changed on the way.
    """
    misread = [name for name in ("From", "Subject") if len(message.get_all(name, [])) > 1]
    for name in ("From", "To", "Cc", "Bcc"):
        found = " ".join(map(str, _people(message, name)))
        if found.count("@") < " ".join(message.get_all(name, [])).count("@"):
            misread.append(name)
    if len(_people(message, "From")) > 1:
        misread.append("From")
    files = [part for part in parts if part.get_content_maintype() != "text"]
    if any(_header(part, "Content-Transfer-Encoding").lower() == "binary" for part in files):
        misread.append("part in raw binary")
    return misread


def _header(message: Message, name: str) -> str:
    return decode_words(message.get(name, ""))


def _people(message: Message, field: str) -> list[Person]:
    pairs = getaddresses([one_line(str(value)) for value in message.get_all(field, [])])
    return [Person(decode_words(name), address) for name, address in pairs if address]


def _date(message: Message, name: str) -> int:
    """Zero if there is none that makes sense."""
    try:
        parsed = parsedate_tz(_header(message, name))
        date = mktime_tz(parsed) if parsed else 0
    except (ValueError, OverflowError):
        return 0
    return date if 0 < date < _END_OF_YEAR_9999 else 0


def _file(part: Message) -> AttachedFile:
    name = part.get_filename("")
    is_verbatim = isinstance(part.get_param("filename", header="Content-Disposition"), tuple)
    return AttachedFile(
        attachment_name(name if is_verbatim else decode_words(name)), _payload(part)
    )


def _payload(part: Message) -> bytes:
    """A part's bytes. `email` has parsed an attached message, so that one is written out again."""
    if not part.is_multipart():
        return cast(bytes, part.get_payload(decode=True))
    enclosed = cast("list[Message]", part.get_payload())
    data = b"".join(each.as_bytes(policy=_AS_RECEIVED) for each in enclosed)
    is_base64 = part.get("Content-Transfer-Encoding", "").lower() == "base64"
    return base64.decodebytes(data) if is_base64 else data
