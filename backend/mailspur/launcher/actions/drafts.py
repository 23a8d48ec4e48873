"""Writing a draft, and acting on one."""

from __future__ import annotations

import json

from mailspur.drafts import deliver, folder
from mailspur.drafts.draft import DraftChanges
from mailspur.drafts.edit import edit
from mailspur.handoff.apps import open_item
from mailspur.launcher.draft_plan import DraftPlan
from mailspur.launcher.screen import Outcome, Request, Text
from mailspur.messages.picking import put_in_draft
from mailspur.text import display


def write(request: Request) -> Outcome:
    plan = DraftPlan.unpack(request.value)
    stored, notices = put_in_draft(plan.fields, plan.files)
    return Outcome(notices=deliver.open_draft(stored) + notices)


def add_files(request: Request) -> Outcome:
    plan = DraftPlan.unpack(request.value)
    stored, notices = put_in_draft(plan.add_to, plan.files)
    if plan.stays_closed:
        return Outcome("Added", notices)
    return Outcome(notices=deliver.open_draft(stored) + notices)


def change(request: Request) -> Outcome:
    stored, notices = edit(request.target, DraftChanges(**json.loads(request.value)))
    return Outcome(f"Changed “{stored.summary.title}”.", notices)


def open_in_mail(request: Request) -> Outcome:
    return Outcome(notices=deliver.open_draft(folder.load(request.target)))


def read(request: Request) -> Text:
    return Text.plain(display.printable(folder.load_any(request.target).draft.body))


def reveal(request: Request) -> Outcome:
    open_item(request.target, "-R")
    return Outcome()


def discard(request: Request) -> Outcome:
    return Outcome(folder.discard(request.target).summary)


def restore(request: Request) -> Outcome:
    return Outcome(folder.restore(request.target).summary)
