"""What is asked before the data is removed."""

from __future__ import annotations

from pathlib import Path

from mailspur.errors import Notice
from mailspur.launcher.actions.upkeep import REMOVE_BUT_DRAFTS, REMOVE_WITH_DRAFTS
from mailspur.launcher.upkeep import lines
from mailspur.launcher.upkeep.lines import Line, Page
from mailspur.sync.status import obstacle_to_building
from mailspur.text import display
from mailspur.upkeep import belongings, removal
from mailspur.upkeep.belongings import Belongings

_QUESTION = "Before You Remove"
_ANSWERS = "Remove"


def page() -> Page:
    """The question comes first, so that a second Return removes nothing."""
    removal.require_removable()
    found = belongings.find()
    listed = [_question(found)]
    if found.index and (obstacle := obstacle_to_building()):
        message = f"The index could not be built again. {obstacle.message}"
        listed.append(lines.of_notice(Notice(obstacle.code, message, obstacle.hint), _QUESTION))
    return Page(listed + _answers(found.drafts))


def _question(found: Belongings) -> Line:
    total = _size(found.index + found.cache + found.state)
    detail = (
        f"Index {_size(found.index)}, cache {_size(found.cache)}, "
        f"log and state {_size(found.state)}. Your mail is not touched. Escape cancels."
    )
    return Line("question", _QUESTION, f"Remove {total} of Mailspur’s data?", detail, "warning")


def _answers(drafts: list[Path]) -> list[Line]:
    if not drafts:
        return [lines.of_action(REMOVE_BUT_DRAFTS, _ANSWERS, detail="You have no drafts.")]
    these = f"{display.count(len(drafts), 'draft')} ({_size(drafts)}), waiting, sent or discarded"
    return [
        lines.of_action(REMOVE_BUT_DRAFTS, _ANSWERS, detail=f"Keeps {these}."),
        lines.of_action(REMOVE_WITH_DRAFTS, _ANSWERS, detail=f"Deletes for good {these}."),
    ]


def _size(paths: list[Path]) -> str:
    return display.size(belongings.size(paths))
