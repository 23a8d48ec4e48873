"""Making long work give way to the user's apps."""

from __future__ import annotations

import os
import sys

# From macOS's <sys/resource.h>.
_IOPOL_TYPE_DISK = 0
_IOPOL_SCOPE_PROCESS = 0
_IOPOL_UTILITY = 4


def lower_priority(niceness: int) -> None:
    """For this process and those that it starts. On macOS, `nice` leaves out the disk."""
    os.nice(niceness)
    if sys.platform == "darwin":
        from ctypes import CDLL

        CDLL(None).setiopolicy_np(_IOPOL_TYPE_DISK, _IOPOL_SCOPE_PROCESS, _IOPOL_UTILITY)
