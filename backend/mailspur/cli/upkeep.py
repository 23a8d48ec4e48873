"""Commands that look after the index. Each imports its task when it runs, to start quickly."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailspur import settings
from mailspur.cli.messages import query_argument, search_report
from mailspur.cli.output import Report, echo, reporting
from mailspur.errors import MailspurError
from mailspur.model import BodyState, FileState
from mailspur.search.find import freshness
from mailspur.text import display

if TYPE_CHECKING:
    from mailspur.applemail.checks import Check

_BAR_WIDTH = 30
_DEMO_QUERY = "attestation urss"


@click.command()
@click.option(
    "--rebuild", is_flag=True, help="Build a new index. The old one serves until it is ready."
)
@click.option("--compact", is_flag=True, help="Take the words of deleted mail out of the file now.")
@click.option(
    "--force", is_flag=True, help="Go on past a failed check or a sudden loss of messages."
)
@reporting
def sync(rebuild: bool, compact: bool, force: bool) -> Report:
    """Bring the index up to date with Mail."""
    from mailspur.sync.run import sync

    changed = sync(rebuild=rebuild, compact=compact, force=force, progress=_draw_progress)
    standing = freshness()
    coverage = standing.coverage()
    doubts = [notice for notice in standing.notices() if notice.code == "forced_sync"]
    data = {
        "changed": changed,
        "coverage": coverage,
        "notices": [notice.to_json() for notice in doubts],
    }
    return Report(data, [f"{_summary(coverage)}; {changed:,} changed."], doubts)


def _draw_progress(what: str, done: int, total: int) -> None:
    if total and sys.stderr.isatty():
        bar = "█" * (_BAR_WIDTH * done // total)
        click.echo(
            f"\r{bar:░<{_BAR_WIDTH}} {done:,} of {total:,} {what}", nl=done == total, err=True
        )


def _summary(coverage: Mapping[str, object]) -> str:
    return f"{coverage['messages']:,} messages, {coverage['with_body']:,} with their text"


@click.command()
@reporting
def status() -> Report:
    """Show what the index covers, by account."""
    from mailspur.sync.status import status

    report = status()
    size = display.size(report.index_bytes)
    synced_at = report.coverage["synced_at"] or "not yet"
    lines = [f"{_summary(report.coverage)}. Synced: {synced_at}. Index: {size}."]
    for account in report.accounts:
        lines.append(
            f"  {account.name}: {_summary(account.to_json())}{_reasons(account.without_body)}"
        )
    attachments = display.count(sum(report.attachments.values()), "attachment")
    lines.append(f"{attachments}{_reasons(report.attachments)}")
    return Report(report.to_json(), lines, report.notices)


def _reasons(counts: Mapping[BodyState, int] | Mapping[FileState, int]) -> str:
    reasons = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.items())
    return f" ({reasons})" if reasons else ""


@click.command("index-access")
@click.argument("access", required=False, type=click.Choice(["guarded", "open"]))
@reporting
def index_access(access: str | None) -> Report:
    """Say who can read the index, or move it: `guarded` behind Full Disk Access, or `open`."""
    from mailspur.sync import guarding
    from mailspur.system import guard_checks, places

    if access == "open":
        echo(f"{guarding.WHO_CAN_READ.message} {guarding.WHO_CAN_READ.hint}", err=True)
        guarding.move_to_open()
    elif access == "guarded":
        guarding.move_behind_guard()
    doubts = guard_checks.last_notices()
    notices = doubts if places.index_access() == "guarded" else [guarding.WHO_CAN_READ]
    data = {
        "access": places.index_access(),
        "path": places.index_path(),
        "notices": [notice.to_json() for notice in notices],
    }
    return Report(data, [guarding.summary(), places.index_path()], doubts)


@click.command()
@reporting
def check() -> Report:
    """Test what Mailspur assumes of Mail's store."""
    from mailspur.applemail.checks import refusal
    from mailspur.sync.status import check_store

    checks = check_store()
    return _checks_report(checks, refusal(checks))


@click.command()
@click.option("--menu", is_flag=True, help="Also list Mail's menu items. Mail must be running.")
@click.option(
    "--report", "public", is_flag=True, help="Give only what is fit for a public bug report."
)
@reporting
def doctor(menu: bool, public: bool) -> Report:
    """Check Python, SQLite, permissions, the store and the scripts."""
    from mailspur.applemail.checks import Verdict
    from mailspur.doctor import diagnose, public_report

    if menu and public:
        raise click.UsageError("--menu cannot go with --report: Mail's menus name your mailboxes.")
    diagnosis = diagnose()
    failure = None
    failed = [check.name for check in diagnosis.checks if check.status is Verdict.FAIL]
    if failed:
        hint = "Each check says what to do."
        failure = MailspurError("doctor_failed", f"Not working: {', '.join(failed)}.", hint)
    if public:
        text = public_report(diagnosis)
        return Report({"report": text}, text.splitlines(), failure=failure)
    report = _checks_report(diagnosis.checks, failure)
    if menu:
        data = {**report.data, "menu": diagnosis.menu}
        return replace(report, data=data, lines=[*report.lines, *diagnosis.menu])
    return report


def _checks_report(checks: list[Check], failure: MailspurError | None) -> Report:
    lines = [f"{check.status:<5} {check.name}: {check.detail}" for check in checks]
    return Report({"checks": [check.to_json() for check in checks]}, lines, failure=failure)


@click.command()
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep the archive, in this new folder."
)
@query_argument
@reporting
def demo(query: tuple[str, ...], keep: Path | None) -> Report:
    """Index and search a made-up archive. Your own mail is not touched."""
    from mailspur.demo.archive import write_archive
    from mailspur.sync.run import sync

    with tempfile.TemporaryDirectory(prefix="mailspur-demo-") as scratch:
        if keep:
            keep.mkdir(parents=True)
        folder = (keep or Path(scratch)).absolute()
        environment = {
            settings.MAIL_ROOT.name: str(write_archive(folder)),
            settings.HOME.name: str(folder / "home"),
        }
        os.environ.update(environment)
        indexed = sync()
        text = " ".join(query) or _DEMO_QUERY
        report = search_report(text, limit=8)
    lines = [
        f"Indexed {indexed} made-up messages.",
        "",
        f"$ mailspur search {shlex.quote(text)}",
        *report.lines,
    ]
    if keep:
        lines += [
            "",
            *(f"export {name}={shlex.quote(value)}" for name, value in environment.items()),
        ]
    return replace(report, lines=lines)


COMMANDS = [sync, status, index_access, check, doctor, demo]
