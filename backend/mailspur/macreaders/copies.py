"""The private copy of an attachment that a program is given to read."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mailspur import settings
from mailspur.system import disk, places

_LOCK = "reading"
_FOLDER = "reading"


def folder() -> Path:
    return places.unasked_cache() / _FOLDER


@contextmanager
def private_copy(chunks: Iterable[bytes], extension: str) -> Iterator[Path]:
    """Its name is ours, so that nothing the sender wrote reaches a command line."""
    parent = folder()
    with disk.lock(_LOCK, shared=True):
        parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        parent.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=parent) as scratch:
            path = Path(scratch, f"file{extension}").absolute()
            path.touch(mode=0o600)
            with path.open("wb") as file:
                file.writelines(chunks)
            yield path


def remove_leftovers() -> None:
    """Remove the copies of processes that were killed while reading.

    Some may be outside the guard, from before the index was moved behind it.
    """
    for parent in {folder(), Path(settings.cache(), _FOLDER)}:
        if not parent.exists():
            continue
        with disk.lock(_LOCK, wait=False) as nobody_is_reading:
            if nobody_is_reading:
                for scratch in parent.glob("tmp????????"):  # As `TemporaryDirectory` names them.
                    shutil.rmtree(scratch)
