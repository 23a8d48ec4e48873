"""JSON kept from one keystroke to the next. Losing it only costs time."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from mailspur import __version__
from mailspur.system import disk, places

# How a memo begins: in JSON, or as version 1.0 marshalled it.
_OPENING = re.compile(rb'\{"version": "[^"]+", "value": |[)\xa9]\x02.\x051\.0\.\d', re.DOTALL)


def recall(name: str) -> Any:
    """What this version of Mailspur last remembered under that name, or None. Do not change it."""
    path = places.private_file(name)
    return _value_in(path, disk.stamp(path))


@lru_cache(maxsize=4)
def _value_in(path: Path, stamp: str) -> Any:
    """A resident process parses a file again only when its stamp has changed."""
    try:
        saved = json.loads(path.read_bytes())
        return saved["value"] if saved["version"] == __version__ else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def remember(name: str, value: object) -> None:
    saved = json.dumps({"version": __version__, "value": value})
    with suppress(OSError):
        disk.replace(places.private_file(name), saved.encode())


def is_memo(path: Path) -> bool:
    """Releases 1.0 and 1.1 kept theirs loose in the cache, where a name proves nothing."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(_OPENING.match(file.read(100)))
    except OSError:
        return False
