"""Everything that is tried, one row each, and trying it so that no row can spoil another."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mailspur.applemail.checks import Verdict
from mailspur.doctor import mail_data, report, runtime, scripting
from mailspur.doctor.findings import Caution, Finding, Learnt, MenuItems, Probing, PublicLines
from mailspur.documents.macos import READERS
from mailspur.errors import MailspurError, Notice
from mailspur.system import log

SECONDS = 60  # For all of them, since they run side by side.
_TOO_SLOW = Notice(
    "timeout",
    "It did not finish within a minute.",
    "Answer any dialog that macOS is showing, then check again.",
)


@dataclass(frozen=True)
class Probe:
    name: str
    run: Callable[[], Probing]
    if_broken: Verdict = Verdict.FAIL  # WARN for what Mailspur can do without.


PROBES = (
    Probe("versions", runtime.versions, Verdict.WARN),
    Probe("Python", runtime.python),
    Probe("SQLite", runtime.sqlite),
    Probe("settings", runtime.valid_settings),
    Probe("data folder", runtime.data_folder),
    Probe("socket", runtime.socket, Verdict.WARN),
    Probe("Full Disk Access", mail_data.disk_access),
    Probe("access in the background", mail_data.access_in_background),
    Probe("guard", mail_data.guard),
    Probe("Mail’s store", mail_data.store),
    Probe("index", mail_data.index),
    Probe("Automation", scripting.permissions, Verdict.WARN),
    *(
        Probe(f"script {path.stem}", partial(scripting.compiles, path))
        for path in scripting.SCRIPTS
    ),
    Probe("quarantine", runtime.quarantine),
    Probe("attachments", runtime.bundled_readers),
    *(Probe(each.purpose, partial(runtime.mac_reader, each), Verdict.WARN) for each in READERS),
)


@dataclass(frozen=True)
class Diagnosis:
    checks: list[Finding]
    menu: list[str]  # Mail's menu items, if they could be read.
    report: str  # Fit for a public bug tracker, unlike the rest.

    @property
    def failure(self) -> MailspurError | None:
        failed = ", ".join(check.name for check in self.checks if check.status is Verdict.FAIL)
        hint = "Each check says what to do."
        return MailspurError("doctor_failed", f"Not working: {failed}.", hint) if failed else None


def diagnose() -> Diagnosis:
    trials = [_Trial(probe) for probe in PROBES]
    deadline = time.monotonic() + SECONDS
    learnt = [each for trial in trials for each in trial.learnt_by(deadline)]
    checks = [each for each in learnt if isinstance(each, Finding)]
    menu = [item for each in learnt if isinstance(each, MenuItems) for item in each.items]
    public = [each for each in learnt if isinstance(each, PublicLines)]
    return Diagnosis(checks, menu, report.assemble(checks, public))


class _Trial:
    """A probe, running in a thread that the program will not wait for as it ends."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._own = Finding.problem(probe.name, _TOO_SLOW, probe.if_broken)
        self._further: list[Learnt] = []
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def learnt_by(self, deadline: float) -> list[Learnt]:
        self._thread.join(max(0, deadline - time.monotonic()))
        return [self._own, *self._further]

    def _run(self) -> None:
        probe = self._probe
        try:
            for learnt in probe.run():
                if isinstance(learnt, str):
                    self._own = Finding.passed(probe.name, learnt)
                else:
                    self._further.append(learnt)
        except Caution as caution:
            self._own = Finding.problem(probe.name, caution)
        except Exception as error:  # noqa: BLE001 - whatever it is, it is this line's to tell
            self._own = Finding.problem(probe.name, log.explain(error), probe.if_broken)
