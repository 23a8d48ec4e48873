"""Finding mailboxes and accounts by what people type of their names."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from mailspur.index.records import Mailbox
from mailspur.model import Role
from mailspur.text.folding import words


def named(
    mailboxes: Iterable[Mailbox], typed: str, name_of: Callable[[Mailbox], str]
) -> list[Mailbox]:
    """Those whose name is the text; failing that, has its words; failing that, their beginnings."""
    wanted = words(typed)
    names = [(mailbox, words(name_of(mailbox))) for mailbox in mailboxes]
    return (
        [mailbox for mailbox, name in names if name == wanted]
        or [mailbox for mailbox, name in names if all(word in name for word in wanted)]
        or [mailbox for mailbox, name in names if starts_words(wanted, name)]
    )


def with_subfolders(parents: list[Mailbox], mailboxes: Iterable[Mailbox]) -> list[Mailbox]:
    """Some servers keep every folder inside the Inbox, so that one stands for itself alone."""
    folders = tuple(f"{parent.name}/" for parent in parents if parent.role is not Role.INBOX)
    return [each for each in mailboxes if each in parents or each.name.startswith(folders)]


def names_account(typed: str, mailbox: Mailbox) -> bool:
    """Whether a typed word stands for its account, and not only for the mailbox's own name."""
    typed_words = words(typed)
    return any(
        typed_words.count(word) > 1 or not starts_words([word], words(mailbox.name))
        for word in typed_words
        if starts_words([word], words(mailbox.account))
    )


def starts_words(typed: list[str], name: list[str]) -> bool:
    return all(any(word.startswith(start) for word in name) for start in typed)
