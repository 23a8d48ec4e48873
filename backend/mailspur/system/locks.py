"""Kernel locks, which end with the process that holds them, however it ends.

They make processes take turns, and they also show which processes are still alive.
"""

from __future__ import annotations

import fcntl
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mailspur import settings
from mailspur.system import places

# The other launcher may run another release, which looks for these in the data folder itself.
BETWEEN_RELEASES = ("drafts", "names", "resident", "start", "sync", "unfinished", "write")
_ENROLMENT = "running."  # Followed by a process id, and in the data folder for the same reason.


def file_of(name: str) -> Path:
    if name in BETWEEN_RELEASES:
        return Path(settings.home(), f"{name}.lock")
    return places.state_file(f"{name}.lock")


@contextmanager
def hold(name: str, *, wait: bool = True, shared: bool = False) -> Iterator[bool]:
    """Yields whether the lock was had, which it always is after a `wait`."""
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with _open(file_of(name)) as file:
        yield _take(file, kind if wait else kind | fcntl.LOCK_NB)


def share(name: str) -> IO[bytes]:
    """An open file that holds the lock until every process that has that file has closed it."""
    file = _open(file_of(name))
    _take(file, fcntl.LOCK_SH)
    return file


def is_held(name: str, *, exclusively: bool = False) -> bool:
    """It never waits, and makes no file.

    It tries the lock for an instant. Only callers that ask about an exclusive hold cannot take
    each other for its holder.
    """
    return _is_refused(file_of(name), fcntl.LOCK_SH if exclusively else fcntl.LOCK_EX)


@contextmanager
def enrolled() -> Iterator[None]:
    """For a process that outlives a request, so that `end_enrolled` can find it.

    It locks a file named after its process id. So a locked file never names some other program
    that has been given the same id since.
    """
    _forget_the_dead()
    path = Path(settings.home(), f"{_ENROLMENT}{os.getpid()}")
    with _open(path) as file:
        _take(file, fcntl.LOCK_SH)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def end_enrolled() -> bool:
    """Returns whether any was still alive. A sync survives being killed at any point."""
    alive = [process for process, path in enrolments().items() if _is_refused(path, fcntl.LOCK_EX)]
    for process in alive:
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    return bool(alive)


def enrolments() -> dict[int, Path]:
    """By process id. A file of the user's may have such a name, but ours are empty."""
    found = {}
    for path in Path(settings.home()).glob(f"{_ENROLMENT}*"):
        process = path.name.removeprefix(_ENROLMENT)
        with suppress(FileNotFoundError):  # Its process has just ended.
            if process.isdecimal() and path.is_file() and path.stat().st_size == 0:
                found[int(process)] = path
    return found


def _forget_the_dead() -> None:
    """Not by the lock, which a process that is starting has yet to take."""
    for process, path in enrolments().items():
        try:
            os.kill(process, 0)
        except (ProcessLookupError, PermissionError, OverflowError):
            path.unlink(missing_ok=True)


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("ab", buffering=0)
    except FileNotFoundError:
        places.make_state_folder()
        return path.open("ab", buffering=0)


def _take(file: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(file, kind)
    except BlockingIOError:
        return False
    return True


def _is_refused(path: Path, kind: int) -> bool:
    try:
        with path.open("rb", buffering=0) as file:
            return not _take(file, kind | fcntl.LOCK_NB)
    except OSError:
        return False
