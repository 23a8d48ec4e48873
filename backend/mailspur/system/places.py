"""Where the index is."""

from __future__ import annotations

from mailspur import settings


def index_access() -> str:
    return "open"


def index_path() -> str:
    return f"{settings.home()}/index.sqlite"


def reachable_index() -> str:
    return index_path()
