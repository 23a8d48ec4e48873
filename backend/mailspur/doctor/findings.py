"""What a probe can yield, and the words in which it tells of a problem."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Union

from mailspur.applemail.checks import Check, Verdict
from mailspur.errors import MailspurError, Notice
from mailspur.text.display import one_line

REPORT_IT = "Please report this as a bug."

# For the errors whose own hint may name a command, or promise a sync. A check starts none.
_ADVICE = {
    "no_index": "Refresh the index to build it.",
    "stale": "Refresh the index.",
    "reading_attachments": "If that count stops growing, refresh the index.",
    "damaged_index": "Rebuild the index.",
    "check_failed": "If Mail is rebuilding, wait. If not, report this as a bug.",
    "sudden_loss": "If Mail is rebuilding, wait. If you removed that mail, sync anyway.",
    "script_error": REPORT_IT,
}


@dataclass(frozen=True)
class Finding(Check):
    code: str = ""  # Of what went wrong, for a launcher to choose a remedy by.

    @classmethod
    def passed(cls, name: str, detail: str) -> Finding:
        return cls(name, Verdict.OK, detail)

    @classmethod
    def problem(cls, name: str, problem: Notice, verdict: Verdict = Verdict.WARN) -> Finding:
        advice = _ADVICE.get(problem.code, problem.hint)
        return cls(name, verdict, one_line(f"{problem.message} {advice}"), problem.code)


@dataclass(frozen=True)
class PublicLines:
    """For a section of the public report. Only `report.py` makes them."""

    section: str
    lines: list[str]


@dataclass(frozen=True)
class MenuItems:
    """Mail's, which name the user's mailboxes and windows."""

    items: list[str]


# A probe ends by yielding a text, which is what passed, or by raising what did not. Before that it
# may yield what else it has learnt.
Learnt = Union[str, Finding, PublicLines, MenuItems]
Probing = Iterator[Learnt]


class Caution(MailspurError):
    """A problem that is only a warning, however much depends on the probe that meets it."""

    @classmethod
    def of(cls, problem: Notice) -> Caution:
        return cls(problem.code, problem.message, problem.hint)


def not_tested(reason: str) -> Caution:
    return Caution("not_tested", "Not tested.", reason)


def needs_a_mac() -> Caution:
    return not_tested("This needs a Mac.")
