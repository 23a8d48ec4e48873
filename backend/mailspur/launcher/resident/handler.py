"""Answering one request in a resident process, whichever way it arrived."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable

from mailspur.launcher.resident.lifetime import Lifetime
from mailspur.launcher.screen import Reach
from mailspur.system import pacing

# Each request has a thread. By default a busy one keeps the others waiting 5 ms at every turn.
_THREAD_TURN_SECONDS = 0.0005


class Handler:
    def __init__(self, launcher: str, reach: Reach) -> None:
        self._reach = reach
        self.lifetime = Lifetime()
        # Imported only now that `Lifetime` has noted which code is on disk.
        from mailspur.index.reader import keep_connections

        module = importlib.import_module(f"mailspur.launcher.{launcher}")
        self._respond: Callable[..., str] = module.respond
        self.lifetime.check_new_imports()
        keep_connections()
        sys.setswitchinterval(_THREAD_TURN_SECONDS)

    def answer(self, is_abandoned: Callable[[], bool], *request: object) -> str:
        """The launcher's response. Empty if the request is declined, or no longer wanted."""
        self.lifetime.end_if_outdated()
        self.lifetime.extend()
        pacing.is_abandoned.set(is_abandoned)
        try:
            output = self._respond(*request, reach=self._reach)
        except pacing.AbandonedError:
            output = ""
        self.lifetime.check_new_imports()
        return output
