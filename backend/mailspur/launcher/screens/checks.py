"""Check This Mac, as a list. Making it takes seconds, and may raise permission prompts."""

from __future__ import annotations

from mailspur.applemail.checks import Verdict
from mailspur.doctor.probes import diagnose
from mailspur.launcher import catalog
from mailspur.launcher.rows import upkeep_action_row, upkeep_row
from mailspur.launcher.screen import Request, Row, Screen

_SECTIONS = {Verdict.FAIL: "Failed", Verdict.WARN: "Warnings", Verdict.OK: "Passed"}
_ICONS = {Verdict.FAIL: "failed", Verdict.WARN: "warning", Verdict.OK: "passed"}


def check_this_mac(_: Request) -> Screen:
    diagnosis = diagnose()
    by_verdict: dict[Verdict, list[Row]] = {verdict: [] for verdict in Verdict}
    for check in diagnosis.checks:
        title = check.name[:1].upper() + check.name[1:]
        section, icon = _SECTIONS[check.status], _ICONS[check.status]
        row = upkeep_row(f"check {check.name}", section, title, check.detail, icon, check.code)
        by_verdict[check.status].append(row)
    report = upkeep_action_row(catalog.COPY_REPORT, "Report", value=diagnosis.report)
    listed = [*by_verdict[Verdict.FAIL], *by_verdict[Verdict.WARN], report, *by_verdict[Verdict.OK]]
    if diagnosis.menu:
        menus = "\n".join(diagnosis.menu)
        listed.append(upkeep_row("menus", "Mail", "Mail’s menus", menus, "read"))
    return Screen(listed)
