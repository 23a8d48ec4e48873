"""Copies of attachments for other apps, under their real names, in bounded caches."""

from __future__ import annotations

import hashlib
import os
import stat
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mailspur import settings
from mailspur.system import disk, hashes, memo, places

MAX_BYTES = 500_000_000
# The pattern for how the name of a copy's folder, or of a preview, starts. The cache may be in a
# folder of the user's, so nothing with another name is touched.
HEX_NAME = "[0-9a-f]" * 16
_DAY = 86_400
_READ_ONLY = 0o400  # As Mail does. It also tells our copy from a file of the user's.


def asked_for() -> Copies:
    """Those that the user opens or puts on the clipboard. Any app must be able to read them."""
    return Copies(Path(settings.cache(), "opened.noindex"), seconds_kept=_DAY)


def unasked(cache: Path | None = None) -> Copies:
    """Those made for Quick Look, or on the way into a draft. They go when their message does."""
    return Copies((cache or places.unasked_cache()) / "files", seconds_kept=7 * _DAY)


@dataclass(frozen=True)
class Copies:
    """Each is in a folder of its own, named after its content and the attachment's id."""

    root: Path
    seconds_kept: int  # After the last use.

    def put(self, name: str, data: bytes, *, id: str = "", is_trimmed: bool = False) -> Path:
        """With `is_trimmed`, the caller has trimmed the cache once for many copies."""
        path = self._path_for(name, hashes.content_digest([data]), id)
        if path.is_file() and path.read_bytes() != data:
            disk.move(path, path.parent, path.name)  # The user has edited it. It becomes "name 2".
        if not _is_sealed(path):
            if not is_trimmed:
                self.trim(room=len(data))
            disk.replace(path, data, prepare=_seal)
        os.utime(path.parent)
        return path

    def find(self, name: str, digest: bytes, *, id: str) -> Path | None:
        """An earlier copy, found by its digest without going back to Mail's store."""
        path = self._path_for(name, digest, id)
        if not (_is_sealed(path) and hashes.content_digest([path.read_bytes()]) == digest):
            return None
        os.utime(path.parent)
        return path

    def folders(self) -> list[Path]:
        return list(self.root.glob(f"{HEX_NAME}*"))

    def files(self) -> list[Path]:
        return [path for folder in self.folders() for path in copies_in(folder)]

    def trim(self, room: int = 0) -> None:
        """Remove the copies that are too old, or do not fit with this much room left."""
        if memo.is_memo(self.root):  # Earlier releases kept a list of file names there.
            self.root.unlink(missing_ok=True)
        last_used = {}
        for folder in self.folders():
            with suppress(FileNotFoundError):  # Another process may be trimming too.
                last_used[folder] = folder.stat().st_mtime
        for folder in sorted(last_used, key=last_used.__getitem__, reverse=True):
            with suppress(OSError):  # It is gone, or holds something that is not ours.
                copies = copies_in(folder)
                room += sum(path.stat().st_size for path in copies)
                if room > MAX_BYTES or time.time() - last_used[folder] > self.seconds_kept:
                    for path in copies:
                        path.unlink()
                    folder.rmdir()

    def _path_for(self, name: str, digest: bytes, id: str) -> Path:
        content = hashlib.sha256(name.encode() + digest[:8]).hexdigest()[:16]
        return self.root / disk.safe_name(f"{content} {id}".strip()) / disk.safe_name(name)


def id_of(folder: Path) -> str:
    """Of the attachment whose copy is there."""
    return folder.name.partition(" ")[2]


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
        import ctypes  # Slow to import, and a keystroke seldom makes a copy.

        libc = ctypes.CDLL(None, use_errno=True)
        if libc.setxattr(
            bytes(path), b"com.apple.quarantine", value, ctypes.c_size_t(len(value)), 0, 0
        ):
            number = ctypes.get_errno()
            raise OSError(number, f"cannot be quarantined ({os.strerror(number)})", str(path))
