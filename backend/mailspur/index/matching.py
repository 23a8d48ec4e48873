"""A resolved query as SQL that walks its matches newest first, so that a caller can stop early."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from heapq import heappop, heappush

from mailspur.index.fulltext import Corpus, expression
from mailspur.index.reader import Index, listed
from mailspur.query import tree
from mailspur.query.tree import END_OF_TIME, Group, Logic, Node, Trait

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


class QueryPlan:
    """A query, made ready to be walked several times."""

    def __init__(self, index: Index, corpus: Corpus, query: Node | None, scope: Scope) -> None:
        self.index = index
        self.corpus = corpus
        self.scope = scope
        self.clauses = tree.clauses(query)
        self.text = [clause for clause in self.clauses if tree.is_text(clause)]
        filters = [clause for clause in self.clauses if not tree.is_text(clause)]
        self._values: list[str] = []
        self._conditions = [self._sql(clause) for clause in filters]

        periods = [clause for clause in filters if isinstance(clause, tree.During)]
        start = max([0, *(period.start for period in periods)])
        end = min([END_OF_TIME, *(period.end for period in periods)])
        self._first_key = start << corpus.shift
        self._last_key = (end + index.state.furthest_shift) << corpus.shift
        self._passing = None
        if len(filters) > len(periods):
            self._passing = self._few_that_pass(has_dates=bool(periods))

    def of_another(self, query: Node | None) -> QueryPlan:
        """The plan of another query, among the same messages or files."""
        return QueryPlan(self.index, self.corpus, query, self.scope)

    def walk(
        self,
        among: list[int] | None = None,
        *,
        text: Sequence[Node] | None = None,
        scope: Scope | None = None,
        without_bulk: bool = False,
    ) -> Iterator[int]:
        """The keys that match, newest first. `text` and `scope` replace those of the query.

        Nothing is looked up until the first key is asked for.
        """
        extra = "NOT m.is_bulk" if without_bulk else "1"
        query, values = self._select("{key}, m.date", among, text, scope, extra)
        yield from self._by_date(self.index.cursor(query, values))

    def count(self, *, up_to: int) -> int:
        """How many match. Identical files count as one."""
        query, values = self._select(self.corpus.counted)
        return int(self.index.column(f"SELECT count(*) FROM ({query} LIMIT {up_to})", values)[0])

    def sizes(self, *, up_to: int) -> dict[bytes | int, int]:
        """The bytes of each file that `count` counts, by what identical files share."""
        query, values = self._select(f"{self.corpus.counted}, {self.corpus.size}")
        return dict(self.index.rows(f"{query} LIMIT {up_to}", values))

    def in_headers(self, words: Node, limit: int, *, sender_only: bool = False) -> list[int]:
        """The newest with the words in their subject, sender or file names. Only dates filter."""
        # Without the join, rows under a tombstone would take up places within the limit.
        query = f"""
            SELECT seq FROM header_text CROSS JOIN messages ON seq = header_text.rowid
            WHERE header_text MATCH ? AND {self._newest("header_text.rowid", limit)}
        """
        sought = f"sender:{expression(words)}" if sender_only else expression(words)
        return self.index.column(query, (sought,))

    def with_topic(self, topic: str, limit: int) -> list[int]:
        """The newest whose whole subject this is. Only dates filter."""
        query = f"SELECT seq FROM details WHERE topic = ? AND {self._newest('seq', limit)}"
        return self.index.column(query, (topic,))

    def _newest(self, key: str, limit: int) -> str:
        return f"{self._within_dates(key)} ORDER BY {key} DESC LIMIT {limit}"

    def _within_dates(self, key: str) -> str:
        return f"{key} BETWEEN {self._first_key} AND {self._last_key}"

    def _select(
        self,
        columns: str,
        among: list[int] | None = None,
        text: Sequence[Node] | None = None,
        scope: Scope | None = None,
        extra_condition: str = "1",
    ) -> tuple[str, list[str]]:
        corpus = self.corpus
        text = self.text if text is None else text
        conditions, values = [(scope or self.scope).value, extra_condition], []
        if self._passing is None:
            conditions += self._conditions
            values += self._values
        elif among is None:
            among = self._passing
        else:
            among = list(set(among).intersection(self._passing))

        if text and among != []:
            key = f"{corpus.text_table}.rowid"
            rows = f"{corpus.text_table} CROSS JOIN {corpus.table} {corpus.join}"
            conditions += [f"{corpus.key} = {key}", f"{corpus.text_table} MATCH ?"]
            values.append(expression(Group(Logic.AND, list(text))))
            tested_key = f"+{key}"  # Without the plus, FTS5 would run the query once for each key.
        else:
            key = tested_key = corpus.key
            rows = f"{corpus.table} NOT INDEXED {corpus.join}"  # Any other order would need a sort.
        if among is None:
            conditions.append(self._within_dates(key))
        else:
            conditions.insert(0, f"{tested_key} IN ({listed(among)})")
            conditions.append(f"{key} BETWEEN {min(among, default=1)} AND {max(among, default=0)}")
        where = " AND ".join(conditions)
        selected = columns.format(key=key)
        return f"SELECT {selected} FROM {rows} WHERE {where} ORDER BY {key} DESC", values

    def _by_date(self, rows: Iterable[tuple[int, int]]) -> Iterator[int]:
        """A key can be later than its date, so each row is held until the walk passes that date."""
        held: list[tuple[int, int]] = []  # A heap of negated dates and keys: the newest is on top.
        for key, date in rows:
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
        if len(keys) < 2:
            return keys
        shift = self.corpus.shift
        seqs = listed(key >> shift for key in keys)
        ids = dict(self.index.rows(f"SELECT seq, id FROM details WHERE seq IN ({seqs})"))
        return sorted(keys, key=lambda key: (ids[key >> shift], key))

    def _few_that_pass(self, *, has_dates: bool) -> list[int] | None:
        """The keys that pass the filters, if few do. A walk would try every match to find them."""
        corpus = self.corpus
        # The plus keeps SQLite on the filters' own indexes, unless dates narrow the scan.
        key = corpus.key if has_dates else f"+{corpus.key}"
        conditions = [*self._conditions, self._within_dates(key)]
        # Joined into one value, as a thousand rows take longer to hand over than to find.
        query = f"""
            SELECT count(*), group_concat(found) FROM (
                SELECT {corpus.key} AS found FROM {corpus.table} {corpus.join}
                WHERE {" AND ".join(conditions)} LIMIT {_FEW}
            )
        """
        ((count, keys),) = self.index.rows(query, self._values)
        if count == _FEW:
            return None
        return [int(found) for found in keys.split(",")] if keys else []

    def _sql(self, node: Node) -> str:
        """A condition made only of our own words and integers. Typed words become bound values."""
        corpus = self.corpus
        if tree.is_text(node):
            self._values.append(expression(node))
            table = corpus.text_table
            return f"+{corpus.key} IN (SELECT rowid FROM {table} WHERE {table} MATCH ?)"
        if isinstance(node, Group):
            joined = f" {node.logic} ".join([self._sql(child) for child in node.children])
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
        if isinstance(node, tree.HasTrait):
            return f"({_TRAITS[node.trait]})"
        if isinstance(node, tree.Constant):
            return "1" if node.value else "0"
        raise TypeError(f"No SQL is known for {node!r}.")
