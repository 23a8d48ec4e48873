"""A resolved query as SQL that walks its matches newest first, so that a caller can stop early."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from heapq import heappop, heappush
from itertools import chain
from typing import Any, NamedTuple

from mailspur.index.fulltext import FILES, MESSAGES, Corpus, TextTable, tables, tables_with
from mailspur.index.reader import Index, listed
from mailspur.index.schema import json_list
from mailspur.index.turns import HAS_TURN
from mailspur.query import tree
from mailspur.query.tree import END_OF_TIME, Column, Group, Logic, Match, Node, Trait

_FEW = 1000  # Of keys that pass the filters: fewer are looked up first, and listed.

_TRAITS = {
    Trait.UNREAD: "m.unread",
    Trait.READ: "NOT m.unread",
    Trait.FLAGGED: "m.flag NOT NULL",
    Trait.ATTACHMENT: "m.has_files",
    Trait.BULK: "m.is_bulk",
    Trait.LINK: "m.has_links",
}


class Scope(Enum):
    """Whether mail in Trash and Junk is searched. The values are SQL."""

    KEPT = "NOT m.discarded"
    DISCARDED = "m.discarded"
    ALL = "1"


class Tallied(Enum):
    """What messages can be counted by. The values are SQL."""

    DATE = "m.date"
    PLACE = "m.place"
    SENDER = "(SELECT sender_address FROM details WHERE details.seq = m.seq)"


class Met(NamedTuple):
    """What a walk learns of a match on its way."""

    date: int
    # A message's conversation. A file's digest or, until it has been read, its key.
    shared: Any


class _Part(NamedTuple):
    """A range of keys in one slice."""

    text: TextTable
    first: int
    last: int
    keys: list[int] | None = None  # The only ones that can match, if those are known.


class QueryPlan:
    """A query, made ready to be walked several times."""

    def __init__(self, index: Index, corpus: Corpus, query: Node | None, scope: Scope) -> None:
        self.index = index
        self.corpus = corpus
        self.scope = scope
        self.clauses = tree.clauses(query)
        self.text = [clause for clause in self.clauses if tree.is_text(clause)]
        self._filters = [clause for clause in self.clauses if not tree.is_text(clause)]
        self.met: dict[int, Met] = {}  # By any of its walks, or those of `of_another`.

        periods = [clause for clause in self._filters if isinstance(clause, tree.During)]
        start = max([0, *(period.start for period in periods)])
        end = min([END_OF_TIME, *(period.end for period in periods)])
        self._first_seq, self._last_seq = start, end + index.state.furthest_shift
        self._passing = None
        plain = [each for each in self._filters if not _has_text(each)]
        if len(plain) > len(periods):
            self._passing = self._few_that_pass(plain, has_dates=bool(periods))

    def of_another(self, query: Node | None) -> QueryPlan:
        """The plan of another query, among the same messages or files."""
        other = QueryPlan(self.index, self.corpus, query, self.scope)
        other.met = self.met
        return other

    def walk(
        self,
        among: Iterable[int] | None = None,
        *,
        text: Sequence[Node] | None = None,
        scope: Scope | None = None,
    ) -> Iterator[int]:
        """The keys that match, newest first. `text` and `scope` replace those of the query.

        Nothing is looked up until the first key is asked for, nor in a slice until it is reached.
        """
        columns = f"{self.corpus.key}, m.date, {self.corpus.shared}"
        conditions = [(scope or self.scope).value]
        words = self.text if text is None else text
        slices = (self._select(part, columns, words, conditions) for part in self._parts(among))
        return self._by_date(chain.from_iterable(slices))

    def in_conversations(self, names: list[int], first: int, last: int) -> dict[int, int]:
        """Their matches from one `seq` to another, each with the name of its own."""
        found: dict[int, int] = {}
        conditions = [self.scope.value, f"+m.conversation IN {json_list('?')}"]
        for part in self._parts():
            if first <= part.last and part.first <= last:
                span = part._replace(first=max(first, part.first), last=min(last, part.last))
                columns = "m.seq, m.conversation"
                found.update(self._select(span, columns, self.text, conditions, str(names)))
        return found

    def count(self, *, up_to: int) -> int:
        """How many match. Identical files count as one."""
        return len(self.sizes(up_to=up_to))

    def sizes(self, *, up_to: int) -> dict[bytes | int, int]:
        """The bytes of each match that `count` counts, by what identical files share."""
        sizes: dict[bytes | int, int] = {}
        columns = f"{self.corpus.counted}, {self.corpus.size}"
        for part in self._parts():
            for likeness, size in self._select(part, columns, self.text, [self.scope.value]):
                sizes[likeness] = size
                if len(sizes) == up_to:
                    return sizes
        return sizes

    def tally(self, what: Tallied) -> Counter[Any]:
        """Of every match: how many have each value of it."""
        counts: Counter[Any] = Counter()
        for part in self._parts():
            rows = self._select(part, what.value, self.text, [self.scope.value])
            counts.update(value for (value,) in rows)
        return counts

    def by_people(self, words: Sequence[Node], limit: int) -> list[tuple[int, int, bool]]:
        """The newest messages with these in place of the query's words, but for newsletters.

        With each `seq` is the length of its own words, and whether those are indexed apart.
        """
        found: list[tuple[int, int, bool]] = []
        columns = "m.seq, m.length, m.has_own_text"
        for part in self._parts():
            rows = self._select(part, columns, words, [self.scope.value, "NOT m.is_newsletter"])
            found += rows.fetchmany(limit - len(found))
            if len(found) == limit:
                break
        return found

    def in_headers(self, words: Node, limit: int, *, sender_only: bool = False) -> dict[int, int]:
        """The newest with the words in their subject, sender or file names. Only dates filter.

        With each is the length of its subject.
        """
        found: dict[int, int] = {}
        for text in self._within_dates("header_text"):
            query = f"""
                SELECT seq, length(topic) FROM {text} CROSS JOIN details ON seq = {text}.rowid
                WHERE {text} MATCH ? AND {text}.rowid BETWEEN ? AND ?
                ORDER BY {text}.rowid DESC LIMIT ?
            """
            sought = f"sender:{text.expression(words)}" if sender_only else text.expression(words)
            values = sought, self._first_seq, self._last_seq, limit - len(found)
            found.update(self.index.rows(query, values))
            if len(found) == limit:
                break
        return found

    def with_topic(self, topic: str, limit: int) -> list[int]:
        """The newest whose whole subject this is. Only dates filter."""
        query = """SELECT seq FROM details WHERE topic = ? AND seq BETWEEN ? AND ?
            ORDER BY seq DESC LIMIT ?"""
        return self.index.column(query, (topic, self._first_seq, self._last_seq, limit))

    def _within_dates(self, kind: str) -> list[TextTable]:
        return [
            text
            for text in tables(self.index, kind)
            if text.slice.first <= self._last_seq and self._first_seq <= text.slice.last
        ]

    def _parts(self, among: Iterable[int] | None = None) -> Iterator[_Part]:
        """Where there may be a match, newest first."""
        if self._passing is not None:
            among = self._passing if among is None else self._passing.intersection(among)
        if among is None:
            for text in self._within_dates(self.corpus.text_kind):
                yield _Part(text, *self._key_range(text.slice.first, text.slice.last))
        else:
            for text, keys in tables_with(self.index, self.corpus.text_kind, among):
                yield _Part(text, keys[0], keys[-1], keys)

    def _select(
        self, part: _Part, columns: str, words: Sequence[Node], conditions: list[str], *given: str
    ) -> sqlite3.Cursor:
        """Those that pass the filters too, by falling key. `given` are the conditions' values."""
        corpus, text = self.corpus, part.text
        values: list[object] = [*given]
        conditions = conditions + [_sql(each, corpus, text, values) for each in self._filters]
        if words:
            sought = Group(Logic.AND, list(words))
            # Or FTS5 would go through every file that has them in its text.
            if corpus is FILES and tree.is_only_in(sought, Column.FILENAMES):
                text = replace(text, kind="name_text")
            key = f"{text}.rowid"
            rows = f"{text} CROSS JOIN {corpus.table} {corpus.join}"
            conditions += [f"{corpus.key} = {key}", f"{text} MATCH ?"]
            values.append(text.expression(sought))
            tested_key = f"+{key}"  # Without the plus, FTS5 would run the query once for each key.
        else:
            key = tested_key = corpus.key
            rows = f"{corpus.table} NOT INDEXED {corpus.join}"  # Any other order would need a sort.
        if part.keys:
            conditions.append(f"{tested_key} IN {json_list('?')}")
            values.append(str(part.keys))
        query = f"""SELECT {columns} FROM {rows}
            WHERE {" AND ".join(conditions)} AND {key} BETWEEN ? AND ? ORDER BY {key} DESC"""
        return self.index.cursor(query, [*values, part.first, part.last])

    def _key_range(self, first_seq: int, last_seq: int) -> tuple[int, int]:
        """The first and the last key of these messages, as far as the query's dates allow."""
        first, last = max(first_seq, self._first_seq), min(last_seq, self._last_seq)
        return first << self.corpus.shift, (last + 1 << self.corpus.shift) - 1

    def _by_date(self, rows: Iterable[tuple[int, int, Any]]) -> Iterator[int]:
        """A key can be later than its date, so each row is held until the walk passes that date."""
        held: list[tuple[int, int]] = []  # A heap of negated dates and keys: the newest is on top.
        for key, date, shared in rows:
            self.met[key] = Met(date, shared)
            while held and -held[0][0] > key >> self.corpus.shift:
                yield from self._pop_newest_second(held)
            heappush(held, (-date, key))
        while held:
            yield from self._pop_newest_second(held)

    def _pop_newest_second(self, held: list[tuple[int, int]]) -> list[int]:
        """In the order of their ids, which unlike `seq` is the same in every build."""
        second, keys = held[0][0], []
        while held and held[0][0] == second:
            keys.append(heappop(held)[1])
        shift = self.corpus.shift
        if keys[0] >> shift == keys[-1] >> shift:  # One message, or its files.
            return keys
        seqs = listed(key >> shift for key in keys)
        ids = dict(self.index.rows(f"SELECT seq, id FROM details WHERE seq IN ({seqs})"))
        return sorted(keys, key=lambda key: (ids[key >> shift], key))

    def _few_that_pass(self, filters: list[Node], *, has_dates: bool) -> frozenset[int] | None:
        """The keys that pass the filters, if few do. A walk would try every match to find them."""
        corpus = self.corpus
        # The plus keeps SQLite on the filters' own indexes, unless dates narrow the scan.
        key = corpus.key if has_dates else f"+{corpus.key}"
        values: list[object] = []
        conditions = [_sql(each, corpus, None, values) for each in filters]
        # Joined into one value, as a thousand rows take longer to hand over than to find.
        query = f"""
            SELECT count(*), group_concat(found) FROM (
                SELECT {corpus.key} AS found FROM {corpus.table} {corpus.join}
                WHERE {" AND ".join(conditions)} AND {key} BETWEEN ? AND ? LIMIT {_FEW}
            )
        """
        values += self._key_range(0, END_OF_TIME)
        ((count, keys),) = self.index.remembered_rows(query, *values)
        if count == _FEW:
            return None
        return frozenset(map(int, keys.split(",") if keys else []))


