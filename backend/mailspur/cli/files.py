"""The commands that find and save attachments."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from mailspur.cli.messages import (
    answer_report,
    explain_option,
    limit_option,
    offset_option,
    query_argument,
)
from mailspur.cli.output import Report, echo, reporting
from mailspur.messages import attachments
from mailspur.messages.attachments import FileSet, Saved
from mailspur.search.answer import EveryMatch
from mailspur.search.find import find_files
from mailspur.search.hits import FileHit, size_label
from mailspur.text import display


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
        return _save_set(attachments.matching(EveryMatch(" ".join(query))), folder)

    answer = find_files(" ".join(query), offset=offset, limit=limit)
    return answer_report(answer, map(_describe, answer.hits + answer.near), explain=explain)


def _describe(hit: FileHit) -> str:
    when = display.when(hit.first_message.date)
    parts = [hit.file.name, size_label(hit.file), hit.who, when, hit.copies_label, hit.shortfall]
    return f"{hit.file.id}  {' · '.join(str(part) for part in parts if part)}"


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
    if len(ids) > 1:
        return _save_set(attachments.chosen(ids), folder)
    return _report(attachments.save(ids[0], folder))


def _save_set(file_set: FileSet, folder: Path | None) -> Report:
    if file_set.extent.is_large:
        echo(f"{file_set.extent}, to {attachments.save_folder(folder)}.", err=True)
        if sys.stdin.isatty() and sys.stderr.isatty():
            click.confirm("Save them?", abort=True, err=True)
    return _report(attachments.save_set(file_set, folder))


def _report(saved: Saved) -> Report:
    return Report(saved.to_json(), map(str, saved.paths), saved.notices)
