"""Removing Mailspur's data. Mail's own store is never touched."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path

from mailspur import settings
from mailspur.drafts.listing import drafts_folder
from mailspur.sync import background, caches
from mailspur.system import disk, places
from mailspur.text import display
from mailspur.upkeep import belongings, removal_mark

_PRIVATE = 0o700


def remove(*, with_drafts: bool) -> str:
    """Returns what to tell the user."""
    require_removable()
    # While "start" is held, no keystroke starts another sync.
    with disk.lock("start"), disk.lock("drafts"):
        background.end_processes()
        for launcher_cache in caches.launcher_caches():
            removal_mark.leave_in(launcher_cache)
        # From here on the mark holds. A resident process may have started just before.
        if belongings.is_our_lock(sync_lock := Path(settings.home(), "sync.lock")):
            sync_lock.unlink(missing_ok=True)
        background.end_processes()
        disk.remove_unfinished(Path(drafts_folder()))

        caches.clear_misplaced()
        found = belongings.find()
        drafts = found.drafts + found.with_drafts if with_drafts or not found.drafts else []
        doomed = found.index + found.cache + drafts + found.state
        freed = belongings.size(doomed)
        for path in doomed:
            path.unlink(missing_ok=True)
    _remove_empty_folders(with_drafts=with_drafts)

    summary = f"Removed Mailspur’s data ({display.size(freed)})."
    if found.drafts and not with_drafts:
        summary += f" Kept {display.count(len(found.drafts), 'draft')} in {drafts_folder()}."
    if os.path.exists(places.guarded_index()):
        summary += f" A guarded index stays: empty {settings.HOME.called()} to remove it too."
    elif places.obstacle():
        summary += " A guarded index could not be looked for, without Full Disk Access."
    return summary


def require_removable() -> None:
    """A guarded index that cannot be reached would stay, and its user believe it gone."""
    if places.has_index():
        places.require_reach()


def _remove_empty_folders(*, with_drafts: bool) -> None:
    folders = belongings.folders(of_drafts=with_drafts)
    home = Path(settings.home())
    # Mailspur makes its folder private. One that is not was made by the user.
    if stat.S_IMODE(home.stat().st_mode) == _PRIVATE:
        folders.append(home)
    for folder in folders:
        with suppress(OSError):  # It is missing, or holds something that is not ours.
            folder.rmdir()
