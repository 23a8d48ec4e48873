"""The actions on an attachment. The first is what Return does."""

from __future__ import annotations

from mailspur.index.records import File
from mailspur.launcher.actions.action import Action, Job, Kind, Outcome, silently
from mailspur.launcher.deferred import actions, attachments


def save(job: Job) -> Outcome:
    """One attachment, or all those of a message."""
    return Outcome(attachments.save(job.target).full_summary)


def _open_its_message(job: Job) -> None:
    message_id, _, _ = job.target.partition(File.SEPARATOR)
    actions.open_message(message_id)


ON_FILES = (
    Action(
        "open-file", "Open", "folder", run=silently(lambda job: attachments.open_file(job.target))
    ),
    Action("pass-on", "Attach to New Draft", "attach", Kind.DRAFT, alfred="cmd", raycast="cmd+n"),
    Action(
        "open-its-message",
        "Open Message in Mail",
        "message",
        alfred="alt",
        raycast="cmd+shift+o",
        run=silently(_open_its_message),
    ),
    Action("save-file", "Save", "save", alfred="ctrl", raycast="cmd+s", run=save),
    Action(
        "copy-file",
        "Copy File",
        "link",
        alfred="fn",
        raycast="cmd+shift+c",
        run=lambda job: Outcome(attachments.copy_to_clipboard(job.target)),
    ),
)
