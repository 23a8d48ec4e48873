"""A search for messages, in which a conversation may take one row.

Until they become hits, messages are named by their `seq`, which is their key in the index.
"""

from __future__ import annotations

from collections import Counter

from mailspur.index import fulltext, lookups
from mailspur.index.fulltext import FILES, MESSAGES
from mailspur.index.matches import Matches
from mailspur.index.matching import QueryPlan, Scope
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.tree import Column, Logic, Match
from mailspur.search import first_screen
from mailspur.search.answer import MOST_COUNTED, Answer, Paging
from mailspur.search.clues import Clue
from mailspur.search.conversation_rows import ConversationRows
from mailspur.search.hits import Hit
from mailspur.search.near import NearMatches
from mailspur.search.other_forms import name_equivalents
from mailspur.search.proposals import explain_no_match, mention_discarded, people_named
from mailspur.search.ranking import Ranking
from mailspur.search.resolve import ResolvedQuery


def search_messages(
    index: Index, query: ResolvedQuery, page: Paging, *, by_date: bool, fold_threads: bool
) -> Answer[Hit]:
    """The first screen, which is the same for every page, and then the others newest first."""
    plan = QueryPlan(index, MESSAGES, query.tree, query.scope)
    matches, near = Matches(plan), NearMatches(plan, query)
    ranking = Ranking(plan, map(Clue, plan.clauses))
    rows = ConversationRows(plan, ranking, is_folding=fold_threads)
    if by_date or not ranking.word_count:
        screen = first_screen.by_date(matches, rows, near)
    else:
        screen = first_screen.by_merit(matches, rows, near, ranking)
    on_screen = screen.top_hits + screen.next_best
    newest = rows.first_of_each(matches, page.wanted)
    ordered = on_screen + rows.first_of_each(newest, page.wanted, besides=on_screen)

    shown = page.of(ordered)
    answer = Answer(rows.hits(matches, shown), more=len(ordered) > page.end)
    if screen.top_hits != newest[: len(screen.top_hits)]:
        for hit, seq in zip(answer.hits, shown):
            hit.top_hit = seq in screen.top_hits
    answer.on_first_screen = len(page.of(on_screen))
    answer.is_by_date = not screen.near and set(on_screen) == set(newest[: len(on_screen)])
    nearest = rows.first_of_each(screen.near, page.room_for_near(len(on_screen)), besides=ordered)
    for seq in nearest:
        answer.near += rows.hits(Matches(near.plan_for(seq)), [seq])
    near.explain(answer, [hit.message.seq for hit in answer.near])
    name_equivalents(plan, query.sought, {hit.message.seq: hit for hit in answer.rows})
    _name_matched_files(index, answer.rows, query.sought)
    if fold_threads and not page.offset:
        answer.people = people_named(index, query, answer.hits)
    if not ordered:
        explain_no_match(answer, query, plan)
    elif answer.near:
        mention_discarded(answer, query, plan)
    if ordered and page.is_counted:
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
