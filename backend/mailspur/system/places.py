"""Where Mailspur keeps its files, and on which side of macOS's guard.

Only an app with Full Disk Access can read inside ~/Library/Mail, so what is drawn from the mail is
kept in a folder there. The user may instead choose an open index, in the data folder. Launchers
keep their own settings and share one index, so it is the files that say which of the two holds.
"""

from __future__ import annotations

import os
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError, NoAccessError, NoStoreError

# The signpost stands in the data folder under the index's name, while the index is guarded. It is
# told by its size: opening a real index to look would drop the locks that SQLite has on it.
SIGNPOST_BYTES = 512
# The data folder, and the cache in it, may hold the user's own files too. A folder of this name is
# Mailspur's alone, so it is removed with all that it holds.
OWN_FOLDER = "mailspur-state"
SOCKET_FOLDER = "resident"  # In the guarded folder, or in Alfred's cache. client.zsh names it too.


class IndexState(Enum):
    GUARDED = auto()  # Or to be built behind the guard.
    OPEN = auto()  # By the user's choice.
    UNMOVED = auto()  # Left in the data folder by an earlier release, until a sync guards it.


def state() -> IndexState:
    if not has_default_home():
        return IndexState.OPEN
    # This comes first, so that no file that a stranger puts in the data folder can open the index.
    if os.path.exists(guarded_index()) or is_signposted():
        return IndexState.GUARDED
    if setting_that_opens() or choice_mark().exists():
        return IndexState.OPEN
    return IndexState.UNMOVED if os.path.exists(unguarded_index()) else IndexState.GUARDED


def guarded_folder() -> str:
    """Beside Mail's `V` folder. Spotlight skips a name that ends so."""
    return f"{_library_mail()}/Mailspur.noindex"


def guarded_index() -> str:
    return f"{guarded_folder()}/index.sqlite"


def unguarded_index() -> str:
    return f"{settings.home()}/index.sqlite"


def choice_mark() -> Path:
    """Left when the user chooses an open index."""
    return Path(settings.home(), "index.open")


def index_path() -> str:
    return guarded_index() if state() is IndexState.GUARDED else unguarded_index()


def index_access() -> str:
    return "guarded" if state() is IndexState.GUARDED else "open"


def is_signposted() -> bool:
    try:
        return os.path.getsize(unguarded_index()) == SIGNPOST_BYTES
    except OSError:
        return False


def has_index() -> bool:
    """True as well of one that is out of reach."""
    return os.path.exists(index_path()) or (is_signposted() and obstacle() is not None)


def reachable_index() -> str:
    require_reach()
    return index_path()


def require_reach() -> None:
    if error := obstacle():
        raise error


def obstacle() -> MailspurError | None:
    """What keeps this process from a guarded index, or from knowing whether there is one."""
    if state() is not IndexState.GUARDED:
        return None
    error = listing_error(guarded_folder())
    if isinstance(error, FileNotFoundError):  # macOS may say so before it looks at the access.
        error = listing_error(_library_mail())
    if isinstance(error, PermissionError):
        is_known = is_signposted() or os.path.exists(guarded_index())
        return _unreachable() if is_known else no_access()
    if isinstance(error, FileNotFoundError) and os.path.islink(_library_mail()) and is_signposted():
        message = f"The index is guarded in {_library_mail()}, which leads to a missing folder."
        return NoStoreError(message, "Connect the disk that holds your mail.")
    return None


def has_disk_access() -> bool:
    """False as well where Mail has never been set up, and so nothing is guarded."""
    return can_list(_library_mail())


def can_list(folder: str) -> bool:
    return listing_error(folder) is None


def listing_error(folder: str) -> OSError | None:
    """It takes a real read: `stat` works without Full Disk Access."""
    try:
        os.listdir(folder)
    except OSError as error:
        return error
    return None


def unasked_cache() -> Path:
    """For what nobody asked for: the guarded folder, unless the index is open or that is unusable.

    A process that cannot use the folder cannot read a guarded index either, so it has nothing from
    one to write in the open.
    """
    if state() is not IndexState.OPEN and can_list(guarded_folder()):
        return Path(guarded_folder())
    return Path(settings.cache())


def private_file(name: str) -> Path:
    """For what may hold words of the mail, and can be lost. It is guarded whenever the index is."""
    return unasked_cache() / OWN_FOLDER / name


def state_file(name: str) -> Path:
    """For what is needed without Full Disk Access. Any program can read it, so it holds no mail."""
    return Path(settings.home(), OWN_FOLDER, name)


def make_state_folder() -> None:
    Path(settings.make_home(), OWN_FOLDER).mkdir(mode=0o700, exist_ok=True)


def make_guarded_folder() -> None:
    """~/Library/Mail itself is Mail's to make."""
    try:
        Path(guarded_folder()).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise MailspurError(
            "no_guard",
            f"The index cannot be guarded: {guarded_folder()} cannot be made ({error.strerror}).",
            f"{_how_to_open()} to have an open index instead, which any program can read.",
        ) from None


def setting_that_opens() -> settings.Folder | None:
    """A folder other than the default means an open index."""
    if not has_default_home():
        return settings.HOME
    if not _is_same_folder(settings.MAIL_ROOT.path(), _library_mail()):
        return settings.MAIL_ROOT
    return None


def has_default_home() -> bool:
    return not settings.HOME.text() or _is_same_folder(settings.home(), settings.default_home())


def no_access() -> NoAccessError:
    app = settings.responsible_app()
    hint = _how_to_grant()
    if settings.launcher() == settings.ASSISTANT:
        hint += " Without it, an index that is open can still be searched."
    return NoAccessError(f"Mail’s files cannot be read: {app} needs Full Disk Access.", hint)


def _unreachable() -> NoAccessError:
    app = settings.responsible_app()
    return NoAccessError(
        f"The index is guarded, and {app} needs Full Disk Access to reach it.",
        f"{_how_to_grant()} To search without it, the index must be opened. "
        f"{_how_to_open()} from an app that has the access.",
    )


def _how_to_grant() -> str:
    app = settings.responsible_app()
    return f"Turn on {app} in System Settings ▸ Privacy & Security ▸ Full Disk Access."


def _how_to_open() -> str:
    return settings.how_to(row="Index Access", command="index-access open")


def _library_mail() -> str:
    return settings.expand_home(settings.MAIL_ROOT.default)


def _is_same_folder(one: str, other: str) -> bool:
    if os.path.normpath(one) == os.path.normpath(other):
        return True
    with suppress(OSError):
        return os.path.samefile(one, other)
    return False
