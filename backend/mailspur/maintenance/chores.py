"""A sync with the tidying that goes with it, and the small jobs that the user asks for in `mail >`.

Each of those jobs returns what to tell the user, if anything.
"""

from __future__ import annotations

import os

from mailspur import settings
from mailspur.documents.macos import remove_leftovers
from mailspur.drafts.folder import Shelf
from mailspur.errors import MailspurError
from mailspur.handoff import file_copies
from mailspur.handoff.apps import open_item
from mailspur.maintenance.removal import sweep_unfinished
from mailspur.search import equivalents
from mailspur.sync import background, run
from mailspur.sync.background import Task
from mailspur.sync.message_pass import Progress, no_progress
from mailspur.sync.status import obstacle_to_building
from mailspur.system import disk, locks, log, places


def sync(
    *,
    rebuild: bool = False,
    compact: bool = False,
    force: bool = False,
    wait: bool = True,
    progress: Progress = no_progress,
) -> int:
    """A `run.Sync` with the tidying that goes with it, which is done even if the sync fails."""
    try:
        return run.Sync(rebuild, compact, force, wait, progress, after_messages=_tidy).run()
    finally:
        sweep_unfinished()


def in_background(task: Task) -> None:
    """The body of the process that `background` starts."""
    background.stop_recording_errors()
    with log.carrying_on():
        if task is Task.TIDY:
            with locks.enrolled(), locks.hold("write"):
                run.compact_index(only_if_due=True)
                _tidy()
            sweep_unfinished()
        else:
            sync(
                rebuild=task is Task.REBUILD,
                force=task is Task.FORCED_SYNC,
                wait=False,
                progress=background.give_way,
            )


def _tidy() -> None:
    """None of this needs access to Mail, and a stray file must not keep mail from being indexed."""
    for chore in (_file_sent_drafts, _trim_copies, remove_leftovers):
        with log.carrying_on():
            chore()


def _file_sent_drafts() -> None:
    if os.path.lexists(Shelf.WAITING.path):
        from mailspur.drafts.sent import file_sent_drafts  # Slow to import.

        file_sent_drafts()


def _trim_copies() -> None:
    file_copies.asked_for().trim()
    file_copies.unasked().trim()


def refresh() -> str:
    _require_store("The index cannot be refreshed.")
    if background.is_writing():
        return "The index is already being updated."
    background.start_sync()
    return "Refreshing the index. You can search meanwhile."


def rebuild() -> str:
    if not places.has_index():
        _require_store("The index cannot be built.")
        background.start_sync()  # Unlike a rebuild, it can be searched as it grows.
        return "Building the index. You can search meanwhile."
    _require_store("The index cannot be rebuilt, so it is kept.")
    background.start_rebuild()
    return "Rebuilding the index. The old one serves until the new one is ready."


def _require_store(refusal: str) -> None:
    if obstacle := obstacle_to_building():
        raise MailspurError(obstacle.code, f"{refusal} {obstacle.message}", obstacle.hint)


def edit_equivalents() -> None:
    path = equivalents.own_file()
    if not path.exists():
        settings.make_home()
        disk.replace(path, equivalents.first_text().encode())
    open_item(str(path), "-t")


def open_log() -> str:
    if not os.path.exists(log.log_path()):
        return "There is no log: nothing has been written to it."
    open_item(log.log_path())
    return ""


def open_data_folder() -> str:
    if not os.path.isdir(settings.home()):
        return f"There is no data folder. A search makes it at {settings.home()}."
    open_item(settings.home())
    return ""
