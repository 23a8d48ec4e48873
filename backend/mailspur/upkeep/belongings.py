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
from mailspur.system import memo, running
from mailspur.system.disk import UNFINISHED
from mailspur.system.places import index_path

_ALFRED_CACHES = "~/Library/Caches/com.runningwithcrayons.Alfred/Workflow Data"
_HEX = "[0-9a-f]" * 16
_LAUNCHERS = ("Alfred", "Raycast", "terminal", settings.ASSISTANT, "your%20assistant")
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

# Patterns for `glob`. Some names were only ever written by an earlier release.
_STATE = [
    "mailspur.log",
    "mailspur.log.1",
    "index.damaged",
    "sync.requested",
    "upkeep.requested",
    *(f"sync.{kind}.{name}" for kind in ("attempts", "errors", "failed") for name in _LAUNCHERS),
    *(f"proof.{reader}" for reader in ("PDFKit", "mdimport", "Vision")),
    f"{UNFINISHED}*",
    f"unfinished/{UNFINISHED}*",
]
_MEMOS = ["drafts", DISCARDED, SENT, "file-names", "files"]
_CACHE = ["reading/tmp????????/file*", f"{UNFINISHED}*"]
_LAUNCHER_CACHE = [f"previews/{_HEX}*.txt", "resident/socket"]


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
    return Belongings(
        index=storage.our_files(index_path()),
        cache=_cached(),
        state=[*_files(home, _STATE), *filter(is_our_lock, locks), *running.files().values()],
        drafts=list(filter(is_our_draft, drafts)),
        with_drafts=_files(Path(drafts_folder()), [SPENT]),
    )


def is_our_lock(path: Path) -> bool:
    """Ours are empty, but for the process id in that of the resident process."""
    return path.name == "resident.lock" or size([path]) == 0


def folders(*, of_drafts: bool) -> list[Path]:
    """Those that Mailspur makes inside the data folder and the caches, innermost first."""
    cache = Path(settings.cache())
    made = [*cache.glob(file_copies.FOLDERS), *cache.glob("reading/tmp????????")]
    made += [cache / "files", cache / "reading", cache, Path(settings.home(), "unfinished")]
    for folder in launcher_caches():
        made += [folder / "previews", folder / "resident"]
    if of_drafts:
        drafts = Path(drafts_folder())
        made += [drafts / SENT, drafts / DISCARDED, drafts]
    return made


def launcher_caches() -> list[Path]:
    """This launcher's, and Alfred's even from Raycast, since it holds the text of messages."""
    alfred = settings.expand_home(f"{_ALFRED_CACHES}/{settings.ALFRED_BUNDLE_ID}")
    paths = {Path(path) for path in (settings.launcher_cache(), alfred) if path}
    return sorted(path for path in paths if path.is_dir())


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
    cache = Path(settings.cache())
    found = [*_files(cache, _CACHE), *filter(memo.is_memo, _files(cache, _MEMOS))]
    for folder in cache.glob(file_copies.FOLDERS):
        found += file_copies.copies_in(folder)
    for folder in launcher_caches():
        found += _files(folder, _LAUNCHER_CACHE)
    return found
