"""Modules that a launcher needs now and then, and that are too heavy to import at each keystroke.

Between them they bring in `email`, `subprocess`, `hashlib` and the document readers. Each is
imported when one of its attributes is first used, so a table can call it in a lambda, and mypy
still checks the call.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING


class _DeferredModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self._name), attribute)


if TYPE_CHECKING:
    from mailspur import doctor
    from mailspur.drafts import completion, compose, deliver, folder, listing
    from mailspur.handoff import programs
    from mailspur.launcher.upkeep import pages
    from mailspur.messages import (
        actions,
        attachments,
        conversation,
        file_sets,
        file_text,
        highlights,
        links,
        picking,
        previews,
        read,
    )
    from mailspur.search import find
    from mailspur.sync import background, guarding
    from mailspur.upkeep import chores, removal
else:
    actions = _DeferredModule("mailspur.messages.actions")
    attachments = _DeferredModule("mailspur.messages.attachments")
    background = _DeferredModule("mailspur.sync.background")
    chores = _DeferredModule("mailspur.upkeep.chores")
    completion = _DeferredModule("mailspur.drafts.completion")
    compose = _DeferredModule("mailspur.drafts.compose")
    conversation = _DeferredModule("mailspur.messages.conversation")
    deliver = _DeferredModule("mailspur.drafts.deliver")
    doctor = _DeferredModule("mailspur.doctor")
    file_sets = _DeferredModule("mailspur.messages.file_sets")
    file_text = _DeferredModule("mailspur.messages.file_text")
    # This one is light. It is deferred so that a search that fails to load can be reported.
    find = _DeferredModule("mailspur.search.find")
    folder = _DeferredModule("mailspur.drafts.folder")
    guarding = _DeferredModule("mailspur.sync.guarding")
    highlights = _DeferredModule("mailspur.messages.highlights")
    links = _DeferredModule("mailspur.messages.links")
    listing = _DeferredModule("mailspur.drafts.listing")
    pages = _DeferredModule("mailspur.launcher.upkeep.pages")
    picking = _DeferredModule("mailspur.messages.picking")
    previews = _DeferredModule("mailspur.messages.previews")
    programs = _DeferredModule("mailspur.handoff.programs")
    read = _DeferredModule("mailspur.messages.read")
    removal = _DeferredModule("mailspur.upkeep.removal")

__all__ = [
    "actions",
    "attachments",
    "background",
    "chores",
    "completion",
    "compose",
    "conversation",
    "deliver",
    "doctor",
    "file_sets",
    "file_text",
    "find",
    "folder",
    "guarding",
    "highlights",
    "links",
    "listing",
    "pages",
    "picking",
    "previews",
    "programs",
    "read",
    "removal",
]
