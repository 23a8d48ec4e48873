"""Telling files apart, and writing them whole or not at all, and never over another."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, dropwhile, takewhile
from pathlib import Path

from mailspur.system import locks
from mailspur.text.display import one_line

UNFINISHED = ".mailspur-unfinished-"  # How a file's name starts while it is being written.
_MAX_NAME_BYTES = 240  # Of 255, leaving room for a number.

_Preparation = Callable[[Path], None]  # It is given the complete file before that gets its name.


def stamp(path: str | Path) -> str:
    """A value that changes whenever the file does. Empty if the file is missing or out of reach."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_mode}"


def identity(path: str | Path) -> str:
    """A value that changes when another file takes this one's place. Empty if there is none.

    A new file can get the identity of a removed one, but only once nothing has that one open.
    """
    try:
        return str(os.stat(path).st_ino)
    except OSError:
        return ""


def safe_name(name: str) -> str:
    """An untrusted name as one visible file name, with its extension kept."""
    name = one_line(name).translate(dict.fromkeys(b"/\\:", "_")).lstrip(". ") or "Untitled"
    stem, extension = os.path.splitext(name)
    extension = extension[:16]
    return (
        stem.encode()[: _MAX_NAME_BYTES - len(extension.encode())].decode(errors="ignore")
        + extension
    )


def replace(
    path: Path, data: bytes, prepare: _Preparation | None = None, *, durable: bool = False
) -> None:
    """What is `durable` survives a power cut, and takes longer to write."""
    with _staged(path.parent, data, prepare, durable) as staged:
        staged.replace(path)


def create(
    folder: Path,
    name: str,
    data: bytes,
    prepare: _Preparation | None = None,
    *,
    durable: bool = False,
) -> Path:
    """Write a new file. If the name is taken it becomes "name 2.pdf", as in Finder."""
    with _staged(folder, data, prepare, durable) as staged:
        return move(staged, folder, name)


def created_earlier(folder: Path, name: str, data: bytes) -> Path | None:
    """Where `create` has already put this content under this name, if it has."""
    for path in takewhile(os.path.lexists, _numbered(folder, name)):
        is_plain_file = path.is_file() and not path.is_symlink()
        if is_plain_file and path.stat().st_size == len(data) and path.read_bytes() == data:
            return path
    return None


def move(path: Path, folder: Path, name: str) -> Path:
    # A hard link would claim the name in one step, but USB drives and network shares have none.
    with locks.hold("names"):
        return path.rename(next(dropwhile(os.path.lexists, _numbered(folder, name))))


def _numbered(folder: Path, name: str) -> Iterator[Path]:
    stem, extension = os.path.splitext(safe_name(name))
    yield folder / f"{stem}{extension}"
    for number in count(2):
        yield folder / f"{stem} {number}{extension}"


def remove_unfinished(*folders: Path) -> None:
    """Remove what killed writers left there. While any writer is at work, it is left for later."""
    unfinished = []
    for folder in folders:
        with suppress(OSError):  # It is out of reach for now.
            unfinished += list(folder.glob(f"{UNFINISHED}*"))
    if not unfinished:
        return
    with locks.hold("unfinished", wait=False) as nobody_is_writing:
        if nobody_is_writing:
            for path in unfinished:
                with suppress(OSError):
                    path.unlink()


@contextmanager
def _staged(
    folder: Path, data: bytes, prepare: _Preparation | None, durable: bool
) -> Iterator[Path]:
    staged = folder.absolute() / f"{UNFINISHED}{os.urandom(8).hex()}"
    with locks.hold("unfinished", shared=True):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                if durable:
                    _empty_drive_cache(file.fileno())
            if prepare:
                prepare(staged)
            yield staged
        finally:
            staged.unlink(missing_ok=True)


def _empty_drive_cache(descriptor: int) -> None:
    """On macOS, `fsync` only hands the data to the drive."""
    if command := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):  # Network shares refuse it.
            fcntl.fcntl(descriptor, command)
