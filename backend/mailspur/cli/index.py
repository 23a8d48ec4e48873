"""The commands that look after the index, and the one that serves it to an assistant."""

from __future__ import annotations

import sys

import click

from mailspur.cli.output import Report, echo, fail, reporting
from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.maintenance import chores
from mailspur.sync import guarding
from mailspur.sync.freshness import Freshness
from mailspur.sync.status import status as current_status
from mailspur.sync.status import with_text
from mailspur.system import places
from mailspur.text import display

_BAR_WIDTH = 30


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
    changed = chores.sync(rebuild=rebuild, compact=compact, force=force, progress=_draw_progress)
    with Index() as index:
        standing = Freshness(index, refresh=False)
        summary = with_text(index.state.messages, index.state.with_body)
    doubts = [notice for notice in standing.notices() if notice.code == "forced_sync"]
    data = {"changed": changed, "coverage": standing.coverage(), "notices": doubts}
    return Report(data, [f"{summary}; {changed:,} changed."], doubts)


def _draw_progress(what: str, done: int, total: int) -> None:
    if total and sys.stderr.isatty():
        bar = "█" * (_BAR_WIDTH * done // total)
        click.echo(
            f"\r{bar:░<{_BAR_WIDTH}} {done:,} of {total:,} {what}", nl=done == total, err=True
        )


@click.command()
@reporting
def status() -> Report:
    """Show what the index covers, by account."""
    report = current_status()
    counts = report.counts
    lines = [
        f"{counts.headline()}. Index: {display.size(counts.index_bytes)}.",
        *(f"  {account}" for account in counts.of_accounts()),
        str(counts.of_attachments()),
    ]
    return Report(report.to_json(), lines, report.notices)


@click.command("index-access")
@click.argument("access", required=False, type=click.Choice(["guarded", "open"]))
@reporting
def index_access(access: str | None) -> Report:
    """Say who can read the index, or move it: `guarded` behind Full Disk Access, or `open`."""
    if access == "open":
        echo(f"{guarding.WHO_CAN_READ.message} {guarding.WHO_CAN_READ.hint}", err=True)
        guarding.move_to_open()
    elif access == "guarded":
        guarding.move_behind_guard()
    doubts = guarding.warnings()
    notices = doubts if places.index_access() == "guarded" else [guarding.WHO_CAN_READ]
    data = {"access": places.index_access(), "path": places.index_path(), "notices": notices}
    return Report(data, [guarding.summary(), places.index_path()], doubts)


@click.command()
def mcp() -> None:
    """Serve an assistant over stdio, by the Model Context Protocol."""
    try:
        from mailspur.mcp import serve  # The launchers and a plain install lack it.

        serve()
    except ModuleNotFoundError:
        hint = 'On Python 3.10 or later, run `pip install ".[mcp]"` in a clone of Mailspur.'
        fail(MailspurError("no_mcp", "The MCP extra is not installed.", hint), as_json=False)
    except MailspurError as error:
        fail(error, as_json=False)
