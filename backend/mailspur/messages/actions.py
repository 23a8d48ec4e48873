"""What can be done to a message in Mail.

Each function returns what to tell the user, once it is done.

Marking and flagging take every copy of a message. The rest take one: the most prominent, Inbox
first, unless `source` names the mailbox of another.
"""

from __future__ import annotations

import time
from collections.abc import Callable

from mailspur.errors import MailspurError
from mailspur.handoff.programs import open_item
from mailspur.index.originals import StoredCopy
from mailspur.index.records import Mailbox
from mailspur.messages import mailboxes
from mailspur.messages.locate import Located, catch_up, locate
from mailspur.model import FlagColor, Role

# Mail's database shows a change within two seconds; a move may wait on the server.
_SECONDS_FOR_STATE = 3
SECONDS_FOR_MOVE = 10
_SECONDS_BETWEEN_LOOKS = 0.25
_NO_FLAG = -1  # Mail's flag index for a message that has none.


def open_message(id: str) -> str:
    located = locate(id)
    if located.message.link and not located.shares_message_id:
        open_item(located.message.link)  # Unlike a script, this needs no permission.
    else:
        located.tell_mail(located.copies[0], "open")
    return f"Opened “{located.message.title}”."


def respond(id: str, verb: str, source: str = "") -> str:
    """`verb` is reply, reply-all or forward. Mail writes it, which keeps it in the thread."""
    located = locate(id)
    copies = [mailboxes.copy_in(located.copies, source)] if source else located.copies
    # Answering a draft by script is reported to hang Mail.
    copy = next((copy for copy in copies if not _is_in(copy, Role.DRAFTS)), None)
    if copy is None:
        cause = "A message in Drafts cannot be answered or forwarded."
        raise MailspurError("is_draft", cause, "Open it in Mail to finish it.")
    located.tell_mail(copy, verb)
    purpose = verb.replace("-", " ")
    return f"Mail has opened a window to {purpose}, from the copy in {copy.mailboxes[0]}."


def mark(id: str, *, read: bool) -> str:
    state = "read" if read else "unread"
    located = _tell_every_copy(id, "mark", state)
    _, shown = _confirm(id, lambda now: now.message.unread != read, _SECONDS_FOR_STATE)
    return _outcome(f"Marked as {state}", located, shown=shown)


def flag(id: str, color: str | None) -> str:
    number = FlagColor(color).number if color else _NO_FLAG
    located = _tell_every_copy(id, "flag", str(number))
    _, shown = _confirm(id, lambda now: now.message.flag == color, _SECONDS_FOR_STATE)
    return _outcome(f"Flagged {color}" if color else "Cleared the flag", located, shown=shown)


def move(id: str, mailbox: str | int, source: str = "") -> str:
    """To a mailbox given by its role, words of its name and account, or its key."""
    located = locate(id)
    copies = [mailboxes.copy_in(located.copies, source)] if source else located.copies
    destination = mailboxes.destination(mailbox, copies)
    in_account = (each for each in copies if each.folder.account_id == destination.account_id)
    copy = next(in_account, copies[0])
    if copy.mailboxes[0].key == destination.key:
        raise MailspurError(
            "already_there", f"The message is already in {destination}.", "Choose another mailbox."
        )
    located.tell_mail(copy, "move", destination.account_id, destination.path, by_label=True)
    return _verify_move(located, copy, destination, str(destination))


def trash(id: str, source: str = "") -> str:
    """An ordinary move.

    Mail's `delete` erases if the account is set to keep no deleted messages.
    """
    located = locate(id)
    copy = mailboxes.copy_in(located.copies, source)
    if _is_in(copy, Role.TRASH):
        raise MailspurError(
            "already_there", "The message is already in the Trash.", "Only Mail deletes for good."
        )
    destination = mailboxes.trash_for(copy.folder)
    located.tell_mail(copy, "move", destination.account_id, destination.path)
    return _verify_move(located, copy, destination, "the Trash")


def _is_in(copy: StoredCopy, role: Role) -> bool:
    return any(mailbox.role == role for mailbox in copy.mailboxes)


def _is_among(mailbox: Mailbox, others: list[Mailbox]) -> bool:
    """By key, since a sync may have changed what else is known of it."""
    return any(other.key == mailbox.key for other in others)


def _tell_every_copy(id: str, verb: str, value: str) -> Located:
    located = locate(id)
    for copy in located.copies:
        located.tell_mail(copy, verb, value)
    return located


def _outcome(done: str, located: Located, *, shown: bool) -> str:
    summary = f"{done} in {_where(located.copies)}."
    if shown:
        return summary
    return f"{summary} Mail accepted this, but its database does not show it yet."


def _verify_move(before: Located, copy: StoredCopy, destination: Mailbox, name: str) -> str:
    """On Gmail, Mail can report a move and do nothing."""
    source = copy.mailboxes[0]

    def has_moved(now: Located) -> bool:
        if not _is_among(destination, now.message.mailboxes):
            return False
        if source.role is Role.ALL:  # A Gmail message stays in All Mail under any label.
            return True
        return not any(
            each.row == copy.row and _is_among(source, each.mailboxes) for each in now.copies
        )

    after, moved = _confirm(before.message.id, has_moved, SECONDS_FOR_MOVE)
    if after is None:
        cause = f"Mail was asked to move the message to {name}, but that could not be verified."
        raise MailspurError("move_unverified", cause, "Look in Mail before trying again.")
    if not moved:
        places = ", ".join(map(str, after.message.mailboxes))
        cause = f"Mail did not complete the move to {name}: the message is in {places}."
        raise MailspurError(
            "move_failed", cause, "Move it in Mail. Gmail often ignores a scripted move."
        )
    others = [each for each in after.copies if not _is_among(destination, each.mailboxes)]
    summary = f"Moved from {source} to {name}."
    if others:
        summary += f" Another copy stays in {_where(others)}."
    return summary


def _confirm(
    id: str, holds: Callable[[Located], bool], seconds: float
) -> tuple[Located | None, bool]:
    """Sync until the index shows the change.

    Returns the message as last seen, if it could be, and whether it did.
    """
    deadline = time.monotonic() + seconds
    while True:
        try:
            now = catch_up(id, deadline)
        except MailspurError:
            return None, False
        if now and holds(now):
            return now, True
        if time.monotonic() > deadline:
            return now, False
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _where(copies: list[StoredCopy]) -> str:
    return " and ".join(str(copy.mailboxes[0]) for copy in copies)
