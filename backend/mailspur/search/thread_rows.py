"""What the row of a conversation stands for: the message that it opens, and the latest."""

from __future__ import annotations

from enum import IntEnum, auto
from itertools import chain

from mailspur.index import candidates, lookups
from mailspur.index.lookups import Member
from mailspur.index.matching import Plan
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.scoring import Scorer
from mailspur.query.tree import Column, Logic, Node
from mailspur.search.conversations import Conversations
from mailspur.search.hits import Hit


class _Claim(IntEnum):
    """Why a message matches, the best reason first."""

    SENDER = auto()  # The words name the person who wrote it.
    OWN_WORDS_OR_FILES = auto()
    HEADERS_AND_A_FILE = auto()  # Every reply inherits the subject: this may be the next version,
    HEADERS = auto()  # and this may only say "Thanks".
    AUTOMATIC = auto()
    QUOTATION = auto()


def messages_for(
    plan: Plan, conversations: Conversations, seqs: list[int], scorer: Scorer | None
) -> list[Hit]:
    """In place of each of these matches, the message that the row of its conversation opens."""
    index = plan.index
    shared = {
        seq: conversations.members(seq) for seq in seqs if len(conversations.members(seq)) > 1
    }
    rows = dict(zip(seqs, map(Hit.of, index.messages(seqs))))
    if shared:
        members = lookups.members(index, chain.from_iterable(shared.values()))
        matches = _likeliest_first(plan, [members[seq] for seq in plan.walk([*members])], scorer)
        for seq, thread in shared.items():
            in_thread = set(thread)
            found = [match for match in matches if match.seq in in_thread]
            rows[seq] = _row(index, [members[each] for each in thread], found)
    return list(rows.values())


def _row(index: Index, thread: list[Member], found: list[Member]) -> Hit:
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


def _likeliest_first(plan: Plan, newest_first: list[Member], scorer: Scorer | None) -> list[Member]:
    """By their claim, then newest first. Unsent drafts come last."""
    index, seqs = plan.index, [member.seq for member in newest_first]
    replies = {member.seq for member in newest_first if member.is_reply}
    with_files = [member.seq for member in newest_first if member.has_files]
    saying: set[int] = set()
    quoting: set[int] = set()
    for words in filter(None, map(_words_of_a_body, plan.clauses if replies else [])):
        said = candidates.said_in_reply(index, words, seqs)
        only_in_body = candidates.only_in_body(index, words, seqs)
        saying |= said | only_in_body | candidates.in_files(index, words, with_files)
        quoting |= (only_in_body & replies) - said
    from_that_person = set()
    if scorer:
        features = candidates.features(index, seqs)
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
