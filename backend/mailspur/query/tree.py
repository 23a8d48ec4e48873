"""What a query asks for, as a tree. The parser makes its groups, and resolving makes its leaves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from mailspur.model import TextEnum
from mailspur.text.terms import hidden_word

END_OF_TIME = 1 << 40

Phrase = tuple[str, ...]  # Folded words in a row.


class Column(TextEnum):
    """The parts of a message that an operator can name. The values name columns of the index."""

    BODY = "body"
    SUBJECT = "subject"
    FROM = "sender"
    TO = "direct"
    CC = "copied"
    BCC = "blind"
    FILENAMES = "filenames"


class Logic(TextEnum):
    AND = "AND"
    OR = "OR"
    NOT = "NOT"


class Trait(TextEnum):
    """Something that a message either has or has not. The values are typed, as in `is:read`.

    Each is a choice in a row of `operators.py`, and has its SQL in `index/`.
    """

    UNREAD = "unread"
    READ = "read"
    FLAGGED = "flagged"
    UNANSWERED = "unanswered"
    AWAITING = "awaiting"
    ATTACHMENT = "attachment"
    BULK = "bulk"
    LINK = "link"


TURNS = (Trait.UNANSWERED, Trait.AWAITING)


class Node:
    """Any part of a query."""


@dataclass
class Group(Node):
    logic: Logic
    children: list[Node]


@dataclass
class Leaf(Node):
    """A resolved part of a query, in which nothing is left as it was typed."""

    description: str  # For `--explain`.


class Substitute(NamedTuple):
    """Other words that will do for typed ones. They rank lower."""

    phrase: Phrase
    label: str = ""  # Of an equivalent, as the table spells it.


@dataclass
class Match(Leaf):
    """Folded words in a row."""

    words: list[str]
    columns: tuple[Column, ...] = ()  # None named means any.
    is_prefix: bool = False  # The last word is half typed.
    other_forms: tuple[Phrase, ...] = ()  # The same words, written in other ways.
    substitutes: tuple[Substitute, ...] = ()
    values: tuple[Phrase, ...] = ()  # The terms that stand for its figures in the index.
    is_value_only: bool = False  # Its words could spell another value, and so prove nothing.

    @cached_property
    def whole_phrases(self) -> list[Phrase]:
        """Each that matches, besides what a half-typed word begins.

        Every query of a search asks for them, so they are kept: add no form once one has run.
        """
        typed = [] if self.is_prefix or self.is_value_only else [tuple(self.words)]
        others = [form for form in self.alternatives if not self.is_start_of(form)]
        return [*typed, *others, *self.values]

    @property
    def alternatives(self) -> list[Phrase]:
        """Its other forms and substitutes."""
        return [*self.other_forms, *(each.phrase for each in self.substitutes)]

    def is_start_of(self, form: Phrase) -> bool:
        """Whether it is half typed, and may yet become this: as "invoice" may, of "invoices"."""
        *whole, begun = self.words
        return self.is_prefix and list(form[:-1]) == whole and form[-1].startswith(begun)

    def may_be_in(self, column: Column) -> bool:
        return not self.columns or self.columns == (column,)

    @property
    def is_barely_begun(self) -> bool:
        """The first letter or two of a word are in nearly everything, and single nothing out."""
        first = self.words[0]
        return self.is_prefix and len(self.words) == 1 and len(first) < 3 and first.isascii()


@dataclass
class During(Leaf):
    start: int = 0
    end: int = END_OF_TIME  # Not included.


@dataclass
class SizeBetween(Leaf):
    """In bytes, and with neither bound included."""

    above: int = -1
    below: int = 1 << 62


@dataclass
class InMailboxes(Leaf):
    keys: list[int]
    is_account: bool = False  # They are all the mailboxes of the accounts named.


@dataclass
class AmongMessages(Leaf):
    seqs: list[int]


@dataclass
class HasTrait(Leaf):
    trait: Trait
    user: Sequence[str] = ()  # Their addresses, for a trait that depends on who wrote last.


@dataclass
class Constant(Leaf):
    """True of every message, or of none."""

    value: bool


def combine(logic: Logic, nodes: Iterable[Node | None]) -> Node | None:
    """A group, simplified. None is a part that says nothing yet, and drops out."""
    children: list[Node] = []
    for node in nodes:
        if isinstance(node, Group) and node.logic is logic:
            if logic is Logic.NOT:
                return node.children[0]
            children += node.children
        elif node:
            children.append(node)
    if len(children) == 1 and logic is not Logic.NOT:
        return children[0]
    return Group(logic, children) if children else None


def clauses(tree: Node | None) -> list[Node]:
    """The parts of a query that must all hold."""
    if isinstance(tree, Group) and tree.logic is Logic.AND:
        return tree.children
    return [tree] if tree else []


def is_text(node: Node) -> bool:
    """Whether it is about words alone."""
    if isinstance(node, Group):
        return all(map(is_text, node.children))
    return isinstance(node, Match)


def is_only_in(node: Node, column: Column) -> bool:
    """Whether it seeks words in no other column, and excludes none."""
    if isinstance(node, Group):
        return node.logic is not Logic.NOT and all(
            is_only_in(each, column) for each in node.children
        )
    return isinstance(node, Match) and node.columns == (column,)


def sought_in(node: Node | None) -> list[Node]:
    """The leaves that it seeks, and not those that it excludes."""
    if isinstance(node, Group) and node.logic is not Logic.NOT:
        return [leaf for child in node.children for leaf in sought_in(child)]
    return [node] if isinstance(node, Leaf) else []


def bounds(node: Node) -> Node | None:
    """What it requires of a message whatever the words and traits. None if that is nothing."""
    if not isinstance(node, Group):
        return None if isinstance(node, (Match, HasTrait)) else node
    parts = [bounds(child) for child in node.children]
    if node.logic is Logic.NOT:
        is_only_bounds = parts == node.children
        return node if is_only_bounds else None
    if node.logic is Logic.OR and not all(parts):
        return None  # One of the alternatives allows any message.
    return combine(node.logic, parts)


def mailboxes_in(node: Node | None) -> frozenset[int]:
    """The keys of those that it is kept to: by name or, failing that, by account."""
    if isinstance(node, InMailboxes):
        return frozenset(node.keys)
    if not isinstance(node, Group) or node.logic is Logic.NOT:
        return frozenset()
    children = node.children
    if node.logic is Logic.AND:
        named = [c for c in children if not (isinstance(c, InMailboxes) and c.is_account)]
        children = named if any(map(mailboxes_in, named)) else children
    elif not all(map(mailboxes_in, children)):
        return frozenset()  # One of the alternatives allows any mailbox.
    return frozenset().union(*map(mailboxes_in, children))


def matches_in(node: Node | None) -> list[Match]:
    return [leaf for leaf in sought_in(node) if isinstance(leaf, Match)]


def within(node: Node, column: Column) -> Node:
    """The same words, with those that could be anywhere sought in this column alone."""
    if isinstance(node, Match) and not node.columns:
        return replace(node, columns=(column,))
    if isinstance(node, Group) and node.logic is not Logic.NOT:
        return Group(node.logic, [within(child, column) for child in node.children])
    return node


def describe(node: Node, *, outermost: bool = True) -> str:
    if isinstance(node, Match) and (others := _named_alternatives(node)):
        return f"{node.description} (or {others})"
    if isinstance(node, Leaf):
        return node.description
    assert isinstance(node, Group)
    text = f" {node.logic} ".join(describe(child, outermost=False) for child in node.children)
    if node.logic is Logic.NOT:
        return f"NOT {text}"
    return text if outermost else f"({text})"


def _named_alternatives(match: Match) -> str:
    names = [" ".join(form) for form in match.other_forms if not hidden_word(form[-1])]
    names += [each.label or " ".join(each.phrase) for each in match.substitutes]
    return ", ".join(f"“{name}”" for name in dict.fromkeys(names))
