"""Which mailbox an action takes a message from, and which it moves it to."""

from __future__ import annotations

from mailspur.errors import MailspurError
from mailspur.index.originals import StoredCopy
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox
from mailspur.model import Role
from mailspur.search.mailbox_names import named, names_account
from mailspur.text.folding import words


def copy_in(copies: list[StoredCopy], name: str) -> StoredCopy:
    """The copy in the mailbox of that name or, with no name, the most prominent."""
    if not name:
        return copies[0]
    found = _called([box for copy in copies for box in copy.mailboxes], name)
    mailbox = _only_one(found, name, "holds this message")
    return next(copy for copy in copies if mailbox in copy.mailboxes)


def destination(name_or_key: str | int, copies: list[StoredCopy]) -> Mailbox:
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


def trash_for(folder: Mailbox) -> Mailbox:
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
        or named(mailboxes, name, lambda box: box.name)
        or named(mailboxes, name, lambda box: f"{box.account} {box.name}")
    )


def _only_one(found: list[Mailbox], name: str, condition: str) -> Mailbox:
    if not found:
        hint = "Give its role, or words of its name and account."
        raise MailspurError("no_such_mailbox", f"No mailbox called “{name}” {condition}.", hint)
    if len(set(found)) > 1:
        cause = f"“{name}” could be {' or '.join(sorted(map(str, set(found))))}."
        raise MailspurError("ambiguous_mailbox", cause, "Give more of its name, with its account.")
    return found[0]
