"""The folders that an assistant may take files from and put files in."""

from __future__ import annotations

import os
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError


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
