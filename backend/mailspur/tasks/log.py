"""Turning a crash into something the user can act on."""

from __future__ import annotations

import errno
import os
import time
import traceback

from mailspur import __version__, settings
from mailspur.errors import MailspurError

_MAX_BYTES = 1_000_000


def log_path() -> str:
    return f"{settings.home()}/mailspur.log"


def explain(error: Exception) -> MailspurError:
    """The error to show for anything that reaches the edge of the program. The unforeseen is logged."""
    if isinstance(error, MailspurError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return MailspurError("disk_error", "The disk is full.", "Free some disk space, then try again.")
    if isinstance(error, OSError) and error.filename:
        return MailspurError(
            "file_error", f"{error.filename}: {error.strerror}.", "Check the path and its permissions."
        )
    try:
        settings.make_home()
        is_long = os.path.exists(log_path()) and os.path.getsize(log_path()) > _MAX_BYTES
        with open(log_path(), "w" if is_long else "a", encoding="utf-8", errors="replace") as log:
            print(time.ctime(), "Mailspur", __version__, file=log)
            traceback.print_exception(type(error), error, error.__traceback__, file=log)
    except OSError:
        pass  # The user still gets the cause.
    cause = f"Mailspur hit a bug: {type(error).__name__}: {error}"
    return MailspurError("crash", cause, f"Please report it, with the log at {log_path()}.")
