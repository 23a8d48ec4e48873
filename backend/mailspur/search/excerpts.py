"""Finding the matched words again in a message's own text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from mailspur.query.tree import Column, Match
from mailspur.query.word_forms import FILLERS
from mailspur.search.hits import Hit
from mailspur.text.display import one_line
from mailspur.text.figures import figures_in
from mailspur.text.folding import fold
from mailspur.text.terms import terms_for

_SEARCHED_CHARACTERS = 200_000
_BEFORE, _AFTER = 30, 90
_CONTEXT = 2000  # Far more than is shown, since white space and quotation marks are taken out.
_LINK_TARGETS = re.compile(r" <(?:https?|mailto):[^<>\s]*>")  # Shown only if nothing else matches.
_QUOTE_MARKS = re.compile(r"\n[> ]+")

_fold_character = lru_cache(maxsize=20_000)(fold)


def add_excerpt(hit: Hit, body: str, sought: list[Match]) -> None:
    """The words around a match in the body, by preference one that the row does not show."""
    matches = [match for match in sought if match.may_be_in(Column.BODY)]
    if not matches:
        return
    matches = [match for match in matches if not FILLERS.issuperset(match.words)] or matches
    shown = f"{hit.message.subject} {hit.message.sender}"
    unseen = [match for match in matches if not spans(shown, [match], most=1)]
    for text in (_LINK_TARGETS.sub("", body[:_SEARCHED_CHARACTERS]), body):
        if found := spans(text, unseen or matches, most=1):
            break
    else:
        return
    ((start, end),) = found
    # The bars stand for the match, so that a space beside it is not trimmed away.
    before = _tidy("\n" + text[max(0, start - _CONTEXT) : start] + "|").removesuffix("|")
    after = _tidy("|" + text[end : end + _CONTEXT]).removeprefix("|")
    if len(before) > _BEFORE:
        before = before[-_BEFORE:]
        before = "…" + before[before.find(" ") + 1 :]
    if len(after) > _AFTER:
        after = after[:_AFTER]
        after = (after.rpartition(" ")[0] if " " in after else after) + "…"
    hit.excerpt = before + _tidy(text[start:end]) + after
    hit.excerpt_lead = len(before)


def spans(text: str, sought: list[Match], *, most: int | None = None) -> list[tuple[int, int]]:
    """Where in `text` the sought words are, in order."""
    if not sought:
        return []
    text = text[:_SEARCHED_CHARACTERS]
    found = [*islice(_figure_spans(text, sought), most), *islice(_word_spans(text, sought), most)]
    apart: list[tuple[int, int]] = []
    # A whole date is marked, and not only its day.
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if not apart or start >= apart[-1][1]:
            apart.append((start, end))
    return apart[:most]


def best_line(lines: list[str], sought: list[Match]) -> int | None:
    """The number of the first line that has most of the sought words. A rare one counts more."""
    matches = [match for match in sought if not FILLERS.issuperset(match.words)] or sought
    folded = [f" {fold(line)}" for line in lines]
    scores: defaultdict[int, float] = defaultdict(float)
    for match in matches:
        pattern = _pattern([match])
        numbers = [
            number
            for number, line in enumerate(lines)
            if pattern.search(folded[number]) or any(_figure_spans(line, [match]))
        ]
        for number in numbers:
            scores[number] += 1 / len(numbers)
    return max(sorted(scores), key=scores.__getitem__, default=None)


def _word_spans(text: str, sought: list[Match]) -> Iterator[tuple[int, int]]:
    folded = _Folded(text)
    for match in _pattern(sought).finditer(f" {folded.text}"):
        # The space put before the text and the one that starts the match cancel out.
        yield folded.origin(match.start()), folded.origin(match.end() - 2) + 1


def _figure_spans(text: str, sought: list[Match]) -> Iterator[tuple[int, int]]:
    values = {term for match in sought for phrase in match.values for term in phrase}
    if not values:
        return
    starts = tuple(match.words[0] for match in sought if match.is_prefix)
    for figure in figures_in(text):
        if any(term in values or term.startswith(starts) for term in terms_for(figure)):
            yield figure.start, figure.end


class _Folded:
    """Folded text that knows where each of its characters came from."""

    def __init__(self, source: str) -> None:
        # For each character that folds to none or several: where it is in the source, and where
        # what it folds to starts and ends.
        self._sources: list[int] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        if source.isascii():
            self.text = fold(source)
            return
        foldings = {character: _fold_character(character) for character in set(source)}
        self.text = source.translate(str.maketrans(foldings))
        uneven = "".join(character for character, folded in foldings.items() if len(folded) != 1)
        growth = 0
        for found in re.finditer(f"[{re.escape(uneven)}]", source) if uneven else ():
            length = len(foldings[found[0]])
            self._sources.append(found.start())
            self._starts.append(found.start() + growth)
            self._ends.append(found.start() + growth + length)
            growth += length - 1

    def origin(self, position: int) -> int:
        last = bisect_right(self._starts, position) - 1
        if last < 0:
            return position
        if position < self._ends[last]:
            return self._sources[last]
        return self._sources[last] + 1 + position - self._ends[last]


def _pattern(sought: list[Match]) -> re.Pattern[str]:
    """Matches a space and then any of the phrases, in folded text."""
    phrases = []
    for match in sought:
        if not match.is_value_only:
            phrase = " +".join(map(re.escape, match.words))
            phrases.append(f"{phrase}[^ ]*" if match.is_prefix else phrase)
        phrases += [" +".join(map(re.escape, form)) for form in match.other_forms + match.values]
    phrases.sort(key=len, reverse=True)
    return re.compile(f" (?:{'|'.join(phrases)})(?![^ ])")


def _tidy(text: str) -> str:
    return one_line(_QUOTE_MARKS.sub(" ", text))
