"""Having Mail act on a message, and seeing that it did.

Each public function returns what to tell the user, once it is done.

Marking and flagging take every copy of a message. The rest take one: the most prominent, Inbox
first, unless `source` names the mailbox of another.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.errors import (
    MailboxUnreachableError,
    MailspurError,
    MessageGoneError,
    NoSuchMessageError,
)
from mailspur.handoff.apps import open_item, run_script
from mailspur.index.lookups import stored_copies
from mailspur.index.reader import Index, is_restricted
from mailspur.index.records import Mailbox, Message, StoredCopy
from mailspur.model import FlagColor, Role
from mailspur.search.hits import title_of
from mailspur.search.resolve import mailboxes_named, names_account
from mailspur.sync.background import request_sync
from mailspur.sync.freshness import without_details
from mailspur.sync.run import sync_messages
from mailspur.system import locks, log
from mailspur.text.folding import words

SECONDS_FOR_A_TURN = 5  # To wait for a running sync to let go of the write lock.
# Mail's database shows a change within two seconds; a move may wait on the server.
SECONDS_FOR_MOVE = 10
_SECONDS_FOR_STATE = 3
_SECONDS_BETWEEN_LOOKS = 0.25
_NO_FLAG = -1  # Mail's flag index for a message that has none.


@dataclass(frozen=True)
class _Located:
    message: Message
    copies: list[StoredCopy]
    shares_message_id: bool  # With a different message, so that a link could open either.

    def tell_mail(self, copy: StoredCopy, verb: str, *values: str, by_label: bool = False) -> None:
        """Run the message script on one copy.

        With `by_label`, a Gmail message is first sought under its label, so that Mail knows which
        label a move takes away.
        """
        mailboxes = [copy.folder]
        if by_label and copy.mailboxes[0] != copy.folder:
            mailboxes.insert(0, copy.mailboxes[0])
        identity = self.message.message_id, self.message.subject
        for mailbox in mailboxes:
            address = str(copy.row), mailbox.account_id, mailbox.path
            try:
                run_script("message", verb, *address, *identity, *values)
                return
            except (MessageGoneError, MailboxUnreachableError):
                if mailbox is copy.folder:
                    request_sync()
                    raise


def open_message(id: str) -> str:
    located = _locate(id)
    if located.message.link and not located.shares_message_id:
        open_item(located.message.link)  # Unlike a script, this needs no permission.
    else:
        located.tell_mail(located.copies[0], "open")
    return f"Opened “{title_of(located.message)}”."


def respond(id: str, verb: str, source: str = "") -> str:
    """`verb` is reply, reply-all or forward. Mail writes it, which keeps it in the thread."""
    located = _locate(id)
    copies = [_copy_in(located.copies, source)] if source else located.copies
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
    outcome = _change_every_copy(id, "mark", state, lambda message: message.unread != read)
    return f"Marked as {state} {outcome}"


def flag(id: str, color: str | None) -> str:
    number = FlagColor(color).number if color else _NO_FLAG
    outcome = _change_every_copy(id, "flag", str(number), lambda message: message.flag == color)
    return f"Flagged {color} {outcome}" if color else f"Cleared the flag {outcome}"


def move(id: str, mailbox: str | int, source: str = "") -> str:
    """To a mailbox given by its role, words of its name and account, or its key."""
    located = _locate(id)
    copies = [_copy_in(located.copies, source)] if source else located.copies
    destination = _destination(mailbox, copies)
    in_account = (each for each in copies if each.folder.account_id == destination.account_id)
    copy = next(in_account, copies[0])
    if copy.mailboxes[0].key == destination.key:
        raise MailspurError(
            "already_there", f"The message is already in {destination}.", "Choose another mailbox."
        )
    located.tell_mail(copy, "move", destination.account_id, destination.path, by_label=True)
    return _verify_move(located, copy, destination, str(destination))


def trash(id: str, source: str = "") -> str:
    """An ordinary move: Mail's `delete` erases if the account keeps no deleted messages."""
    located = _locate(id)
    copy = _copy_in(located.copies, source)
    if _is_in(copy, Role.TRASH):
        raise MailspurError(
            "already_there", "The message is already in the Trash.", "Only Mail deletes for good."
        )
    destination = _trash_for(copy.folder)
    located.tell_mail(copy, "move", destination.account_id, destination.path)
    return _verify_move(located, copy, destination, "the Trash")


def _is_in(copy: StoredCopy, role: Role) -> bool:
    return any(mailbox.role == role for mailbox in copy.mailboxes)


def _change_every_copy(id: str, verb: str, value: str, holds: Callable[[Message], bool]) -> str:
    """Returns the end of a sentence: where it was done, and whether that shows yet."""
    located = _locate(id)
    for copy in located.copies:
        located.tell_mail(copy, verb, value)
    _, is_shown = _confirm(id, lambda now: holds(now.message), _SECONDS_FOR_STATE)
    caveat = "" if is_shown else " Mail accepted this, but its database does not show it yet."
    return f"in {_where(located.copies)}.{caveat}"


# Where the message is now


def _locate(id: str) -> _Located:
    """The index can be a moment behind Mail, so its copies are checked against the store first."""
    located = _look_up(id)
    present = _still_there(located)
    if present != located.copies:
        fresh = _after_a_sync(id, time.monotonic() + SECONDS_FOR_A_TURN)
        if fresh:
            located, present = fresh, _still_there(fresh)
    if not present:
        cause = f"“{title_of(located.message)}” is no longer in Mail."
        raise MessageGoneError(cause, "Search again.")
    return replace(located, copies=present)


