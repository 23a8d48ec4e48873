"""Commands for attachments. Each imports its task when it runs, to start quickly."""

from __future__ import annotations

from pathlib import Path

import click

from mailspur import display
from mailspur.frontends.cli.messages import (
    answer_report,
    explain_option,
    id_argument,
    limit_option,
    offset_option,
    query_argument,
)
from mailspur.frontends.cli.output import Report, reporting


@click.command()
@limit_option
@offset_option
@explain_option
@query_argument
@reporting
def files(query: tuple[str, ...], limit: int, offset: int, explain: bool) -> Report:
    """Search attachments by name, content, subject and people."""
    from mailspur.tasks.find import find_files

    answer = find_files(" ".join(query), offset=offset, limit=limit)
    lines = [
        f"{file.id}  {file.name} · {file.weight} · {file.message.who} · {display.when(file.message.date)}"
        for file in answer.files
    ]
    return answer_report(answer, lines, explain=explain)


@click.command()
@click.option("--to", "folder", type=click.Path(path_type=Path), help="The folder; by default, Downloads.")
@id_argument
@reporting
def save(id: str, folder: Path | None) -> Report:
    """Save a message's attachments, or one file found by `files`."""
    from mailspur.tasks import attachments

    saved = attachments.save(id, folder)
    return Report(saved.to_json(), map(str, saved.paths), saved.notices)


COMMANDS = [files, save]
