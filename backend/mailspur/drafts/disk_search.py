"""Finding a file to attach, by words of its name and of its folders' names, or by its path."""

from __future__ import annotations

import os
import time
from collections import deque
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from unicodedata import normalize

from mailspur import settings
from mailspur.errors import Notice
from mailspur.system import memo
from mailspur.system.disk import stamp
from mailspur.text.folding import fold, words

MAX_LISTED = 100_000
_SECONDS_REMEMBERED = 20
_SECONDS_OF_WALKING = 1.0  # For each keystroke. The next one goes on from there.
_MEMO = "file-names"
_MOST_DATED = 2000
_NOT_ENTERED = ("node_modules", ".app", ".pages", ".numbers", ".key", ".photoslibrary")
_SF_DATALESS = 0x40000000  # The flag of a folder in the cloud, which listing it would download.


@dataclass
class _FolderWalk:
    """A look through the folders, nearest the top first."""

    roots: list[str]
    pending: list[str]
    at: float = 0  # When it last advanced.
    names: dict[str, str] = field(default_factory=dict)  # Folded, by path.
    folders: dict[str, str] = field(default_factory=dict)  # Their folded paths below the roots.
    refused: list[str] = field(default_factory=list)
    in_the_cloud: int = 0


def find_on_disk(query: str, limit: int) -> tuple[list[str], list[Notice]]:
    """Paths, and what kept the search from being complete.

    Those with every word in their own name come first, and then the most recently changed.
    """
    if query.startswith(("/", "~/")):
        return _find_by_path(query, limit)
    walk = _current_walk()
    wanted = words(query)
    named = _holding(walk.names, wanted)
    filed = _filed_under(walk, wanted) if len(named) < limit else []
    # Return would zip and attach a whole folder, so none is offered unless it is asked for.
    can_be_offered = os.path.exists if wanted else os.path.isfile
    found = _recent_first(named, as_of=walk.at) + _recent_first(filed, as_of=walk.at)
    paths = list(islice(filter(can_be_offered, found), limit))
    notices = [_refusal(walk.refused)] if walk.refused else []
    if len(walk.names) > MAX_LISTED or (wanted and max(len(named), len(filed)) > _MOST_DATED):
        message = "There are too many files to look at all."
        notices.append(Notice("many_files", message, "Type more, or a path."))
    elif walk.pending:
        message = "Not all your folders have been looked through yet."
        notices.append(Notice("more_folders", message, "Keep typing, or type a path."))
    if walk.in_the_cloud and not paths:
        message = "Folders that are only in the cloud were not looked through."
        notices.append(Notice("cloud_folders", message, "Type a path, or download them in Finder."))
    return paths, notices


def on_disk(typed: str) -> str:
    """A typed path as the disk spells it.

    Alfred decomposes accents, and not every volume forgives that.
    """
    path = settings.expand_home(typed)
    if path.isascii() or stamp(path):
        return path
    return normalize("NFC", path)


def _holding(names: dict[str, str], wanted: list[str]) -> list[str]:
    """The paths whose name has each of these words, even inside another."""
    for word in wanted:
        names = {path: name for path, name in names.items() if word in name}
    return list(names)


def _filed_under(walk: _FolderWalk, wanted: list[str]) -> list[str]:
    """The paths that lack some of these words in their name, and have them in their folders'."""
    folders_with = {
        word: {folder for folder, folded in walk.folders.items() if word in folded}
        for word in wanted
    }
    if not any(folders_with.values()):
        return []
    names = walk.names
    for word, folders in sorted(folders_with.items(), key=lambda each: len(each[1])):
        names = {
            path: name
            for path, name in names.items()
            if word in name or (folders and path.rpartition("/")[0] in folders)
        }
    named = set(_holding(names, wanted))
    return [path for path in names if path not in named]


def _find_by_path(query: str, limit: int) -> tuple[list[str], list[Notice]]:
    folder, _, start = query.rpartition("/")
    folder = on_disk(folder)
    try:
        entries = _entries(folder or "/")
    except PermissionError:
        return [], [_refusal([folder])]
    paths = _holding({entry.path: fold(entry.name) for entry in entries}, words(start))
    found = _recent_first(paths, as_of=time.time())
    return list(islice(filter(os.path.exists, found), limit)), []


def _refusal(folders: list[str]) -> Notice:
    app = settings.responsible_app()
    return Notice(
        "no_folder_access",
        f"Mailspur may not look in {', '.join(map(os.path.basename, folders))}.",
        f"Allow {app} in System Settings ▸ Privacy & Security ▸ Files & Folders.",
    )


def _current_walk() -> _FolderWalk:
    roots = settings.FILE_FOLDERS.paths()
    walk = _FolderWalk(roots, pending=list(roots))
    saved = memo.recall(_MEMO)
    if saved and saved["roots"] == roots and 0 <= time.time() - saved["at"] < _SECONDS_REMEMBERED:
        walk = _FolderWalk(**saved)
    if walk.pending:
        walk = _FolderWalk(**{name: copy(value) for name, value in vars(walk).items()})
        _advance(walk)
        memo.remember(_MEMO, vars(walk))
    return walk


def _advance(walk: _FolderWalk) -> None:
    deadline = time.monotonic() + _SECONDS_OF_WALKING
    pending = deque(walk.pending)
    while pending and len(walk.names) <= MAX_LISTED:
        folder = pending.popleft()
        try:
            entries = _entries(folder)
        except PermissionError:
            entries = []
            if folder in walk.roots:
                walk.refused.append(folder)
        for entry in entries:
            walk.names[entry.path] = fold(entry.name)
            if entry.is_dir(follow_symlinks=False) and not entry.name.endswith(_NOT_ENTERED):
                if _is_in_the_cloud(entry.path):
                    walk.in_the_cloud += 1
                else:
                    pending.append(entry.path)
                    walk.folders[entry.path] = f"{walk.folders.get(folder, '')} {fold(entry.name)}"
        # Each root is listed however long that takes: macOS may be asking for the user's consent.
        if pending and pending[0] not in walk.roots and time.monotonic() > deadline:
            break
    walk.pending = list(pending) if len(walk.names) <= MAX_LISTED else []
    walk.at = time.time()


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Raises PermissionError. A folder that is missing has none."""
    try:
        return [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except PermissionError:
        raise
    except OSError:
        return []


def _is_in_the_cloud(folder: str) -> bool:
    try:
        return bool(getattr(os.lstat(folder), "st_flags", 0) & _SF_DATALESS)
    except OSError:
        return False


def _recent_first(paths: list[str], *, as_of: float) -> list[str]:
    """Some may be gone. Their dates are looked up once for each time `as_of`."""
    dates = _dates_known(as_of)
    dated = paths[:_MOST_DATED]
    for path in dated:
        if path not in dates:
            dates[path] = _changed_at(path)
    return sorted(sorted(dated), key=dates.__getitem__, reverse=True)


@lru_cache(maxsize=2)
def _dates_known(as_of: float) -> dict[str, float]:
    return {}


def _changed_at(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0
