"""Showing where the words of a query are: as excerpts under results, or marked in a whole text."""

from __future__ import annotations

import re
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from mailspur.errors import MailspurError
from mailspur.index.reader import Index, remembered
from mailspur.messages.read import FullMessage, with_text, without_text
from mailspur.originals import original
from mailspur.query.parser import parse
from mailspur.query.tree import Column, Match
from mailspur.search.answer import FIRST_SCREEN, Answer
from mailspur.search.clues import is_filler
from mailspur.search.hits import Hit
from mailspur.search.resolve import resolve
from mailspur.sync.caches import PREVIEW, PREVIEWS
from mailspur.system import places
from mailspur.system.pacing import stop_if_abandoned
from mailspur.text.compounds import compounds_in
from mailspur.text.display import one_line
from mailspur.text.figures import figures_in
from mailspur.text.folding import fold
from mailspur.text.quotations import without_quotations
from mailspur.text.signatures import without_signature
from mailspur.text.terms import hidden_word, terms_for

_HURRIED_SECONDS = 0.4
_TEXTS_REMEMBERED = 200
_SEARCHED_CHARACTERS = 200_000
_BEFORE, _AFTER = 30, 90
_CONTEXT = 2000  # Far more than is shown, since white space and quotation marks are taken out.
_LINK_TARGETS = re.compile(r" <(?:https?|mailto):[^<>\s]*>")  # Shown only if nothing else matches.
_QUOTE_MARKS = re.compile(r"\n[> ]+")

_fold_character = lru_cache(maxsize=20_000)(fold)


# Under results


def add_excerpts(
    answer: Answer[Hit],
    hits: list[Hit] | None = None,
    *,
    hurried: bool = False,
    with_previews: bool = False,
) -> None:
    """To some `hits` of an answer, or all. If `hurried`, to as many as can be read in a moment.

    `with_previews` leaves these messages, and no other, in files for Quick Look.
    """
    hits = hits or answer.rows
    previews = places.unasked_cache() / PREVIEWS if with_previews else None
    if previews:
        previews.mkdir(mode=0o700, parents=True, exist_ok=True)
    deadline = time.monotonic() + _HURRIED_SECONDS
    with Index() as index:
        for position, hit in enumerate(hits):
            message = hit.message
            stop_if_abandoned()
            if hurried and position >= FIRST_SCREEN and time.monotonic() > deadline:
                break
            try:
                full = _full_message(index, message.id)
            except MailspurError as error:
                # The row is right without its excerpt, and its preview says what is wrong.
                full = without_text(index, message, error)
            else:
                stand_ins = answer.stand_ins if hit.shortfall else []
                _add_excerpt(hit, full.body, answer.sought + stand_ins)
            if previews:
                hit.preview = str(_write_preview(full, previews))
    if previews:
        current = {hit.preview for hit in hits}
        for path in previews.glob(PREVIEW):
            if str(path) not in current:
                path.unlink(missing_ok=True)


@partial(remembered, most=_TEXTS_REMEMBERED)
def _full_message(index: Index, id: str) -> FullMessage:
    """As it was read, until the sync that follows any change in Mail."""
    message = index.message(id)
    return with_text(index, message, original(index, message))


def _add_excerpt(hit: Hit, body: str, sought: list[Match]) -> None:
    """The words around a match in the body, by preference one that the row does not show.

    Failing that, the message's opening words.
    """
    matches = _without_fillers([match for match in sought if match.may_be_in(Column.BODY)])
    shown = f"{hit.message.subject} {hit.message.sender}"
    unseen = [match for match in matches if not _spans(shown, [match], most=1)]
    readable = _LINK_TARGETS.sub("", body[:_SEARCHED_CHARACTERS])
    own = without_signature(without_quotations(readable), hit.message.sender.name)
    # If the row shows why it matched, what they wrote says more than their signature.
    for text in dict.fromkeys([own, readable, body] if unseen or not own.strip() else [own]):
        for start, end in _spans(text, unseen or matches, most=1):
            before = _words_before(text, start)
            hit.excerpt = before + _tidy(text[start:end]) + _words_after(text, end)
            hit.excerpt_lead = len(before)
            return
    hit.excerpt = _words_after("\n" + (own.strip() or readable.strip()), 0).lstrip()


