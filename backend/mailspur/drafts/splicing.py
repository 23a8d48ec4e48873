"""Changing an `.eml` file's own bytes, so that all that was not asked for stays as it was.

`email` would write every header and part out again, and not always as it found them.
"""

from __future__ import annotations

import email
import re
import secrets
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence

_FIELD = re.compile(rb"(?:From |[!-9;-~]+:).*\n(?:[ \t].*\n)*")
# These describe the body, and follow it when it becomes a part.
_OF_THE_BODY = re.compile(
    rb"content-(?:type|transfer-encoding|disposition|id|length|md5):", re.IGNORECASE
)
SEALED = (
    "multipart/signed",
    "multipart/encrypted",
    "application/pkcs7-mime",
    "application/x-pkcs7-mime",
)


def splice(data: bytes, parts: Sequence[bytes], headers: Mapping[str, str]) -> bytes:
    """The message with these parts added, and these headers set. Raises ValueError if it is sealed.

    What is given has LF line ends, and takes those of the message.
    """
    fields, body = _split(data.removeprefix(BOM_UTF8))
    newline = b"\r\n" if data[: data.find(b"\n")].endswith(b"\r") else b"\n"
    parsed = email.message_from_bytes(b"".join(fields))
    if parsed.get_content_type() in SEALED:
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
    added = [(b"--%b\n%b\n" % (boundary, part)).replace(b"\n", newline) for part in parts]
    return b"".join([*fields, newline, before, *added, after])


def _split(data: bytes) -> tuple[list[bytes], bytes]:
    """Each header as it was written, and the body."""
    if not data.endswith(b"\n") and not re.search(rb"\n\r?\n", data):
        data += b"\n"  # The file ends within its last header.
    fields, position = [], 0
    while field := _FIELD.match(data, position):
        fields.append(field[0])
        position = field.end()
    blank_line = b"\r\n" if data.startswith(b"\r\n", position) else b"\n"
    return fields, data[position:].removeprefix(blank_line)


def _with_field(fields: list[bytes], new: bytes) -> list[bytes]:
    label = new[: new.index(b":") + 1].lower()
    replaced = [new if field.lower().startswith(label) else field for field in fields]
    return replaced if new in replaced else [*fields, new]
