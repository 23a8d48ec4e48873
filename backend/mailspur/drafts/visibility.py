"""Which drafts an assistant may see, when it is kept to some accounts."""

from __future__ import annotations

from pathlib import Path

from mailspur.drafts import eml
from mailspur.drafts.reading import header_bytes
from mailspur.index import threads
from mailspur.index.reader import Index, is_restricted


def is_visible(path: Path) -> bool:
    """Not if it is from another account's address, or may quote another account's mail."""
    if not is_restricted():
        return True
    try:
        draft = eml.from_bytes(header_bytes(path))
    except Exception:  # noqa: BLE001 - `email` fails in many ways, and then it could be anyone's
        return False
    with Index() as index:
        if draft.sender and index.state.hides(draft.sender.address):
            return False
        # Once the message answered is deleted, nothing tells which account it was in.
        return not draft.references or bool(threads.with_message_id(index, draft.references[-1]))
