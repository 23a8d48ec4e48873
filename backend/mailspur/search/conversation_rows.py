"""One row for each conversation, as the launchers show, and which of its messages that opens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto

from mailspur.index import fulltext, lookups
from mailspur.index.conversations import Standing
from mailspur.index.lookups import Claimant
from mailspur.index.matches import Matches
from mailspur.index.matching import QueryPlan, bounds_of
from mailspur.index.reader import Index
from mailspur.query import tree
from mailspur.query.tree import Column, Logic, Node
from mailspur.search.hits import Hit
from mailspur.search.listed import Listed
from mailspur.search.ranking import Ranking


class _Claim(IntEnum):
    """Why a message matches, the best reason first."""

    SENDER = auto()  # The words name the person who wrote it.
    OWN_WORDS_OR_FILES = auto()
    HEADERS_AND_A_FILE = auto()  # Every reply inherits the subject: this may be the next version,
    HEADERS = auto()  # and this may only say "Thanks".
    AUTOMATIC = auto()
    QUOTATION_OR_SIGNATURE = auto()


class ConversationRows:
    """Which matches of a plan share a row. Unless `is_folding`, each has a row of its own."""

    def __init__(self, plan: QueryPlan, ranking: Ranking, *, is_folding: bool) -> None:
        self._met = plan.met
        self._ranking = ranking
        self._is_folding = is_folding

    def first_of_each(
        self, seqs: Iterable[int], most: int, *, besides: Sequence[int] = ()
    ) -> list[int]:
        """The first message of each conversation, other than the conversations of `besides`."""
        seen = set(map(self._row_of, besides))
        firsts = []
        for seq in seqs if most else ():
            if (row := self._row_of(seq)) not in seen:
                seen.add(row)
                firsts.append(seq)
                if len(firsts) == most:
                    break
        return firsts

    def hits(self, matches: Matches, seqs: list[int]) -> list[Hit]:
        """In place of each of these matches, the message that the row of its conversation opens."""
        index = matches.plan.index
        rows = [*map(self._row_of, seqs)]
        standings = lookups.standings(index, rows if self._is_folding else [])
        conversations = matches.in_conversations(standings)
        by_row = defaultdict(list)
        for seq, match in lookups.claimants(index, conversations).items():
            by_row[conversations[seq]].append(match)
        rivals = [found for found in by_row.values() if len(found) > 1]
        _put_likeliest_first(matches.plan, rivals, self._ranking)
        alone = index.messages([seq for seq, row in zip(seqs, rows) if row not in by_row])
        hits = {self._row_of(message.seq): Hit.of(message) for message in alone}
        bounds = bounds_of(matches.plan.clauses, matches.plan.scope)
        for row, found in by_row.items():
            hits[row] = _hit(index, row, standings[row], found, bounds)
        return [hits[row] for row in rows]

    def _row_of(self, seq: int) -> int:
        return self._met[seq].shared if self._is_folding else seq


def _hit(
    index: Index, conversation: int, standing: Standing, found: list[Claimant], bounds: str
) -> Hit:
    if any(match.is_discarded for match in found):
        members = lookups.members(index, conversation)
        standing = Standing.of(members, [match.seq for match in found])
    with_files = next((match for match in found if match.has_files), found[0])
    parts = [found[0].seq, standing.latest, standing.to_answer, with_files.seq]
    message, latest, to_answer, carrier = index.messages(parts)
    listed = Listed(lookups.lots(index, conversation, bounds))
    return Hit(message, latest, to_answer, carrier, listed, standing.size)


def _put_likeliest_first(plan: QueryPlan, rivals: list[list[Claimant]], ranking: Ranking) -> None:
    """Sort each conversation's matches by claim, then newest first. Unsent drafts come last."""
    matches = [match for found in rivals for match in found]
    saying, quoting = _saying_and_quoting(plan, matches)
    senders = {match.sender for match in matches}
    named = set(filter(ranking.names_sender, senders))

    def order(match: Claimant) -> tuple[bool, _Claim, int, str]:
        # A bounce holds all of the message, files included.
        if ranking.word_count and match.is_automatic:
            claim = _Claim.AUTOMATIC
        elif match.sender in named:
            claim = _Claim.SENDER
        elif match.seq in quoting:  # If all do, the oldest is the one that brought it in.
            return match.is_draft, _Claim.QUOTATION_OR_SIGNATURE, match.date, match.id
        elif match.seq in saying:
            claim = _Claim.OWN_WORDS_OR_FILES
        elif ranking.word_count and match.has_files:
            claim = _Claim.HEADERS_AND_A_FILE
        else:
            claim = _Claim.HEADERS
        return match.is_draft, claim, -match.date, match.id

    for found in rivals:
        found.sort(key=order)


def _saying_and_quoting(plan: QueryPlan, matches: list[Claimant]) -> tuple[set[int], set[int]]:
    """Those with a word in their own text or files, and those with one that they only borrow."""
    index = plan.index
    borrowing = {match.seq for match in matches if match.has_own_text}
    with_files = {match.seq for match in matches if match.has_files}
    saying: set[int] = set()
    quoting: set[int] = set()
    for clause in plan.clauses if borrowing else []:
        if words := _words_of_a_body(clause):
            said = fulltext.in_own_text(index, words, borrowing)
            unsaid = {match.seq for match in matches} - said
            outside = fulltext.outside_body(index, words, unsaid)
            only_in_body = unsaid - outside
            if words is not clause:  # It may match without them, as by its date.
                only_in_body = fulltext.holding(index, plan.corpus, words, only_in_body)
            in_files = fulltext.in_files(index, plan.corpus, words, outside & with_files)
            saying |= said | only_in_body | in_files
            quoting |= only_in_body & borrowing
    return saying, quoting


def _words_of_a_body(clause: Node) -> Node | None:
    """Any of the words that a clause seeks, and that a quotation could hold."""
    matches = [match for match in tree.matches_in(clause) if match.may_be_in(Column.BODY)]
    return tree.combine(Logic.OR, [match for match in matches if not match.is_barely_begun])
