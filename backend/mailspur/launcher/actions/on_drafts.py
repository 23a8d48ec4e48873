"""The actions on a draft, and those that lead to one."""

from __future__ import annotations

from mailspur.drafts import DAYS_RESTORABLE
from mailspur.launcher.actions.action import Action, Job, Kind, Outcome, silently
from mailspur.launcher.deferred import compose, deliver, folder, programs


def _open(job: Job) -> Outcome:
    return Outcome(notices=deliver.open_draft(folder.load(job.target)))


def _add_files(job: Job) -> Outcome:
    return Outcome("Added", compose.attach(job.target, job.files).notices)


def _add_files_and_open(job: Job) -> Outcome:
    written = compose.attach(job.target, job.files)
    return Outcome(notices=[*deliver.open_draft(written.stored), *written.notices])


def _write_and_open(job: Job, *, reply_all: bool = False) -> Outcome:
    """The value is the recipients. The target, if there is one, is the message to answer."""
    written = compose.new_draft(
        job.files, to=job.value, reply_to=job.target, reply_all=reply_all, **job.form
    )
    return Outcome(notices=[*deliver.open_draft(written.stored), *written.notices])


# The first is what Return does.
ON_DRAFTS = (
    Action("open-draft", "Open in Mail", "message", run=_open),
    Action("add-files", "Add Files", "attach", Kind.PICK_FILES, run=_add_files),
    Action(
        "reveal",
        "Show in Finder",
        "folder",
        alfred="cmd",
        raycast="cmd+shift+o",
        run=silently(lambda job: programs.open_item(job.target, "-R")),
    ),
    Action(
        "discard",
        "Discard",
        "trash",
        alfred="ctrl",
        raycast="ctrl+x",
        note=f"It can be restored for {DAYS_RESTORABLE} days.",
        question="Discard this draft?",
        run=lambda job: Outcome(compose.discard(job.target).summary),
    ),
)

# Each of these is a row of its own, or the button of a form.
NEW_DRAFT = Action("new-draft", "New draft", "draft", run=_write_and_open)
NEW_REPLY_TO_ALL = Action(
    "new-reply-all", "Reply to all", "draft", run=lambda job: _write_and_open(job, reply_all=True)
)
ADD_TO_DRAFT = Action("attach", "Add to", "attach", run=_add_files_and_open)
RESTORE = Action(
    "restore", "Restore", "draft", run=lambda job: Outcome(compose.restore(job.target).summary)
)
TOWARDS_DRAFTS = (NEW_DRAFT, NEW_REPLY_TO_ALL, ADD_TO_DRAFT, RESTORE)
