"""What the workflow's Run Script does. What it returns is shown as a notification."""

from __future__ import annotations

from mailspur.handoff.system import FULL_DISK_ACCESS_PANE, open_item
from mailspur.tasks import act
from mailspur.tasks.log import log_path


def run(command: str, target: str, arguments: list[str]) -> str:
    if command == "grant-access":
        open_item(FULL_DISK_ACCESS_PANE)
    elif command == "open-log":
        open_item(log_path())
    else:
        act.open_message(target)
    return ""
