"""Writing files so that nothing is lost: whole or not at all, and never over another."""

from __future__ import annotations

import fcntl
import itertools
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailspur import settings
from mailspur.display import one_line

UNFINISHED = ".mailspur-unfinished-"
_MAX_NAME_BYTES = 240  # Of 255, leaving room for a number.


@contextmanager
def lock(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold a kernel lock, which ends with the process however it ends. Yields whether it was had."""
    with open(f"{settings.make_home()}/{name}.lock", "a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            held = False
        else:
            held = True
        yield held


def safe_name(name: str) -> str:
    """An untrusted name as one visible file name, with its extension kept."""
    name = one_line(name).translate(dict.fromkeys(b"/\\:", "_")).lstrip(". ") or "Untitled"
    stem, extension = os.path.splitext(name)
    extension = extension[:16]
    return stem.encode()[: _MAX_NAME_BYTES - len(extension.encode())].decode(errors="ignore") + extension


def replace(path: Path, data: bytes) -> None:
    with _staged(path.parent, data) as staged:
        staged.replace(path)


def create(folder: Path, name: str, data: bytes) -> Path:
    """Write a new file. If the name is taken it becomes "name 2.pdf", as in Finder."""
    with _staged(folder, data) as staged:
        return move(staged, folder, name)


def move(path: Path, folder: Path, name: str) -> Path:
    stem, extension = os.path.splitext(safe_name(name))
    # A hard link would claim the name in one step, but USB drives and network shares have none.
    with lock("names"):
        names = (f"{stem}{f' {number}' * (number > 1)}{extension}" for number in itertools.count(1))
        return path.rename(next(folder / name for name in names if not os.path.lexists(folder / name)))


@contextmanager
def _staged(folder: Path, data: bytes) -> Iterator[Path]:
    settings.make_home()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=UNFINISHED)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
