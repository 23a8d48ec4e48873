"""Moving the index behind macOS's guard, and out again.

The index is copied, and the original then deleted. A rename would fail between disks, and would
leave any program that has the file open reading it behind the guard. While there are two, the
guarded one counts, so a move can be killed at any point and the next sync tidies up.
"""

from __future__ import annotations

import os
from pathlib import Path

from mailspur import settings
from mailspur.applemail import access
from mailspur.errors import MailspurError, Notice
from mailspur.index import storage
from mailspur.index.ownership import is_ours
from mailspur.sync import background, caches
from mailspur.system import disk, guard_checks, places

WHO_CAN_READ = Notice(
    "open_index",
    "Any program that you run can read an open index, and piece your mail together from it.",
    "So can anyone who has your backups.",
)
# In the data folder. An earlier release may have quoted the mail in them.
_NOTES_OF_ERRORS = ("mailspur.log*", "sync.attempts.*", "sync.errors.*")


def settle() -> None:
    """Put the index behind the guard, if it belongs there. The caller holds the write lock."""
    if not (places.belongs_behind_guard() and places.has_disk_access()):
        return
    places.make_guarded_folder()
    guard_checks.run_if_due()
    if not places.is_guarded():
        storage.copy(places.open_index(), to=places.guarded_index())
    if not places.is_signposted() and is_ours(places.open_index()):
        for pattern in _NOTES_OF_ERRORS:
            for path in Path(settings.home()).glob(pattern):
                path.unlink(missing_ok=True)
        storage.replace_with_signpost(places.open_index())
    places.choice_mark().unlink(missing_ok=True)


def guard_index() -> str:
    """Returns what to tell the user."""
    require_default_folders()
    access.require(settings.MAIL_ROOT.path())
    with disk.lock("write"):
        places.make_guarded_folder()  # If this fails, the choice stands.
        places.choice_mark().unlink(missing_ok=True)
        settle()
        caches.clear_misplaced()
    return summary()


def require_default_folders() -> None:
    if (setting := places.setting_that_opens()) and not places.is_guarded():
        raise MailspurError(
            "bad_setting",
            f"The index is open, because {setting.called()} is not the default.",
            "Empty that setting to have a guarded index. One that is in another Data Folder stays "
            "there until you remove it.",
        )


def open_index() -> str:
    """Returns what to tell the user, who has been shown `WHO_CAN_READ`."""
    with disk.lock("write"):
        index = places.reachable_index()
        was_guarded = places.is_guarded()
        if was_guarded and os.path.exists(index):
            storage.copy(index, to=places.open_index())
        elif was_guarded and places.is_signposted():
            storage.remove(places.open_index())
        if places.has_default_home():
            places.choice_mark().touch()
        if was_guarded and os.path.exists(index):
            os.unlink(index)  # Before its log, without which it might not be whole.
            storage.remove(index)
        background.forget_failures()  # One may be that the index could not be guarded.
        caches.clear_misplaced()
    return summary()


def summary() -> str:
    if places.is_guarded():
        return "The index is guarded: it is in Mail’s folder, which takes Full Disk Access."
    if places.belongs_behind_guard():
        return "The index is open, until the next sync that has Full Disk Access guards it."
    return "The index is open: any program that you run can read it."
