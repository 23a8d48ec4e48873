"""What the lists of upkeep are made of."""

from __future__ import annotations

from dataclasses import dataclass

from mailspur.errors import Notice
from mailspur.launcher import rows
from mailspur.launcher.actions import Action
from mailspur.launcher.actions.remedies import remedy_for
from mailspur.launcher.actions.upkeep import REBUILD, REFRESH
from mailspur.search.mailbox_names import starts_words
from mailspur.text.folding import words

# A search cures these by itself, so they have no remedy there. These lists start nothing unasked.
_DONE_BY_A_SEARCH = {"damaged_index": REBUILD, "reading_attachments": REFRESH}


@dataclass
class Line:
    key: str  # The same at each reload, so that the selection stays on it.
    section: str
    title: str
    detail: str
    icon: str
    action: Action | None = None  # What Return does. With none, it shows the line in full.
    value: str = ""  # The action's.

    @property
    def in_full(self) -> str:
        return f"{self.title}\n\n{self.detail}"


@dataclass
class Page:
    lines: list[Line]
    syncing: bool = False  # Whether a launcher should ask again soon.


def of_action(action: Action, section: str, *, detail: str = "", value: str = "") -> Line:
    detail = detail or action.note
    return Line(action.name, section, action.title, detail, action.icon, action, value)


def of_notice(notice: Notice, section: str) -> Line:
    row = rows.notice_row(notice)
    action = action_for(notice.code)
    return Line(notice.code, section, notice.message, row.notice.hint, row.icon, action)


def action_for(code: str) -> Action | None:
    if remedy := remedy_for(code):
        return remedy.action
    return _DONE_BY_A_SEARCH.get(code)


def matching(lines: list[Line], typed: str) -> list[Line]:
    """Those that are named by what is typed come first, so that Return takes the one meant."""
    starts = words(typed)
    if not starts:
        return lines
    named = [line for line in lines if starts_words(starts, words(line.title))]
    named.sort(key=lambda line: not starts_words(starts[:1], words(line.title)[:1]))
    return named + [
        line
        for line in lines
        if line not in named
        and starts_words(starts, words(f"{line.section} {line.title} {line.detail}"))
    ]
