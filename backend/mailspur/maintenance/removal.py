"""Finding the files that Mailspur has made, and removing them. Mail's store is never touched.

The user may have chosen a data folder that holds other things. So only what is in a folder of
Mailspur's own is taken unseen. Elsewhere a file must have one of our names and, where that could be
another program's, our content too.
"""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mailspur import settings
from mailspur.drafts.folder import Shelf, our_drafts, spent_file
from mailspur.handoff import file_copies
from mailspur.index import storage
from mailspur.search import equivalents
from mailspur.sync import background, caches
from mailspur.system import disk, locks, log, places
from mailspur.text import display

_PRIVATE = 0o700
# What releases 1.0 and 1.1 left loose in the data folder, as patterns. These lists never grow.
_OLD_LOCKS = ("attachments", "mac-readers", "migration", "reading", "resident-start")
_OLD_STATE = (
    *caches.OLD_ERROR_NOTES,
    "index.damaged",
    "upkeep.requested",
    "proof.PDFKit",
    "proof.mdimport",
    "proof.Vision",
    f"unfinished/{disk.UNFINISHED}*",
)


@dataclass(frozen=True)
class Belongings:
    index: list[Path]
    cache: list[Path]
    state: list[Path]  # The log, locks and notes.
    drafts: list[Path]  # Waiting, sent and discarded.


def belongings() -> Belongings:
    index = storage.our_files(places.unguarded_index())
    if Path(places.guarded_folder()) in caches.every_cache():
        index += storage.our_files(places.guarded_index())
    cache = file_copies.asked_for().files()
    for folder in caches.every_cache():
        cache += caches.files_in(folder) + _files(folder / places.OWN_FOLDER, ["**/*"])
    drafts = [path for shelf in Shelf for path in our_drafts(shelf)]
    return Belongings(index=index, cache=cache, state=_state(), drafts=drafts)


def size(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):  # A sync may be at work.
            total += path.lstat().st_size
    return total


def require_removable() -> None:
    """A guarded index that cannot be reached would stay, and its user believe it gone."""
    if places.has_index():
        places.require_reach()


def remove(*, with_drafts: bool) -> str:
    """Returns what to tell the user."""
    require_removable()
    # While "start" is held, no keystroke starts another sync.
    with locks.hold("start"), locks.hold("drafts"):
        background.end_processes()
        for launcher_cache in caches.launcher_caches():
            background.note_removal(launcher_cache)
        # With this lock gone the note holds. A resident process may have started just before.
        if _is_our_lock(sync_lock := locks.file_of("sync")):
            sync_lock.unlink(missing_ok=True)
        background.end_processes()
        sweep_unfinished()
        caches.clear_misplaced()

        found = belongings()
        doomed = found.index + found.cache + found.state
        if with_drafts or not found.drafts:
            doomed += found.drafts + ([spent_file()] if spent_file().is_file() else [])
        freed = size(doomed)
        for path in doomed:
            path.unlink(missing_ok=True)
        for folder in _own_folders():
            shutil.rmtree(folder, ignore_errors=True)
    _remove_empty_folders(with_drafts=with_drafts)

    summary = f"Removed Mailspur’s data ({display.size(freed)})."
    if found.drafts and not with_drafts:
        summary += f" Kept {display.count(len(found.drafts), 'draft')} in {Shelf.WAITING.path}."
    if equivalents.own_file().exists():
        summary += f" Kept your equivalents in {equivalents.own_file()}."
    if os.path.exists(places.guarded_index()):
        summary += f" A guarded index stays: empty {settings.HOME.called()} to remove it too."
    elif places.obstacle():
        summary += " A guarded index could not be looked for, without Full Disk Access."
    return summary


def sweep_unfinished() -> None:
    """Delete the hidden files that a killed process left half written.

    Never call it with the write lock held: the Save Folder may be on a server that does not answer.
    """
    with log.carrying_on():
        roots = [Path(settings.home()), *caches.every_cache()]
        folders = [*roots, *(root / places.OWN_FOLDER for root in roots), Shelf.WAITING.path]
        for copies in (file_copies.asked_for(), file_copies.unasked()):
            folders += copies.folders()
        if places.has_disk_access():  # Otherwise macOS would ask the user, out of the blue.
            folders.append(Path(settings.SAVE_FOLDER.path()))
        disk.remove_unfinished(*folders)


def _state() -> list[Path]:
    home = Path(settings.home())
    shared = [*log.FILES, places.choice_mark().name, background.clock_file().name]
    lock_files = _files(home, [f"{name}.lock" for name in (*locks.BETWEEN_RELEASES, *_OLD_LOCKS)])
    return [
        *_files(home / places.OWN_FOLDER, ["**/*"]),
        *_files(home, [*shared, *_OLD_STATE]),
        *filter(_is_our_lock, lock_files),
        *filter(equivalents.is_untouched, _files(home, [equivalents.own_file().name])),
        *locks.enrolments().values(),
    ]


def _files(folder: Path, patterns: list[str]) -> list[Path]:
    # Any program could put a link in the place of our own folder, and lead it into Mail's store.
    if folder.name == places.OWN_FOLDER and folder.is_symlink():
        return []
    return [path for pattern in patterns for path in folder.glob(pattern) if not path.is_dir()]


def _is_our_lock(path: Path) -> bool:
    """Ours are empty, but for the process id in that of the resident process."""
    return path == locks.file_of("resident") or size([path]) == 0


def _own_folders() -> list[Path]:
    """The socket's is behind the guard whichever the data folder is, or else with the launcher."""
    with_state = [Path(settings.home()), *caches.every_cache()]
    with_socket = [Path(places.guarded_folder()), *caches.launcher_caches()]
    return [
        *(folder / places.OWN_FOLDER for folder in with_state),
        *(folder / places.SOCKET_FOLDER for folder in with_socket),
    ]


def _remove_empty_folders(*, with_drafts: bool) -> None:
    """Innermost first."""
    home, opened = Path(settings.home()), file_copies.asked_for()
    folders = [*opened.folders(), opened.root, home / "unfinished"]
    for cache in caches.every_cache():
        folders += [*caches.folders_in(cache), cache]
    folders.append(Path(places.guarded_folder()))
    if with_drafts:
        folders += [shelf.path for shelf in reversed(Shelf)]
    # Mailspur makes its folder private. One that is not was made by the user.
    if stat.S_IMODE(home.stat().st_mode) == _PRIVATE:
        folders.append(home)
    caches.remove([], folders)
