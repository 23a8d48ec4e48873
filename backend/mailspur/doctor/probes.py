"""Everything that is tried, one row each, and trying it so that no row can spoil another."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mailspur.applemail.checks import Verdict
from mailspur.doctor import detached, guard, mail_data, readers, runtime, scripting, zsh_socket
from mailspur.doctor.diagnosis import Caution, Diagnosis
from mailspur.doctor.facts import Facts
from mailspur.errors import Notice
from mailspur.macreaders.readers import READERS
from mailspur.system import log

SECONDS = 60  # For all of them, since they run side by side.
_TOO_SLOW = Notice(
    "timeout",
    "It did not finish within a minute.",
    "Answer any dialog that macOS is showing, then check again.",
)


@dataclass(frozen=True)
class Probe:
    """`run` returns what passed, or raises what did not.

    It may add further lines, and facts, to the diagnosis that it is given.
    """

    name: str
    run: Callable[[Diagnosis], str]
    if_broken: Verdict = Verdict.FAIL  # WARN for what Mailspur can do without.


PROBES = (
    Probe("versions", runtime.versions, Verdict.WARN),
    Probe("Python", detached.python),
    Probe("SQLite", runtime.sqlite),
    Probe("settings", runtime.valid_settings),
    Probe("data folder", runtime.data_folder),
    Probe("socket", zsh_socket.round_trip, Verdict.WARN),
    Probe("Full Disk Access", mail_data.disk_access),
    Probe("access in the background", detached.disk_access),
    Probe("guard", guard.holds),
    Probe("Mail’s store", mail_data.store),
    Probe("index", mail_data.index),
    Probe("Automation", scripting.permissions, Verdict.WARN),
    *(
        Probe(f"script {path.stem}", partial(scripting.compiles, path))
        for path in scripting.SCRIPTS
    ),
    Probe("quarantine", runtime.quarantine),
    Probe("attachments", readers.bundled),
    *(Probe(each.purpose, partial(readers.of_macos, each), Verdict.WARN) for each in READERS),
)


def diagnose() -> Diagnosis:
    whole = Diagnosis()
    attempts = [_Attempt(probe, whole.facts) for probe in PROBES]
    deadline = time.monotonic() + SECONDS
    for attempt in attempts:
        part = attempt.outcome(deadline)
        whole.checks += part.checks
        whole.codes |= part.codes
        whole.menu += part.menu
    return whole


class _Attempt:
    """A probe, running in a thread that the program will not wait for as it ends."""

    def __init__(self, probe: Probe, facts: Facts) -> None:
        self._probe = probe
        self._further = Diagnosis(facts=facts)
        self._result: str | Notice = _TOO_SLOW
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            self._result = self._probe.run(self._further)
        except Exception as error:  # noqa: BLE001 - whatever it is, it is this line's to tell
            self._result = log.explain(error)

    def outcome(self, deadline: float) -> Diagnosis:
        self._thread.join(max(0, deadline - time.monotonic()))
        result = self._result
        part = Diagnosis(menu=self._further.menu)
        if isinstance(result, str):
            part.add_pass(self._probe.name, result)
        elif isinstance(result, Caution):
            part.add_problem(self._probe.name, Verdict.WARN, result)
        else:
            part.add_problem(self._probe.name, self._probe.if_broken, result)
        part.checks += self._further.checks
        part.codes |= self._further.codes
        return part
