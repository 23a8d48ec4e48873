"""Finding a file to attach, by words of its name or by its path."""

from __future__ import annotations

import time

from mailspur import lean, memo, settings
from mailspur.errors import Notice
from mailspur.folding import fold, words

MAX_LISTED = 100_000
_SECONDS_REMEMBERED = 20
_MOST_DATED = 2000
_NOT_ENTERED = ("node_modules", ".app", ".pages", ".numbers", ".key", ".photoslibrary")


def find_files(query: str, limit: int) -> tuple[list[str], list[Notice]]:
    """Paths, most recently changed first, and what kept the search from being complete."""
    if query.startswith(("/", "~/")):
        folder, _, start = query.rpartition("/")
        folder = on_disk(folder)
        paths = [f"{folder}/{name}" for name in _names(folder or "/") if _holds(fold(name), words(start))]
        return _recent_first(paths)[:limit], []
    listing = _listing()
    wanted = words(query)
    paths = [path for path, name in listing if _holds(name, wanted)]
    notices = []
    if len(listing) > MAX_LISTED or (wanted and len(paths) > _MOST_DATED):
        notices.append(Notice("many_files", "There are too many files to look at all.", "Type more, or a path."))
    return _recent_first(paths)[:limit], notices


def on_disk(typed: str) -> str:
    """A typed path as the disk spells it. Alfred decomposes accents, and not every volume forgives that."""
    path = settings.expand_home(typed)
    if path.isascii() or lean.stamp(path):
        return path
    from unicodedata import normalize

    return normalize("NFC", path)


def _holds(name: str, wanted: list[str]) -> bool:
    return all(word in name for word in wanted)


def _listing() -> list[tuple[str, str]]:
    """Every path under the folders, nearest the top first, with its folded name."""
    roots = settings.FILE_FOLDERS.paths()
    listing: list[tuple[str, str]]
    listed_roots, listed_at, listing = memo.recall("files") or (None, 0, [])
    if listed_roots != roots or not 0 <= time.time() - listed_at < _SECONDS_REMEMBERED:
        listing = _walk(roots)
        memo.remember("files", (roots, time.time(), listing))
    return listing


def _walk(roots: list[str]) -> list[tuple[str, str]]:
    import os

    listing: list[tuple[str, str]] = []
    folders = list(roots)
    for folder in folders:
        try:
            entries = [entry for entry in os.scandir(folder) if entry.name[0] != "."]
        except OSError:
            continue
        listing += [(entry.path, fold(entry.name)) for entry in entries]
        if len(listing) > MAX_LISTED:
            break
        folders += [e.path for e in entries if e.is_dir(follow_symlinks=False) and not e.name.endswith(_NOT_ENTERED)]
    return listing


def _names(folder: str) -> list[str]:
    try:
        return [name for name in lean.listdir(folder) if name[0] != "."]
    except OSError:
        return []


def _recent_first(paths: list[str]) -> list[str]:
    dated = []
    for path in paths[:_MOST_DATED]:
        try:
            dated.append((-lean.stat(path).st_mtime, path))
        except OSError:
            continue
    return [path for _, path in sorted(dated)]
