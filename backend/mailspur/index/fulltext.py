"""The full-text tables: a query in their syntax, the rows that have it, the words they hold."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mailspur.index.reader import Index, remembered
from mailspur.index.schema import FILE_SHIFT, MARK, TEXT_TABLES, json_list
from mailspur.index.slices import Slice
from mailspur.query.tree import Group, Logic, Match, Node

MOST_LISTED = 250  # Of the ways that a word goes on.
_UNINDEXED_PREFIX = 2  # The length between the two of `INDEXED_PREFIXES`.


@dataclass(frozen=True)
class Corpus:
    """What is searched: messages or files. In its SQL, `m` is the message."""

    text_kind: str
    table: str  # The ordinary table, with its alias.
    join: str  # What brings in `m`, if that table is not it.
    key: str  # The column that equals the rowid of its full-text tables.
    size: str
    counted: str  # What is the same in rows that count as one result.
    shared: str  # What is the same in those that a launcher shows as one.
    shift: int  # From a message's `seq` to a key.


MESSAGES = Corpus(
    "message_text",
    "messages m",
    join="",
    key="m.seq",
    size="m.size",
    counted="m.seq",
    shared="m.conversation",
    shift=0,
)
FILES = Corpus(
    "file_text",
    "attachments a",
    join=f"CROSS JOIN messages m ON m.seq = a.file >> {FILE_SHIFT}",
    key="a.file",
    size="a.size",
    counted="coalesce(a.digest, a.file)",
    shared="coalesce(a.digest, a.file)",
    shift=FILE_SHIFT,
)


@dataclass(frozen=True)
class TextTable:
    """One slice's table of one kind."""

    index: Index
    slice: Slice
    kind: str

    def __str__(self) -> str:
        return self.slice.table(self.kind)

    def expression(self, node: Node) -> str:
        """Words are folded, so they hold nothing that could end their quotes."""
        if isinstance(node, Match):
            return self._phrase(node)
        assert isinstance(node, Group)
        if node.logic is Logic.OR:
            return f"({' OR '.join(dict.fromkeys(map(self.expression, node.children)))})"

        # FTS5 has no NOT of its own, only "a NOT b".
        wanted, unwanted = [], []
        for child in [node] if node.logic is Logic.NOT else node.children:
            if isinstance(child, Group) and child.logic is Logic.NOT:
                unwanted.append(self.expression(child.children[0]))
            else:
                wanted.append(self.expression(child))
        kept = " AND ".join(dict.fromkeys(wanted)) or f'"{MARK}"'
        return f"({' NOT '.join([kept, *dict.fromkeys(unwanted)])})"

    def _phrase(self, match: Match) -> str:
        phrases = list(map(_quoted, match.whole_phrases))
        if match.is_prefix and not match.is_value_only:
            phrases.append(self._begun(match.words))
        either = " OR ".join(phrases)
        if match.columns:
            return "{" + " ".join(match.columns) + "}:" + f"({either})"
        return f"({either})"

    def _begun(self, words: list[str]) -> str:
        if len(words[-1]) == _UNINDEXED_PREFIX:
            return _as_longer_prefixes(self.index, self.slice, *words)
        return f"{_quoted(words)}*"


@remembered
def _as_longer_prefixes(index: Index, slice: Slice, *words: str) -> str:
    """Given a prefix that it has not indexed, FTS5 gathers every match before it returns one."""
    *whole, begun = words
    most = MOST_LISTED // len(words)  # FTS5 follows each word with a cursor of its own.
    starts = _words_that_start_so(index, slice, begun, len(begun) + 1, most + 1)
    if not 0 < len(starts) <= most:
        return f"{_quoted(words)}*"
    return " OR ".join(
        _quoted([*whole, start]) + ("" if start == begun else "*") for start in starts
    )


def _quoted(words: Sequence[str]) -> str:
    return f'"{" ".join(words)}"'


def tables(index: Index, kind: str) -> list[TextTable]:
    """Newest first."""
    return [TextTable(index, each, kind) for each in index.slices]


def tables_with(
    index: Index, kind: str, keys: Iterable[int]
) -> Iterator[tuple[TextTable, list[int]]]:
    """Those that have any of these messages or files, newest first, each with its own in order."""
    _, shift = TEXT_TABLES[kind]
    left = sorted(keys)
    for each in index.slices:
        start = bisect_left(left, each.first << shift)
        if start < len(left):
            yield TextTable(index, each, kind), left[start:]
            del left[start:]


# Which rows have some words.


