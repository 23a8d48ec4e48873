"""A search for attachments, in which identical files take one row."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice

from mailspur.errors import MailspurError
from mailspur.index import lookups
from mailspur.index.fulltext import FILES
from mailspur.index.matching import Met, QueryPlan, Scope
from mailspur.index.reader import Index
from mailspur.index.records import File
from mailspur.query import tree
from mailspur.query.parser import Parsed, parse
from mailspur.query.tree import Column
from mailspur.search.answer import MOST_COUNTED, Answer, Extent, Paging
from mailspur.search.hits import FileHit
from mailspur.search.near import NearMatches
from mailspur.search.other_forms import name_equivalents
from mailspur.search.proposals import explain_no_match, mention_discarded
from mailspur.search.ranking import best_first
from mailspur.search.resolve import ResolvedQuery, resolve


def search_files(index: Index, query: ResolvedQuery, page: Paging) -> Answer[FileHit]:
    """Files with the words in their name, then the others, each by their first appearance."""
    plan = QueryPlan(index, FILES, query.tree, query.scope)
    seen: set[object] = set()
    named: list[int] = []
    in_name = [tree.within(clause, Column.FILENAMES) for clause in plan.text]
    if in_name != plan.text:
        named = list(islice(_by_first_appearance(plan, plan.walk(text=in_name), seen), page.wanted))
    others = _by_first_appearance(plan, plan.walk(), seen)
    ordered = [*named, *islice(others, page.wanted - len(named))]

    hits = [_hit(index, file, query.scope) for file in index.files(page.of(ordered))]
    answer = Answer(hits, more=len(ordered) > page.end)
    top_hits = set(named)
    for hit in answer.hits:
        hit.top_hit = hit.file.key in top_hits
    if room := page.room_for_near(len(ordered)):
        near = NearMatches(plan, query)
        keys = list(islice(_without_repeats(plan, best_first(near.scores()), seen), room))
        answer.near = [_hit(index, file, query.scope) for file in index.files(keys)]
        near.explain(answer, keys)
    name_equivalents(plan, query.sought, {hit.file.key: hit for hit in answer.rows})
    if not ordered:
        explain_no_match(answer, query, plan)
    elif answer.near:
        mention_discarded(answer, query, plan)
    if ordered and page.is_counted:
        sizes = plan.sizes(up_to=MOST_COUNTED)
        answer.total = len(sizes)
        if _is_understood(index, query.parsed):
            answer.extent = Extent.of(sizes, is_partial=answer.total == MOST_COUNTED)
    return answer


def _hit(index: Index, file: File, scope: Scope) -> FileHit:
    """Copies outside the search's `scope` play no part."""
    hit = FileHit.of(file)
    if file.digest and (copies := lookups.count_copies(index, file.digest, scope)) > 1:
        hit.copies = copies
        first = lookups.first_appearance(index, file.digest, scope)
        if first.date < file.message.date:
            (hit.first_message,) = index.messages([first.key >> FILES.shift])
    return hit


def _first_date(plan: QueryPlan, file: Met) -> int:
    if isinstance(file.shared, bytes):
        return lookups.first_appearance(plan.index, file.shared, plan.scope).date
    return file.date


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
    plan: QueryPlan, newest_first: Iterator[int], seen: set[object]
) -> Iterator[int]:
    """Of identical files, the oldest that matches. The content that appeared last comes first.

    Each content is held back until the walk passes the date it first appeared: by then all its
    copies have been met, and nothing still to come can be newer.
    """
    oldest: dict[object, int] = {}  # The key of each content's.
    held: list[tuple[int, int, object]] = []  # A heap, with the latest first date on top.

    def release_one() -> int:
        *_, content = heappop(held)
        seen.add(content)
        return oldest.pop(content)

    for position, key in enumerate(newest_first):
        file = plan.met[key]
        while held and -held[0][0] > file.date:
            yield release_one()
        if file.shared in seen:
            continue
        if file.shared not in oldest:
            heappush(held, (-_first_date(plan, file), position, file.shared))
            oldest[file.shared] = key
        elif file.date < plan.met[oldest[file.shared]].date:
            oldest[file.shared] = key
    while held:
        yield release_one()


def _without_repeats(plan: QueryPlan, keys: list[int], seen: set[object]) -> Iterator[int]:
    """Of identical files, only the first."""
    for key in keys:
        if plan.met[key].shared not in seen:
            seen.add(plan.met[key].shared)
            yield key
