"""The commands that read Mail's files: to show a message or an attachment, or to save some."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from mailspur.cli.output import Report, echo, reporting
from mailspur.errors import NoAccessError, NoBodyError
from mailspur.index.records import File
from mailspur.messages import attachments
from mailspur.messages.attachments import FileSet, Saved
from mailspur.messages.read import read, read_conversation
from mailspur.search.answer import EveryMatch
from mailspur.search.hits import FileHit


@click.command()
@click.argument("id")
@reporting
def show(id: str) -> Report:
    """Read a message, or the text of an attachment, from disk and without Mail."""
    if File.SEPARATOR in id:
        return _file_report(id)
    try:
        message = read(id)
    except (NoAccessError, NoBodyError) as error:
        error.hint += f" (`mailspur open {id}`)"
        raise
    return Report({"message": message.to_full_json()}, [str(message)])


def _file_report(id: str) -> Report:
    from mailspur.messages import file_text  # The document readers are slow to import.

    file, extracted = file_text.text_of(id)
    data = FileHit.of(file).to_json() | {"state": extracted.state, "body": extracted.text}
    return Report({"file": data}, [file_text.text_or_reason(extracted)])


@click.command()
@click.argument("id")
@reporting
def conversation(id: str) -> Report:
    """Read the whole conversation, oldest first, without repeated quotations."""
    whole = read_conversation(id)
    data = {"messages": whole.messages, "notices": whole.notices}
    return Report(data, [whole.text()], whole.notices)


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


def save_every_match(query: str, folder: Path) -> Report:
    return _save_set(attachments.matching(EveryMatch(query)), folder)


def _save_set(file_set: FileSet, folder: Path | None) -> Report:
    if file_set.extent.is_large:
        echo(f"{file_set.extent}, to {attachments.save_folder(folder)}.", err=True)
        if sys.stdin.isatty() and sys.stderr.isatty():
            click.confirm("Save them?", abort=True, err=True)
    return _report(attachments.save_set(file_set, folder))


def _report(saved: Saved) -> Report:
    return Report(saved.to_json(), map(str, saved.paths), saved.notices)
