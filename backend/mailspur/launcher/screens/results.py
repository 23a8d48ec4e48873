"""What searches of messages and of files share: when they count, and the order of their rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mailspur.index.reader import no_index
from mailspur.launcher.rows import notice_row, proposal_row
from mailspur.launcher.screen import SOON, WHILE_SYNCING, Request, Row, Screen
from mailspur.search.answer import Answer, ProposalKind
from mailspur.sync import background
from mailspur.sync.freshness import CHECKING
from mailspur.system import places

_PROPOSAL_ICONS = {
    ProposalKind.OPERATOR: "search",
    ProposalKind.SPELLING: "search",
    ProposalKind.PERSON: "person",
    ProposalKind.MAILBOX: "mailbox",
    ProposalKind.ACCOUNT: "account",
    ProposalKind.ANYWHERE: "trash",
}
# A suggestion says the same as this notice, and can be chosen.
_SAID_BY_A_SUGGESTION = "only_discarded"


def is_counted(request: Request) -> bool:
    """Counting the matches takes time, so it waits for a pause unless the count is always shown."""
    return request.has_room or request.pauses > 0


def keep_removed(query: str) -> None:
    """After a removal it takes a word to build the index: the way to `>` is an empty query."""
    if not query.strip() and background.was_removed() and not places.has_index():
        raise no_index()


def results_screen(
    request: Request, answer: Answer[Any], found: list[Row], people: Sequence[Row] = ()
) -> Screen:
    """`found` has a row for each of the answer's `rows`."""
    listed = _in_order(answer, found, people, has_sections=request.has_room)
    if found and (proposals := answer.completions + answer.suggestions):
        # Tab takes the first proposal from any row, except from that of another proposal.
        for row in listed:
            row.completion = row.completion or proposals[0].query
    screen = Screen(
        listed,
        is_search=True,
        has_more=answer.more,
        total=answer.total_label if answer.total else "",
        dates=answer.dates,
        accounts=answer.accounts,
    )
    if found and not is_counted(request):
        screen.again_after = SOON
    elif answer.syncing:
        screen.again_after = WHILE_SYNCING
    return screen


def _in_order(
    answer: Answer[Any], found: list[Row], people: Sequence[Row], *, has_sections: bool
) -> list[Row]:
    """Return is for the best result, so people, proposals and notices come after it.

    Under sections they come after all the top hits, which keep one heading. But an exact match in
    Trash is mentioned before any near match. And while new mail may be missing, the first row says
    so, where that mail would be.
    """
    checking, asides = _asides(answer)
    for row in people:
        row.section = "People"
    asides = [*people, *asides]
    top_hits = sum(hit.top_hit for hit in answer.hits)
    has_discarded = any(each.kind is ProposalKind.ANYWHERE for each in answer.suggestions)
    if answer.completions_first or (has_discarded and not answer.hits):
        leading = 0
    elif has_sections and (top_hits or not answer.hits):
        leading = top_hits or len(answer.near)
    else:
        leading = 1 if asides else 0

    for position, (row, hit) in enumerate(zip(found, answer.rows)):
        if hit.shortfall:
            row.section = "Near Matches"
        elif position < leading:
            row.section = "Top Hits" if top_hits else "Latest"
        elif position < answer.on_first_screen < len(answer.hits) and not answer.is_by_date:
            row.section = "Next Best"
        else:
            row.section = "Newest First"
    return [*checking, *found[:leading], *asides, *found[leading:]]


def _asides(answer: Answer[Any]) -> tuple[list[Row], list[Row]]:
    """The row that goes before all others, if there is one, and those that follow the best."""
    proposals = answer.completions + answer.suggestions
    section = "Suggestions" if proposals else "Status"
    first = []
    asides = [
        proposal_row(each.title, each.detail, _PROPOSAL_ICONS[each.kind], each.query, section)
        for each in proposals
    ]
    for notice in answer.notices:
        if notice.code == CHECKING and not answer.completions_first:
            first.append(notice_row(notice, "New Mail"))
        elif notice.code == "no_match" and answer.near:
            continue  # The mark on each near match says it.
        elif notice.code != _SAID_BY_A_SUGGESTION:
            asides.append(notice_row(notice, section))
    return first, asides
