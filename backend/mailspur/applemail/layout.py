"""Where Mail puts things on disk."""

from __future__ import annotations

import os
import plistlib
import re
import stat
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from mailspur.applemail import access
from mailspur.system.disk import stamp

ROWS_PER_BLOCK = 1000
PARTIAL = ".partial.emlx"
MESSAGE_SUFFIXES = (".emlx", PARTIAL)
TRAILER = b"<?xml"  # Starts the property list that follows the message in such a file.


def live_folder(root: Path) -> Path:
    """The `V*` folder in use. Older ones stay behind after upgrades, and are never a fallback."""
    numbered = [name for name in os.listdir(root) if re.fullmatch(r"V[0-9]+", name)]
    named = read_plist(root / access.PERSISTENCE_INFO).get("LastUsedVersionDirectoryName")
    if named in numbered:
        return root / str(named)
    for name in sorted(numbered, key=lambda name: int(name[1:]), reverse=True):
        database = root / name / access.DATABASE
        if database.name in list_folder(database.parent):
            return root / name
    raise access.no_store(str(root))


def data_folder(account: Path, pieces: list[str]) -> str:
    """`A.mbox/B.mbox/<store UUID>/Data`, or "" for a mailbox that holds no files."""
    # How Mail spells a slash inside a name is not known. A colon is how macOS does it elsewhere.
    mailbox = os.path.join(account, *(f"{piece.replace('/', ':')}.mbox" for piece in pieces))
    stores = [name for name in list_folder(mailbox) if not name.endswith(".mbox")]
    folders = [
        f"{mailbox}/{name}/Data" for name in stores if "Data" in list_folder(f"{mailbox}/{name}")
    ]
    return max(folders, key=os.path.getmtime, default="")


@lru_cache(maxsize=1000)
def block_folder(data: str, block: int) -> str:
    """The folder of a block of rows: a level per digit, last digit first, and none for block 0."""
    return "/".join([data, *reversed(str(block))]) if block else data


def message_stem(data: str, row: int) -> str:
    """The path of a row's file, less one of `MESSAGE_SUFFIXES`."""
    return f"{block_folder(data, row // ROWS_PER_BLOCK)}/Messages/{row}"


def attachments_folder(stem: str) -> str:
    """Where the parts emptied from a partial file are, each in a folder named by its number."""
    block, _, row = stem.rpartition("/Messages/")
    return f"{block}/Attachments/{row}"


def find_file(data_folder: str, row: int) -> tuple[str, str, str]:
    """A row's file, if downloaded, then a stamp of it and one of the parts kept beside it."""
    if not data_folder:
        return "", "", ""
    stem = message_stem(data_folder, row)
    for suffix in MESSAGE_SUFFIXES:
        try:
            status = os.stat(stem + suffix)
        except PermissionError:
            raise
        except OSError:
            continue
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would never return.
            continue
        # Only the inode tells apart two lookalikes that were written in the same instant.
        file_stamp = f"{suffix}:{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"
        parts_stamp = ""
        if suffix == PARTIAL:
            # With no folder, any parts are files named after the row, which may not follow a move.
            parts_stamp = stamp(attachments_folder(stem)) or stem
        return stem + suffix, file_stamp, parts_stamp
    return "", "", ""


def list_folder(path: str | Path) -> list[str]:
    """A missing folder is empty. A forbidden one raises, which `glob` and `os.walk` would hide."""
    try:
        return os.listdir(path)
    except (FileNotFoundError, NotADirectoryError):
        return []


def read_plist(path: Path) -> dict[str, Any]:
    """One of Mail's optional property lists; empty if it is missing or damaged."""
    try:
        content = plistlib.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, ExpatError):
        return {}
    return content if isinstance(content, dict) else {}
