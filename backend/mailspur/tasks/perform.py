"""Carrying out an action or a remedy that a launcher names."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.handoff.system import FULL_DISK_ACCESS_PANE, open_item
from mailspur.index.records import File
from mailspur.tasks import act, attachments
from mailspur.tasks.log import log_path

# These bring up a window, which is answer enough.
_SHOWING: dict[str, Callable[[str], object]] = {
    "open": act.open_message,
    "open-file": attachments.open_file,
    "open-its-message": lambda id: act.open_message(id.partition(File.SEPARATOR)[0]),
    "reveal": lambda path: open_item(path, "-R"),
    "grant-access": lambda _: open_item(FULL_DISK_ACCESS_PANE),
    "open-log": lambda _: open_item(log_path()),
}


def perform(name: str, target: str, value: str) -> str:
    """Returns what to tell the user, if anything."""
    if name == "save":
        saved = attachments.save(target)
        return " ".join([saved.summary, *(notice.message for notice in saved.notices)])
    if name == "copy-file":
        return attachments.copy_to_clipboard(target)
    _SHOWING[name](target)
    return ""
