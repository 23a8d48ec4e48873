"""A search for messages, in which a conversation may take one row.

Until they become hits, messages are named by their `seq`, which is their key in the index.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import chain, islice, tee

from mailspur.index import contacts, fulltext, lookups
from mailspur.index.fulltext import FILES, MESSAGES
from mailspur.index.lookups import Member
from mailspur.index.matching import QueryPlan, Scope
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.tree import Column, Logic, Match, Node
from mailspur.search import ranking
from mailspur.search.answer import FIRST_SCREEN, MOST_COUNTED, Answer, Paging
from mailspur.search.hits import Hit
from mailspur.search.near import NearMatches
from mailspur.search.proposals import explain_no_match
from mailspur.search.ranking import Scorer
from mailspur.search.resolve import ResolvedQuery

# Bulk mail is sorted out of a walk in batches, and after so many SQLite is quicker at skipping it.
_SORTED_AT_ONCE = 20
_MOST_BATCHES_SORTED = 10


def search_messages(
    index: Index, query: ResolvedQuery, page: Paging, *, by_date: bool, fold_threads: bool
) -> Answer[Hit]:
    """Top hits, then the other matches newest first, then near matches if there is room."""
    plan = QueryPlan(index, MESSAGES, query.tree, query.scope)
    scorer = ranking.scorer_for(query.sought)
    conversations = _Conversations(index, scorer, is_folding=fold_threads)

    # `tee` keeps what the walk has found, so that a later step can go over it again.
    matches, matches_again = tee(plan.walk())
    ordered, top = _with_top_hits(plan, conversations, matches, page, None if by_date else scorer)
    if not by_date and any(not match.is_barely_begun for match in query.sought):
        ordered = _with_people_before_bulk(plan, conversations, ordered, matches_again)

    shown = page.of(ordered)
    answer = Answer(conversations.hits(plan, shown), more=len(ordered) > page.end)
    for hit, seq in zip(answer.hits, shown):
        hit.top_hit = seq in top
    if room := page.room_for_near(len(ordered)):
        near = NearMatches(plan, query)
        for seq in conversations.first_of_each(near.best_first(), room, besides=ordered):
            answer.near += conversations.hits(near.plan_for(seq), [seq])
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
    thread = lookups.thread_of(index, index.message(id).seq)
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
    plan: QueryPlan,
    conversations: _Conversations,
    matches: Iterator[int],
    page: Paging,
    scorer: Scorer | None,
) -> tuple[list[int], list[int]]:
    """The rows up to the end of the page, and which of them were lifted above newer ones."""
    # Top hits are chosen among the same candidates on every page, so that no page repeats another.
    recent = list(islice(matches, ranking.RECENT_CANDIDATES + 1))
    newest_first = conversations.first_of_each(chain(recent, matches), page.wanted)
    if not scorer or len(newest_first) < 2:
        return newest_first, []
    top = conversations.first_of_each(ranking.best_first(plan, scorer, recent), ranking.TOP_HITS)
    if top == newest_first[: ranking.TOP_HITS]:
        return newest_first, []
    return [*top, *conversations.first_of_each(newest_first, page.wanted, besides=top)], top


def _with_people_before_bulk(
    plan: QueryPlan, conversations: _Conversations, ordered: list[int], matches: Iterator[int]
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
        _without_bulk(plan, matches), len(bulk_rows), besides=screen
    )
    known = contacts.written_to_among(plan.index, pushed_off)
    promoted = [seq for seq in pushed_off if seq in known]
    demoted = bulk_rows[len(bulk_rows) - len(promoted) :]
    screen = [seq for seq in screen if seq not in demoted] + promoted
    return [*screen, *conversations.first_of_each(ordered, len(ordered), besides=screen)]


def _without_bulk(plan: QueryPlan, matches: Iterator[int]) -> Iterator[int]:
    """The walk that is under way often spares a second, which can be slow to start."""
    for _ in range(_MOST_BATCHES_SORTED):
        batch = list(islice(matches, _SORTED_AT_ONCE))
        if not batch:
            return
        bulk = lookups.bulk_among(plan.index, batch)
        yield from (seq for seq in batch if seq not in bulk)
    yield from plan.walk(without_bulk=True)


# One row for each conversation, as the launchers show, and which of its messages that opens


class _Claim(IntEnum):
    """Why a message matches, the best reason first."""

    SENDER = auto()  # The words name the person who wrote it.
    OWN_WORDS_OR_FILES = auto()
    HEADERS_AND_A_FILE = auto()  # Every reply inherits the subject: this may be the next version,
    HEADERS = auto()  # and this may only say "Thanks".
    AUTOMATIC = auto()
    QUOTATION = auto()


class _Conversations:
    """Which messages share a row. Unless `is_folding`, each message has a row of its own."""

    def __init__(self, index: Index, scorer: Scorer | None, *, is_folding: bool) -> None:
        self._index = index
        self._scorer = scorer
        self._is_folding = is_folding
        self._members: dict[int, list[int]] = {}

    def first_of_each(
        self, seqs: Iterable[int], most: int, *, besides: Sequence[int] = ()
    ) -> list[int]:
        """The first message of each conversation, other than the conversations of `besides`."""
        self._look_up(besides)
        seen = {member for seq in besides for member in self._members[seq]}
        firsts: list[int] = []
        seqs = iter(seqs)
        while batch := list(islice((seq for seq in seqs if seq not in seen), most - len(firsts))):
            self._look_up(batch)
            for seq in batch:
                if seq not in seen:
                    seen.update(self._members[seq])
                    firsts.append(seq)
        return firsts

    def hits(self, plan: QueryPlan, seqs: list[int]) -> list[Hit]:
        """In place of each of these matches, the message that the row of its conversation opens."""
        index = self._index
        self._look_up(seqs)
        hits = {message.seq: Hit.of(message) for message in index.messages(seqs)}
        shared = {seq: self._members[seq] for seq in seqs if len(self._members[seq]) > 1}
        if shared:
            members = lookups.members(index, chain.from_iterable(shared.values()))
            newest_first = [members[seq] for seq in plan.walk([*members])]
            matches = _likeliest_first(plan, newest_first, self._scorer)
            for seq, thread in shared.items():
                in_thread = set(thread)
                found = [match for match in matches if match.seq in in_thread]
                hits[seq] = _hit(index, [members[each] for each in thread], found)
        return list(hits.values())

    def _look_up(self, seqs: Sequence[int]) -> None:
        unknown = [seq for seq in seqs if seq not in self._members]
        if not unknown:
            return
        tied = lookups.in_conversations(self._index, unknown) if self._is_folding else set()
        for seq in unknown:
            if seq not in self._members:
                members = lookups.thread_of(self._index, seq) if seq in tied else [seq]
                self._members.update(dict.fromkeys(members, members))


def _hit(index: Index, thread: list[Member], found: list[Member]) -> Hit:
    # What was thrown away, an abandoned draft too, counts only if the search itself found it.
    kept = [member for member in thread if not member.is_discarded] + found
    said = [member for member in kept if not member.is_draft] or kept
    latest = max(said, key=_recency)
    to_answer = max([member for member in said if not member.is_automatic] or said, key=_recency)
    with_files = next((member for member in found if member.has_files), found[0])
    unread = sorted({member.id for member in said if member.unread})
    parts = [found[0], latest, to_answer, with_files]
    message, last, answered, carrier = index.messages([member.seq for member in parts])
    return Hit(message, last, answered, carrier, unread, len(thread))


def _recency(member: Member) -> tuple[int, int]:
    return member.date, member.seq


def _likeliest_first(
    plan: QueryPlan, newest_first: list[Member], scorer: Scorer | None
) -> list[Member]:
    """By their claim, then newest first. Unsent drafts come last."""
    index, seqs = plan.index, [member.seq for member in newest_first]
    replies = {member.seq for member in newest_first if member.is_reply}
    with_files = [member.seq for member in newest_first if member.has_files]
    saying: set[int] = set()
    quoting: set[int] = set()
    for words in filter(None, map(_words_of_a_body, plan.clauses if replies else [])):
        said = fulltext.said_in_reply(index, words, seqs)
        only_in_body = fulltext.only_in_body(index, words, seqs)
        saying |= said | only_in_body | fulltext.in_files(index, plan.corpus, words, with_files)
        quoting |= (only_in_body & replies) - said
    from_that_person = set()
    if scorer:
        features = lookups.features(index, seqs)
        from_that_person = {seq for seq in seqs if scorer.names_sender(features[seq])}

    def order(member: Member) -> tuple[bool, _Claim, int]:
        if scorer and member.is_automatic:  # A bounce holds all of the message, files included.
            claim = _Claim.AUTOMATIC
        elif member.seq in from_that_person:
            claim = _Claim.SENDER
        elif member.seq in quoting:  # If all do, the oldest is the one that brought it in.
            return member.is_draft, _Claim.QUOTATION, member.date
        elif member.seq in saying:
            claim = _Claim.OWN_WORDS_OR_FILES
        elif scorer and member.has_files:
            claim = _Claim.HEADERS_AND_A_FILE
        else:
            claim = _Claim.HEADERS
        return member.is_draft, claim, 0

    return sorted(newest_first, key=order)


def _words_of_a_body(clause: Node) -> Node | None:
    """Any of the words that a clause seeks, and that a quotation could hold."""
    matches = [match for match in tree.matches_in(clause) if match.may_be_in(Column.BODY)]
    return tree.combine(Logic.OR, [match for match in matches if not match.is_barely_begun])
