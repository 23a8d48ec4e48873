"""The commands that try Mailspur out: on this Mac, or on a made-up archive."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from mailspur import settings
from mailspur.applemail.checks import Check, refusal
from mailspur.cli.counting import count_report
from mailspur.cli.output import Report, reporting
from mailspur.cli.searching import query_argument, search_report
from mailspur.doctor.probes import diagnose
from mailspur.errors import MailspurError
from mailspur.maintenance.chores import sync
from mailspur.search.counts import By
from mailspur.sync.status import check_store

_DEMO_QUERY = "attestation urss"
_TOUR = {
    "Inside a PDF, by an amount written another way": "4310",
    "In a spreadsheet, without the accents": "gros oeuvre has:spreadsheet date:2024-01",
    "Half remembered, with a wrong word and a typing mistake": "attestation vigilence impots",
    "What awaits your answer": "is:unanswered newer_than:1w account:atelier",
}
_COUNTED = "to:me newer_than:2y"


@click.command()
@reporting
def check() -> Report:
    """Test what Mailspur assumes of Mail's store."""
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
    if menu and public:
        raise click.UsageError("--menu cannot go with --report: Mail's menus name your mailboxes.")
    diagnosis = diagnose()
    if public:
        text = diagnosis.report
        return Report({"report": text}, text.splitlines(), failure=diagnosis.failure)
    report = _checks_report(diagnosis.checks, diagnosis.failure)
    if menu:
        data = {**report.data, "menu": diagnosis.menu}
        return replace(report, data=data, lines=[*report.lines, *diagnosis.menu])
    return report


def _checks_report(checks: Sequence[Check], failure: MailspurError | None) -> Report:
    lines = [f"{check.status:<5} {check.name}: {check.detail}" for check in checks]
    return Report({"checks": checks}, lines, failure=failure)


@click.command()
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep the archive, in this new folder."
)
@query_argument
@reporting
def demo(query: tuple[str, ...], keep: Path | None) -> Report:
    """Index and search a made-up archive. Your own mail is not touched.

    With no query, it shows a little of everything.
    """
    from mailspur.demo.archive import write_archive  # It imports `openpyxl`, which is slow.

    with tempfile.TemporaryDirectory(prefix="mailspur-demo-") as scratch:
        if keep:
            keep.mkdir(parents=True)
        folder = (keep or Path(scratch)).absolute()
        environment = {
            settings.MAIL_ROOT.name: str(write_archive(folder)),
            settings.HOME.name: str(folder / "home"),
        }
        os.environ.update(environment)
        lines = [f"Indexed {sync()} made-up messages, in French and English."]
        text = " ".join(query) or _DEMO_QUERY
        report = search_report(text, limit=8)
        lines += ["", f"$ mailspur search {shlex.quote(text)}", *report.lines]
        if not query:
            lines += _tour()
    if keep:
        exports = [f"export {name}={shlex.quote(value)}" for name, value in environment.items()]
        lines += ["", "# To use this archive with every command", *exports]
    elif not query:
        lines += ["", *_what_next()]
    return replace(report, lines=lines)


def _tour() -> Iterator[str]:
    for purpose, query in _TOUR.items():
        yield from ("", f"# {purpose}", f"$ mailspur search {shlex.quote(query)}")
        yield from search_report(query, limit=8).lines
    yield from ("", "# Who writes most", f"$ mailspur count --by sender {shlex.quote(_COUNTED)}")
    yield from count_report(_COUNTED, By.SENDER).lines


def _what_next() -> list[str]:
    program = shlex.quote(sys.argv[0] if sys.argv[0].endswith("mailspur") else "mailspur")
    return [
        "Try next:",
        f"  {program} demo 'devis from:dupont'   # a search of your own",
        f"  {program} search '?'                 # the syntax",
        f"  {program} demo --keep demo-mail      # keep it, to try the other commands",
        f"  {program} sync                       # on a Mac, index your own mail",
    ]
