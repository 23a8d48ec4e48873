"""The full-text tables: a query in their syntax, the rows that have it, the words they hold."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mailspur.index.reader import Index, listed
from mailspur.index.schema import FILE_SHIFT, INDEXED_PREFIXES, MARK
from mailspur.query.tree import Group, Logic, Match, Node


@dataclass(frozen=True)
class Corpus:
    """What is searched: messages or files. In its SQL, `m` is the message."""

    text_table: str
    table: str  # The ordinary table, with its alias.
    join: str  # What brings in `m`, if that table is not it.
    key: str  # The column that equals the rowid of `text_table`.
    size: str
    counted: str  # What to select, to have one row for each result.
    shift: int  # From a message's `seq` to a key.


MESSAGES = Corpus(
    "message_text", "messages m", join="", key="m.seq", size="m.size", counted="1", shift=0
)
FILES = Corpus(
    "file_text",
    "attachments a",
    join=f"CROSS JOIN messages m ON m.seq = a.file >> {FILE_SHIFT}",
    key="a.file",
    size="a.size",
    counted="DISTINCT coalesce(a.digest, a.file)",
    shift=FILE_SHIFT,
)


def expression(node: Node) -> str:
    """Words are folded, so they hold nothing that could end their quotes."""
    if isinstance(node, Match):
        return _phrase(node)
    assert isinstance(node, Group)
    if node.logic is Logic.OR:
        return f"({' OR '.join(dict.fromkeys(map(expression, node.children)))})"

    # FTS5 has no NOT of its own, only "a NOT b".
    wanted, unwanted = [], []
    for child in [node] if node.logic is Logic.NOT else node.children:
        if isinstance(child, Group) and child.logic is Logic.NOT:
            unwanted.append(expression(child.children[0]))
        else:
            wanted.append(expression(child))
    kept = " AND ".join(dict.fromkeys(wanted)) or f'"{MARK}"'
    return f"({' NOT '.join([kept, *dict.fromkeys(unwanted)])})"


def _phrase(match: Match) -> str:
    if match.is_value_only:
        phrases = []
    elif match.completions:
        phrases = [_completed(match, completion) for completion in match.completions]
    elif match.is_prefix:
        phrases = [f"{_quoted(match.words)}*"]
    else:
        phrases = [_quoted(match.words)]
    phrases += [_quoted(form) for form in match.other_forms if not match.is_start_of(form)]
    phrases += map(_quoted, match.values)
    either = " OR ".join(phrases)
    if match.columns:
        return "{" + " ".join(match.columns) + "}:" + f"({either})"
    return f"({either})"


def _completed(match: Match, completion: str) -> str:
    phrase = _quoted([*match.words[:-1], completion])
    return f"{phrase}*" if len(completion) in INDEXED_PREFIXES else phrase


def _quoted(words: Sequence[str]) -> str:
    return f'"{" ".join(words)}"'


# Which rows have some words.


def frequency(index: Index, corpus: Corpus, words: Node, *, up_to: int) -> int:
    """How many messages or files have these words, those in Trash included."""
    table = corpus.text_table
    # The join leaves out the rows under a tombstone, so that compaction changes no answer.
    query = f"""
        SELECT count(*) FROM (
            SELECT 1 FROM {table} CROSS JOIN {corpus.table} ON {corpus.key} = {table}.rowid
            WHERE {table} MATCH ? LIMIT {up_to}
        )
    """
    return int(index.column(query, (expression(words),))[0])


def holding(index: Index, corpus: Corpus, words: Node, keys: list[int]) -> set[int]:
    """Those of these messages or files that have the words. For a few: each is sought by itself."""
    table = corpus.text_table
    query = f"SELECT rowid FROM {table} WHERE {table} MATCH ? AND rowid IN ({listed(keys)})"
    return set(index.column(query, (expression(words),)))


def in_files(index: Index, corpus: Corpus, words: Node, keys: list[int]) -> set[int]:
    """Those of these messages or files that have the words in a file's name or text."""
    return _among(index, corpus.text_table, f"{{documents filenames}}:({expression(words)})", keys)


def said_in_reply(index: Index, words: Node, seqs: list[int]) -> set[int]:
    """Those of these messages that are replies, and have the words outside their quotations."""
    return _among(index, "reply_text", expression(words), seqs)


def only_in_body(index: Index, words: Node, seqs: list[int]) -> set[int]:
    sought = expression(words)
    return _among(index, "message_text", f"body:({sought}) NOT - body:({sought})", seqs)


def _among(index: Index, table: str, sought: str, keys: list[int]) -> set[int]:
    if not keys:
        return set()
    query = f"""
        SELECT rowid FROM {table} WHERE {table} MATCH ?
        AND rowid BETWEEN {min(keys)} AND {max(keys)} AND +rowid IN ({listed(keys)})
    """
    return set(index.column(query, (sought,)))


# The words that the index holds.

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


def known_words(index: Index, words: Iterable[str]) -> list[str]:
    """Those of these words that some message or file has."""
    query = """
        SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM message_text_instances WHERE term = value)
    """
    return index.column(query, (json.dumps(list(words)),))


def has_phrase(index: Index, phrase: Sequence[str]) -> bool:
    query = "SELECT 1 FROM message_text WHERE message_text MATCH ? ORDER BY rowid DESC LIMIT 1"
    return bool(index.rows(query, (_quoted(phrase),)))


def word_frequencies(index: Index, corpus: Corpus, start: str, lengths: range) -> dict[str, int]:
    """Of all the words of these lengths that start so.

    Unlike `frequency`, it counts the rows under a tombstone too, and so gives only upper bounds.
    """
    query = f"""
        SELECT term, doc FROM {corpus.text_table}_terms
        WHERE term BETWEEN ? AND ? AND length(term) BETWEEN ? AND ?
    """
    return dict(index.rows(query, (start, start + _LAST_CHARACTER, min(lengths), max(lengths))))
