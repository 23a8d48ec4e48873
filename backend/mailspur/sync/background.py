"""Starting a sync that nobody waits for, and knowing how the last one ended.

A sync can be killed, or die before it has run a line of ours, so it cannot be relied on to report.
Instead, every sync holds a lock for as long as it lives. An attempt that has not reported, when
nobody holds that lock, is dead.
"""

from __future__ import annotations

import json
import os
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from mailspur import settings
from mailspur.errors import MailspurError, Notice
from mailspur.model import TextEnum
from mailspur.system import disk, locks, log, pacing, places

SECONDS_BETWEEN_SYNCS = 5
LONG_WORK = 1000  # Messages or attachments.
_SECONDS_BETWEEN_TIDYINGS = 600
_SILENT_DEATHS_TOLERATED = 2
_SECONDS_TO_STOP = 10
_SECONDS_BETWEEN_LOOKS = 0.05
_REMOVAL_NOTE = "removed"
# What the new process loads. It also files sent drafts and trims caches, which `maintenance` does.
# That package is above this one, and no search could import it, so it is named only in this text.
# Every test of a background sync would fail if the name were wrong, and so would `doctor`.
LOADING = "from mailspur.maintenance.chores import Task, in_background"


class Task(TextEnum):
    SYNC = "sync"
    FORCED_SYNC = "force"
    REBUILD = "rebuild"
    TIDY = "tidy"  # What goes with a sync, but needs no access to Mail.


@dataclass
class Attempts:
    """The syncs since the last one that did all its work.

    Each launcher keeps its own, since it has its own Python and its own permissions.
    """

    count: int = 0
    unreported: bool = False  # The last is still running, or has died.
    failure: Notice | None = None
    failed_on: str = ""  # The fingerprint that Mail's store had then.

    @classmethod
    def load(cls) -> Attempts:
        try:
            fields = json.loads(_attempts_file().read_bytes())
            failure = fields.pop("failure")
            return cls(**fields, failure=Notice(**failure) if failure else None)
        except (OSError, ValueError, TypeError, KeyError):
            return cls()

    def save(self) -> None:
        # The failure to record may be a full disk, in which case this write fails too.
        with suppress(OSError):
            disk.replace(_attempts_file(), json.dumps(asdict(self)).encode())

    @property
    def are_futile(self) -> bool:
        return self.failure is not None or self.count > _SILENT_DEATHS_TOLERATED

    def pause(self, fingerprint: str) -> float:
        """Seconds to leave before the next sync.

        They grow with each failure, unless Mail's store has changed, which may have cured it.
        """
        if self.are_futile and fingerprint == self.failed_on:
            return pacing.pause_after(self.count, first=20, longest=600)
        return SECONDS_BETWEEN_SYNCS


# Starting and stopping


def start_sync(*, force: bool = False) -> None:
    """Start a sync that the user has asked for, however recent the last one."""
    with locks.hold("start"):
        _start_attempt(Task.FORCED_SYNC if force else Task.SYNC)


def start_rebuild() -> None:
    """The old index serves until the new one is whole, and stays if that fails."""
    with locks.hold("start"):
        _start_attempt(Task.REBUILD)


def request_sync(*, pause: float = SECONDS_BETWEEN_SYNCS) -> bool:
    """Start a sync, unless one is writing, or has started or failed in the last `pause` seconds.

    Of any number of threads and processes that ask at once, one starts it. None of them waits.
    Returns whether a sync is being started.
    """
    if has_started_within(pause) or is_writing():
        return False
    with locks.hold("start", wait=False) as held:
        # The clock is read again, as another caller may have come and gone since the first look.
        if held and not has_started_within(pause):
            _start_attempt(Task.SYNC)
    return True


def request_tidying() -> None:
    """For when no sync can be made."""
    clock = places.state_file("tidying.requested")
    if _is_recent(clock, _SECONDS_BETWEEN_TIDYINGS):
        return
    with locks.hold("start", wait=False) as held:
        if held and not _is_recent(clock, _SECONDS_BETWEEN_TIDYINGS):
            with sign_of_life() as lock:
                _spawn(Task.TIDY, lock)
                clock.touch()


def end_processes() -> None:
    """Syncs and resident ones. Again and again, since a sync that is starting cannot be found."""
    deadline = time.monotonic() + _SECONDS_TO_STOP
    while locks.end_enrolled() or is_syncing() or is_writing():
        if time.monotonic() > deadline:
            raise MailspurError(
                "index_busy",
                "A sync could not be stopped, so nothing was done.",
                "Try again in a minute.",
            )
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def note_removal(launcher_cache: Path) -> None:
    """So that the data does not come back by itself. The data folder is no place for this note."""
    (launcher_cache / _REMOVAL_NOTE).touch()


def was_removed() -> bool:
    """Whether the user has removed the data, and no sync has been started from anywhere since."""
    if not settings.launcher_cache() or os.path.exists(locks.file_of("sync")):
        return False
    return os.path.exists(f"{settings.launcher_cache()}/{_REMOVAL_NOTE}")


