"""The small jobs of upkeep. Each returns what to tell the user, if anything."""

from __future__ import annotations

import os

from mailspur import settings
from mailspur.errors import MailspurError
from mailspur.handoff.programs import open_item
from mailspur.sync import background
from mailspur.sync.status import obstacle_to_building
from mailspur.system import places
from mailspur.system.log import log_path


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


def open_log() -> str:
    if not os.path.exists(log_path()):
        return "There is no log: nothing has been written to it."
    open_item(log_path())
    return ""


def open_data_folder() -> str:
    if not os.path.isdir(settings.home()):
        return f"There is no data folder. A search makes it at {settings.home()}."
    open_item(settings.home())
    return ""


def _require_store(refusal: str) -> None:
    if obstacle := obstacle_to_building():
        raise MailspurError(obstacle.code, f"{refusal} {obstacle.message}", obstacle.hint)
