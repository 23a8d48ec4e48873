"""Copies of attachments for other apps to open, under their real names, in a bounded cache."""

from __future__ import annotations

import ctypes
import hashlib
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from mailspur import settings
from mailspur.system import disk, memo
from mailspur.system.contents import content_digest

MAX_BYTES = 500_000_000
MAX_SECONDS = 7 * 86_400
# Within the cache. The data folder may be one of the user's, so nothing else there is touched.
FOLDERS = "files/" + "[0-9a-f]" * 16
_READ_ONLY = 0o400  # As Mail does. It also tells our copy from a file of the user's.


def copy_for_apps(name: str, data: bytes, *, has_room: bool = False) -> Path:
    """With `has_room`, the caller has trimmed the cache once for many copies."""
    path = _path_for(name, content_digest([data]))
    if path.is_file() and path.read_bytes() != data:
        disk.move(path, path.parent, path.name)  # The user has edited it. It becomes "name 2".
    if not _is_sealed(path):
        if not has_room:
            trim(room=len(data))
        disk.replace(path, data, prepare=_seal)
    os.utime(path.parent)
    return path


def kept_copy(name: str, digest: bytes) -> Path | None:
    """An earlier copy, found by its digest without going back to Mail's store."""
    path = _path_for(name, digest)
    if not (_is_sealed(path) and content_digest([path.read_bytes()]) == digest):
        return None
    os.utime(path.parent)
    return path


def _path_for(name: str, digest: bytes) -> Path:
    folder = hashlib.sha256(name.encode() + digest[:8]).hexdigest()[:16]
    return Path(settings.cache(), "files", folder, disk.safe_name(name))


def trim(room: int = 0) -> None:
    """Remove what killed writers left, and the copies last used too long ago or that do not fit."""
    cache = Path(settings.cache())
    disk.remove_unfinished(cache, Path(settings.home(), "drafts"))
    if memo.is_memo(cache / "files"):  # Earlier releases kept a list of file names there.
        (cache / "files").unlink(missing_ok=True)
    last_used = {}
    for folder in cache.glob(FOLDERS):
        with suppress(FileNotFoundError):  # Another process may be trimming too.
            last_used[folder] = folder.stat().st_mtime
    for folder in sorted(last_used, key=last_used.__getitem__, reverse=True):
        with suppress(OSError):  # It is gone, or holds something that is not ours.
            copies = copies_in(folder)
            room += sum(path.stat().st_size for path in copies)
            if room > MAX_BYTES or time.time() - last_used[folder] > MAX_SECONDS:
                for path in copies:
                    path.unlink()
                folder.rmdir()


def copies_in(folder: Path) -> list[Path]:
    """Not what the user has unlocked to edit, nor what an app has saved beside a copy."""
    return [
        path
        for path in folder.glob("*")
        if _is_sealed(path) or path.name.startswith(disk.UNFINISHED)
    ]


def _seal(path: Path) -> None:
    quarantine(path)
    path.chmod(_READ_ONLY)


def _is_sealed(path: Path) -> bool:
    """A copy is made read-only after it is quarantined, so a writable one may lack the mark."""
    return path.is_file() and stat.S_IMODE(path.stat().st_mode) == _READ_ONLY


def quarantine(path: Path) -> None:
    """Mark a file as having come from outside, so that Gatekeeper and Office treat it with care."""
    value = f"0081;{int(time.time()):x};Mailspur;".encode()
    if sys.platform == "darwin":  # Python has no `os.setxattr` there.
        libc = ctypes.CDLL(None, use_errno=True)
        if libc.setxattr(
            bytes(path), b"com.apple.quarantine", value, ctypes.c_size_t(len(value)), 0, 0
        ):
            number = ctypes.get_errno()
            raise OSError(number, f"cannot be quarantined ({os.strerror(number)})", str(path))
