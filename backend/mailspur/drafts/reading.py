"""Reading one entry of the drafts folder, where people and other programs can leave anything."""

from __future__ import annotations

import os
import re
from pathlib import Path
from stat import S_ISLNK, S_ISREG

from mailspur.drafts import OUR_DOMAIN
from mailspur.drafts.draft import Draft
from mailspur.drafts.sizes import MAX_ENCODED_BYTES
from mailspur.errors import MailspurError
from mailspur.text import display

_OUR_MESSAGE_ID = re.compile(
    rf"^Message-ID:\s+<[^>]*@{re.escape(OUR_DOMAIN)}>".encode(), re.MULTILINE
)
_MOST_HEADER_BYTES = 256_000


def is_our_draft(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    try:
        # Only its own headers count: someone else's message may quote one of ours.
        return bool(_OUR_MESSAGE_ID.search(header_bytes(path)))
    except OSError:
        return False


def header_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(_MOST_HEADER_BYTES)
    headers, _, _ = start.replace(b"\r\n", b"\n").partition(b"\n\n")
    return headers


def checked_size(path: str) -> int:
    """The size of a file that is safe to open. Raises for any other entry."""
    status = os.lstat(path)
    if S_ISLNK(status.st_mode):  # It could lead an assistant out of its allowed folders.
        raise unreadable(path, "it is a link")
    if not S_ISREG(status.st_mode):  # Reading a pipe might never end.
        raise unreadable(path, "it is not a regular file")
    if status.st_size > MAX_ENCODED_BYTES:
        raise unreadable(path, f"it is over {display.size(MAX_ENCODED_BYTES)}")
    if path.encode("utf-8", "replace").decode() != path:
        raise unreadable(path, "its name is not valid text")
    return status.st_size


def read_draft(path: str) -> tuple[Draft, bytes]:
    """A draft and the bytes it came from. One with no usable date takes that of its file."""
    # Imported here to keep `email` off the keystrokes that list drafts already parsed.
    from mailspur.drafts.eml import from_bytes

    checked_size(path)
    data = Path(path).read_bytes()
    try:
        draft = from_bytes(data)
    except Exception as error:  # `email` fails in many ways, and one file must spoil only itself.
        raise unreadable(path, f"it is malformed ({error})") from error
    draft.date = draft.date or int(os.stat(path).st_mtime)
    return draft, data


def unreadable(path: str, reason: str) -> MailspurError:
    folder, name = os.path.split(path)
    return MailspurError(
        "unreadable_draft",
        display.one_line(f"“{name}”, among the drafts, cannot be read: {reason}."),
        display.one_line(f"Repair it, or move it out of {folder}."),
    )
