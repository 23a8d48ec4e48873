"""Commands that look after the index. Each imports its task when it runs, to start quickly."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailspur import display, settings
from mailspur.errors import MailspurError
from mailspur.frontends.cli.messages import query_argument, search_report
from mailspur.frontends.cli.output import Report, reporting

if TYPE_CHECKING:
    from mailspur.applemail.checks import Check

_BAR_WIDTH = 30
_DEMO_QUERY = "attestation urss"


@click.command()
@click.option("--rebuild", is_flag=True, help="Build a new index. The old one serves until it is ready.")
@click.option("--compact", is_flag=True, help="Take the words of deleted mail out of the file now.")
@reporting
def sync(rebuild: bool, compact: bool) -> Report:
    """Bring the index up to date with Mail."""
    from mailspur.tasks.find import freshness
    from mailspur.tasks.sync import sync

    changed = sync(rebuild=rebuild, compact=compact, progress=_draw_progress)
    coverage = freshness().coverage()
    return Report({"changed": changed, "coverage": coverage}, [f"{_summary(coverage)}; {changed:,} changed."])


def _draw_progress(what: str, done: int, total: int) -> None:
    if total and sys.stderr.isatty():
        bar = "█" * (_BAR_WIDTH * done // total)
        click.echo(f"\r{bar:░<{_BAR_WIDTH}} {done:,} of {total:,} {what}", nl=done == total, err=True)


def _summary(coverage: Mapping[str, object]) -> str:
    return f"{coverage['messages']:,} messages, {coverage['with_body']:,} with their text"


@click.command()
@reporting
def status() -> Report:
    """Show what the index covers, by account."""
    from mailspur.tasks.status import status

    report = status()
    size = display.size(report.index_bytes)
    lines = [f"{_summary(report.coverage)}. Synced: {report.coverage['synced_at'] or 'not yet'}. Index: {size}."]
    for account in report.accounts:
        lines.append(f"  {account.name}: {_summary(account._asdict())}{_reasons(account.without_body)}")
    lines.append(f"{display.count(sum(report.attachments.values()), 'attachment')}{_reasons(report.attachments)}")
    return Report(report.to_json(), lines, report.notices)


def _reasons(counts: dict[str, int]) -> str:
    reasons = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.items())
    return f" ({reasons})" if reasons else ""


@click.command()
@reporting
def check() -> Report:
    """Test what Mailspur assumes of Mail's store."""
    from mailspur.applemail.checks import refusal
    from mailspur.tasks.status import check_store

    checks = check_store()
    return _checks_report(checks, refusal(checks))


@click.command()
@click.option("--menu", is_flag=True, help="Also list Mail's menu items. Mail must be running.")
@reporting
def doctor(menu: bool) -> Report:
    """Check Python, SQLite, permissions, the store and the scripts."""
    from mailspur.tasks.doctor import diagnose

    checks, items = diagnose()
    failed = ", ".join(check.name for check in checks if check.status == "fail")
    failure = (
        MailspurError("doctor_failed", f"Not working: {failed}.", "Each check says what to do.") if failed else None
    )
    report = _checks_report(checks, failure)
    return report._replace(data={**report.data, "menu": items}, lines=[*report.lines, *items]) if menu else report


def _checks_report(checks: list[Check], failure: MailspurError | None) -> Report:
    lines = [f"{check.status:<5} {check.name}: {check.detail}" for check in checks]
    return Report({"checks": [check._asdict() for check in checks]}, lines, failure=failure)


@click.command()
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the archive, in this new folder.")
@query_argument
@reporting
def demo(query: tuple[str, ...], keep: Path | None) -> Report:
    """Index and search a made-up archive. Your own mail is not touched."""
    from mailspur.demo.archive import write_archive
    from mailspur.tasks.sync import sync

    with tempfile.TemporaryDirectory(prefix="mailspur-demo-") as scratch:
        if keep:
            keep.mkdir(parents=True)
        folder = (keep or Path(scratch)).absolute()
        environment = {settings.MAIL_ROOT.name: str(write_archive(folder)), settings.HOME.name: str(folder / "home")}
        os.environ.update(environment)
        indexed = sync()
        text = " ".join(query) or _DEMO_QUERY
        report = search_report(text, limit=8)
    lines = [f"Indexed {indexed} made-up messages.", "", f"$ mailspur search {shlex.quote(text)}", *report.lines]
    if keep:
        lines += ["", *(f"export {name}={shlex.quote(value)}" for name, value in environment.items())]
    return report._replace(lines=lines)


COMMANDS = [sync, status, check, doctor, demo]
