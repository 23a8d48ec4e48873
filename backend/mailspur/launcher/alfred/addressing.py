"""Recipients and a subject, typed on one line.

    dupont, martin cc:compta subject:Solde du lot 4

A field runs until the next mark. A mark between double quotes is only text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from unicodedata import normalize

from mailspur.drafts.completion import Completion, complete_names, complete_recipients

_MARK = re.compile(r"(?<![^\s,;])(to|cc|bcc|subject):", re.IGNORECASE)


@dataclass(frozen=True)
class Addressing:
    to: str = ""
    cc: str = ""
    bcc: str = ""
    subject: str = ""


@dataclass(frozen=True)
class Offer:
    """A person whom a name may be, and what choosing them gives."""

    completion: Completion
    line: str


def starts_with_mark(line: str) -> bool:
    return bool(_MARK.match(line.lstrip()))


def read(line: str) -> Addressing:
    """Names before the last mark, which Tab can no longer complete, become current addresses."""
    *earlier, last = _fields(line)
    addressing = Addressing()
    for field in earlier:
        text = field.text if field.name == "subject" else complete_names(field.text)[0]
        addressing = _adding(addressing, field.name, text)
    return _adding(addressing, last.name, last.text)


def offers(line: str, limit: int) -> list[Offer]:
    """For the last name typed or, first, for an earlier one that has several addresses in use."""
    *earlier, last = _fields(line)
    for field in earlier:
        _, choices = complete_names(field.text) if field.name != "subject" else ("", [])
        before, after = line[: field.start], line[field.start + len(field.text) :]
        if choices:
            return [Offer(each, f"{before}{each.text.rstrip()} {after}") for each in choices]
    if last.name == "subject":
        return []
    completions = complete_recipients(last.text, limit)
    return [Offer(each, line[: last.start] + each.text) for each in completions]


@dataclass(frozen=True)
class _Field:
    name: str
    text: str
    start: int  # Of the text, in the line.


def _fields(line: str) -> list[_Field]:
    fields, name, start = [], "to", 0
    for mark in _MARK.finditer(line):
        opening = line[start : mark.start()]
        is_in_quotes = opening.count('"') % 2 == 1 and '"' in line[mark.end() :]
        if not is_in_quotes:
            fields.append(_Field(name, opening, start))
            name, start = mark[1].lower(), mark.end()
    return [*fields, _Field(name, line[start:], start)]


def _adding(addressing: Addressing, name: str, text: str) -> Addressing:
    text = normalize("NFC", text).strip()  # Alfred decomposes accents.
    if name == "subject" and re.fullmatch(r'"[^"]*"', text):
        text = text[1:-1]
    separator = " " if name == "subject" else "; "
    joined = separator.join(filter(None, [getattr(addressing, name), text]))
    return replace(addressing, **{name: joined})
