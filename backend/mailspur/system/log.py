"""Turning a crash into something the user can act on.

The log is outside the guard, so nothing from the mail may be written to it.
"""

from __future__ import annotations

import errno
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from mailspur import __version__, settings
from mailspur.errors import MailspurError

FILES = ("mailspur.log", "mailspur.log.1")  # In the data folder. The second has the older entries.
_MAX_BYTES = 1_000_000
_ENTRY = f"%(asctime)s Mailspur {__version__}\n%(message)s"


def log_path() -> str:
    return f"{settings.home()}/{FILES[0]}"


def write(text: str) -> None:
    """Add an entry if the log can be written. If not, the user is still shown the cause."""
    # Imported here to keep `logging` off a keystroke that goes well.
    import logging.handlers

    logging.raiseExceptions = False  # Or a full disk would print a trace of its own.
    with suppress(OSError):
        settings.make_home()
        handler = logging.handlers.RotatingFileHandler(
            log_path(), maxBytes=_MAX_BYTES, backupCount=1, encoding="utf-8", errors="replace"
        )
        with closing(handler):
            handler.setFormatter(logging.Formatter(_ENTRY))
            handler.handle(logging.makeLogRecord({"msg": text}))


def explain(error: Exception) -> MailspurError:
    """The error to show for anything that reaches the edge of the program.

    The unforeseen is logged.
    """
    if isinstance(error, MailspurError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return MailspurError(
            "disk_error", "The disk is full.", "Free some disk space, then try again."
        )
    if isinstance(error, OSError) and error.filename:
        return MailspurError(
            "file_error",
            f"{error.filename}: {error.strerror}.",
            "Check the path and its permissions.",
        )
    write(_trace(error))
    cause = f"Mailspur hit a bug: {type(error).__name__}: {error}"
    return MailspurError("crash", cause, f"Please report it, with the log at {log_path()}.")


@contextmanager
def carrying_on() -> Iterator[None]:
    """For work that nobody watches, and whose failure must not stop the work after it."""
    try:
        yield
    except Exception as error:  # noqa: BLE001 - whatever is unforeseen goes to the log
        explain(error)


def _trace(error: BaseException) -> str:
    """Where it and its causes were raised, and their types. Their texts could quote the mail."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return "\n".join(
        "".join([*traceback.format_tb(each.__traceback__), type(each).__name__])
        for each in reversed(chain)
    )
