"""Carrying out an action or a remedy that a launcher names."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.handoff.system import FULL_DISK_ACCESS_PANE, open_item
from mailspur.tasks import act
from mailspur.tasks.log import log_path

# These bring up a window, which is answer enough.
_SHOWING: dict[str, Callable[[str], object]] = {
    "open": act.open_message,
    "reveal": lambda path: open_item(path, "-R"),
    "grant-access": lambda _: open_item(FULL_DISK_ACCESS_PANE),
    "open-log": lambda _: open_item(log_path()),
}


def perform(name: str, target: str, value: str) -> str:
    """Returns what to tell the user, if anything."""
    _SHOWING[name](target)
    return ""
