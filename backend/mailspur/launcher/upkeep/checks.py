"""Check This Mac, as a list. Making it takes seconds, and may raise permission prompts."""

from __future__ import annotations

from mailspur.applemail.checks import Check, Verdict
from mailspur.launcher.actions.upkeep import COPY_REPORT
from mailspur.launcher.deferred import doctor
from mailspur.launcher.upkeep import lines
from mailspur.launcher.upkeep.lines import Line, Page

_SECTIONS = {Verdict.FAIL: "Failed", Verdict.WARN: "Warnings", Verdict.OK: "Passed"}
_ICONS = {Verdict.FAIL: "failed", Verdict.WARN: "warning", Verdict.OK: "passed"}


def page() -> Page:
    diagnosis = doctor.diagnose()
    by_verdict: dict[Verdict, list[Line]] = {verdict: [] for verdict in Verdict}
    for check in diagnosis.checks:
        by_verdict[check.status].append(_line(check, diagnosis.codes.get(check.name, "")))
    report = lines.of_action(COPY_REPORT, "Report", value=doctor.public_report(diagnosis))
    listed = [*by_verdict[Verdict.FAIL], *by_verdict[Verdict.WARN], report, *by_verdict[Verdict.OK]]
    if diagnosis.menu:
        listed.append(Line("menus", "Mail", "Mail’s menus", "\n".join(diagnosis.menu), "read"))
    return Page(listed)


def _line(check: Check, code: str) -> Line:
    return Line(
        key=f"check {check.name}",
        section=_SECTIONS[check.status],
        title=check.name[:1].upper() + check.name[1:],
        detail=check.detail,
        icon=_ICONS[check.status],
        action=lines.action_for(code),
    )
