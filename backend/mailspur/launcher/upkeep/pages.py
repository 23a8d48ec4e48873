"""Which function makes which list."""

from __future__ import annotations

from mailspur.launcher.actions import unknown
from mailspur.launcher.actions.upkeep import CHECK_MAC, INDEX_ACCESS, REMOVE
from mailspur.launcher.upkeep import checks, index_access, lines, overview, question
from mailspur.launcher.upkeep.lines import Page
from mailspur.system.log import explain

_OPENED_BY = {
    CHECK_MAC.name: checks.page,
    INDEX_ACCESS.name: index_access.page,
    REMOVE.name: question.page,
}


def first() -> Page:
    return overview.page()


def opened_by(action: str) -> Page:
    if action not in _OPENED_BY:
        raise unknown("list", action)
    try:
        return _OPENED_BY[action]()
    except Exception as error:  # noqa: BLE001 - Alfred has no other way to show it from a check
        return Page([lines.of_notice(explain(error), "Failed")])
