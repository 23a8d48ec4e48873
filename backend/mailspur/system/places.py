"""Which side of macOS's guard each of Mailspur's files is on.

Only an app with Full Disk Access can read inside ~/Library/Mail, so what is drawn from the mail is
kept in a folder there. The user may instead choose an open index, in the data folder. Launchers
keep their own settings and share one index, so it is the files that say which of the two holds.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError, NoAccessError

# The signpost stands in the data folder under the index's name, while the index is guarded. It is
# told by its size: opening a real index to look would drop the locks that SQLite has on it.
SIGNPOST_BYTES = 512


def guarded_folder() -> str:
    """Beside Mail's `V` folder. Spotlight skips a name that ends so."""
    return f"{_library_mail()}/Mailspur.noindex"


def guarded_index() -> str:
    return f"{guarded_folder()}/index.sqlite"


def open_index() -> str:
    return f"{settings.home()}/index.sqlite"


def choice_mark() -> Path:
    """Tells an index that the user has opened from one of an earlier release, yet to be moved."""
    return Path(settings.home(), "index.open")


def index_path() -> str:
    return guarded_index() if is_guarded() else open_index()


def index_access() -> str:
    return "guarded" if is_guarded() else "open"


def is_guarded() -> bool:
    """Whether the index is behind the guard, or will be built there."""
    if not has_default_home():
        return False
    # This comes first, so that no file that a stranger puts in the data folder can open the index.
    if os.path.exists(guarded_index()) or is_signposted():
        return True
    return not (os.path.exists(open_index()) or _open_is_chosen())


def belongs_behind_guard() -> bool:
    """True as well of an index that an earlier release left in the data folder."""
    return not _open_is_chosen() or is_guarded()


def is_signposted() -> bool:
    try:
        return os.path.getsize(open_index()) == SIGNPOST_BYTES
    except OSError:
        return False


def has_index() -> bool:
    return os.path.exists(index_path()) or (is_out_of_reach() and is_signposted())


def reachable_index() -> str:
    """The index's path, unless the guard keeps this process from knowing what is there."""
    if not is_guarded():
        return open_index()
    if _is_denied():
        raise _unreachable() if has_index() else no_access()
    return guarded_index()


def is_out_of_reach() -> bool:
    return is_guarded() and _is_denied()


def has_disk_access() -> bool:
    """False as well where Mail has never been set up, and so nothing is guarded."""
    return can_list(_library_mail())


def can_list(folder: str) -> bool:
    return _listing_error(folder) is None


def behind_guard(*, otherwise: str) -> Path:
    """The folder for what nobody asked for. It follows the index.

    A process that cannot use the guarded folder also gets the other: it has read no mail.
    """
    if belongs_behind_guard() and can_list(guarded_folder()):
        return Path(guarded_folder())
    return Path(otherwise)


def private_cache() -> Path:
    return behind_guard(otherwise=settings.cache())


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


def _open_is_chosen() -> bool:
    return setting_that_opens() is not None or os.path.exists(choice_mark())


def _library_mail() -> str:
    return settings.expand_home(settings.MAIL_ROOT.default)


def _is_denied() -> bool:
    error = _listing_error(guarded_folder())
    if isinstance(error, FileNotFoundError):  # macOS may say so before it looks at the access.
        error = _listing_error(_library_mail())
    return isinstance(error, PermissionError)


def _listing_error(folder: str) -> OSError | None:
    """It takes a real read: `stat` works without Full Disk Access."""
    try:
        os.listdir(folder)
    except OSError as error:
        return error
    return None


def _is_same_folder(one: str, other: str) -> bool:
    if os.path.normpath(one) == os.path.normpath(other):
        return True
    with suppress(OSError):
        return os.path.samefile(one, other)
    return False
