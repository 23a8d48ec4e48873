"""Going back from the index to Mail's files, since the index stores no text."""

from __future__ import annotations

import os
from stat import S_ISREG

from mailspur.applemail import access, layout
from mailspur.applemail.emlx import read_content
from mailspur.errors import NoBodyError
from mailspur.index.lookups import stored_copies
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.mime.content import Content
from mailspur.mime.parse import Unreadable
from mailspur.model import BodyState
from mailspur.text.folding import words


def original(index: Index, message: Message) -> Content:
    """The most complete copy on disk, or an error that says why there is none."""
    incomplete, reason = [], "it has not been downloaded to this Mac, or has been moved"
    for path in _possible_paths(index, message):
        try:
            if not S_ISREG(os.stat(path).st_mode):  # Opening a pipe would never return.
                continue
            content = read_content(path)
        except FileNotFoundError:
            continue
        except OSError as error:
            raise access.explain(error) from error
        except Unreadable as error:
            reason = f"its file is {error.reason.replace('_', ' ')}"
            continue
        except Exception:  # noqa: BLE001 - whatever is wrong with one copy, another may do
            reason = "its file is damaged"
            continue
        if _is_same_message(content, message):
            if not content.awaited:
                return content
            incomplete.append(content)
    if not incomplete:
        raise unavailable(reason)
    return min(incomplete, key=lambda each: (each.state != BodyState.INDEXED, len(each.awaited)))


def unavailable(reason: str) -> NoBodyError:
    return NoBodyError(f"This message cannot be read from disk: {reason}.", "Open it in Mail.")


def _possible_paths(index: Index, message: Message) -> list[str]:
    return [
        layout.message_stem(copy.folder.data_folder, copy.row) + suffix
        for copy in stored_copies(index, message)
        if copy.folder.data_folder
        for suffix in layout.MESSAGE_SUFFIXES
    ]


def _is_same_message(content: Content, message: Message) -> bool:
    """Between Mail renumbering its rows and the next sync, a path can lead to another message."""
    if content.message_id:
        return content.message_id == message.message_id
    return words(content.headers.decoded("Subject")) == words(message.subject)
