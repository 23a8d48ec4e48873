"""A search for messages, in which a conversation may take one row.

Until they become hits, messages are named by their `seq`, which is their key in the index.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from mailspur.index import contacts, fulltext, lookups
from mailspur.index.fulltext import FILES, MESSAGES
from mailspur.index.matches import Matches
from mailspur.index.matching import QueryPlan, Scope
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.tree import Column, Logic, Match
from mailspur.search import ranking
from mailspur.search.answer import FIRST_SCREEN, MOST_COUNTED, Answer, Paging
from mailspur.search.conversation_rows import ConversationRows
from mailspur.search.hits import Hit
from mailspur.search.near import NearMatches
from mailspur.search.proposals import explain_no_match
from mailspur.search.ranking import Scorer
from mailspur.search.resolve import ResolvedQuery

_MOST_SORTED = 500  # After so many matches, SQLite is quicker at skipping bulk mail.


def search_messages(
    index: Index, query: ResolvedQuery, page: Paging, *, by_date: bool, fold_threads: bool
) -> Answer[Hit]:
    """Top hits, then the other matches newest first, then near matches if there is room."""
    plan = QueryPlan(index, MESSAGES, query.tree, query.scope)
    matches = Matches(plan)
    scorer = ranking.scorer_for(query.sought)
    conversations = ConversationRows(plan, scorer, is_folding=fold_threads)

    ordered, top = _with_top_hits(matches, conversations, page, None if by_date else scorer)
    if not by_date and any(not match.is_barely_begun for match in query.sought):
        ordered = _with_people_before_bulk(matches, conversations, ordered)

    shown = page.of(ordered)
    answer = Answer(conversations.hits(matches, shown), more=len(ordered) > page.end)
    for hit, seq in zip(answer.hits, shown):
        hit.top_hit = seq in top
    if room := page.room_for_near(len(ordered)):
        near = NearMatches(plan, query)
        for seq in conversations.first_of_each(near.best_first(), room, besides=ordered):
            answer.near += conversations.hits(Matches(near.plan_for(seq)), [seq])
        shortfalls = near.shortfalls([hit.message.seq for hit in answer.near])
        for hit, shortfall in zip(answer.near, shortfalls):
            hit.shortfall = shortfall
        answer.stand_ins = near.stand_ins
    _name_matched_files(index, answer.hits + answer.near, query.sought)
    if not ordered:
        explain_no_match(answer, query, plan)
    elif page.is_counted:
        answer.total = plan.count(up_to=MOST_COUNTED)
    return answer


def search_thread(index: Index, query: ResolvedQuery, page: Paging, id: str) -> Answer[Hit]:
    """The messages of one conversation that match, oldest first, wherever they are."""
    query.scope = Scope.ALL
    thread = lookups.conversation_of(index, index.message(id).seq)
    members = tree.AmongMessages("this conversation", thread)
    within = tree.combine(Logic.AND, [query.tree, members])
    plan = QueryPlan(index, MESSAGES, within, query.scope)
    ordered = list(plan.walk())
    ordered.reverse()
    hits = [Hit.of(message) for message in index.messages(page.of(ordered))]
    answer = Answer(hits, total=min(len(ordered), MOST_COUNTED), more=len(ordered) > page.end)
    if not ordered:
        explain_no_match(answer, query, plan)
    return answer


def _name_matched_files(index: Index, hits: list[Hit], sought: list[Match]) -> None:
    """For each message, the attachment that has the most of the words sought."""
    keys = [key for hit in hits for key in hit.message.file_keys]
    if not keys:
        return
    counts: Counter[int] = Counter()
    for match in sought:
        if match.may_be_in(Column.FILENAMES) and not match.is_barely_begun:
            counts.update(fulltext.in_files(index, FILES, match, keys))
    for hit in hits:
        found = [counts[key] for key in hit.message.file_keys]
        if any(found):
            hit.matched_file = hit.message.filenames[found.index(max(found))]


# The order of the rows


def _with_top_hits(
    matches: Matches,
    conversations: ConversationRows,
    page: Paging,
    scorer: Scorer | None,
) -> tuple[list[int], list[int]]:
    """The rows up to the end of the page, and which of them were lifted above newer ones."""
    # Top hits are chosen among the same candidates on every page, so that no page repeats another.
    recent = list(islice(matches, ranking.RECENT_CANDIDATES + 1))
    newest_first = conversations.first_of_each(matches, page.wanted)
    if not scorer or len(newest_first) < 2:
        return newest_first, []
    top = conversations.first_of_each(
        ranking.best_first(matches.plan, scorer, recent), ranking.TOP_HITS
    )
    if top == newest_first[: ranking.TOP_HITS]:
        return newest_first, []
    return [*top, *conversations.first_of_each(newest_first, page.wanted, besides=top)], top


def _with_people_before_bulk(
    matches: Matches, conversations: ConversationRows, ordered: list[int]
) -> list[int]:
    """Bulk mail gives up its last rows of the first screen to the user's own correspondents."""
    if len(ordered) <= FIRST_SCREEN:
        return ordered
    screen = ordered[:FIRST_SCREEN]
    bulk_rows = [seq for seq in screen if matches.plan.met[seq].is_bulk]
    if not bulk_rows:
        return ordered
    # These would be on the first screen if there were no bulk mail.
    pushed_off = conversations.first_of_each(_without_bulk(matches), len(bulk_rows), besides=screen)
    known = contacts.written_to_among(matches.plan.index, pushed_off)
    promoted = [seq for seq in pushed_off if seq in known]
    demoted = bulk_rows[len(bulk_rows) - len(promoted) :]
    screen = [seq for seq in screen if seq not in demoted] + promoted
    return [*screen, *conversations.first_of_each(ordered, len(ordered), besides=screen)]


def _without_bulk(matches: Matches) -> Iterator[int]:
    """The walk that is under way often spares a second, which can be slow to start."""
    plan, remaining = matches.plan, iter(matches)
    yield from (seq for seq in islice(remaining, _MOST_SORTED) if not plan.met[seq].is_bulk)
    if next(remaining, None) is not None:
        yield from plan.walk(without_bulk=True)
