"""Whether Mail's store can be read, and whether it has changed. Cheap enough for a keystroke."""

from __future__ import annotations

import os

from mailspur import settings
from mailspur.errors import MailspurError, NoStoreError
from mailspur.system import places
from mailspur.system.disk import stamp

DATABASE = "MailData/Envelope Index"
PERSISTENCE_INFO = "PersistenceInfo.plist"


def no_store(path: str) -> MailspurError:
    return NoStoreError(
        f"There is no Apple Mail store at {path}.",
        f"Set up an account in Mail, or correct {settings.MAIL_ROOT.called()}.",
    )


def explain(error: OSError) -> MailspurError:
    """The error to show for a failed read of the store."""
    if isinstance(error, PermissionError):
        return places.no_access()
    if isinstance(error, (FileNotFoundError, NotADirectoryError)):
        return no_store(error.filename)
    return MailspurError(
        "store_unreadable",
        f"Mail’s files cannot be read: {error}.",
        "Check the disk, then try again.",
    )


def require(root: str, database: str = "") -> None:
    """Raise unless the store is readable.

    It takes a real read: `stat` works without Full Disk Access.
    """
    try:
        os.listdir(root)
        if database:
            with open(database, "rb", buffering=0) as file:
                file.read(1)
    except OSError as error:
        raise explain(error) from error


def fingerprint(root: str, database: str) -> str:
    """Changes whenever Mail commits, or moves to another folder.

    A commit may touch only the write-ahead log, so that is looked at too.
    """
    return " ".join(
        [root, *map(stamp, (database, f"{database}-wal", f"{root}/{PERSISTENCE_INFO}"))]
    )
