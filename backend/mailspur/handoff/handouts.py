"""Copies of attachments for other apps to open, under their real names, in a cache of bounded size."""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
import time
from pathlib import Path

from mailspur import disk, settings

MAX_BYTES = 500_000_000
MAX_SECONDS = 7 * 86_400


def hand_out(name: str, data: bytes) -> Path:
    folder = Path(settings.cache(), "files", hashlib.sha256(name.encode() + data).hexdigest()[:16]).absolute()
    path = folder / disk.safe_name(name)
    if not path.is_file() or path.read_bytes() != data:
        trim(room=len(data))
        disk.replace(path, data)
        quarantine(path)
        path.chmod(0o400)  # As Mail does: an edit saved here would be lost with the cache.
    os.utime(folder)
    return path


def trim(room: int = 0) -> None:
    """Remove the copies last used too long ago, or that do not fit."""
    folders = sorted(Path(settings.cache(), "files").glob("*"), key=os.path.getmtime, reverse=True)
    for folder in folders:
        room += sum(path.stat().st_size for path in folder.glob("*"))
        if room > MAX_BYTES or time.time() - folder.stat().st_mtime > MAX_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def quarantine(path: Path) -> None:
    """Mark a file as having come from outside, so that Gatekeeper and Office treat it with care."""
    value = f"0081;{int(time.time()):x};Mailspur;".encode()
    if sys.platform == "darwin":  # Python has no `os.setxattr` there.
        import ctypes

        libc = ctypes.CDLL(None, use_errno=True)
        if libc.setxattr(bytes(path), b"com.apple.quarantine", value, ctypes.c_size_t(len(value)), 0, 0):
            number = ctypes.get_errno()
            raise OSError(number, f"cannot be quarantined ({os.strerror(number)})", str(path))
