"""Looking after Mailspur itself, and the remedies of notices."""

from __future__ import annotations

from mailspur.handoff import apps
from mailspur.launcher.screen import Outcome, Request
from mailspur.maintenance import chores, removal
from mailspur.sync import background, guarding

_PANES = {
    "Full Disk Access": apps.FULL_DISK_ACCESS_PANE,
    "Automation": apps.AUTOMATION_PANE,
    "Accessibility": apps.ACCESSIBILITY_PANE,
    "Files & Folders": apps.FILES_AND_FOLDERS_PANE,
}


def refresh(_: Request) -> Outcome:
    return Outcome(chores.refresh())


def rebuild(_: Request) -> Outcome:
    return Outcome(chores.rebuild())


def force_sync(_: Request) -> Outcome:
    background.start_sync(force=True)
    return Outcome("Syncing anyway. Results will say what is in doubt.")


def edit_equivalents(_: Request) -> Outcome:
    chores.edit_equivalents()
    return Outcome()


def open_log(_: Request) -> Outcome:
    return Outcome(chores.open_log())


def open_data_folder(_: Request) -> Outcome:
    return Outcome(chores.open_data_folder())


def open_pane(request: Request) -> Outcome:
    """The value names a pane of System Settings."""
    apps.open_item(_PANES[request.value])
    return Outcome()


def open_index(_: Request) -> Outcome:
    return Outcome(guarding.move_to_open())


def guard_index(_: Request) -> Outcome:
    return Outcome(guarding.move_behind_guard())


def remove_but_drafts(_: Request) -> Outcome:
    return Outcome(removal.remove(with_drafts=False))


def remove_with_drafts(_: Request) -> Outcome:
    return Outcome(removal.remove(with_drafts=True))
