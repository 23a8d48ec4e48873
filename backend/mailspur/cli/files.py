"""Commands for attachments. Each imports its task when it runs, to start quickly."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailspur.cli.messages import (
    answer_report,
    explain_option,
    limit_option,
    offset_option,
    query_argument,
)
from mailspur.cli.output import Report, echo, reporting
from mailspur.text import display

if TYPE_CHECKING:
    from mailspur.messages.attachments import FileSet, Saved


@click.command()
@limit_option
@offset_option
@explain_option
@click.option(
    "--save-to",
    "folder",
    type=click.Path(path_type=Path),
    help="Save every match in this folder, whatever the limit.",
)
@query_argument
@reporting
def files(
    query: tuple[str, ...], limit: int, offset: int, explain: bool, folder: Path | None
) -> Report:
    """Search attachments by name, content, subject and people."""
    if folder:
        from mailspur.messages import attachments
        from mailspur.search.answer import EveryMatch

        return _save_set(attachments.matching(EveryMatch(" ".join(query))), folder)

    from mailspur.search.find import find_files

    answer = find_files(" ".join(query), offset=offset, limit=limit)
    lines = []
    for file in answer.files + answer.near_files:
        facts = [file.name, file.size_label, file.who, display.when(file.first_message.date)]
        if file.history:
            facts.append(file.copies_label)
        if file.shortfall:
            facts.append(str(file.shortfall))
        lines.append(f"{file.id}  {' · '.join(facts)}")
    return answer_report(answer, lines, explain=explain)


@click.command()
@click.option(
    "--to", "folder", type=click.Path(path_type=Path), help="The folder; by default, Downloads."
)
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@reporting
def save(ids: tuple[str, ...], folder: Path | None) -> Report:
    """Save messages' attachments, or files found by `files`.

    With several ids, names start with the date and the sender, and identical files are saved once.
    """
    from mailspur.messages import attachments

    if len(ids) > 1:
        return _save_set(attachments.chosen(ids), folder)
    return _report(attachments.save(ids[0], folder))


def _save_set(file_set: FileSet, folder: Path | None) -> Report:
    from mailspur.messages import attachments

    if file_set.extent.is_large:
        echo(f"{file_set.extent}, to {attachments.save_folder(folder)}.", err=True)
        if sys.stdin.isatty() and sys.stderr.isatty():
            click.confirm("Save them?", abort=True, err=True)
    return _report(attachments.save_set(file_set, folder))


def _report(saved: Saved) -> Report:
    return Report(saved.to_json(), map(str, saved.paths), saved.notices)


COMMANDS = [files, save]
