"""Where a search meets upkeep. This runs at every keystroke, so it imports none of the lists."""

from __future__ import annotations

from mailspur.index.reader import no_index
from mailspur.search.answer import Answer, Proposal, ProposalKind
from mailspur.system import places
from mailspur.upkeep import removal_mark

MARK = ">"
_HELP = "?"


def is_asked_for(query: str) -> bool:
    return query.lstrip().startswith(MARK)


def filter_in(query: str) -> str:
    return query.lstrip().removeprefix(MARK).strip()


def add_to_help(query: str, answer: Answer) -> None:
    if query.strip() == _HELP:
        detail = "The status, Check This Mac, Refresh, Rebuild, Index Access and Remove"
        answer.completions.insert(0, Proposal(ProposalKind.OPERATOR, f"{MARK} ", MARK, detail))


def keep_removed(query: str) -> None:
    """After a removal it takes a word to build the index: the way to `>` is an empty query."""
    if not query.strip() and removal_mark.holds() and not places.has_index():
        raise no_index()
