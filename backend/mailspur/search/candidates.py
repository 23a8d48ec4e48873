"""Which matches are scored, when there are too many to score at each keystroke.

Being new is one way in. The others are what makes a message score well at any age.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from typing import Any

from mailspur.index import fulltext, lookups
from mailspur.index.fulltext import FILES
from mailspur.index.matches import Matches
from mailspur.index.matching import QueryPlan
from mailspur.query import tree
from mailspur.query.tree import Column, Group, Logic, Match, Node
from mailspur.search.clues import is_filler, is_telling

_FEW = 40  # So many are all scored.
_LOOKED_AT = 5000
_LOOKED_AT_FOR_ONE_WORD = 300
_OF_EACH_KIND = 15
_HEADER_COLUMNS = {Column.SUBJECT, Column.FROM, Column.FILENAMES}


def candidates(matches: Matches) -> list[int]:
    """They are the same on every page, so that no page repeats another."""
    plan, newest = matches.plan, list(islice(matches, _FEW + 1))
    if len(newest) <= _FEW:
        return newest
    if plan.corpus is FILES:
        in_name = [tree.within(clause, Column.FILENAMES) for clause in plan.text]
        return list(dict.fromkeys([*newest, *islice(plan.walk(text=in_name), _FEW)]))
    older = in_headers(plan)
    features = lookups.features(plan.index, older)
    if sum(not each.is_newsletter for each in features.values()) < _OF_EACH_KIND:
        older += _by_people(plan)  # Otherwise words in the text alone would hardly beat these.
    return list(dict.fromkeys([*newest, *older]))


def _by_people(plan: QueryPlan) -> list[int]:
    """The newest and the shortest that have the words in their own text, if possible as typed."""
    # A half-typed word is taken as whole. If it is none, a later keystroke will make it one.
    whole = [_changed(clause, is_prefix=False) for clause in plan.text]
    as_typed = [_changed(clause, other_forms=(), substitutes=()) for clause in whole]
    lengths = _saying(plan, as_typed)
    if len(lengths) < _OF_EACH_KIND and whole != as_typed:
        lengths |= _saying(plan, whole)
    return list(plan.walk(_newest_and_shortest(lengths), text=[]))


def _changed(clause: Node, **changes: Any) -> Node:
    return replace(clause, **changes) if isinstance(clause, Match) else clause


def _saying(plan: QueryPlan, clauses: list[Node]) -> dict[int, int]:
    """With the length of each one's own text."""
    words = _telling_in(clauses, set())
    found = plan.by_people(clauses, _depth(words))
    borrowing = {seq for seq, _, has_own_text in found if has_own_text and words}
    borrowing -= fulltext.in_own_text(plan.index, Group(Logic.AND, words), borrowing)
    return {seq: length for seq, length, _ in found if seq not in borrowing}


def _depth(words: list[Node]) -> int:
    """How many matches to look at. One common word does not tell old mail apart."""
    return _LOOKED_AT if sum(map(is_telling, words)) > 1 else _LOOKED_AT_FOR_ONE_WORD


def in_headers(plan: QueryPlan) -> list[int]:
    """The newest, and those with the shortest subject, that have the words in their headers."""
    fitting = _telling_in(plan.text, _HEADER_COLUMNS)
    if not fitting:
        return []
    words = Group(Logic.AND, fitting)
    lengths = plan.in_headers(words, _depth(fitting))
    chosen = _newest_and_shortest(lengths)
    if len(lengths) > _OF_EACH_KIND:
        chosen += plan.in_headers(words, _OF_EACH_KIND, sender_only=True)
    found = list(plan.walk(chosen, text=[] if len(fitting) == len(plan.text) else plan.text))
    if len(lengths) == _depth(fitting):
        typed = " ".join(word for match in tree.matches_in(words) for word in match.words)
        found += plan.walk(plan.with_topic(typed, _OF_EACH_KIND))
    return found


def _newest_and_shortest(lengths: dict[int, int]) -> list[int]:
    return [*lengths][:_OF_EACH_KIND] + sorted(lengths, key=lengths.__getitem__)[:_OF_EACH_KIND]


def _telling_in(clauses: list[Node], columns: set[Column]) -> list[Node]:
    """Those that are sought anywhere or in these columns, less fillers if there are others."""
    fitting = [clause for clause in clauses if _is_sought_in(clause, columns)]
    return [clause for clause in fitting if not is_filler(clause)] or fitting


def _is_sought_in(node: Node, columns: set[Column]) -> bool:
    """Whether a match of this in these columns is sure to be a match of it in the whole message."""
    if isinstance(node, Group):
        return node.logic is not Logic.NOT and all(
            _is_sought_in(child, columns) for child in node.children
        )
    return isinstance(node, Match) and columns.issuperset(node.columns)
