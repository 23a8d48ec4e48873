"""Making work give way: to the user's apps, to a newer request, and after it has failed."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextvars import ContextVar

_LOW_PRIORITY = 15
# From macOS's <sys/resource.h>.
_IOPOL_TYPE_DISK = 0
_IOPOL_SCOPE_PROCESS = 0
_IOPOL_UTILITY = 4

# The resident process sets this for each request. A process of its own is simply killed.
is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


class AbandonedError(Exception):
    """The launcher has moved on to another request."""


def stop_if_abandoned() -> None:
    if is_abandoned.get()():
        raise AbandonedError


def lower_priority() -> None:
    """For this process and those that it starts. On macOS, `nice` leaves out the disk."""
    os.nice(max(0, _LOW_PRIORITY - os.nice(0)))
    if sys.platform == "darwin":
        from ctypes import CDLL  # Slow to import, and a keystroke has no need of it.

        CDLL(None).setiopolicy_np(_IOPOL_TYPE_DISK, _IOPOL_SCOPE_PROCESS, _IOPOL_UTILITY)


def pause_after(failures: int, *, first: int, longest: int) -> int:
    """The seconds to leave before another try. Each pause is four times as long as the last."""
    pause: int = first * 4 ** max(0, failures - 1)
    return min(pause, longest)
