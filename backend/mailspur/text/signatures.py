"""Telling what someone wrote from the signature below it, by its look alone.

A mistake costs little: a signature's words are found like any others, and only count for less.
"""

from __future__ import annotations

import re

from mailspur.text.folding import words

_MOST_LINES = 20  # That are not blank. A legal notice is often part of it.
_MOST_CHARACTERS = 3000
_DIVIDER = re.compile(r"\s*(?:--|—|_{2,})\s*")
_POSTSCRIPT = re.compile(r"(?im)^[ \t]*(?:p\.? ?s|n\.?b)\b")
_END_OF_FIRST_PART = re.compile(r"[,|/(]| [-–—•] ")  # As in "Paul Girard, Gérant".
# It matches the first part of a line, folded.
_FAREWELL = re.compile(
    r"""(?:(?:tres|bien|merci|et|best|kind|warm|with|yours|many)\ )*
    (?: cordialement | cdlt? | crdlt | amicalement | amities | sincerement | a\ vous | a\ toi
      | (?:sinceres\ |meilleures\ )?salutations(?:\ distinguees)?
      | bonne\ (?:journee|soiree|reception)
      | regards | sincerely | faithfully | truly | wishes | cheers | best )
    | (?:envoye\ (?:de|depuis)\ mon|sent\ from\ my)\ .{1,30}""",
    re.VERBOSE,
)
_LONGEST_START = 70


def without_signature(body: str, sender_name: str) -> str:
    """It starts at a divider, a farewell or the sender's name, on a short line near the end."""
    name = set(words(sender_name))
    start = end = len(body)
    lines_seen = 0
    for line in reversed(body[-_MOST_CHARACTERS:].splitlines(keepends=True)):
        end -= len(line)
        lines_seen += not line.isspace()
        if lines_seen > _MOST_LINES:
            break
        if len(line.strip()) <= _LONGEST_START and _starts_one(line, name) and body[:end].strip():
            start = end
    postscript = _POSTSCRIPT.search(body, start)
    return body[:start] + (body[postscript.start() :] if postscript else "")


def _starts_one(line: str, name: set[str]) -> bool:
    said = words(_END_OF_FIRST_PART.split(line, maxsplit=1)[0])
    without_initials = [word for word in said if len(word) > 1]
    if without_initials and name.issuperset(without_initials):
        return True
    return bool(_FAREWELL.fullmatch(" ".join(said)) or _DIVIDER.fullmatch(line))
