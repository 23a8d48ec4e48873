"""The words that the index holds."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

from mailspur.index.fulltext import Corpus, quoted
from mailspur.index.reader import Index
from mailspur.index.schema import INDEXED_PREFIXES

MOST_WORDS = 250  # In all the phrases together. FTS5 follows each with a cursor of its own.
_LAST_CHARACTER = "\U0010ffff"
# FTS5 cuts a very long word short, even in the middle of a character.
_LONGEST_WORD = 200

# The messages' vocabulary holds that of headers and files. Each step skips to the next word
# without reading any match. Words are cut to `:length`, and those that then look alike are skipped.
_NEXT = """(
    SELECT substr(term, 1, :length) FROM message_text_instances
    WHERE term BETWEEN {after} AND :prefix || :last ORDER BY term LIMIT 1
)"""
_WORDS_THAT_START_SO = f"""
    WITH RECURSIVE found (word) AS (
        SELECT {_NEXT.format(after=":prefix")}
        UNION ALL SELECT {_NEXT.format(after="word || iif(length(word) < :length, ' ', :last)")}
        FROM found WHERE word NOT NULL LIMIT :limit
    )
    SELECT word FROM found WHERE word NOT NULL
"""


def completions(index: Index, phrase: list[str]) -> tuple[str, ...]:
    """All the ways that the phrase's last word goes on, or none if that is better left to FTS5.

    Given a prefix that it has not indexed, FTS5 gathers every match before it returns the first,
    and so slows down as the archive grows. Given whole words, or longer prefixes that it has
    indexed, it reads only as far as the page goes.
    """
    prefix, most = phrase[-1], MOST_WORDS // len(phrase)
    if len(prefix) in INDEXED_PREFIXES:
        return ()
    length = len(prefix) + 1 if len(prefix) + 1 in INDEXED_PREFIXES else _LONGEST_WORD
    values = {"prefix": prefix, "last": _LAST_CHARACTER, "length": length, "limit": most + 1}
    found = index.column(_WORDS_THAT_START_SO, values)
    if len(found) > most or any(len(word) == _LONGEST_WORD for word in found):
        return ()
    return tuple(found)


def lacks_values(index: Index) -> bool:
    """Whether it was migrated from a format without them, and has not read all its mail again."""
    return index.column("SELECT is_reply IS NULL FROM messages ORDER BY seq LIMIT 1") == [True]


def has_prefix(index: Index, start: str) -> bool:
    query = "SELECT 1 FROM message_text_instances WHERE term BETWEEN ? AND ? LIMIT 1"
    return bool(index.rows(query, (start, start + _LAST_CHARACTER)))


def known(index: Index, words: Iterable[str]) -> list[str]:
    """Those of these words that some message or file has."""
    query = """
        SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM message_text_instances WHERE term = value)
    """
    return index.column(query, (json.dumps(list(words)),))


def has_phrase(index: Index, phrase: Sequence[str]) -> bool:
    query = "SELECT 1 FROM message_text WHERE message_text MATCH ? ORDER BY rowid DESC LIMIT 1"
    return bool(index.rows(query, (quoted(phrase),)))


def frequencies(index: Index, corpus: Corpus, start: str, lengths: range) -> dict[str, int]:
    """Of all the words of these lengths that start so."""
    query = f"""
        SELECT term, doc FROM {corpus.text_table}_terms
        WHERE term BETWEEN ? AND ? AND length(term) BETWEEN ? AND ?
    """
    return dict(index.rows(query, (start, start + _LAST_CHARACTER, min(lengths), max(lengths))))
