"""Clearing the caches of deleted mail, and of what lies on the wrong side of the guard."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError
from mailspur.handoff import file_copies
from mailspur.index.reader import Index
from mailspur.system import memo, places

PREVIEWS = "previews.noindex"  # The text of messages, each named after its id.
PREVIEW = f"{file_copies.HEX_NAME}*.txt"
# The names given to `memo` by the lists of drafts and the search for files, now and in the past.
_MEMOS = ("drafts", "discarded", "sent", "file-names", "files")
_LAUNCHERS = ("Alfred", "Raycast", "terminal", settings.ASSISTANT, "your%20assistant")
# The files that say what went wrong. Some names were only ever written by an earlier release.
ERROR_NOTES = [
    "mailspur.log",
    "mailspur.log.1",
    *(f"sync.{kind}.{name}" for kind in ("attempts", "errors", "failed") for name in _LAUNCHERS),
]
_ALFRED_CACHES = "~/Library/Caches/com.runningwithcrayons.Alfred/Workflow Data"


def trim() -> None:
    file_copies.asked_for().trim()
    file_copies.unasked().trim()


def clear_deleted() -> None:
    cache = places.unasked_cache()
    previews = list(cache.glob(f"{PREVIEWS}/{PREVIEW}"))
    folders = file_copies.unasked(cache).folders()
    if not (previews or folders):
        return
    with Index(every_account=True) as index:
        previews = [path for path in previews if _is_gone(index.message, path.stem)]
        folders = [each for each in folders if _is_gone(index.file, file_copies.id_of(each))]
    copies = [path for folder in folders for path in file_copies.copies_in(folder)]
    _remove(previews + copies, folders)


def clear_misplaced() -> None:
    in_use = places.unasked_cache()
    for cache in unasked_caches():
        if cache != in_use:
            _remove(files_in(cache), folders_in(cache))
    for cache in launcher_caches():  # Versions 1.0 and 1.1 kept the previews there.
        _remove(cache.glob(f"previews/{PREVIEW}"), [cache / "previews"])


def unasked_caches() -> list[Path]:
    """Every folder within reach that has served, or may serve, as `places.unasked_cache`."""
    caches = [Path(settings.cache())]
    if places.has_default_home() and places.can_list(places.guarded_folder()):
        caches.append(Path(places.guarded_folder()))
    return caches


def launcher_caches() -> list[Path]:
    """This launcher's, and Alfred's even from elsewhere."""
    alfred = settings.expand_home(f"{_ALFRED_CACHES}/{settings.ALFRED_BUNDLE_ID}")
    paths = {Path(path) for path in (settings.launcher_cache(), alfred) if path}
    return sorted(path for path in paths if path.is_dir())


def files_in(cache: Path) -> list[Path]:
    """The previews, the memos and the copies that nobody asked for."""
    memos = [cache / name for name in _MEMOS if memo.is_memo(cache / name)]
    return [*cache.glob(f"{PREVIEWS}/{PREVIEW}"), *memos, *file_copies.unasked(cache).files()]


def folders_in(cache: Path) -> list[Path]:
    """Innermost first."""
    copies = file_copies.unasked(cache)
    return [*copies.folders(), copies.root, cache / PREVIEWS]


def _is_gone(look_up: Callable[[str], object], id: str) -> bool:
    try:
        look_up(id)
    except MailspurError:
        return True
    return False


def _remove(files: Iterable[Path], folders: Iterable[Path]) -> None:
    for path in files:
        path.unlink(missing_ok=True)
    for folder in folders:
        with suppress(OSError):  # It is missing, or holds something that is not ours.
            folder.rmdir()
