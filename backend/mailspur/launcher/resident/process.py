"""Answering in a resident process, whichever way a request arrived.

The process ends once it is idle, or a new one might answer differently.
"""

from __future__ import annotations

import importlib
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import mailspur
from mailspur import settings
from mailspur.launcher.screen import Reach
from mailspur.system import pacing, places
from mailspur.system.disk import identity, stamp

_TIME_ZONE = "/etc/localtime"
# Each request has a thread. By default a busy one keeps the others waiting 5 ms at every turn.
_THREAD_TURN_SECONDS = 0.0005


class Resident:
    """Made on the main thread. Any number of others may then ask it at once."""

    def __init__(self, launcher: str, reach: Reach) -> None:
        self._reach = reach
        package = Path(mailspur.__file__).parent
        self._code = {str(path): stamp(path) for path in package.rglob("*.py")}
        # An update replaces the script that started us, even if it only changes a library.
        surroundings = (os.path.abspath(sys.argv[0]), sys.executable, _TIME_ZONE)
        self._watched = {path: stamp(path) for path in surroundings}
        self._imported: list[str] = []  # The files of our modules.
        self._modules_seen = 0
        self._data_folder = identity(settings.make_home())
        signal.signal(signal.SIGCHLD, _reap_syncs)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        self._stay_longer()

        # Imported only now that it is known which code is on disk.
        from mailspur.index.reader import keep_connections

        module = importlib.import_module(f"mailspur.launcher.{launcher}")
        self._respond: Callable[..., str] = module.respond
        self._check_new_imports()
        keep_connections()
        sys.setswitchinterval(_THREAD_TURN_SECONDS)

    def answer(self, is_abandoned: Callable[[], bool], *request: object) -> str:
        """The launcher's response. Empty if the request is declined, or no longer wanted."""
        self.end_if_outdated()
        self._stay_longer()
        pacing.is_abandoned.set(is_abandoned)
        try:
            output = self._respond(*request, reach=self._reach)
        except pacing.AbandonedError:
            output = ""
        self._check_new_imports()
        return output

    def _stay_longer(self) -> None:
        """The alarm ends the process from within the kernel, so waiting for it costs nothing."""
        signal.setitimer(signal.ITIMER_REAL, settings.STAY_READY.seconds())

    def end_if_outdated(self) -> None:
        if (
            any(stamp(path) != first for path, first in self._watched.items())
            or identity(settings.home()) != self._data_folder
            or lacks_disk_access()
        ):
            end()

    def end_if_code_has_changed(self) -> None:
        """For once a reply has left: it takes a tenth of a keystroke to look at every file."""
        if any(stamp(file) != self._code.get(file) for file in self._imported):
            end()

    def _check_new_imports(self) -> None:
        """A module imported late may belong to a newer release than those imported before it."""
        if len(sys.modules) == self._modules_seen:
            return
        modules = sys.modules.copy()
        self._imported = [
            module.__file__
            for name, module in modules.items()
            if name.startswith("mailspur") and module.__file__
        ]
        self.end_if_code_has_changed()
        self._modules_seen = len(modules)


def lacks_disk_access() -> bool:
    """macOS may give a permission to new processes only, so one without it must not stay."""
    return isinstance(places.listing_error(settings.MAIL_ROOT.path()), PermissionError)


def end() -> NoReturn:
    """From any thread, and at once. Requests under way fall back to processes of their own."""
    os._exit(0)


def _reap_syncs(*_: object) -> None:
    """Nothing else waits for them. They are the only children, since this process never acts."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG) != (0, 0):
            pass
