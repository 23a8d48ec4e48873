"""Whether the index is behind Mail, why, and starting the sync that catches up. Never waits."""

from __future__ import annotations

import sys
import time

from mailspur import display, lean, settings
from mailspur.applemail import access
from mailspur.errors import MailspurError, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SECONDS_BETWEEN_SYNCS = 5
# A body can arrive without a write to Mail's database, and upkeep falls due without any change.
_SECONDS_TRUSTED = 600
_START = "import sys; sys.path[:] = sys.argv[1:]; from mailspur.tasks.sync import in_background; in_background()"


class Freshness:
    """How the index with this `state` (empty if there is none) stands. With `refresh`, a due sync is started."""

    def __init__(self, state: dict[str, Any], *, refresh: bool) -> None:
        self._state = state
        root, database = settings.MAIL_ROOT.path(), state.get("database", "")
        self.problem = _access_problem(root, database)
        changed = access.fingerprint(root, database) != state.get("fingerprint")
        due = changed or not 0 <= time.time() - state["synced_at"] < _SECONDS_TRUSTED
        # Tried live and not remembered, since each launcher has its own permission.
        unreachable = self.problem is not None
        self.problem = self.problem or _last_failure()
        self.stale = changed or self.problem is not None
        self.syncing = False
        if refresh and not unreachable and (due or self.problem):
            self.syncing = request_sync() or not self.problem

    def notices(self) -> list[Notice]:
        done, remaining = self._state.get("messages", 0), self._state.get("remaining", 0)
        synced_at = self._state.get("synced_at")
        if self.problem and done:
            age = f"from {display.when(synced_at)}" if synced_at else "incomplete"
            return [Notice(self.problem.code, f"Results are stale ({age}). {self.problem.message}", self.problem.hint)]
        if self.problem:
            return [self.problem]
        if self.stale and not self.syncing:
            return [Notice("stale", "The index is stale: Mail has more than it holds.", "Run `mailspur sync`.")]
        if not synced_at:
            progress = f"{done:,} of {done + remaining:,} messages" if remaining else "starting"
            return [Notice("indexing", f"Indexing your mail: {progress}…", "Newest first. You can search meanwhile.")]
        if remaining:
            return [Notice("indexing", f"Updating the index: {remaining:,} to go…", "You can search meanwhile.")]
        return []

    def coverage(self) -> dict[str, object]:
        synced_at = self._state.get("synced_at")
        return {
            "messages": self._state.get("messages", 0),
            "with_body": self._state.get("with_body", 0),
            "synced_at": display.iso(synced_at) if synced_at else None,
            "stale": self.stale,
        }


def request_sync() -> bool:
    """Start a detached sync, unless one is running or has just been started. True if one is on its way."""
    marker = f"{settings.home()}/sync.requested"
    age = _age(marker)
    if _is_syncing():
        return True
    if 0 <= age < SECONDS_BETWEEN_SYNCS:
        return _age(failure_path()) > age  # Starting, unless it has already failed.
    import subprocess

    settings.make_home()
    with open(marker, "w"):
        pass
    # Its own session and streams, or the launcher would wait for it and end it at the next keystroke.
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _START, *sys.path]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    return True


def request_repair() -> None:
    with open(damage_path(), "w"):
        pass
    request_sync()


def damage_path() -> str:
    return f"{settings.home()}/index.damaged"


def failure_path() -> str:
    """Why the last sync started from this launcher failed: a code, a message and a hint, a line each."""
    return f"{settings.home()}/sync.failed.{lean.quote(settings.launcher() or 'terminal')}"


def _access_problem(root: str, database: str) -> Notice | None:
    try:
        access.require(root, database)
    except MailspurError as error:
        # A database missing from a readable store has moved to a new folder, which a sync will find.
        return _access_problem(root, "") if database and error.code == "no_store" else error
    return None


def _last_failure() -> Notice | None:
    try:
        with open(failure_path(), encoding="utf-8") as file:
            lines = file.read().split("\n")
    except OSError:
        return None
    return Notice(*lines) if len(lines) == 3 else None


def _age(path: str) -> float:
    try:
        return time.time() - lean.stat(path).st_mtime
    except OSError:
        return float("inf")


def _is_syncing() -> bool:
    import fcntl

    try:
        with open(f"{settings.home()}/write.lock", "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
