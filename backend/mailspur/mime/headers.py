"""Header fields: their words, their parameters, and whether they say that a program wrote.

`email` undoes the encodings. The splitting is ours: with its parser, reading real mail takes a
fifth longer, and the semicolons of a quoted parameter take quadratic time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import decode_params, unquote

from mailspur.model import Person
from mailspur.text.charsets import decode
from mailspur.text.display import one_line

_FIELD_END = re.compile(rb"\n(?![ \t])")
_ENCODED_WORD = r"=\?[\w.:*-]+\?[BbQq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
# `email` takes quadratic time over a run of encoded words, and over the number in a name.
_LONGEST_DECODED = 50_000
_LONGEST_PARAMETER_NAME = 100

_LIST_HEADERS = ("List-Id", "List-Unsubscribe", "List-Post", "Mailing-List")
_OUT_OF_OFFICE = re.compile(r"(?:automatic reply|réponse automatique|out of office)", re.IGNORECASE)
_ROBOT = re.compile(r"(?:no|do[-_.]?not|ne[-_.]?pas)[-_.]?(?:reply|repondre)|notifications?@")


class Headers:
    """The first field of each name, whatever its case. Raw 8-bit values are read as text."""

    def __init__(self, block: bytes) -> None:
        self._values: dict[bytes, bytes] = {}
        for field in _FIELD_END.split(block):
            name, _, value = field.partition(b":")
            self._values.setdefault(name.lower(), value)

    def __contains__(self, name: str) -> bool:
        return name.lower().encode() in self._values

    def get(self, name: str, default: str = "") -> str:
        value = self._values.get(name.lower().encode())
        if value is None:
            return default
        value = value.strip()
        return value.decode() if value.isascii() else decode(value)

    def decoded(self, name: str) -> str:
        """A field as people read it, on one line."""
        return decode_words(self.get(name))


def parameters(value: str) -> dict[str, str]:
    """Those of a Content-Type or Content-Disposition, by lower-case name, with RFC 2231 undone."""
    pairs = [("", "")]  # `decode_params` passes over the first.
    for piece in _split_outside_quotes(value):
        name, equals, text = piece.partition("=")
        if equals and len(name := name.strip()) <= _LONGEST_PARAMETER_NAME:
            pairs.append((name.lower(), text.strip()))
    try:
        decoded = decode_params(pairs)
    except TypeError:  # One name comes both whole and in numbered pieces. The pieces are kept.
        decoded = decode_params([pair for pair in pairs if not re.fullmatch(r"\w+\*", pair[0])])
    found: dict[str, str] = {}
    for name, parameter in decoded[1:]:
        if isinstance(parameter, tuple):
            charset, _, text = parameter
            found.setdefault(name, decode(unquote(text).encode("raw-unicode-escape"), charset))
        else:
            found.setdefault(name, unquote(unquote(parameter)))  # Some mailers quote twice.
    return found


def _split_outside_quotes(value: str) -> Iterator[str]:
    pieces, quotes = [], 0
    for piece in value.split(";"):
        pieces.append(piece)
        quotes += piece.count('"') - piece.count('\\"')
        if quotes % 2 == 0:
            yield ";".join(pieces)
            pieces = []
    yield ";".join(pieces)


def decode_words(value: str) -> str:
    if "=?" not in value:
        return one_line(value)
    # Only the encoded words go to `decode_header`, which would garble raw accents beside them.
    decoded = _ENCODED_WORDS.sub(_decode_run, value[:_LONGEST_DECODED])
    return one_line(decoded + value[_LONGEST_DECODED:])


def _decode_run(run: re.Match[str]) -> str:
    try:
        return "".join(
            decode(text, label) if label else run[0] for text, label in decode_header(run[0])
        )
    except HeaderParseError:
        return run[0]


def is_automatic(sender: Person, headers: Headers | None) -> bool:
    """An out-of-office answer, a bounce or a receipt: nobody is there to be answered."""
    if sender.address.startswith(("mailer-daemon", "postmaster@")):
        return True
    return headers is not None and (
        "X-Autoreply" in headers
        or headers.get("Content-Type").lower().startswith("multipart/report")
        or headers.get("Auto-Submitted").lower().startswith("auto-replied")
        # Exchange's are "auto-generated", like the comments of a ticket that can be answered.
        or bool(_OUT_OF_OFFICE.match(headers.decoded("Subject")))
    )


def is_from_a_list(headers: Headers) -> bool:
    return any(name in headers for name in _LIST_HEADERS)


def is_discussion(headers: Headers) -> bool:
    """Of a list that its readers can write to."""
    has_a_manager = "Mailing-List" in headers or "X-Mailman-Version" in headers
    return has_a_manager or "mailto:" in headers.get("List-Post").lower()


def is_posted_by_a_person(sender: Person, headers: Headers | None) -> bool:
    """To a list. Trackers send their notifications as if by a list too."""
    return (
        headers is not None
        and is_discussion(headers)
        and not _ROBOT.match(sender.address)
        and not _is_auto_submitted(headers)
    )


def is_bulk(sender: Person, headers: Headers | None) -> bool:
    """A newsletter, a list or a notification. Mail's own columns miss many."""
    if _ROBOT.match(sender.address):
        return True
    if headers is None:
        return False
    return (
        is_from_a_list(headers)
        or headers.get("Precedence").lower() in ("bulk", "list", "junk")
        or _is_auto_submitted(headers)
    )


def _is_auto_submitted(headers: Headers) -> bool:
    return headers.get("Auto-Submitted").lower().startswith("auto-")
