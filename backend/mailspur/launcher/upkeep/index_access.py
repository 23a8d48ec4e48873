"""Who can read the index, and the row that changes it."""

from __future__ import annotations

from mailspur.launcher.actions.upkeep import GUARD_INDEX, OPEN_INDEX
from mailspur.launcher.upkeep import lines
from mailspur.launcher.upkeep.lines import Line, Page
from mailspur.sync import guarding
from mailspur.system import places
from mailspur.system.places import IndexState

_QUESTION = "Index Access"
_ANSWER = "Change"


def page() -> Page:
    """The question comes first, so that a second Return moves nothing."""
    places.require_reach()
    if places.state() is IndexState.OPEN:
        guarding.require_default_folders()
        title = "Keep the index from other programs?"
        detail = "An assistant or a terminal that lacks Full Disk Access can then no longer search."
        answer = GUARD_INDEX
    else:
        is_open_now = places.state() is IndexState.UNMOVED
        title = "Leave the index open?" if is_open_now else "Let any program read the index?"
        detail = f"{guarding.WHO_CAN_READ.message} {guarding.WHO_CAN_READ.hint}"
        answer = OPEN_INDEX
    question = Line("question", _QUESTION, title, f"{detail} Escape cancels.", "warning")
    return Page([question, lines.of_action(answer, _ANSWER)])
