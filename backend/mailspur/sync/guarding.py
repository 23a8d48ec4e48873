"""Moving the index behind macOS's guard and out again, and verifying that the guard is there.

The index is copied, and the original then deleted. A rename would fail between disks, and would
leave any program that has the file open reading it behind the guard. While there are two, the
guarded one counts, so a move can be killed at any point and the next sync tidies up.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from mailspur import settings
from mailspur.applemail import access
from mailspur.errors import BadSettingError, MailspurError, Notice
from mailspur.index import storage
from mailspur.index.storage import is_ours
from mailspur.sync import background, caches
from mailspur.system import disk, locks, places
from mailspur.system.places import IndexState
from mailspur.system.subprocesses import run_as_stranger, run_program

_SECONDS_FOR_TMUTIL = 15
_READ, _REFUSED = 10, 11  # The exit statuses of the script below. Any other proves nothing.
# The first file is outside the guard. Unless that one is read, a refusal proves nothing.
_TRY_TO_READ = f"""
cat /etc/hosts >/dev/null 2>&1 || exit 1
said=$(cat "$1" 2>&1) && exit {_READ}
case $said in *"Operation not permitted"*) exit {_REFUSED} ;; esac
"""

WHO_CAN_READ = Notice(
    "open_index",
    "Any program that you run can read an open index, and piece your mail together from it.",
    "So can anyone who has your backups.",
)


@dataclass(frozen=True)
class Verification:
    """None stands for what could not be tried."""

    system: str  # The kernel's version. An update of macOS changes it, and calls for another try.
    is_closed: bool | None  # Whether a program without Full Disk Access was refused.
    is_out_of_backups: bool | None


def settle() -> None:
    """Put the index behind the guard, if it belongs there. The caller holds the write lock."""
    if places.state() is IndexState.OPEN or not places.has_disk_access():
        return
    places.make_guarded_folder()
    verified = _last_verification()
    if not verified or verified.system != os.uname().version:
        verify()
    unguarded = places.unguarded_index()
    if places.state() is IndexState.UNMOVED:
        storage.copy(unguarded, to=places.guarded_index())
    if not places.is_signposted() and is_ours(unguarded):
        caches.remove_old_error_notes()
        storage.replace_with_signpost(unguarded)
    places.choice_mark().unlink(missing_ok=True)


def move_behind_guard() -> str:
    """Returns what to tell the user."""
    require_default_folders()
    access.require(settings.MAIL_ROOT.path())
    with _ahead_of_syncs():
        # Before the mark goes, so that an index that cannot be guarded stays open and usable.
        places.make_guarded_folder()
        places.choice_mark().unlink(missing_ok=True)
        settle()
        caches.clear_misplaced()
    return summary()


def move_to_open() -> str:
    """Returns what to tell the user, who has been shown `WHO_CAN_READ`."""
    if places.state() is IndexState.OPEN:
        return summary()
    places.require_reach()
    guarded, unguarded = places.guarded_index(), places.unguarded_index()
    with _ahead_of_syncs():
        if os.path.exists(guarded):
            storage.copy(guarded, to=unguarded)
            places.choice_mark().touch()
            os.unlink(guarded)  # First, or a kill could leave it counting but without its log.
            storage.remove(guarded)
        else:
            caches.remove_old_error_notes()
            places.choice_mark().touch()
            if places.is_signposted():
                storage.remove(unguarded)
        caches.clear_misplaced()
    return summary()


def require_default_folders() -> None:
    if places.state() is IndexState.OPEN and (setting := places.setting_that_opens()):
        raise BadSettingError(
            f"The index is open, because {setting.called()} is not the default.",
            "Empty that setting to have a guarded index. One that is in another Data Folder stays "
            "there until you remove it.",
        )


def summary() -> str:
    subject = "The index is" if places.has_index() else "The index will be"
    if places.state() is IndexState.GUARDED:
        return f"{subject} guarded, in Mail’s folder: reading there takes Full Disk Access."
    if places.state() is IndexState.UNMOVED:
        return f"{subject} open, until the next sync that has Full Disk Access guards it."
    return f"{subject} open: any program that you run can read it."


@contextmanager
def _ahead_of_syncs() -> Iterator[None]:
    """Hold the write lock. A sync may keep it for many minutes, so it is stopped and resumed."""
    with locks.hold("start"):
        was_syncing = background.is_writing()
        if was_syncing:
            background.end_processes()
        with locks.hold("write"):
            yield
    if was_syncing:
        background.start_sync()


def verify() -> Verification:
    record = _verification_file()
    record.parent.mkdir(mode=0o700, exist_ok=True)
    record.touch(0o600)  # It is also the harmless file that a stranger is asked to read.
    verified = Verification(os.uname().version, _is_closed(record), _exclude_from_backups())
    disk.replace(record, json.dumps(asdict(verified)).encode())
    return verified


def warnings() -> list[Notice]:
    """What the last verification found wrong."""
    verified = _last_verification()
    notices: list[Notice] = []
    if verified and places.state() is IndexState.GUARDED:
        if verified.is_closed is False:
            notices.append(not_guarded())
        if verified.is_out_of_backups is False:
            notices.append(in_backups())
    return notices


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


def _verification_file() -> Path:
    return Path(places.guarded_folder(), places.OWN_FOLDER, "verification")


def _last_verification() -> Verification | None:
    try:
        return Verification(**json.loads(_verification_file().read_bytes()))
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
    status = run_as_stranger("/bin/sh", "-c", _TRY_TO_READ, "sh", str(path))
    if status not in (_READ, _REFUSED):
        return None
    return status == _REFUSED
