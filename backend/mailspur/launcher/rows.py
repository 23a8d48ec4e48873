"""An answer as one ordered list of rows. Both launchers draw it as it is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Union

from mailspur.errors import Notice
from mailspur.index.records import File, Message
from mailspur.launcher.actions import ON_FILES, ON_MESSAGES, Action
from mailspur.launcher.actions.remedies import Remedy, remedy_for
from mailspur.model import TextEnum
from mailspur.search.answer import Answer, Proposal, ProposalKind
from mailspur.sync.freshness import CHECKING

# Any other notice is a warning.
_NOTICE_ICONS = {
    "no_access": "lock",
    CHECKING: "progress",
    "indexing": "progress",
    "reading_attachments": "progress",
    "damaged_index": "progress",
    "no_match": "search",
    "no_words": "search",
}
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


class Section(TextEnum):
    NEW_MAIL = "New Mail"
    TOP_HITS = "Top Hits"
    LATEST = "Latest"
    SUGGESTIONS = "Suggestions"
    STATUS = "Status"
    NEWEST_FIRST = "Newest First"
    NEAR = "Near Matches"


@dataclass
class ResultRow:
    section: Section
    result: Message | File
    icon: str
    actions: tuple[Action, ...]


@dataclass
class ProposalRow:
    section: Section
    proposal: Proposal
    icon: str


@dataclass
class NoticeRow:
    section: Section
    notice: Notice
    icon: str
    remedy: Remedy | None


@dataclass
class MoreRow:
    """The way to the next page."""

    total: str  # Empty until the matches have been counted.
    section: Section = Section.NEWEST_FIRST
    icon: str = "more"


Row = Union[ResultRow, ProposalRow, NoticeRow, MoreRow]


def arrange(answer: Answer, *, shows_sections: bool) -> list[Row]:
    """While new mail may be missing, the first row says so, where that mail would be."""
    checking = [notice for notice in answer.notices if notice.code == CHECKING]
    if not checking or answer.completions_first:
        return _arrange(answer, shows_sections=shows_sections)
    rest = replace(answer, notices=[notice for notice in answer.notices if notice not in checking])
    return [
        notice_row(checking[0], Section.NEW_MAIL),
        *_arrange(rest, shows_sections=shows_sections),
    ]


def _arrange(answer: Answer, *, shows_sections: bool) -> list[Row]:
    """Return is for the best result, so proposals and notices come after it.

    Where sections are shown they come after all the top hits, which stay under one heading.
    """
    results: list[Message | File] = [*answer.messages, *answer.files]
    asides = _asides(answer)
    near: list[Message | File] = [*answer.near_messages, *answer.near_files]
    near_rows: list[Row] = [_result_row(result, Section.NEAR) for result in near]
    if near and not results and not answer.completions_first:
        leading = len(near) if shows_sections else 1
        return [*near_rows[:leading], *asides, *near_rows[leading:]]
    top_hits = sum(result.top_hit for result in results)
    if answer.completions_first:
        leading = 0
    elif shows_sections and top_hits:
        leading = top_hits
    else:
        leading = 1 if asides else 0

    first_section = Section.TOP_HITS if top_hits else Section.LATEST
    rows: list[Row] = [_result_row(result, first_section) for result in results[:leading]]
    rows += asides
    rows += [_result_row(result, Section.NEWEST_FIRST) for result in results[leading:]]
    rows += near_rows
    if answer.more:
        rows.append(MoreRow(answer.total_label if answer.total else ""))
    return rows


def notice_row(notice: Notice, section: Section = Section.STATUS) -> NoticeRow:
    icon = _NOTICE_ICONS.get(notice.code, "warning")
    remedy = remedy_for(notice.code)
    if remedy and remedy.hint:
        notice = Notice(notice.code, notice.message, remedy.hint)
    return NoticeRow(section, notice, icon, remedy)


def _asides(answer: Answer) -> list[Row]:
    proposals = [*answer.completions, *answer.suggestions]
    notices = [notice for notice in answer.notices if notice.code != _SAID_BY_A_SUGGESTION]
    section = Section.SUGGESTIONS if proposals else Section.STATUS
    return [
        *(ProposalRow(section, proposal, _PROPOSAL_ICONS[proposal.kind]) for proposal in proposals),
        *(notice_row(notice, section) for notice in notices),
    ]


def _result_row(result: Message | File, section: Section) -> ResultRow:
    if isinstance(result, File):
        return ResultRow(section, result, f"file-{result.kind}", ON_FILES)
    return ResultRow(section, result, result.icon, ON_MESSAGES)
