"""Plain data kept from one keystroke to the next. Losing it only costs time."""

from __future__ import annotations

import marshal

from mailspur import __version__, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OLDEST_MARSHAL_FORMAT = 4  # The two launchers may run different Pythons.


def recall(name: str) -> Any:
    try:
        with open(f"{settings.cache()}/{name}", "rb") as file:
            version, value = marshal.loads(file.read())
    except (OSError, EOFError, ValueError, TypeError):
        return None
    return value if version == __version__ else None


def remember(name: str, value: Any) -> None:
    from pathlib import Path

    from mailspur import disk

    try:
        disk.replace(Path(settings.cache(), name), marshal.dumps((__version__, value), _OLDEST_MARSHAL_FORMAT))
    except OSError:
        pass
