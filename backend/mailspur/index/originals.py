"""Going back from the index to Mail's files, since the index stores no text."""

from __future__ import annotations

from typing import NamedTuple

from mailspur.applemail import access, layout
from mailspur.applemail.content import Content, header, read_content
from mailspur.applemail.emlx import Unreadable
from mailspur.errors import MailspurError
from mailspur.folding import words
from mailspur.index.reader import Index, prominence
from mailspur.index.records import Mailbox, Message


class StoredCopy(NamedTuple):
    row: int
    folder: Mailbox  # Where its file is, and where AppleScript finds it.
    mailboxes: list[Mailbox]  # That folder and its labels, most prominent first.


def stored_copies(index: Index, message: Message) -> list[StoredCopy]:
    """The copy in the Inbox first, one in the Trash last."""
    copies = []
    for row, folder, labels in index.rows("SELECT row, mailbox, labels FROM copies WHERE id = ?", (message.id,)):
        mailboxes = [index.mailboxes[key] for key in (folder, *map(int, labels.split()))]
        copies.append(StoredCopy(row, mailboxes[0], sorted(mailboxes, key=prominence)))
    return sorted(copies, key=lambda copy: (prominence(copy.mailboxes[0]), copy.row))


def original(index: Index, message: Message) -> Content:
    """The most complete copy on disk, or an error that says why there is none."""
    found, reason = [], "it has not been downloaded to this Mac, or has been moved"
    for copy in stored_copies(index, message):
        for suffix in layout.MESSAGE_SUFFIXES if copy.folder.data_folder else ():
            try:
                content = read_content(layout.message_stem(copy.folder.data_folder, copy.row) + suffix)
            except FileNotFoundError:
                continue
            except OSError as error:
                raise access.explain(error) from error
            except Exception as error:  # noqa: BLE001 - whatever is wrong with one copy, another may do
                reason = f"its file is {error.reason.replace('_', ' ') if isinstance(error, Unreadable) else 'damaged'}"
                continue
            if _is_same_message(content, message):
                if not content.awaited:
                    return content
                found.append(content)
    if not found:
        raise unavailable(reason)
    return min(found, key=lambda content: (content.state != "indexed", len(content.awaited)))


def unavailable(reason: str) -> MailspurError:
    return MailspurError("no_body", f"This message cannot be read from disk: {reason}.", "Open it in Mail.")


def _is_same_message(content: Content, message: Message) -> bool:
    """Once Mail has renumbered its rows, and until the next sync, a path can lead to another message."""
    if content.message_id:
        return content.message_id == message.message_id
    return words(header(content.headers, "Subject")) == words(message.subject)
