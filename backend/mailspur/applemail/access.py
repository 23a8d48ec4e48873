"""Whether Mail's store can be read, and whether it has changed. Cheap enough for a keystroke."""

from __future__ import annotations

from mailspur import settings
from mailspur.errors import MailspurError
from mailspur.lean import listdir, stamp

DATABASE = "MailData/Envelope Index"
PERSISTENCE_INFO = "PersistenceInfo.plist"


def no_store(path: str) -> MailspurError:
    return MailspurError(
        "no_store",
        f"There is no Apple Mail store at {path}.",
        f"Set up an account in Mail, or correct “{settings.MAIL_ROOT.label}” ({settings.MAIL_ROOT.name}).",
    )


def explain(error: OSError) -> MailspurError:
    """The error to show for a failed read of the store."""
    if isinstance(error, PermissionError):
        app = settings.responsible_app()
        return MailspurError(
            "no_access",
            f"Mail’s files cannot be read: {app} needs Full Disk Access.",
            f"Turn on {app} in System Settings ▸ Privacy & Security ▸ Full Disk Access.",
        )
    if isinstance(error, (FileNotFoundError, NotADirectoryError)):
        return no_store(error.filename)
    return MailspurError(
        "store_unreadable", f"Mail’s files cannot be read: {error}.", "Check the disk, then try again."
    )


def require(root: str, database: str = "") -> None:
    """Raise unless the store is readable. It takes a real read: `stat` works without Full Disk Access."""
    try:
        listdir(root)
        if database:
            with open(database, "rb", buffering=0) as file:
                file.read(1)
    except OSError as error:
        raise explain(error) from error


def fingerprint(root: str, database: str) -> str:
    """Changes whenever Mail commits, or moves to another folder. The database alone lags its log."""
    return " ".join([root, *map(stamp, (database, f"{database}-wal", f"{root}/{PERSISTENCE_INFO}"))])
