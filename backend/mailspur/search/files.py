"""A search for attachments, in which identical files take one row."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import islice

from mailspur.errors import MailspurError
from mailspur.index import identical
from mailspur.index.fulltext import FILES
from mailspur.index.matching import Plan, Scope
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.parser import Parsed, parse
from mailspur.query.tree import Column
from mailspur.search.answer import FIRST_SCREEN, MOST_COUNTED, Answer, Extent
from mailspur.search.engine import Page, begin_answer
from mailspur.search.near import NearMatches
from mailspur.search.no_match import explain_no_match
from mailspur.search.resolve import resolve


def search_files(index: Index, parsed: Parsed, page: Page) -> Answer:
    """Files with the words in their name, then the others, each by their first appearance."""
    query = resolve(parsed, index)
    plan = Plan(index, FILES, query.tree, query.scope)
    seen: set[object] = set()
    wanted = max(page.end, FIRST_SCREEN) + 1
    named: list[int] = []
    in_name = [tree.within(clause, Column.FILENAMES) for clause in plan.text]
    if in_name != plan.text:
        by_name = _by_first_appearance(index, plan.walk(text=in_name), query.scope, seen)
        named = list(islice(by_name, wanted))
    others = _by_first_appearance(index, plan.walk(), query.scope, seen)
    ordered = [*named, *islice(others, wanted - len(named))]

    answer = begin_answer(query, plan, replace(page, is_counted=False), ordered)
    if ordered and page.is_counted:
        sizes = plan.sizes(up_to=MOST_COUNTED)
        answer.total = len(sizes)
        if _is_understood(index, parsed):
            answer.extent = Extent.of(sizes, is_partial=answer.total == MOST_COUNTED)
    answer.files = index.files(page.of(ordered))
    top_hits = set(named)
    for file in answer.files:
        file.top_hit = file.key in top_hits
    if room := page.room_for_near(len(ordered)):
        near = NearMatches(plan, query)
        nearest = _without_repeats(index, near.best_first(), seen)
        keys = list(islice(nearest, room))
        answer.near_files = index.files(keys)
        for file, shortfall in zip(answer.near_files, near.shortfalls(keys)):
            file.shortfall = shortfall
    for file in answer.files + answer.near_files:
        identical.add_history(index, file, query.scope)
    if not ordered:
        explain_no_match(answer, parsed, query, plan)
    return answer


def _is_understood(index: Index, parsed: Parsed) -> bool:
    """Whether the query could be acted on as it stands, with no filter dropped or guessed at."""
    try:
        finished = parse(parsed.text, parsed.account, finished=True)
        if finished.terms != parsed.terms:
            resolve(finished, index)
    except MailspurError:
        return False
    return True


def _by_first_appearance(
    index: Index, newest_first: Iterator[int], scope: Scope, seen: set[object]
) -> Iterator[int]:
    """Of identical files, the oldest that matches. The content that appeared last comes first.

    Each content is held back until the walk passes the date it first appeared: by then all its
    copies have been met, and nothing still to come can be newer.
    """
    oldest: dict[object, identical.Appearance] = {}
    held: list[tuple[int, int, object]] = []  # A heap, with the latest first date on top.

    def release(later_than: float) -> Iterator[int]:
        while held and -held[0][0] > later_than:
            *_, likeness = heappop(held)
            seen.add(likeness)
            yield oldest.pop(likeness).key

    for position, file in enumerate(identical.appearances(index, newest_first)):
        yield from release(later_than=file.date)
        if file.likeness in seen:
            continue
        if file.likeness not in oldest:
            heappush(held, (-identical.first_date(index, file, scope), position, file.likeness))
            oldest[file.likeness] = file
        elif file.date < oldest[file.likeness].date:
            oldest[file.likeness] = file
    yield from release(later_than=-math.inf)


def _without_repeats(index: Index, keys: list[int], seen: set[object]) -> Iterator[int]:
    """Of identical files, only the first."""
    for file in identical.appearances(index, keys):
        if file.likeness not in seen:
            seen.add(file.likeness)
            yield file.key
