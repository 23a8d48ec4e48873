"""Clearing the caches of deleted mail, and of what lies on the wrong side of the guard."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError
from mailspur.handoff import file_copies
from mailspur.index.reader import Index
from mailspur.system import log, memo, places

PREVIEWS = "previews.noindex"  # The text of messages, each named after its id.
PREVIEW = f"{file_copies.HEX_NAME}*.txt"
_ALFRED_CACHES = "~/Library/Caches/com.runningwithcrayons.Alfred/Workflow Data"

# What releases 1.0 and 1.1 left outside the guard, with words of the mail. These lists never grow.
_OLD_MEMOS = ("drafts", "discarded", "sent", "file-names", "files")
_OLD_READINGS = "reading/tmp????????"
OLD_ERROR_NOTES = [
    f"sync.{kind}.{launcher}"
    for kind in ("attempts", "errors", "failed")
    for launcher in ("Alfred", "Raycast", "terminal", "your assistant", "your%20assistant")
]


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
    remove(previews + copies, folders)


def clear_misplaced() -> None:
    """All that is in a cache that is not in use, and what earlier releases kept elsewhere."""
    in_use = places.unasked_cache()
    for cache in every_cache():
        _clear_old(cache)
        if cache != in_use:
            remove(files_in(cache), folders_in(cache))
            shutil.rmtree(cache / places.OWN_FOLDER, ignore_errors=True)
    for cache in launcher_caches():
        remove(cache.glob(f"previews/{PREVIEW}"), [cache / "previews"])


def remove_old_error_notes() -> None:
    """An earlier release may have quoted the mail in them, and in its log."""
    remove([Path(settings.home(), name) for name in (*log.FILES, *OLD_ERROR_NOTES)], [])


def every_cache() -> list[Path]:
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
    """The previews, and the copies that nobody asked for."""
    return [*cache.glob(f"{PREVIEWS}/{PREVIEW}"), *file_copies.unasked(cache).files()]


def folders_in(cache: Path) -> list[Path]:
    """Innermost first."""
    copies = file_copies.unasked(cache)
    return [*copies.folders(), copies.root, cache / PREVIEWS]


def remove(files: Iterable[Path], folders: Iterable[Path]) -> None:
    """A folder goes only if it is then empty."""
    for path in files:
        path.unlink(missing_ok=True)
    for folder in folders:
        with suppress(OSError):  # It is missing, or holds something that is not ours.
            folder.rmdir()


def _clear_old(cache: Path) -> None:
    memos = filter(memo.is_memo, (cache / name for name in _OLD_MEMOS))
    readings = list(cache.glob(_OLD_READINGS))
    copies = [path for folder in readings for path in folder.glob("file*")]
    remove([*memos, *copies], [*readings, cache / "reading"])


def _is_gone(look_up: Callable[[str], object], id: str) -> bool:
    try:
        look_up(id)
    except MailspurError:
        return True
    return False
