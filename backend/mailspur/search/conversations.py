"""One row for each conversation, as the launchers show, and which of its messages that opens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import chain, islice

from mailspur.index import fulltext, lookups
from mailspur.index.lookups import Member
from mailspur.index.matching import QueryPlan
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.tree import Column, Logic, Node
from mailspur.search.hits import Hit
from mailspur.search.ranking import Scorer


class _Claim(IntEnum):
    """Why a message matches, the best reason first."""

    SENDER = auto()  # The words name the person who wrote it.
    OWN_WORDS_OR_FILES = auto()
    HEADERS_AND_A_FILE = auto()  # Every reply inherits the subject: this may be the next version,
    HEADERS = auto()  # and this may only say "Thanks".
    AUTOMATIC = auto()
    QUOTATION = auto()


class Conversations:
    """Which messages share a row. Unless `is_folding`, each message has a row of its own."""

    def __init__(self, index: Index, scorer: Scorer | None, *, is_folding: bool) -> None:
        self._index = index
        self._scorer = scorer
        self._is_folding = is_folding
        self._members: dict[int, list[int]] = {}

    def first_of_each(
        self, seqs: Iterable[int], most: int, *, after: Sequence[int] = ()
    ) -> list[int]:
        """The first message of each conversation, except those that already have a row `after`."""
        self._look_up(after)
        seen = {member for seq in after for member in self._members[seq]}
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
