"""A search from end to end: typed text, its tree, its matches in order, and what to say beside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, tee

from mailspur.errors import DamagedIndexError, MailspurError, NoAccessError, NoIndexError
from mailspur.index import contacts, fulltext, lookups
from mailspur.index.fulltext import FILES, MESSAGES
from mailspur.index.matching import QueryPlan, Scope
from mailspur.index.reader import Index
from mailspur.index.storage import UpgradeWaitsError
from mailspur.query import tree
from mailspur.query.parser import parse
from mailspur.query.tree import Column, Match
from mailspur.search import proposals, ranking
from mailspur.search.answer import FIRST_SCREEN, MOST_COUNTED, Answer, Found, Paging
from mailspur.search.conversations import Conversations
from mailspur.search.file_search import search_files
from mailspur.search.hits import FileHit, Hit
from mailspur.search.near import NearMatches
from mailspur.search.resolve import ResolvedQuery, resolve
from mailspur.sync import background
from mailspur.sync.freshness import Freshness, catch_up
from mailspur.system import places

_HELP = "?"
_FIRST_ANSWER_SECONDS = 1  # Launchers give up on the resident process after two.
# Bulk mail is sorted out of a walk in batches, and after so many SQLite is quicker at skipping it.
_SORTED_AT_ONCE = 20
_MOST_BATCHES_SORTED = 10


def find_messages(
    query: str,
    *,
    offset: int = 0,
    limit: int,
    sort: str = "best",
    account: str = "",
    live: bool = False,
    first: bool = False,
    finished: bool = False,
    fold_threads: bool = False,
    count: bool = True,
) -> Answer[Hit]:
    """With `fold_threads`, each conversation takes one row."""
    search = partial(
        _search_messages,
        page=Paging(offset, limit, is_counted=count),
        best_first={"best": True, "date": False}[sort],
        fold_threads=fold_threads,
    )
    return _answer(query, search, account=account, live=live, first=first, finished=finished)


def find_thread(
    id: str, query: str = "", *, offset: int = 0, limit: int, account: str = "", live: bool = False
) -> Answer[Hit]:
    search = partial(_search_thread, page=Paging(offset, limit), id=id)
    return _answer(query, search, account=account, live=live)


def find_files(
    query: str,
    *,
    offset: int = 0,
    limit: int,
    account: str = "",
    live: bool = False,
    first: bool = False,
    finished: bool = False,
    count: bool = True,
) -> Answer[FileHit]:
    search = partial(search_files, page=Paging(offset, limit, is_counted=count))
    return _answer(query, search, account=account, live=live, first=first, finished=finished)


def freshness() -> Freshness:
    with Index() as index:
        return Freshness(index, refresh=False)


def _answer(
    typed: str,
    search: Callable[[Index, ResolvedQuery], Answer[Found]],
    *,
    account: str,
    live: bool,
    first: bool = False,
    finished: bool = False,
) -> Answer[Found]:
    """Answer a query with `search`, within the `account` of that exact name if one is given.

    A `live` search, as launchers make, also completes what is being typed and starts a sync if one
    is due. To it, a missing index is a build about to start, not an error. The `first` since a
    launcher was opened waits for a short sync. A query that nobody is typing is `finished`, as is
    that of any search that is not live.
    """
    if typed.strip() == _HELP:
        return Answer(completions=proposals.syntax_help())
    parsed = parse(typed, account, finished=finished or not live)
    try:
        if first:
            catch_up(_FIRST_ANSWER_SECONDS)
        with Index() as index:
            query = resolve(parsed, index)
            answer = search(index, query)
            answer.explanation = query.explanation
            answer.dates = query.dates
            answer.sought = query.sought
            answer.accounts = sorted({mailbox.account for mailbox in index.mailboxes.values()})
            if live and (term := parsed.being_typed):
                answer.completions = proposals.completions(index, parsed, term)
                answer.completions_first = term.operator is not None and not term.value
            standing = Freshness(index, refresh=live)
    except DamagedIndexError as error:
        obstacle = Freshness(None, refresh=True).problem
        if not obstacle:
            raise
        message = f"The index is damaged and cannot be rebuilt. {obstacle.message}"
        raise MailspurError(obstacle.code, message, obstacle.hint) from error
    except NoAccessError:
        if live and places.has_index():
            background.request_tidying()  # Old drafts and opened copies must go all the same.
        raise
    except UpgradeWaitsError as error:
        if not live:
            raise
        return Answer(notices=[error], syncing=True)
    except NoIndexError:
        if not live:
            raise
        answer, standing = Answer(), Freshness(None, refresh=True)
    answer.notices = standing.notices() + answer.notices
    answer.coverage = standing.coverage()
    answer.syncing = standing.syncing
    return answer


def _search_messages(
    index: Index, query: ResolvedQuery, page: Paging, *, best_first: bool, fold_threads: bool
) -> Answer[Hit]:
    """Top hits, then the other matches newest first, then near matches if there is room."""
    plan = QueryPlan(index, MESSAGES, query.tree, query.scope)
    scorer = ranking.scorer_for(query.sought)
    conversations = Conversations(index, scorer, is_folding=fold_threads)

    # Top hits are chosen among the same candidates on every page, so that no page repeats another.
    matches, same_matches = tee(plan.walk())
    recent = list(islice(matches, ranking.RECENT_CANDIDATES + 1))
    ordered = conversations.first_of_each(chain(recent, matches), page.wanted)
    top: list[int] = []
    if best_first and scorer and len(ordered) > 1:
        ranked = ranking.best_first(plan, scorer, recent)
        best = conversations.first_of_each(ranked, ranking.TOP_HITS)
        if best != ordered[: ranking.TOP_HITS]:
            top = best
            ordered = [*top, *conversations.first_of_each(ordered, page.wanted, after=top)]
    if best_first and any(not match.is_barely_begun for match in query.sought):
        ordered = _with_people_before_bulk(plan, conversations, ordered, same_matches)

    shown = page.of(ordered)
    answer = Answer(conversations.hits(plan, shown), more=len(ordered) > page.end)
    for hit, seq in zip(answer.hits, shown):
        hit.top_hit = seq in top
    if room := page.room_for_near(len(ordered)):
        near = NearMatches(plan, query)
        for seq in conversations.first_of_each(near.best_first(), room, after=ordered):
            answer.near += conversations.hits(near.plan_for(seq), [seq])
        shortfalls = near.shortfalls([hit.message.seq for hit in answer.near])
        for hit, shortfall in zip(answer.near, shortfalls):
            hit.shortfall = shortfall
        answer.stand_ins = near.stand_ins
    _name_matched_files(index, answer.hits + answer.near, query.sought)
    if not ordered:
        proposals.explain_no_match(answer, query, plan)
    elif page.is_counted:
        answer.total = plan.count(up_to=MOST_COUNTED)
    return answer


def _search_thread(index: Index, query: ResolvedQuery, page: Paging, id: str) -> Answer[Hit]:
    """The messages of one conversation that match, oldest first, wherever they are."""
    query.scope = Scope.ALL
    thread = lookups.thread_of(index, index.message(id).seq)
    members = tree.AmongMessages("this conversation", thread)
    within = tree.combine(tree.Logic.AND, [query.tree, members])
    plan = QueryPlan(index, MESSAGES, within, query.scope)
    ordered = list(plan.walk())
    ordered.reverse()
    hits = [Hit.of(message) for message in index.messages(page.of(ordered))]
    answer = Answer(hits, total=min(len(ordered), MOST_COUNTED), more=len(ordered) > page.end)
    if not ordered:
        proposals.explain_no_match(answer, query, plan)
    return answer


def _with_people_before_bulk(
    plan: QueryPlan, conversations: Conversations, ordered: list[int], matches: Iterator[int]
) -> list[int]:
    """Bulk mail gives up its last rows of the first screen to the user's own correspondents."""
    if len(ordered) <= FIRST_SCREEN:
        return ordered
    screen = ordered[:FIRST_SCREEN]
    bulk = lookups.bulk_among(plan.index, screen)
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


def _without_bulk(plan: QueryPlan, matches: Iterator[int]) -> Iterator[int]:
    """The walk that is under way often spares a second, which can be slow to start."""
    for _ in range(_MOST_BATCHES_SORTED):
        batch = list(islice(matches, _SORTED_AT_ONCE))
        if not batch:
            return
        bulk = lookups.bulk_among(plan.index, batch)
        yield from (seq for seq in batch if seq not in bulk)
    yield from plan.walk(without_bulk=True)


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
