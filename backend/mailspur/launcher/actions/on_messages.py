"""The actions on a message. The first is what Return does."""

from __future__ import annotations

from mailspur.index.reader import Index, prominence
from mailspur.index.records import Mailbox, Message
from mailspur.launcher.actions.action import Action, Job, Kind, Option, Outcome, only_if, silently
from mailspur.launcher.actions.on_files import save
from mailspur.launcher.deferred import actions, highlights, read
from mailspur.model import FlagColor, Role
from mailspur.query.parser import quoted
from mailspur.search.mailbox_names import names_account, starts_words
from mailspur.text.folding import words

_NO_FLAG = "none"


def _to_answer(message: Message) -> Message:
    return message.to_answer


_if_answerable = only_if(lambda message: not message.to_answer.is_draft)


def _mark_read(job: Job) -> Outcome:
    """The value has the id of each unread message, since a row is unread if any is."""
    ids = job.value.split() or [job.target]
    summaries = [actions.mark(id, read=True) for id in ids]
    if len(ids) == 1:
        return Outcome(summaries[0])
    return Outcome(" ".join([f"{len(ids)} messages:", *dict.fromkeys(summaries)]))


def _query_for_person(message: Message) -> str | None:
    address = message.to_answer.correspondent.address
    return f"with:{quoted(address)} " if address else None


def _flag_options(id: str) -> list[Option]:
    with Index() as index:
        message = index.message(id)
    colors = [Option(color.value, color.value.title()) for color in FlagColor]
    if message.flag is None:
        return colors
    return [Option(_NO_FLAG, "Clear Flag"), *colors]


def _flag(job: Job) -> Outcome:
    color = None if job.value == _NO_FLAG else FlagColor(job.value)
    return Outcome(actions.flag(job.target, color))


def _mailbox_options(id: str) -> list[Option]:
    with Index() as index:
        here, *also_in = index.message(id).mailboxes
        others = sorted(set(index.mailboxes.values()) - {here}, key=prominence)
    # A move to an account that has its own copy takes that copy, and so crosses nothing.
    own = {mailbox.account_id for mailbox in [here, *also_in]}
    others.sort(key=lambda box: (box.account_id != here.account_id, box.account_id not in own))
    return [_mailbox_option(box, is_elsewhere=box.account_id not in own) for box in others]


def _mailbox_option(mailbox: Mailbox, *, is_elsewhere: bool) -> Option:
    def is_found_by(typed: str) -> bool:
        if is_elsewhere and words(typed) and not names_account(typed, mailbox):
            return False
        role = Role.ARCHIVE if mailbox.role is Role.ALL else mailbox.role  # As Gmail archives.
        return starts_words(words(typed), words(f"{mailbox} {role}"))

    if is_elsewhere:
        return Option(str(mailbox.key), str(mailbox), "In another account", is_found_by)
    return Option(str(mailbox.key), mailbox.name, mailbox.account, is_found_by)


ON_MESSAGES = (
    Action(
        "open",
        "Open in Mail",
        "message",
        run=silently(lambda job: actions.open_message(job.target)),
    ),
    Action(
        "read",
        "Read",
        "read",
        Kind.READ,
        alfred="fn",
        raycast="cmd+y",
        run=lambda job: Outcome(str(read.read(job.target))),
        marked_text=lambda id, query: highlights.marked(read.read(id).body, query),
        is_text_preview=True,
    ),
    Action("thread", "Show Thread", "thread", Kind.THREAD, alfred="alt", raycast="cmd+t"),
    Action(
        "person",
        "All Mail with This Person",
        "person",
        Kind.SEARCH,
        raycast="cmd+shift+t",
        takes=_to_answer,
        value=_query_for_person,
    ),
    Action(
        "reply",
        "Reply",
        "reply",
        raycast="cmd+r",
        takes=_to_answer,
        value=_if_answerable,
        run=silently(lambda job: actions.respond(job.target, "reply")),
    ),
    Action(
        "reply-all",
        "Reply All",
        "reply-all",
        raycast="cmd+shift+r",
        takes=_to_answer,
        value=_if_answerable,
        run=silently(lambda job: actions.respond(job.target, "reply-all")),
    ),
    Action(
        "reply-with-file",
        "Reply with a File",
        "attach",
        Kind.REPLY,
        alfred="cmd",
        raycast="cmd+shift+a",
        takes=_to_answer,
        value=_if_answerable,
    ),
    Action(
        "reply-all-with-file",
        "Reply All with a File",
        "attach",
        Kind.REPLY_ALL,
        raycast="cmd+opt+a",
        takes=_to_answer,
        value=_if_answerable,
    ),
    Action(
        "forward",
        "Forward",
        "forward",
        raycast="cmd+shift+f",
        value=only_if(lambda message: not message.is_draft),
        run=silently(lambda job: actions.respond(job.target, "forward")),
    ),
    Action(
        "save",
        "Save Attachments",
        "save",
        alfred="ctrl",
        raycast="cmd+s",
        takes=lambda message: message.with_files,
        value=only_if(lambda message: message.with_files.filenames),
        run=save,
    ),
    Action(
        "copy-link",
        "Copy Link",
        "link",
        Kind.COPY,
        raycast="cmd+shift+c",
        value=lambda message: message.link or None,
    ),
    Action(
        "mark-read",
        "Mark as Read",
        "message",
        raycast="cmd+shift+u",
        value=lambda message: " ".join(message.unread_ids) or None,
        run=_mark_read,
    ),
    Action(
        "mark-unread",
        "Mark as Unread",
        "unread",
        raycast="cmd+shift+u",
        value=only_if(lambda message: not message.unread_ids),
        run=lambda job: Outcome(actions.mark(job.target, read=False)),
    ),
    Action(
        "flag",
        "Flag",
        "flag",
        Kind.CHOOSE,
        raycast="cmd+shift+l",
        options=_flag_options,
        options_are_indexed=True,
        run=_flag,
    ),
    Action(
        "move",
        "Move to Mailbox",
        "mailbox",
        Kind.CHOOSE,
        raycast="cmd+shift+m",
        options=_mailbox_options,
        options_are_indexed=True,
        run=lambda job: Outcome(actions.move(job.target, int(job.value))),
    ),
    Action(
        "trash",
        "Move to Trash",
        "trash",
        raycast="ctrl+x",
        value=only_if(lambda message: message.mailboxes[0].role != Role.TRASH),
        run=lambda job: Outcome(actions.trash(job.target)),
    ),
)
