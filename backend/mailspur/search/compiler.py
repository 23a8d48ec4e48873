"""A resolved query to SQL that walks its matches newest first, so that the caller can stop early."""

from __future__ import annotations

from mailspur.index.reader import Index, listed
from mailspur.index.schema import MARK
from mailspur.search.meaning import END_OF_TIME, Condition, During, Match, Meaning
from mailspur.search.parser import Group, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_FEW = 1000


class Corpus:
    """What is searched: a full-text table, and the ordinary rows that its rowid is the `key` of."""

    def __init__(self, text: str, rows: str, key: str, size: str, shift: int) -> None:
        self.text = text
        self.rows = rows.format(hint="")
        self.rows_by_key = rows.format(hint="NOT INDEXED")  # Any other order would need a sort.
        self.key = key
        self.size = size
        self.shift = shift  # From a message's `seq` to a key.


MESSAGES = Corpus("message_text", "messages m {hint}", "m.seq", "m.size", 0)


class Plan:
    def __init__(self, meaning: Meaning, index: Index, corpus: Corpus = MESSAGES) -> None:
        self._index = index
        self._corpus = corpus
        self._scope = "1" if meaning.includes_discarded else "NOT m.discarded"
        tree = meaning.tree
        clauses = tree.children if isinstance(tree, Group) and tree.kind == "AND" else [tree] if tree else []
        self.text = [clause for clause in clauses if _is_text(clause)]
        filters = [clause for clause in clauses if not _is_text(clause)]
        self._values: list[str] = []
        self._conditions = [self._sql(clause) for clause in filters]

        periods = [clause for clause in filters if isinstance(clause, During)]
        self.first = max([0, *(period.start for period in periods)]) << corpus.shift
        self.last = (
            min([END_OF_TIME, *(period.end for period in periods)]) + index.state.get("spill", 0)
        ) << corpus.shift
        self._passing = self._few_that_pass() if len(filters) > len(periods) else None

    def walk(
        self, among: list[int] | None = None, *, also: Sequence[Node] = (), skip_text: bool = False, scope: str = ""
    ) -> Iterator[int]:
        """The keys that match, newest first: of those `among`, and matching `also`, if given."""
        text = [*(() if skip_text else self.text), *also]
        corpus, values = self._corpus, self._values
        conditions = [scope or self._scope, *self._conditions]
        if self._passing is not None:
            among = self._passing if among is None else list(set(among).intersection(self._passing))
            conditions, values = conditions[:1], []
        if among == []:
            return
        first, last = (min(among), max(among)) if among else (self.first, self.last)
        if text:
            key, rows = f"{corpus.text}.rowid", f"{corpus.text} CROSS JOIN {corpus.rows}"
            conditions += [f"{corpus.key} = {key}", f"{corpus.text} MATCH ?"]
            values = [*values, expression(Group("AND", text))]
            membership = f"+{key}"  # Without the plus, FTS5 would run the query once for each key.
        else:
            key, rows = corpus.key, corpus.rows_by_key
            membership = key
        conditions.append(f"{key} BETWEEN {first} AND {last}")
        if among:
            conditions.insert(0, f"{membership} IN ({listed(among)})")
        query = f"SELECT {key}, m.date FROM {rows} WHERE {' AND '.join(conditions)} ORDER BY {key} DESC"
        yield from self._by_date(self._index.cursor(query, values))

    def _by_date(self, rows: Iterator[tuple[int, int]]) -> Iterator[int]:
        """A key can be later than its date, never earlier. So a row is held until the walk has passed its date."""
        held: list[tuple[int, int]] = []
        newest = -1
        for key, date in rows:
            if newest > (reached := key >> self._corpus.shift):
                yield from self._sorted([row for row in held if row[1] > reached])
                held = [row for row in held if row[1] <= reached]
                newest = max([date for _, date in held], default=-1)
            held.append((key, date))
            newest = max(newest, date)
        yield from self._sorted(held)

    def _sorted(self, rows: list[tuple[int, int]]) -> list[int]:
        """Within one second by id, which unlike `seq` is the same in every build."""
        if len(rows) < 2:
            return [key for key, _ in rows]
        shift = self._corpus.shift
        seqs = listed([key >> shift for key, _ in rows])
        ids = dict(self._index.rows(f"SELECT seq, id FROM details WHERE seq IN ({seqs})"))
        return [key for key, _ in sorted(rows, key=lambda row: (-row[1], ids[row[0] >> shift], row[0]))]

    def _few_that_pass(self) -> list[int] | None:
        """The keys that pass the filters, if they are few. A walk would try every match to find them."""
        key = self._corpus.key
        # The plus keeps SQLite on the filters' own indexes, unless there are dates to narrow the scan.
        bounded = self.first > 0 or self.last < END_OF_TIME << self._corpus.shift
        conditions = [*self._conditions, f"{'' if bounded else '+'}{key} BETWEEN {self.first} AND {self.last}"]
        query = f"SELECT {key} FROM {self._corpus.rows} WHERE {' AND '.join(conditions)} LIMIT {_FEW}"
        count, keys = self._index.rows(f"SELECT count(*), group_concat({key[2:]}) FROM ({query})", self._values)[0]
        return None if count == _FEW else [int(found) for found in keys.split(",")] if keys else []

    def _sql(self, node: Node) -> str:
        if isinstance(node, Condition):
            return f"({node.sql})"
        if _is_text(node):
            self._values.append(expression(node))
            table = self._corpus.text
            return f"+{self._corpus.key} IN (SELECT rowid FROM {table} WHERE {table} MATCH ?)"
        assert isinstance(node, Group)
        joined = f" {node.kind} ".join([self._sql(child) for child in node.children])
        return f"NOT {joined}" if node.kind == "NOT" else f"({joined})"


def expression(node: Node) -> str:
    """FTS5 syntax. Tokens are folded, so they hold nothing that could end their quotes."""
    if isinstance(node, Match):
        phrase = f'"{" ".join(node.tokens)}"{"*" * node.prefix}'
        if node.whole_words:
            phrases = [f'"{" ".join([*node.tokens[:-1], word])}"' for word in node.whole_words]
            phrase = f"({' OR '.join(phrases)})"
        return f"{{{node.columns}}}:{phrase}" if node.columns else phrase
    assert isinstance(node, Group)
    if node.kind == "OR":
        return f"({' OR '.join(dict.fromkeys(map(expression, node.children)))})"
    # FTS5 has no NOT of its own, only "a NOT b".
    wanted, unwanted = {}, {}
    for child in [node] if node.kind == "NOT" else node.children:
        if isinstance(child, Group) and child.kind == "NOT":
            unwanted[expression(child.children[0])] = True
        else:
            wanted[expression(child)] = True
    kept = " AND ".join(wanted) or f'"{MARK}"'
    return f"({kept} NOT {' NOT '.join(unwanted)})" if unwanted else f"({kept})"


def _is_text(node: Node) -> bool:
    return all(map(_is_text, node.children)) if isinstance(node, Group) else isinstance(node, Match)
