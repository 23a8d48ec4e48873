"""Recipients and a subject typed on one line, for a launcher that has no forms.

    dupont, martin cc:compta subject:Solde du lot 4

A field runs until the next mark. A mark between double quotes is only text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

from mailspur.drafts.completion import RecipientCompletion, complete_names, complete_recipients
from mailspur.drafts.draft import DraftChanges, DraftFields
from mailspur.text.folding import fold

TO_MARK = "to:"
# The field that each mark opens, by the mark in lower case and without its accent.
_FIELDS = {"to": "to", "a": "to", "cc": "cc", "bcc": "bcc", "cci": "bcc"}
_FIELDS |= dict.fromkeys(("subject", "objet", "sujet"), "subject")
# French puts a space before a colon. Alfred gives “à” decomposed.
_MARK = re.compile(
    r"(?<![^\s,;])(to|a|subject|(?:à|a\u0300|cc|bcc|cci|objet|sujet)\s?):", re.IGNORECASE
)
# Inside a subject these are no marks, as in “Lot A: toiture” and “Réponse à : votre courrier”.
_AS_IN_PROSE = re.compile(r"(?i)a|(à|a\u0300)\s")
_PEOPLE_SHOWN = 6


@dataclass(frozen=True)
class _Field:
    name: str
    text: str
    start: int  # Of the text, in the line.


def starts_with_mark(line: str) -> bool:
    return bool(_MARK.match(line.lstrip()))


def read_line(line: str) -> DraftFields:
    """Names before the last mark, which Tab can no longer complete, become current addresses."""
    *earlier, last = _fields(line)
    filled = DraftFields()
    for field in earlier:
        text = field.text if field.name == "subject" else complete_names(field.text)[0]
        filled = _adding(filled, field.name, text)
    return _adding(filled, last.name, last.text)


def read_changes(line: str) -> DraftChanges:
    """Only the fields that the line has. One with nothing after its mark is emptied."""
    first, *marked = _fields(line)
    filled = read_line(line)
    typed = [first, *marked] if first.text.strip() else marked
    return DraftChanges(**{field.name: getattr(filled, field.name) for field in typed})


def written_field(name: str, text: str) -> str:
    """As it would be typed."""
    return f'{name}:"{text}"' if _MARK.search(text) else f"{name}:{text}"


def _fields(line: str) -> list[_Field]:
    fields, name, start = [], "to", 0
    for mark in _MARK.finditer(line):
        opening = line[start : mark.start()]
        is_in_quotes = opening.count('"') % 2 == 1 and '"' in line[mark.end() :]
        is_prose = name == "subject" and _AS_IN_PROSE.fullmatch(mark[1])
        if not (is_in_quotes or is_prose):
            fields.append(_Field(name, opening, start))
            name, start = _FIELDS[fold(mark[1]).strip()], mark.end()
    return [*fields, _Field(name, line[start:], start)]


def _adding(filled: DraftFields, name: str, text: str) -> DraftFields:
    text = normalize("NFC", text).strip()  # Alfred decomposes accents.
    if name == "subject" and re.fullmatch(r'"[^"]*"', text):
        text = text[1:-1]
    separator = " " if name == "subject" else "; "
    joined = separator.join(filter(None, [getattr(filled, name), text]))
    change: dict[str, Any] = {name: joined}
    return replace(filled, **change)


def completed_lines(line: str) -> list[tuple[RecipientCompletion, str]]:
    """For the last name typed or, first, for an earlier one that has several addresses in use."""
    *earlier, last = _fields(line)
    for field in earlier:
        _, choices = complete_names(field.text) if field.name != "subject" else ("", [])
        before, after = line[: field.start], line[field.start + len(field.text) :]
        if choices:
            return [(each, f"{before}{each.text.rstrip()} {after}") for each in choices]
    if last.name == "subject":
        return []
    completions = complete_recipients(last.text, _PEOPLE_SHOWN)
    return [(each, line[: last.start] + each.text) for each in completions]