def _words_before(text: str, start: int) -> str:
    # The bar stands for the match, so that a space beside it is not trimmed away.
    before = _tidy("\n" + text[max(0, start - _CONTEXT) : start] + "|").removesuffix("|")
    if len(before) <= _BEFORE:
        return before
    before = before[-_BEFORE:]
    return "…" + before[before.find(" ") + 1 :]


def _words_after(text: str, end: int) -> str:
    after = _tidy("|" + text[end : end + _CONTEXT]).removeprefix("|")
    if len(after) <= _AFTER:
        return after
    after = after[:_AFTER]
    return (after.rpartition(" ")[0] or after) + "…"


def _tidy(text: str) -> str:
    return one_line(_QUOTE_MARKS.sub(" ", text))


def _write_preview(full: FullMessage, folder: Path) -> Path:
    path = folder / f"{full.message.id}.txt"
    data = str(full).encode("utf-8-sig")  # The signature tells Quick Look the encoding.
    try:
        is_current = path.read_bytes() == data
    except FileNotFoundError:
        is_current = False
    if not is_current:
        path.write_bytes(data)
    return path


# In a whole text


def marked(text: str, query: str) -> list[tuple[str, bool]]:
    """A text in pieces, and whether each is a word that the query asks for."""
    pieces, done = [], 0
    for start, end in _spans(text, _sought_by(query)):
        pieces += [(text[done:start], False), (text[max(done, start) : end], True)]
        done = end
    pieces.append((text[done:], False))
    return [(piece, is_marked) for piece, is_marked in pieces if piece]


def best_line(lines: list[str], query: str) -> int | None:
    """The number of the first line that has most of the query's words. A rare one counts more."""
    folded = [f" {fold(line)}" for line in lines]
    scores: defaultdict[int, float] = defaultdict(float)
    for match in _without_fillers(_sought_by(query)):
        pattern = _pattern([match])
        numbers = [
            number
            for number, line in enumerate(lines)
            if pattern.search(folded[number]) or any(_figure_spans(line, [match]))
        ]
        for number in numbers:
            scores[number] += 1 / len(numbers)
    return max(sorted(scores), key=scores.__getitem__, default=None)


def _sought_by(query: str) -> list[Match]:
    try:
        with Index() as index:
            return resolve(parse(query), index).sought
    except MailspurError:
        return []


# Finding the words again, in text that is not folded


def _without_fillers(sought: list[Match]) -> list[Match]:
    """Unless there is nothing else."""
    return [match for match in sought if not is_filler(match)] or sought


def _spans(text: str, sought: list[Match], *, most: int | None = None) -> list[tuple[int, int]]:
    """Where in `text` the sought words are, in order."""
    if not sought:
        return []
    text = text[:_SEARCHED_CHARACTERS]
    found = [*islice(_figure_spans(text, sought), most), *islice(_word_spans(text, sought), most)]
    if most is None or not found:  # Compounds are slow to find, and one match may be enough.
        found += islice(_compound_spans(text, sought), most)
    apart: list[tuple[int, int]] = []
    # A whole date is marked, and not only its day.
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if not apart or start >= apart[-1][1]:
            apart.append((start, end))
    return apart[:most]


def _word_spans(text: str, sought: list[Match]) -> Iterator[tuple[int, int]]:
    folded = _Folded(text)
    for match in _pattern(sought).finditer(f" {folded.text}"):
        # The space put before the text and the one that starts the match cancel out.
        yield folded.origin(match.start()), folded.origin(match.end() - 2) + 1


def _compound_spans(text: str, sought: list[Match]) -> Iterator[tuple[int, int]]:
    """Of words that hide one of those sought, as PlanCharpente hides "charpente"."""
    whole = {
        word for match in sought for form in match.other_forms if (word := hidden_word(form[0]))
    }
    starts = tuple(match.words[0] for match in sought if match.is_prefix and len(match.words) == 1)
    if not whole and not starts:
        return
    letters = fold(text).replace(" ", "")
    if not any(word in letters for word in [*whole, *starts]):  # A quick test, before the slow one.
        return
    for compound, words in compounds_in(text).items():
        if any(word in whole or word.startswith(starts) for word in words):
            yield from (found.span() for found in re.finditer(re.escape(compound), text))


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
        phrases += [
            " +".join(map(re.escape, form)) for form in [*match.alternatives, *match.values]
        ]
    phrases.sort(key=len, reverse=True)
    return re.compile(f" (?:{'|'.join(phrases)})(?![^ ])")
