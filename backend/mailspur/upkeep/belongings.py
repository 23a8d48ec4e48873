"""The files that Mailspur has made.

They are never known by the folder they are in, since the user may have chosen a data folder that
holds other things. Where a name could be another program's, the content must be ours too.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mailspur import settings
from mailspur.drafts.listing import DISCARDED, SENT, SPENT, drafts_folder
from mailspur.drafts.reading import is_our_draft
from mailspur.handoff import file_copies
from mailspur.index import storage
from mailspur.sync import caches
from mailspur.system import guard_checks, places, running
from mailspur.system.disk import UNFINISHED

_LOCKS = (
    "attachments",
    "drafts",
    "mac-readers",
    "migration",
    "names",
    "reading",
    "resident",
    "resident-start",
    "start",
    "sync",
    "unfinished",
    "write",
)

# Patterns for `glob`.
_STATE = [
    *caches.ERROR_NOTES,
    "index.damaged",
    "index.open",
    "sync.requested",
    "upkeep.requested",
    *(f"proof.{reader}" for reader in ("PDFKit", "mdimport", "Vision")),
    f"{UNFINISHED}*",
    f"unfinished/{UNFINISHED}*",
]
_CACHE = ["reading/tmp????????/file*", f"{UNFINISHED}*"]
_RESIDENT = ["resident/socket", "resident/key"]


@dataclass(frozen=True)
class Belongings:
    index: list[Path]
    cache: list[Path]  # With what is in the launchers' folders.
    state: list[Path]  # The log, locks and notes.
    drafts: list[Path]  # Waiting, sent and discarded.
    with_drafts: list[Path]  # What is kept for as long as they are.


def find() -> Belongings:
    home = Path(settings.home())
    locks = _files(home, [f"{name}.lock" for name in _LOCKS])
    drafts = _files(Path(drafts_folder()), ["*.eml", f"{SENT}/*.eml", f"{DISCARDED}/*.eml"])
    index = storage.our_files(places.unguarded_index())
    state = [*_files(home, _STATE), *filter(is_our_lock, locks), *running.files().values()]
    guarded = Path(places.guarded_folder())
    if guarded in caches.unasked_caches():
        index += storage.our_files(places.guarded_index())
        state += _files(guarded, [*caches.ERROR_NOTES, guard_checks.findings_file().name])
    return Belongings(
        index=index,
        cache=_cached(),
        state=state,
        drafts=list(filter(is_our_draft, drafts)),
        with_drafts=_files(Path(drafts_folder()), [SPENT]),
    )


def is_our_lock(path: Path) -> bool:
    """Ours are empty, but for the process id in that of the resident process."""
    return path.name == "resident.lock" or size([path]) == 0


def folders(*, of_drafts: bool) -> list[Path]:
    """Those that Mailspur makes, innermost first, but for the data folder."""
    opened = file_copies.asked_for()
    made = [*opened.folders(), opened.root, Path(settings.home(), "unfinished")]
    made += [folder / "resident" for folder in _with_sockets()]
    for cache in caches.unasked_caches():
        made += [*caches.folders_in(cache), *cache.glob("reading/tmp????????")]
        made += [cache / "reading", cache]
    made.append(Path(places.guarded_folder()))
    if of_drafts:
        drafts = Path(drafts_folder())
        made += [drafts / SENT, drafts / DISCARDED, drafts]
    return made


def size(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):  # A sync may be at work.
            total += path.lstat().st_size
    return total


def _files(folder: Path, patterns: list[str]) -> list[Path]:
    found = [path for pattern in patterns for path in folder.glob(pattern)]
    return [path for path in found if not path.is_dir()]


def _cached() -> list[Path]:
    found = file_copies.asked_for().files()
    for cache in caches.unasked_caches():
        found += [*caches.files_in(cache), *_files(cache, _CACHE)]
    for folder in _with_sockets():
        found += _files(folder, _RESIDENT)
    return found


def _with_sockets() -> list[Path]:
    """The socket is behind the guard whichever the data folder is."""
    guarded = [Path(places.guarded_folder())] if places.can_list(places.guarded_folder()) else []
    return caches.launcher_caches() + guarded
