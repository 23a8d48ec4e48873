"""Finding the matched words again in a message's own text."""

from __future__ import annotations

import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from mailspur.applemail.content import Content
from mailspur.display import one_line
from mailspur.errors import MailspurError
from mailspur.folding import fold
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.search.meaning import Match

_SEARCHED_CHARACTERS = 200_000
_BEFORE, _AFTER = 30, 90
_SECONDS = 0.4
_ALWAYS_READ = 9  # What a launcher shows without scrolling.
_QUOTE_MARKS = re.compile(r"^[> ]+", re.MULTILINE)

_fold_character = cache(fold)


def originals(index: Index, messages: list[Message], *, hurried: bool) -> Iterator[tuple[Message, Content]]:
    """Each message that can be read from disk; if `hurried`, only as many as a pause in typing allows."""
    deadline = time.monotonic() + _SECONDS
    for position, message in enumerate(messages):
        if hurried and position >= _ALWAYS_READ and time.monotonic() > deadline:
            return
        try:
            yield message, original(index, message)
        except MailspurError:
            continue  # The row is still right without its excerpt, and opening it says what is wrong.


def excerpt(message: Message, content: Content, sought: list[Match]) -> str:
    """The words around a match in the body, by preference one that the row does not already show."""
    terms = [match for match in sought if match.columns in ("", "body")]
    if not terms:
        return ""
    text = one_line(_QUOTE_MARKS.sub("", content.body()[:_SEARCHED_CHARACTERS]))
    unseen = [match for match in terms if not spans(f"{message.subject} {message.sender}", [match])]
    found = spans(text, unseen or terms)
    if not found:
        return ""
    start, end = found[0]
    first = text.find(" ", start - _BEFORE, start) + 1 or start - _BEFORE if start > _BEFORE else 0
    last = max(text.rfind(" ", end, end + _AFTER), 0) or end + _AFTER if end + _AFTER < len(text) else len(text)
    return f"{'…' * (first > 0)}{text[first:last]}{'…' * (last < len(text))}"


def spans(text: str, sought: list[Match]) -> list[tuple[int, int]]:
    """Where in `text` the sought words are, in order."""
    if not sought:
        return []
    pieces = list(map(_fold_character, text[:_SEARCHED_CHARACTERS]))
    ends = list(accumulate(map(len, pieces)))
    phrases = [" +".join(map(re.escape, match.tokens)) + "[^ ]*" * match.prefix for match in sought]
    pattern = f"(?<![^ ])(?:{'|'.join(phrases)})(?![^ ])"
    return [
        (bisect_right(ends, found.start()), bisect_left(ends, found.end()) + 1)
        for found in re.finditer(pattern, "".join(pieces))
    ]