def python_command(code: str) -> list[str]:
    """How a sync's Python is started: isolated from the environment, with our import path."""
    options = ["-I", "-S", "-X", "utf8"]
    if sys.pycache_prefix:
        options += ["-X", f"pycache_prefix={sys.pycache_prefix}"]
    script = f"import sys; sys.path[:] = sys.argv[1:]\n{code}"
    return [sys.executable, *options, "-c", script, *sys.path]


def _start_attempt(task: Task) -> None:
    """The caller holds the lock named "start"."""
    attempts = Attempts.load()
    attempts.count += 1
    attempts.unreported = True
    if task is Task.FORCED_SYNC:
        attempts.failure = None
    with sign_of_life() as lock:
        attempts.save()
        clock_file().touch()
        _spawn(task, lock)


def _spawn(task: Task, lock: IO[bytes]) -> None:
    import subprocess  # Slow to import, and few keystrokes start a sync.

    places.make_state_folder()
    with _errors_file().open("w") as errors:
        # With our session and streams, the launcher would wait for it, and end it at the next key.
        subprocess.Popen(
            python_command(f"{LOADING}\nin_background(Task.{task.name})"),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            pass_fds=[lock.fileno()],
            start_new_session=True,
        )


# What a sync does and reports as it runs


def sign_of_life() -> IO[bytes]:
    """An open file that makes `is_syncing` true, until every process that has it has closed it."""
    return locks.share("sync")


def stop_recording_errors() -> None:
    """For a sync that has loaded. What it or a library prints from now on may quote the mail."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stderr.fileno())


def give_way(what: str, done: int, total: int) -> None:
    """The `Progress` of a background sync. Long work runs at a low priority, as do its workers."""
    if total > LONG_WORK:
        pacing.lower_priority()


def report_store_accepted() -> None:
    """The index is shared, so this ends the failures of every launcher."""
    ours = _attempts_file()
    for theirs in set(ours.parent.glob("sync.attempts.*")) - {ours}:
        theirs.unlink(missing_ok=True)
    attempts = Attempts.load()
    if attempts.failure:
        attempts.failure = None
        attempts.save()


def report_end(
    fingerprint: str, *, failure: Notice | None = None, work_remains: bool = False
) -> None:
    if not failure and not work_remains:
        _attempts_file().unlink(missing_ok=True)
        return
    Attempts(count=Attempts.load().count, failure=failure, failed_on=fingerprint).save()
    with suppress(OSError):
        clock_file().touch()  # The pause counts from the failure, however long that took.


# What others can know of it


def is_syncing() -> bool:
    return locks.is_held("sync")


def is_writing() -> bool:
    return locks.is_held("write", exclusively=True)


def has_started_within(seconds: float) -> bool:
    return _is_recent(clock_file(), seconds)


def last_attempts(fingerprint: str) -> Attempts:
    """This launcher's attempts, with the death of the last recorded as a failure if it is one.

    A death is a failure if it left an error, or if it keeps happening. One silent death is more
    likely a Mac that was shut down.
    """
    attempts = Attempts.load()
    if not attempts.unreported or is_syncing():
        return attempts
    attempts = Attempts.load()  # Again: it may have reported just before it ended.
    last_words = _last_words()
    if attempts.unreported and (last_words or attempts.are_futile):
        report_end(fingerprint, failure=_explain_death(last_words))
        return Attempts.load()
    return attempts


def clock_file() -> Path:
    """Dated at the last start or failure of a sync, whichever launcher and release ran it."""
    return Path(settings.home(), "sync.requested")


def _is_recent(clock: Path, seconds: float) -> bool:
    """A date in the future, left by a change of the Mac's clock, must not hold syncs back."""
    try:
        touched_at = clock.stat().st_mtime
    except OSError:
        return False
    return 0 <= time.time() - touched_at < seconds


def _last_words() -> str:
    try:
        return _errors_file().read_text(errors="replace").strip()
    except FileNotFoundError:
        return ""


def _explain_death(last_words: str) -> Notice:
    cause = last_words.splitlines()[-1] if last_words else "it was ended by the system, or by hand"
    log.write(last_words or "A sync was ended before it could finish, several times in a row.")
    if launcher_cache := settings.launcher_cache():
        # An upgrade may have broken the Python that the launcher remembers. Make it choose again.
        Path(launcher_cache, "python").unlink(missing_ok=True)
    return Notice(
        "sync_died",
        f"Indexing stopped: {cause}",
        f"It will be tried again. The log is {log.log_path()}.",
    )


def _attempts_file() -> Path:
    """Private, since a failure can name a mailbox or quote a message."""
    return places.private_file(f"sync.attempts.{_launcher_name()}")


def _errors_file() -> Path:
    return places.state_file(f"sync.errors.{_launcher_name()}")


def _launcher_name() -> str:
    return disk.safe_name(settings.launcher() or "terminal")
