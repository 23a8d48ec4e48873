"""Having Mail make some changes in one call, and seeing in its database which it made."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from mailspur.errors import MailspurError
from mailspur.messages.in_mail import Located, Step, after_a_sync, tell_mail

_SECONDS_TO_SHOW = 2  # For Mail's database to have a change that Mail has made.
_SECONDS_BETWEEN_LOOKS = 0.25


@dataclass(eq=False)
class Change:
    """Of one copy. `perform` fills in how it went."""

    step: Step
    shows_in: Callable[[Located], bool]
    failure: MailspurError | None = None
    seen: Located | None = None  # The message at the last look, if there could be one.

    @property
    def id(self) -> str:
        return self.step.message.id

    @property
    def is_shown(self) -> bool:
        return bool(self.seen and self.shows_in(self.seen))


def perform(verb: str, changes: list[Change], seconds: float) -> None:
    if not changes:
        return
    try:
        failures = tell_mail(verb, [change.step for change in changes])
    except MailspurError as error:
        if len(changes) > 1:  # The script may have stopped after some of them.
            _watch(changes, _SECONDS_TO_SHOW)
        failures = {change.step.copy.row: error for change in changes if not change.is_shown}
    for change in changes:
        change.failure = failures.get(change.step.copy.row)
    _watch([change for change in changes if not change.failure], seconds)


def _watch(changes: list[Change], seconds: float) -> None:
    """Sync until the index shows them all, or has shown no more for so many seconds."""
    deadline = time.monotonic() + seconds
    waiting = sum(not change.is_shown for change in changes)
    while waiting:
        try:
            now = after_a_sync([change.id for change in changes], deadline)
        except MailspurError:
            return
        for change in changes:
            change.seen = now.get(change.id)
        before, waiting = waiting, sum(not change.is_shown for change in changes)
        if waiting < before:
            deadline = time.monotonic() + seconds
        elif time.monotonic() > deadline:
            return
        else:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