def bounds_of(clauses: Iterable[Node], scope: Scope) -> str:
    """A condition on `m`, from what the clauses say of where, when or how large it is."""
    bounds = filter(None, map(tree.bounds, clauses))
    return " AND ".join([scope.value, *(_sql(each, MESSAGES, None, []) for each in bounds)])


def _has_text(node: Node) -> bool:
    if isinstance(node, Group):
        return any(map(_has_text, node.children))
    return isinstance(node, Match)


def _sql(node: Node, corpus: Corpus, text: TextTable | None, values: list[object]) -> str:
    """A condition made only of our own words and integers. Typed words are added to `values`."""
    if text and tree.is_text(node):
        values.append(text.expression(node))
        return f"+{corpus.key} IN (SELECT rowid FROM {text} WHERE {text} MATCH ?)"
    if isinstance(node, Group):
        joined = f" {node.logic} ".join(
            [_sql(each, corpus, text, values) for each in node.children]
        )
        return f"NOT {joined}" if node.logic is Logic.NOT else f"({joined})"
    if isinstance(node, tree.During):
        return f"(m.date >= {node.start} AND m.date < {node.end})"
    if isinstance(node, tree.SizeBetween):
        return f"({corpus.size} > {node.above} AND {corpus.size} < {node.below})"
    if isinstance(node, tree.InMailboxes):
        # The plus drops the column's type, which would keep SQLite from using `by_place`.
        places = f"SELECT +place FROM places WHERE mailbox IN ({listed(node.keys)})"
        return f"(m.place IN ({places}))"
    if isinstance(node, tree.AmongMessages):
        return f"(m.seq IN ({listed(node.seqs)}))"
    if isinstance(node, tree.HasTrait) and node.trait in tree.TURNS:
        values += ["\n".join(node.user), node.trait.value]
        return HAS_TURN
    if isinstance(node, tree.HasTrait):
        return f"({_TRAITS[node.trait]})"
    if isinstance(node, tree.Constant):
        return "1" if node.value else "0"
    raise TypeError(f"No SQL is known for {node!r}.")
