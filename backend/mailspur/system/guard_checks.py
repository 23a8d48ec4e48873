"""Whether the guarded folder is really closed to other programs, and left out of backups."""

from __future__ import annotations

import ctypes
import json
import os
import shutil
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from mailspur.errors import MailspurError, Notice
from mailspur.system import disk, places
from mailspur.system.places import IndexState
from mailspur.system.programs import run_program

# A program that is started with this set does not inherit its parent's permissions. It is private
# to macOS, though much used.
DISCLAIM = "responsibility_spawnattrs_setdisclaim"
_ROOM_FOR_ATTRIBUTES = 1024  # `posix_spawnattr_t` is opaque, and smaller than this everywhere.
_SECONDS_FOR_TMUTIL = 15
_READ, _REFUSED = 10, 11  # The exit statuses of the script below. Any other proves nothing.
# The first file is outside the guard. Unless that one is read, a refusal proves nothing.
_TRY_TO_READ = f"""
cat /etc/hosts >/dev/null 2>&1 || exit 1
said=$(cat "$1" 2>&1) && exit {_READ}
case $said in *"Operation not permitted"*) exit {_REFUSED} ;; esac
"""


@dataclass(frozen=True)
class Findings:
    """None stands for what could not be tried."""

    system: str  # The kernel's version, which an update of macOS changes.
    is_closed: bool | None  # Whether a program without Full Disk Access was refused.
    is_out_of_backups: bool | None


def not_guarded() -> MailspurError:
    return MailspurError(
        "not_guarded",
        "macOS does not guard the index on this Mac: other programs can read it.",
        "Check that System Integrity Protection is on, and what has Full Disk Access.",
    )


def in_backups() -> Notice:
    return Notice(
        "in_backups",
        "The index could not be left out of Time Machine’s backups.",
        f"Exclude {places.guarded_folder()} in Time Machine’s options.",
    )


def findings_file() -> Path:
    return Path(places.guarded_folder(), "checks")


def last_notices() -> list[Notice]:
    findings = _last_findings()
    notices: list[Notice] = []
    if findings and places.state() is IndexState.GUARDED:
        if findings.is_closed is False:
            notices.append(not_guarded())
        if findings.is_out_of_backups is False:
            notices.append(in_backups())
    return notices


def run_if_due() -> None:
    """Once for the folder, and again after each update of macOS."""
    findings = _last_findings()
    if not findings or findings.system != os.uname().version:
        run()


def run() -> Findings:
    findings_file().touch(0o600)  # It is also the harmless file that a stranger is asked to read.
    findings = Findings(os.uname().version, _is_closed(findings_file()), _exclude_from_backups())
    disk.replace(findings_file(), json.dumps(asdict(findings)).encode())
    return findings


def _last_findings() -> Findings | None:
    try:
        return Findings(**json.loads(findings_file().read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _exclude_from_backups() -> bool | None:
    """Through `tmutil`, since setting its extended attribute is reported not to be enough."""
    if not shutil.which("tmutil"):
        return None
    command = ["tmutil", "addexclusion", places.guarded_folder()]
    try:
        return run_program(command, seconds=_SECONDS_FOR_TMUTIL).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _is_closed(path: Path) -> bool | None:
    status = _run_as_stranger("/bin/sh", "-c", _TRY_TO_READ, "sh", str(path))
    if status not in (_READ, _REFUSED):
        return None
    return status == _REFUSED


def _run_as_stranger(*command: str) -> int | None:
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