def _after_a_sync(id: str, deadline: float) -> _Located | None:
    """None if the message is gone."""
    while True:
        with locks.hold("write", wait=False) as held:
            if held:
                _sync()
                break
        if time.monotonic() > deadline:
            raise MailspurError(
                "index_busy", "The index is still catching up with Mail.", "Try again in a moment."
            )
        time.sleep(0.1)
    try:
        return _look_up(id)
    except NoSuchMessageError:
        return None


def _sync() -> None:
    try:
        sync_messages()
    except Exception as error:
        if is_restricted():
            raise without_details(log.explain(error)) from error
        raise


def _look_up(id: str) -> _Located:
    with Index() as index:
        message = index.message(id)
        return _Located(message, stored_copies(index, message), index.shares_message_id(message))


def _still_there(located: _Located) -> list[StoredCopy]:
    try:
        with Store(settings.MAIL_ROOT.path()) as store:
            now = store.copies([copy.row for copy in located.copies])
    except MailspurError:
        return located.copies  # Without disk access, the script's own check has to do.
    places = {
        (copy.row, copy.mailboxes[0].path) for copy in now if located.message.id.startswith(copy.id)
    }
    return [copy for copy in located.copies if (copy.row, copy.folder.path) in places]


# Which mailbox is meant


def _copy_in(copies: list[StoredCopy], name: str) -> StoredCopy:
    """The copy in the mailbox of that name or, with no name, the most prominent."""
    if not name:
        return copies[0]
    found = _called([box for copy in copies for box in copy.mailboxes], name)
    mailbox = _only_one(found, name, "holds this message")
    return next(copy for copy in copies if mailbox in copy.mailboxes)


def _destination(name_or_key: str | int, copies: list[StoredCopy]) -> Mailbox:
    """A name is sought in the accounts of these copies, unless it names another account too."""
    with Index() as index:
        mailboxes = index.mailboxes
    if isinstance(name_or_key, int):
        if name_or_key not in mailboxes:
            hint = "Choose another mailbox."
            raise MailspurError("no_such_mailbox", "That mailbox is no longer in Mail.", hint)
        return mailboxes[name_or_key]
    name = name_or_key
    for copy in copies:
        own = [box for box in mailboxes.values() if box.account_id == copy.folder.account_id]
        if found := _called(own, name):
            return _only_one(found, name, "exists")
    found = [box for box in mailboxes.values() if names_account(name, box)]
    if not found and (elsewhere := _called(list(mailboxes.values()), name)):
        cause = f"“{name}” is not in {copies[0].folder.account}, the account of this message."
        hint = f"To move it out, name the other account too: “{elsewhere[0].account} {name}”."
        raise MailspurError("other_account", cause, hint)
    return _only_one(_called(found, name), name, "exists")


def _trash_for(folder: Mailbox) -> Mailbox:
    """The Trash of its account. Of several, as other mail apps leave, the fullest."""
    with Index() as index:
        by_path = {
            box.path: box
            for box in index.mailboxes.values()
            if box.account_id == folder.account_id and box.role is Role.TRASH
        }
        # A folder inside the Trash has the same role.
        outermost = [box for path, box in by_path.items() if path.rpartition("/")[0] not in by_path]
        if not outermost:
            cause = f"No Trash is known in {folder.account}, so the message was left where it is."
            hint = "Move it to a mailbox by name, or delete it in Mail."
            raise MailspurError("no_trash", cause, hint)
        return max(outermost, key=index.copies_in)


def _called(mailboxes: list[Mailbox], name: str) -> list[Mailbox]:
    """By role or whole name; failing that, by words of the name; then, of its account too."""
    if not words(name):
        return []
    roles = [name.lower()]
    if name.lower() == Role.ARCHIVE:
        roles.append(Role.ALL)  # Gmail archives to All Mail.
    return (
        [box for box in mailboxes if box.role in roles or words(name) == words(box.name)]
        or mailboxes_named(mailboxes, name, lambda box: box.name)
        or mailboxes_named(mailboxes, name, lambda box: f"{box.account} {box.name}")
    )


def _only_one(found: list[Mailbox], name: str, condition: str) -> Mailbox:
    if not found:
        hint = "Give its role, or words of its name and account."
        raise MailspurError("no_such_mailbox", f"No mailbox called “{name}” {condition}.", hint)
    if len(set(found)) > 1:
        cause = f"“{name}” could be {' or '.join(sorted(map(str, set(found))))}."
        raise MailspurError("ambiguous_mailbox", cause, "Give more of its name, with its account.")
    return found[0]


# Whether Mail did it


def _verify_move(before: _Located, copy: StoredCopy, destination: Mailbox, name: str) -> str:
    """On Gmail, Mail can report a move and do nothing."""
    source = copy.mailboxes[0]

    def has_moved(now: _Located) -> bool:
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
    id: str, holds: Callable[[_Located], bool], seconds: float
) -> tuple[_Located | None, bool]:
    """Sync until the index shows the change.

    Returns the message as last seen, if it could be, and whether it did.
    """
    deadline = time.monotonic() + seconds
    while True:
        try:
            now = _after_a_sync(id, deadline)
        except MailspurError:
            return None, False
        if now and holds(now):
            return now, True
        if time.monotonic() > deadline:
            return now, False
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _is_among(mailbox: Mailbox, others: list[Mailbox]) -> bool:
    """By key, since a sync may have changed what else is known of it."""
    return any(other.key == mailbox.key for other in others)


def _where(copies: list[StoredCopy]) -> str:
    return " and ".join(str(copy.mailboxes[0]) for copy in copies)
