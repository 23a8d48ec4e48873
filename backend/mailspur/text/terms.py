"""What the index holds for a text: its folded words, their parts, and the value of each figure.

An amount or a time takes the place of its digits, since the 450 of "12 450,50" means nothing by
itself. Other figures keep their words, as a year or part of a reference is worth searching for.
"""

from __future__ import annotations

from itertools import chain
from typing import NamedTuple

from mailspur.text.compounds import compounds_in
from mailspur.text.figures import Figure, figures_in
from mailspur.text.folding import fold

# Folding never produces these, so no word can be mistaken for a value.
_VALUE_MARK = "±"
_MAYBE_MARK = "¿"
_HIDDEN_MARK = "›"  # It comes last, so that a half-typed word finds what it marks.


class Terms(NamedTuple):
    text: str  # With spaces between them.
    is_cut: bool


def terms_of(text: str, limit: int) -> Terms:
    """`limit` is in characters of folded words."""
    in_order, beside = _read(text, limit)
    hidden = chain.from_iterable(compounds_in(text[:limit]).values())
    beside += map(hidden_term, dict.fromkeys(hidden))
    # Those beside come first, so that a file's name still ends with its extension.
    return Terms(" ".join([*beside, in_order[:limit]]), is_cut=len(in_order) > limit)


def phrase_of(text: str) -> list[str]:
    """The terms that the index has in a row for these words."""
    in_order, _ = _read(text, limit=len(text) * 20)
    return in_order.split()


def value_term(value: str) -> str:
    return _VALUE_MARK + value


def maybe_term(value: str) -> str:
    return _MAYBE_MARK + value


def hidden_term(word: str) -> str:
    """For a word that is only in a compound, as "charpente" is in PlanCharpente."""
    return word + _HIDDEN_MARK


def hidden_word(term: str) -> str | None:
    """The word of a `hidden_term`. None for any other term."""
    return term.removesuffix(_HIDDEN_MARK) if term.endswith(_HIDDEN_MARK) else None


def terms_for(figure: Figure) -> list[str]:
    return [value_term(figure.value), *map(maybe_term, figure.maybe)]


def _read(text: str, limit: int) -> tuple[str, list[str]]:
    """The terms that follow the text, and the others, each once. It stops soon after `limit`."""
    pieces: list[str] = []
    beside: dict[str, None] = {}
    length = done = 0
    for figure in figures_in(text):
        terms = terms_for(figure)
        if not figure.has_parts:
            before = fold(text[done : figure.start], limit)
            pieces.append(f"{before} {terms.pop(0)} ")
            length += len(before) + figure.end - figure.start
            done = figure.end
        beside.update(dict.fromkeys(terms))
        if length > limit:
            break
    pieces.append(fold(text[done:], limit))
    return "".join(pieces).strip(), list(beside)
