"""What an assistant is held to: which tools it has, which folders, and how much it is told."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from mcp.types import ToolAnnotations
from pydantic import Field

from mailspur import settings
from mailspur.errors import MailspurError

MAX_ITEMS = 50
TEXT_PAGE = 20_000
_MAX_LABEL = 1000

Reply = dict[str, Any]
Limit = Annotated[int, Field(ge=1, le=MAX_ITEMS)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


@dataclass(frozen=True)
class Power:
    """What a tool can do."""

    hints: ToolAnnotations  # For the client, which may ask the user first.
    switch: settings.Switch | None = None  # The tool exists only if this is on.

    def is_granted(self) -> bool:
        return self.switch is None or self.switch.is_on()


READS = Power(ToolAnnotations(read_only_hint=True, open_world_hint=False))
WRITES_FILES = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
)
CHANGES_MAIL = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=True), settings.MCP_ALLOW_CHANGES
)
SENDS = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True),
    settings.MCP_ALLOW_SEND,
)


def allowed_path(given: str) -> Path:
    """Where a path really leads, if that is in an allowed folder.

    Links inside a zipped folder are never followed.
    """
    path = settings.expand_home(given)
    if os.path.isabs(path) and "\0" not in path:
        real = Path(os.path.realpath(path))
        # At a link that loops, `realpath` gives up and returns the rest of the path unresolved.
        is_resolved = not any(map(os.path.islink, [real, *real.parents]))
        folders = map(os.path.realpath, settings.MCP_FOLDERS.paths())
        if is_resolved and any(map(real.is_relative_to, folders)):
            return real
    raise MailspurError(
        "folder_not_allowed",
        f"{given} is not a full path inside the allowed folders ({settings.MCP_FOLDERS.text()}).",
        f"Use one of those, or ask the user to change {settings.MCP_FOLDERS.name}.",
    )


def page(name: str, items: Sequence[object], offset: int, limit: int) -> Reply:
    return {name: list(items[offset : offset + limit]), "more": len(items) > offset + limit}


def text_page(text: str, offset: int) -> Reply:
    end = offset + TEXT_PAGE
    return {"body": text[offset:end], "next_offset": end if end < len(text) else None}


def bounded(value: Any) -> Any:
    """One message can have a thousand recipients or a subject of any length.

    Bodies are paged instead.
    """
    if isinstance(value, dict):
        return {
            key: each if key in ("body", "draft") else bounded(each) for key, each in value.items()
        }
    if isinstance(value, list):
        omitted = len(value) - MAX_ITEMS
        return [*map(bounded, value[:MAX_ITEMS]), *([{"omitted": omitted}] if omitted > 0 else [])]
    return f"{value[:_MAX_LABEL]}…" if isinstance(value, str) and len(value) > _MAX_LABEL else value
