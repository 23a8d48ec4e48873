"""Answering one request in a resident process, whichever way it arrived."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Mapping

from mailspur.launcher.request import NeedsOwnProcessError, Request
from mailspur.launcher.resident.lifetime import Lifetime
from mailspur.system import cancellation

# Each request has a thread. By default a busy one keeps the others waiting 5 ms at every turn.
_THREAD_TURN_SECONDS = 0.0005


class Handler:
    def __init__(self, front_end: str) -> None:
        self.lifetime = Lifetime()
        # Imported only now that `Lifetime` has noted which code is on disk.
        from mailspur.index.reader import keep_connections

        module = importlib.import_module(f"mailspur.launcher.{front_end}")
        self._respond: Callable[[Request], str] = module.respond
        self.lifetime.check_new_imports()
        keep_connections()
        sys.setswitchinterval(_THREAD_TURN_SECONDS)

    def answer(
        self, arguments: list[str], variables: Mapping[str, str], is_abandoned: Callable[[], bool]
    ) -> str:
        """The front end's output. Empty if the request is declined, or no longer wanted."""
        self.lifetime.end_if_outdated()
        self.lifetime.extend()
        cancellation.is_abandoned.set(is_abandoned)
        try:
            output = self._respond(Request(arguments, variables, is_resident=True))
        except (NeedsOwnProcessError, cancellation.AbandonedError):
            output = ""
        self.lifetime.check_new_imports()
        return output
