"""What can be done to a message in Mail. Each function returns what to tell the user, once it is done.

Marking and flagging take every copy of a message. The rest take one: the most prominent, Inbox first, unless
`source` names the mailbox of another.
"""

from __future__ import annotations

import time
from collections.abc import Callable

from mailspur.errors import MailspurError
from mailspur.folding import words
from mailspur.handoff.system import open_item
from mailspur.index.originals import StoredCopy
from mailspur.index.reader import Index
from mailspur.index.records import FLAG_COLORS, Mailbox
from mailspur.search.meaning import named
from mailspur.tasks.locate import Located, catch_up, locate

# Mail's database shows a change within two seconds; a move may wait on the server.
_SECONDS_FOR_STATE = 3
SECONDS_FOR_MOVE = 10
_NOT_SHOWN = " Mail accepted this, but its database does not show it yet."


def open_message(id: str) -> str:
    located = locate(id)
    if located.message.link and not located.shares_message_id:
        open_item(located.message.link)  # Unlike a script, this needs no permission.
    else:
        located.tell_mail(located.copies[0], "open")
    return f"Opened “{located.message.title}”."


def respond(id: str, verb: str, source: str = "") -> str:
    """`verb` is reply, reply-all or forward. Mail writes the message, so that the thread holds."""
    located = locate(id)
    located.tell_mail(copy := _choose_copy(located, source), verb)
    return f"Mail has opened a window to {verb.replace('-', ' ')}, from the copy in {copy.mailboxes[0]}."


def mark(id: str, *, read: bool) -> str:
    state = "read" if read else "unread"
    located = _tell_every_copy(id, "mark", state)
    _, shown = _confirm(id, lambda now: now.message.unread != read, _SECONDS_FOR_STATE)
    return f"Marked as {state} in {_places(located.copies)}." + _NOT_SHOWN * (not shown)


def flag(id: str, color: str | None) -> str:
    located = _tell_every_copy(id, "flag", str(FLAG_COLORS.index(color) if color else -1))
    _, shown = _confirm(id, lambda now: now.message.flag_color == color, _SECONDS_FOR_STATE)
    return f"{f'Flagged {color}' if color else 'Cleared the flag'} in {_places(located.copies)}." + _NOT_SHOWN * (
        not shown
    )


def move(id: str, mailbox: str | int, source: str = "") -> str:
    """To a mailbox given by its role, words of its name and account, or its key."""
    located = locate(id)
    destination = _destination(located, mailbox)
    same_account = [copy for copy in located.copies if copy.folder.account_id == destination.account_id]
    copy = _choose_copy(located, source) if source else (same_account or located.copies)[0]
    if copy.mailboxes[0].key == destination.key:
        raise MailspurError("already_there", f"The message is already in {destination}.", "Choose another mailbox.")
    located.tell_mail(copy, "move", destination.account_id, destination.path, by_label=True)
    return _verify_move(located, copy, str(destination), lambda box: box.key == destination.key)


def trash(id: str, source: str = "") -> str:
    located = locate(id)
    copy = _choose_copy(located, source)
    if any(mailbox.role == "trash" for mailbox in copy.mailboxes):
        raise MailspurError("already_there", "The message is already in the Trash.", "Only Mail deletes for good.")
    located.tell_mail(copy, "trash")
    return _verify_move(located, copy, "the Trash", lambda box: box.role == "trash")


def _tell_every_copy(id: str, verb: str, value: str) -> Located:
    located = locate(id)
    for copy in located.copies:
        located.tell_mail(copy, verb, value)
    return located


def _choose_copy(located: Located, source: str) -> StoredCopy:
    if not source:
        return located.copies[0]
    mailbox = _one_mailbox([box for copy in located.copies for box in copy.mailboxes], source, "holds this message")
    return next(copy for copy in located.copies if mailbox in copy.mailboxes)


def _destination(located: Located, name: str | int) -> Mailbox:
    with Index() as index:
        if isinstance(name, int):
            return index.mailboxes[name]
        mailboxes = list(index.mailboxes.values())
    return _one_mailbox(mailboxes, name, "exists", prefer=located.copies[0].folder.account_id)


def _one_mailbox(mailboxes: list[Mailbox], name: str, condition: str, prefer: str | None = None) -> Mailbox:
    roles = ("archive", "all") if name.lower() == "archive" else (name.lower(),)  # Gmail archives to All Mail.
    found = [box for box in mailboxes if box.role in roles or words(name) == words(box.name)]
    found = (found or named(mailboxes, name, "name") or named(mailboxes, name, "full_name")) if words(name) else []
    found = list(dict.fromkeys([box for box in found if box.account_id == prefer] or found))
    if not found:
        hint = "Give its role, or words of its name and account."
        raise MailspurError("no_such_mailbox", f"No mailbox called “{name}” {condition}.", hint)
    if len(found) > 1:
        cause = f"“{name}” could be {' or '.join(sorted(map(str, found)))}."
        raise MailspurError("ambiguous_mailbox", cause, "Give more of its name, with its account.")
    return found[0]


def _verify_move(before: Located, copy: StoredCopy, name: str, is_destination: Callable[[Mailbox], bool]) -> str:
    """On Gmail, Mail can report a move and do nothing."""
    source = copy.mailboxes[0]

    def has_moved(now: Located) -> bool:
        stayed = any(each.row == copy.row and source.key in [box.key for box in each.mailboxes] for each in now.copies)
        # A Gmail message stays in All Mail under any label.
        return any(map(is_destination, now.message.mailboxes)) and (not stayed or source.role == "all")

    after, moved = _confirm(before.message.id, has_moved, SECONDS_FOR_MOVE)
    if after is None:
        cause = f"Mail was asked to move the message to {name}, but that could not be verified."
        raise MailspurError("move_unverified", cause, "Look in Mail before trying again.")
    if not moved:
        places = ", ".join(map(str, after.message.mailboxes))
        cause = f"Mail did not complete the move to {name}: the message is in {places}."
        raise MailspurError("move_failed", cause, "Move it in Mail. Gmail often ignores a scripted move.")
    others = [each for each in after.copies if not any(map(is_destination, each.mailboxes))]
    return f"Moved from {source} to {name}." + f" Another copy stays in {_places(others)}." * bool(others)


def _confirm(id: str, holds: Callable[[Located], bool], seconds: float) -> tuple[Located | None, bool]:
    """Sync until the index shows the change. Returns the message as last seen, if it could be, and whether it did."""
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
        time.sleep(0.25)


def _places(copies: list[StoredCopy]) -> str:
    return " and ".join(str(copy.mailboxes[0]) for copy in copies)
