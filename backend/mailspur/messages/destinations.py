"""Which mailbox is meant: by its key or a name, or as an account's Archive or Trash."""

from __future__ import annotations

from collections.abc import Iterable

from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox
from mailspur.model import Role
from mailspur.search.resolve import mailboxes_named, names_account
from mailspur.text.folding import words


def holding(mailboxes: Iterable[Mailbox], name: str) -> Mailbox:
    """The one of a message's own that has this name."""
    return _only_one(called(mailboxes, name), name, "holds this message")


def named(index: Index, name: str | int, sources: list[Mailbox]) -> Mailbox:
    """A name is sought in the accounts of the `sources`, unless it names another account too."""
    if isinstance(name, int):
        if name not in index.mailboxes:
            hint = "Choose another mailbox."
            raise MailspurError("no_such_mailbox", "That mailbox is no longer in Mail.", hint)
        return index.mailboxes[name]
    mailboxes = index.mailboxes.values()
    for source in sources:
        if found := called([box for box in mailboxes if box.account_id == source.account_id], name):
            return _only_one(found, name, "exists")
    found = [box for box in mailboxes if names_account(name, box)]
    if not found and (elsewhere := called(mailboxes, name)):
        cause = f"“{name}” is not in {sources[0].account}, the account of this message."
        hint = f"To move it out, name the other account too: “{elsewhere[0].account} {name}”."
        raise MailspurError("other_account", cause, hint)
    return _only_one(called(found, name), name, "exists")


def with_role(index: Index, role: Role, source: Mailbox) -> Mailbox:
    """That of the same account. Of several, as other mail apps leave, the fullest."""
    by_path = {
        box.path: box
        for box in index.mailboxes.values()
        if box.account_id == source.account_id and box.role is role
    }
    # A folder inside the Trash has the same role.
    outermost = [box for path, box in by_path.items() if path.rpartition("/")[0] not in by_path]
    if not outermost:
        cause = f"No {role.title()} is known in {source.account}, so nothing was moved there."
        raise MailspurError(f"no_{role}", cause, "Move it to a mailbox by name, or do it in Mail.")
    return max(outermost, key=index.copies_in)


def called(mailboxes: Iterable[Mailbox], name: str) -> list[Mailbox]:
    """By role or whole name; failing that, by words of the name; then, of its account too."""
    if not words(name):
        return []
    mailboxes = list(mailboxes)
    roles = [name.lower()]
    if name.lower() == Role.ARCHIVE:
        roles.append(Role.ALL)  # Gmail archives to All Mail.
    return (
        [box for box in mailboxes if box.role in roles or words(name) == words(box.name)]
        or mailboxes_named(mailboxes, name, lambda box: box.name)
        or mailboxes_named(mailboxes, name, lambda box: f"{box.account} {box.name}")
    )


def none_called(name: str, condition: str) -> MailspurError:
    hint = "Give its role, or words of its name and account."
    return MailspurError("no_such_mailbox", f"No mailbox called “{name}” {condition}.", hint)


def _only_one(found: list[Mailbox], name: str, condition: str) -> Mailbox:
    if not found:
        raise none_called(name, condition)
    if len(set(found)) > 1:
        cause = f"“{name}” could be {' or '.join(sorted(map(str, set(found))))}."
        raise MailspurError("ambiguous_mailbox", cause, "Give more of its name, with its account.")
    return found[0]
