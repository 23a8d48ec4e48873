"""Text to a tree. Every string within the limits is a query, however unfinished.

query       = alternative*
alternative = unary ("OR" unary)*
unary       = "-"* [operator ":"] ("(" query ")" | '"' phrase '"' | word)
"""

from __future__ import annotations

from mailspur.display import printable
from mailspur.errors import MailspurError
from mailspur.folding import words
from mailspur.search.operators import OPERATORS, Operator

MAX_CHARACTERS = 2000
MAX_WORDS = 128
MAX_DEPTH = 10  # SQLite's parsers overflow a few levels further down.

_QUOTES = '"“”„«»'
_WORD_ENDS = "()" + _QUOTES


class Node:
    pass


class Group(Node):
    def __init__(self, kind: str, children: list[Node]) -> None:
        self.kind = kind  # AND, OR or NOT
        self.children = children


class Term(Node):
    def __init__(self, operator: Operator | None, value: str, start: int, *, quoted: bool, typing: bool) -> None:
        self.operator = operator
        self.value = value
        self.start = start  # Of the value, or of its opening quote.
        self.quoted = quoted
        self.spaced = False  # From its operator, as prose would have it: "Save the date: June".
        self.typing = typing  # The query ends inside it, so more of it may come.


def combine(kind: str, nodes: list[Node | None]) -> Node | None:
    """A group, simplified. None is a part that says nothing yet, and drops out."""
    children: list[Node] = []
    for node in nodes:
        if isinstance(node, Group) and node.kind == kind:
            if kind == "NOT":
                return node.children[0]
            children += node.children
        elif node:
            children.append(node)
    if len(children) == 1 and kind != "NOT":
        return children[0]
    return Group(kind, children) if children else None


class Parsed:
    """The `tree` of a query, and all its `terms` in the order typed."""

    def __init__(self, text: str) -> None:
        text = printable(text.encode("utf-8", "replace").decode())
        if len(text) > MAX_CHARACTERS or len(words(text)) > MAX_WORDS:
            raise _too_big(f"longer than {MAX_WORDS} words or {MAX_CHARACTERS:,} characters")
        self.text = text
        self.terms: list[Term] = []
        self._at = 0
        self.tree = self._query(None, 0)

    def _query(self, operator: Operator | None, depth: int) -> Node | None:
        if depth > MAX_DEPTH:
            raise _too_big(f"more than {MAX_DEPTH} brackets deep")
        clauses: list[list[Node | None]] = []
        after_or = False
        while self._skip_spaces():
            if self._take(")"):
                if depth:
                    break
            elif (word := self._next_word()) in ("OR", "AND"):
                self._at += len(word)
                after_or = word == "OR"
            else:
                if not (after_or and clauses):
                    clauses.append([])
                clauses[-1].append(self._unary(operator, depth))
                after_or = False
        return combine("AND", [combine("OR", clause) for clause in clauses])

    def _unary(self, operator: Operator | None, depth: int) -> Node | None:
        negated = spaced = False
        if not self._at or self.text[self._at - 1].isspace() or self.text[self._at - 1] == "(":
            while self._take("-"):
                negated = not negated
        if named := self._next_operator():
            operator = named
            self._at += len(named.name) + 1
            spaced = self._skip_to_spaced_value()
        node = self._query(operator, depth + 1) if self._take("(") else self._term(operator)
        if isinstance(node, Term):
            node.spaced = spaced
        return combine("NOT", [node]) if negated else node

    def _term(self, operator: Operator | None) -> Term:
        start = self._at
        quoted = self._take(_QUOTES)
        if quoted:
            closed = False
            while self._at < len(self.text) and not (closed := self._take(_QUOTES)):
                self._at += 1
            value = self.text[start + 1 : self._at - closed]
            typing = not closed and not value[-1:].isspace()
        else:
            value = self._next_word()
            self._at += len(value)
            typing = self._at == len(self.text)
        self.terms.append(term := Term(operator, value.strip(), start, quoted=quoted, typing=typing))
        return term

    def _skip_to_spaced_value(self) -> bool:
        """People type `from: dupont` too, but in `from: is:unread` the value is still to come."""
        start = self._at
        if self._skip_spaces() and self._at > start:
            word = self._next_word()
            if self._next_operator() or word in ("OR", "AND") or word.startswith("-"):
                self._at = start
        return self._at > start

    def _next_operator(self) -> Operator | None:
        name, colon, _ = self._next_word().partition(":")
        return OPERATORS.get(name.lower()) if colon else None

    def _next_word(self) -> str:
        end = self._at
        while end < len(self.text) and not self.text[end].isspace() and self.text[end] not in _WORD_ENDS:
            end += 1
        return self.text[self._at : end]

    def _skip_spaces(self) -> bool:
        while self.text[self._at : self._at + 1].isspace():
            self._at += 1
        return self._at < len(self.text)

    def _take(self, characters: str) -> bool:
        found = self._at < len(self.text) and self.text[self._at] in characters
        self._at += found
        return found


def quoted(value: str) -> str:
    """A name as one term of a query."""
    if not any(character in value for character in f" {_WORD_ENDS}:") and not value.startswith("-"):
        return value
    return '"' + "".join([" " if character in _QUOTES else character for character in value]) + '"'


def _too_big(how: str) -> MailspurError:
    return MailspurError("query_too_big", f"The query is {how}.", "Search for a few words of it.")
