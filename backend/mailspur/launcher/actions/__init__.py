"""Everything that a launcher can do. An action is one entry in one of this package's tables."""

from __future__ import annotations

from mailspur.launcher.actions import on_files, on_messages, reading
from mailspur.launcher.actions.action import Action, Job, Kind, Outcome, unknown
from mailspur.launcher.actions.on_drafts import ON_DRAFTS, TOWARDS_DRAFTS
from mailspur.launcher.actions.on_file_sets import ON_FILE_SETS
from mailspur.launcher.actions.remedies import REMEDIES
from mailspur.launcher.actions.upkeep import IN_UPKEEP_LISTS, UPKEEP

__all__ = [
    "ALL",
    "BY_NAME",
    "ON_DRAFTS",
    "ON_FILES",
    "ON_FILE_SETS",
    "ON_MESSAGES",
    "UPKEEP",
    "Action",
    "Job",
    "Kind",
    "Outcome",
    "named",
    "unknown",
]

ON_MESSAGES: tuple[Action, ...] = (*on_messages.ON_MESSAGES, *reading.ON_MESSAGES)
ON_FILES: tuple[Action, ...] = (*on_files.ON_FILES, *reading.ON_FILES)
ALL = (
    *ON_MESSAGES,
    *ON_FILES,
    *ON_FILE_SETS,
    *ON_DRAFTS,
    *TOWARDS_DRAFTS,
    *IN_UPKEEP_LISTS,
    *dict.fromkeys([*UPKEEP, *(remedy.action for remedy in REMEDIES)]),
)
BY_NAME = {action.name: action for action in ALL}


def named(name: str) -> Action:
    if name not in BY_NAME:
        raise unknown("action", name)
    return BY_NAME[name]
