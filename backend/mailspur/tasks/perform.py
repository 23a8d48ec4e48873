"""Carrying out an action or a remedy that a launcher names."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.handoff.system import FULL_DISK_ACCESS_PANE, open_item
from mailspur.index.records import File
from mailspur.tasks import act, attachments
from mailspur.tasks.choices import NO_FLAG
from mailspur.tasks.log import log_path


def _save(id: str, _: str) -> str:
    saved = attachments.save(id)
    return " ".join([saved.summary, *(notice.message for notice in saved.notices)])


# These bring up a window, which is answer enough.
_SHOWING: dict[str, Callable[[str], object]] = {
    "open": act.open_message,
    "reply": lambda id: act.respond(id, "reply"),
    "reply-all": lambda id: act.respond(id, "reply-all"),
    "forward": lambda id: act.respond(id, "forward"),
    "open-file": attachments.open_file,
    "open-its-message": lambda id: act.open_message(id.partition(File.SEPARATOR)[0]),
    "reveal": lambda path: open_item(path, "-R"),
    "grant-access": lambda _: open_item(FULL_DISK_ACCESS_PANE),
    "open-log": lambda _: open_item(log_path()),
}
_REPORTING: dict[str, Callable[[str, str], str]] = {
    "save": _save,
    "copy-file": lambda id, _: attachments.copy_to_clipboard(id),
    "mark-read": lambda id, _: act.mark(id, read=True),
    "mark-unread": lambda id, _: act.mark(id, read=False),
    "flag": lambda id, color: act.flag(id, None if color == NO_FLAG else color),
    "move": lambda id, key: act.move(id, int(key)),
    "trash": lambda id, _: act.trash(id),
}


def perform(name: str, target: str, value: str) -> str:
    """Returns what to tell the user, if anything."""
    if name in _REPORTING:
        return _REPORTING[name](target, value)
    _SHOWING[name](target)
    return ""
