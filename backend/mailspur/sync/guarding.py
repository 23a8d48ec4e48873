"""Moving the index behind macOS's guard, and out again.

The index is copied, and the original then deleted. A rename would fail between disks, and would
leave any program that has the file open reading it behind the guard. While there are two, the
guarded one counts, so a move can be killed at any point and the next sync tidies up.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailspur import settings
from mailspur.applemail import access
from mailspur.errors import MailspurError, Notice
from mailspur.index import storage
from mailspur.index.ownership import is_ours
from mailspur.sync import background, caches
from mailspur.system import disk, guard_checks, places
from mailspur.system.places import IndexState

WHO_CAN_READ = Notice(
    "open_index",
    "Any program that you run can read an open index, and piece your mail together from it.",
    "So can anyone who has your backups.",
)


def settle() -> None:
    """Put the index behind the guard, if it belongs there. The caller holds the write lock."""
    if places.state() is IndexState.OPEN or not places.has_disk_access():
        return
    places.make_guarded_folder()
    guard_checks.run_if_due()
    unguarded = places.unguarded_index()
    if places.state() is IndexState.UNMOVED:
        storage.copy(unguarded, to=places.guarded_index())
    if not places.is_signposted() and is_ours(unguarded):
        _remove_error_notes()
        storage.replace_with_signpost(unguarded)
    places.choice_mark().unlink(missing_ok=True)


def move_behind_guard() -> str:
    """Returns what to tell the user."""
    require_default_folders()
    access.require(settings.MAIL_ROOT.path())
    with _ahead_of_syncs():
        # Before the mark goes, so that an index that cannot be guarded stays open and usable.
        places.make_guarded_folder()
        places.choice_mark().unlink(missing_ok=True)
        settle()
        caches.clear_misplaced()
    return summary()


def move_to_open() -> str:
    """Returns what to tell the user, who has been shown `WHO_CAN_READ`."""
    if places.state() is IndexState.OPEN:
        return summary()
    places.require_reach()
    guarded, unguarded = places.guarded_index(), places.unguarded_index()
    with _ahead_of_syncs():
        if os.path.exists(guarded):
            storage.copy(guarded, to=unguarded)
            places.choice_mark().touch()
            os.unlink(guarded)  # First, or a kill could leave it counting but without its log.
            storage.remove(guarded)
        else:
            _remove_error_notes()
            places.choice_mark().touch()
            if places.is_signposted():
                storage.remove(unguarded)
        caches.clear_misplaced()
    return summary()


def require_default_folders() -> None:
    if places.state() is IndexState.OPEN and (setting := places.setting_that_opens()):
        raise MailspurError(
            "bad_setting",
            f"The index is open, because {setting.called()} is not the default.",
            "Empty that setting to have a guarded index. One that is in another Data Folder stays "
            "there until you remove it.",
        )


def summary() -> str:
    subject = "The index is" if places.has_index() else "The index will be"
    if places.state() is IndexState.GUARDED:
        return f"{subject} guarded, in Mail’s folder: reading there takes Full Disk Access."
    if places.state() is IndexState.UNMOVED:
        return f"{subject} open, until the next sync that has Full Disk Access guards it."
    return f"{subject} open: any program that you run can read it."


@contextmanager
def _ahead_of_syncs() -> Iterator[None]:
    """Hold the write lock. A sync may keep it for many minutes, so it is stopped and resumed."""
    with disk.lock("start"):
        was_syncing = background.is_writing()
        if was_syncing:
            background.end_processes()
        with disk.lock("write"):
            yield
    if was_syncing:
        background.start_sync()


def _remove_error_notes() -> None:
    """An earlier release may have quoted the mail in them."""
    for name in caches.ERROR_NOTES:
        Path(settings.home(), name).unlink(missing_ok=True)
