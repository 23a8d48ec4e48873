"""Running one of macOS's own programs, with our permissions or without them."""

from __future__ import annotations

import ctypes
import os
import subprocess

# A program that is started with this set does not inherit its parent's permissions. It is private
# to macOS, though much used.
DISCLAIM = "responsibility_spawnattrs_setdisclaim"
_ROOM_FOR_ATTRIBUTES = 1024  # `posix_spawnattr_t` is opaque, and smaller than this everywhere.


def run_program(
    command: list[str], *, seconds: float, typed: str = ""
) -> subprocess.CompletedProcess[str]:
    """Raises OSError if it cannot be started, and `TimeoutExpired` once it has been killed."""
    return subprocess.run(
        command,
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "LC_ALL": "en_US.UTF-8"},
        timeout=seconds,
        check=False,
    )


def run_as_stranger(*command: str) -> int | None:
    """Its exit status, or None if it cannot be started without our permissions."""
    libc = ctypes.CDLL(None)
    attributes = ctypes.create_string_buffer(_ROOM_FOR_ATTRIBUTES)
    if not hasattr(libc, DISCLAIM) or libc.posix_spawnattr_init(attributes):
        return None
    process = ctypes.c_int()
    arguments = _c_strings(*command)
    environment = _c_strings(f"PATH={os.getenv('PATH', os.defpath)}", "LC_ALL=C")
    failure = getattr(libc, DISCLAIM)(attributes, 1) or libc.posix_spawn(
        ctypes.byref(process), arguments[0], None, attributes, arguments, environment
    )
    libc.posix_spawnattr_destroy(attributes)
    if failure:
        return None
    _, status = os.waitpid(process.value, 0)
    return os.waitstatus_to_exitcode(status)


def _c_strings(*texts: str) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * (len(texts) + 1))(*map(os.fsencode, texts), None)