def frequency(index: Index, corpus: Corpus, words: Node, *, up_to: int) -> int:
    """How many messages or files have these words, those in Trash included."""
    count = 0
    for text in tables(index, corpus.text_kind):
        # The join leaves out the rows under a tombstone, so that compaction changes no answer.
        query = f"""
            SELECT count(*) FROM (
                SELECT 1 FROM {text} CROSS JOIN {corpus.table} ON {corpus.key} = {text}.rowid
                WHERE {text} MATCH ? LIMIT ?
            )
        """
        count += index.remembered_rows(query, text.expression(words), up_to - count)[0][0]
        if count == up_to:
            break
    return count


def holding(index: Index, corpus: Corpus, words: Node, keys: Iterable[int]) -> set[int]:
    """Those of these messages or files that have the words."""
    return _among(index, corpus.text_kind, "{0}", words, keys)


def in_files(index: Index, corpus: Corpus, words: Node, keys: Iterable[int]) -> set[int]:
    """Those of these messages or files that have the words in a file's name or text."""
    return _among(index, corpus.text_kind, "{{documents filenames}}:({0})", words, keys)


def in_own_text(index: Index, words: Node, seqs: Iterable[int]) -> set[int]:
    """Of these messages that quote or are signed, those with the words outside that."""
    return _among(index, "own_text", "{0}", words, seqs)


def outside_body(index: Index, words: Node, seqs: Iterable[int]) -> set[int]:
    return _among(index, "message_text", "- body:({0})", words, seqs)


def _among(index: Index, kind: str, template: str, words: Node, keys: Iterable[int]) -> set[int]:
    found: set[int] = set()
    for text, own in tables_with(index, kind, keys):
        # Without the plus, FTS5 would run the query once for each key.
        query = f"""
            SELECT rowid FROM {text} WHERE {text} MATCH ?
            AND rowid BETWEEN ? AND ? AND +rowid IN {json_list("?")}
        """
        sought = template.format(text.expression(words))
        rows = index.remembered_rows(query, sought, own[0], own[-1], str(own))
        found.update(key for (key,) in rows)
    return found


# The words that the index holds. Those of `message_text` include those of the other tables.

_LAST_CHARACTER = "\U0010ffff"


def _words_that_start_so(
    index: Index, slice: Slice, start: str, length: int, limit: int
) -> list[str]:
    """Words are cut to `length`, and those that then look alike are skipped."""
    # Each step skips to the next word without reading any match.
    first_from = f"""(
        SELECT substr(term, 1, :length) FROM {slice.table("message_text")}_instances
        WHERE term BETWEEN {{}} AND :start || :last ORDER BY term LIMIT 1
    )"""
    query = f"""
        WITH RECURSIVE found (word) AS (
            SELECT {first_from.format(":start")}
            UNION ALL SELECT {first_from.format("word || iif(length(word) < :length, ' ', :last)")}
            FROM found WHERE word NOT NULL LIMIT :limit
        )
        SELECT word FROM found WHERE word NOT NULL
    """
    return index.column(
        query, {"start": start, "last": _LAST_CHARACTER, "length": length, "limit": limit}
    )


def lacks_values(index: Index) -> bool:
    """Whether it was migrated from a format without them, and has not read all its mail again."""
    return index.column("SELECT has_own_text IS NULL FROM messages ORDER BY seq LIMIT 1") == [True]


@remembered
def has_prefix(index: Index, start: str) -> bool:
    query = "SELECT 1 FROM {text}_instances WHERE term BETWEEN ? AND ? LIMIT 1"
    return _any_slice_has(index, query, start, start + _LAST_CHARACTER)


@remembered
def has_phrase(index: Index, *phrase: str) -> bool:
    return _any_slice_has(
        index, "SELECT 1 FROM {text} WHERE {text} MATCH ? LIMIT 1", _quoted(phrase)
    )


def _any_slice_has(index: Index, query: str, *values: str) -> bool:
    return any(
        index.rows(query.format(text=text), values) for text in tables(index, "message_text")
    )


@remembered
def known_words(index: Index, words: frozenset[str]) -> frozenset[str]:
    """Those of these words that some message or file has."""
    unknown = set(words)
    for text in reversed(tables(index, "message_text")):  # The larger know more.
        query = f"""
            SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM {text}_instances WHERE term = value)
        """
        if unknown:
            unknown.difference_update(index.column(query, (json.dumps([*unknown]),)))
    return words - unknown


def word_frequencies(index: Index, corpus: Corpus, start: str, lengths: range) -> Counter[str]:
    """Of all the words of these lengths that start so.

    Unlike `frequency`, it counts the rows under a tombstone too, and so gives only upper bounds.
    """
    counts: Counter[str] = Counter()
    for text in tables(index, corpus.text_kind):
        query = f"""
            SELECT term, doc FROM {text}_terms
            WHERE term BETWEEN ? AND ? AND length(term) BETWEEN ? AND ?
        """
        bounds = start, start + _LAST_CHARACTER, min(lengths), max(lengths)
        counts.update(dict(index.rows(query, bounds)))
    return counts
