"""One search of the index, from a parsed query to a page of messages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, tee

from mailspur.index import candidates, contacts
from mailspur.index.fulltext import MESSAGES
from mailspur.index.lookups import thread_of
from mailspur.index.matching import Plan, Scope
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.parser import Parsed
from mailspur.query.tree import Column, Match
from mailspur.search import ranking, thread_rows
from mailspur.search.answer import FIRST_SCREEN, MOST_COUNTED, Answer
from mailspur.search.conversations import Conversations
from mailspur.search.hits import Hit
from mailspur.search.near import NearMatches
from mailspur.search.no_match import explain_no_match
from mailspur.search.resolve import ResolvedQuery, resolve

# Bulk mail is sorted out of a walk in batches, and after so many SQLite is quicker at skipping it.
_SORTED_AT_ONCE = 20
_MOST_BATCHES_SORTED = 10


@dataclass(frozen=True)
class Page:
    offset: int
    limit: int
    is_counted: bool = True  # Counting every match can take as long as finding a page of them.

    @property
    def end(self) -> int:
        return self.offset + self.limit

    def of(self, keys: list[int]) -> list[int]:
        return keys[self.offset : self.end]

    def room_for_near(self, exact: int) -> int:
        """Near matches only fill out a first screen."""
        return 0 if self.offset else max(0, min(FIRST_SCREEN, self.limit) - exact)


def search(
    index: Index, parsed: Parsed, page: Page, *, best_first: bool, by_thread: bool
) -> Answer:
    query = resolve(parsed, index)
    plan = Plan(index, MESSAGES, query.tree, query.scope)
    conversations = Conversations(index, is_folding=by_thread)
    scorer = ranking.scorer_for(query.sought)

    # Top hits are chosen among the same candidates on every page, so that no page repeats another.
    matches, same_matches = tee(plan.walk())
    recent = list(islice(matches, ranking.RECENT_CANDIDATES + 1))
    wanted = max(page.end, FIRST_SCREEN) + 1
    ordered = conversations.first_of_each(chain(recent, matches), wanted)
    top: list[int] = []
    if best_first and scorer and len(ordered) > 1:
        ranked = ranking.best_first(plan, scorer, recent)
        best = conversations.first_of_each(ranked, ranking.TOP_HITS)
        if best != ordered[: ranking.TOP_HITS]:
            top = best
            ordered = [*top, *conversations.first_of_each(ordered, wanted, after=top)]
    if best_first and any(not match.is_barely_begun for match in query.sought):
        ordered = _with_people_before_bulk(plan, conversations, ordered, same_matches)

    shown = page.of(ordered)
    answer = begin_answer(query, plan, page, ordered)
    answer.hits = thread_rows.messages_for(plan, conversations, shown, scorer)
    for message, seq in zip(answer.hits, shown):
        message.top_hit = seq in top
    if room := page.room_for_near(len(ordered)):
        near = NearMatches(plan, query)
        seqs = conversations.first_of_each(near.best_first(), room, after=ordered)
        for seq in seqs:
            as_near = near.plan_for(seq)
            answer.near += thread_rows.messages_for(as_near, conversations, [seq], scorer)
        answer.stand_ins = near.stand_ins
        shortfalls = near.shortfalls([message.message.seq for message in answer.near])
        for message, shortfall in zip(answer.near, shortfalls):
            message.shortfall = shortfall
    _name_matched_files(index, answer, query.sought)
    if not ordered:
        explain_no_match(answer, parsed, query, plan)
    return answer


def search_thread(index: Index, parsed: Parsed, page: Page, id: str) -> Answer:
    """The messages of one conversation that match, oldest first, wherever they are."""
    query = resolve(parsed, index)
    query.scope = Scope.ALL
    members = tree.AmongMessages("this conversation", thread_of(index, index.message(id).seq))
    plan = Plan(index, MESSAGES, tree.combine(tree.Logic.AND, [query.tree, members]), query.scope)
    ordered = list(plan.walk())
    ordered.reverse()
    answer = begin_answer(query, plan, page, ordered)
    answer.hits = [Hit.of(message) for message in index.messages(page.of(ordered))]
    if not ordered:
        explain_no_match(answer, parsed, query, plan)
    return answer


def begin_answer(query: ResolvedQuery, plan: Plan, page: Page, ordered: list[int]) -> Answer:
    return Answer(
        total=plan.count(up_to=MOST_COUNTED) if ordered and page.is_counted else 0,
        more=len(ordered) > page.end,
        explanation=query.explanation,
        dates=query.dates,
        sought=query.sought,
    )


def _with_people_before_bulk(
    plan: Plan, conversations: Conversations, ordered: list[int], matches: Iterator[int]
) -> list[int]:
    """Bulk mail gives up its last rows of the first screen to the user's own correspondents."""
    if len(ordered) <= FIRST_SCREEN:
        return ordered
    screen = ordered[:FIRST_SCREEN]
    bulk = candidates.bulk_among(plan.index, screen)
    bulk_rows = [seq for seq in screen if seq in bulk]
    if not bulk_rows:
        return ordered
    # These would be on the first screen if there were no bulk mail.
    pushed_off = conversations.first_of_each(
        _without_bulk(plan, matches), len(bulk_rows), after=screen
    )
    known = contacts.written_to_among(plan.index, pushed_off)
    promoted = [seq for seq in pushed_off if seq in known]
    demoted = bulk_rows[len(bulk_rows) - len(promoted) :]
    screen = [seq for seq in screen if seq not in demoted] + promoted
    return [*screen, *conversations.first_of_each(ordered, len(ordered), after=screen)]


def _without_bulk(plan: Plan, matches: Iterator[int]) -> Iterator[int]:
    """The walk that is under way often spares a second, which can be slow to start."""
    for _ in range(_MOST_BATCHES_SORTED):
        batch = list(islice(matches, _SORTED_AT_ONCE))
        if not batch:
            return
        bulk = candidates.bulk_among(plan.index, batch)
        yield from (seq for seq in batch if seq not in bulk)
    yield from plan.walk(without_bulk=True)


def _name_matched_files(index: Index, answer: Answer, sought: list[Match]) -> None:
    """For each message, the attachment that has the most of the words sought."""
    messages = answer.hits + answer.near
    keys = [key for message in messages for key in message.message.file_keys]
    if not keys:
        return
    counts: Counter[int] = Counter()
    for match in sought:
        if match.may_be_in(Column.FILENAMES) and not match.is_barely_begun:
            counts.update(candidates.files_holding(index, match, keys))
    for message in messages:
        found = [counts[key] for key in message.message.file_keys]
        if any(found):
            message.matched_file = message.message.filenames[found.index(max(found))]
