"""The words that a half-typed one stands for.

Given a prefix that it has not indexed, FTS5 gathers every match before it returns the first, and so slows down as
the archive grows. Given the words themselves, it reads only as far as the page goes.
"""

from __future__ import annotations

from mailspur.index.reader import Index
from mailspur.index.schema import INDEXED_PREFIXES

LAST_CHARACTER = "\U0010ffff"
MOST_WORDS = 250  # In all the phrases together. FTS5 follows each with a cursor of its own.
# FTS5 cuts a very long word short, even in the middle of a character.
_LONGEST_WORD = 200

# The messages' vocabulary holds that of headers and files. Each step skips to the next word without reading matches.
_NEXT = "(SELECT term FROM message_text_instances WHERE term BETWEEN {after} AND ?2 ORDER BY term LIMIT 1)"
_QUERY = f"""
    WITH RECURSIVE found (word) AS (
        SELECT {_NEXT.format(after="?1")}
        UNION ALL SELECT {_NEXT.format(after="word || ' '")} FROM found WHERE word NOT NULL LIMIT ?3
    )
    SELECT iif(length(word) <= {_LONGEST_WORD}, word, NULL) FROM found WHERE word NOT NULL
"""


def whole_words(index: Index, phrase: list[str]) -> list[str]:
    """All the words that start with the phrase's last, or none if that is better left to FTS5."""
    prefix, most = phrase[-1], MOST_WORDS // len(phrase)
    if len(prefix) in INDEXED_PREFIXES:
        return []
    found = index.column(_QUERY, (prefix, prefix + LAST_CHARACTER, most + 1))
    return found if len(found) <= most and all(found) else []
