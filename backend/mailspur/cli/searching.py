"""The commands that answer from the index: with messages, a conversation's list, or files."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from mailspur.cli.output import Report, reporting
from mailspur.search.answer import Answer, ProposalKind
from mailspur.search.find import find_files, find_messages, find_thread
from mailspur.search.hits import FileHit, Hit, remarks, size_label, title_of, who_of
from mailspur.search.proposals import TO_SEE_DISCARDED
from mailspur.text import display

_MOST_WITH_EXCERPTS = 100  # Of more results, only as many get one as can be read in a moment.

query_argument = click.argument("query", nargs=-1)
limit_option = click.option(
    "--limit", type=click.IntRange(1, 10**9), default=20, help="Results to show (20)."
)
offset_option = click.option(
    "--offset", type=click.IntRange(0, 10**9), default=0, help="Results to skip."
)
explain_option = click.option("--explain", is_flag=True, help="Show how the query was read.")


@click.command()
@limit_option
@offset_option
@click.option(
    "--sort", type=click.Choice(["best", "date"]), default="best", help="Top hits first, or none."
)
@explain_option
@query_argument
@reporting
def search(query: tuple[str, ...], limit: int, offset: int, sort: str, explain: bool) -> Report:
    """Search all mail. The query ? lists the syntax.

    Put -- before a query that has a word starting with a dash.
    """
    return search_report(" ".join(query), limit=limit, offset=offset, sort=sort, explain=explain)


def search_report(
    query: str, *, limit: int, offset: int = 0, sort: str = "best", explain: bool = False
) -> Report:
    from mailspur.messages.highlights import add_excerpts  # It imports `email`, which is slow.

    answer = find_messages(query, offset=offset, limit=limit, sort=sort)
    add_excerpts(answer, hurried=limit > _MOST_WITH_EXCERPTS)
    return _report(answer, _describe(answer.rows), explain=explain)


@click.command()
@click.argument("id")
@reporting
def thread(id: str) -> Report:
    """List the whole conversation, oldest first."""
    from mailspur.messages.highlights import add_excerpts

    answer = find_thread(id, limit=sys.maxsize)
    add_excerpts(answer, hurried=len(answer.hits) > _MOST_WITH_EXCERPTS)
    return _report(answer, _describe(answer.hits))


def _describe(hits: list[Hit]) -> Iterator[str]:
    for hit in hits:
        message = hit.message
        marks = ("● " if message.unread else "") + ("⚑ " if message.flag else "")
        yield f"{message.id}  {marks}{title_of(message)}"
        places = ", ".join(map(str, message.mailboxes))
        details = [
            " · ".join(remarks(hit)),
            f"{who_of(message)} · {display.when(message.date)} · {places}",
        ]
        if hit.matched_file:
            details.append(f"📎 found in {hit.matched_file}")
        elif message.filenames:
            details.append(f"📎 {', '.join(message.filenames)}")
        for detail in filter(None, [*details, hit.excerpt]):
            yield f"{'':{len(message.id)}}  {detail}"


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
        from mailspur.cli.reading import save_every_match  # It imports `email`, which is slow.

        return save_every_match(" ".join(query), folder)

    answer = find_files(" ".join(query), offset=offset, limit=limit)
    return _report(answer, map(_describe_file, answer.rows), explain=explain)


def _describe_file(hit: FileHit) -> str:
    when = display.when(hit.first_message.date)
    parts = [hit.file.name, size_label(hit.file), hit.who, when, hit.copies_label, *remarks(hit)]
    return f"{hit.file.id}  {' · '.join(filter(None, parts))}"


def _report(answer: Answer[Any], results: Iterable[str], *, explain: bool = False) -> Report:
    data = answer.to_json()
    lines = [f"{proposal.title:<22}{proposal.detail}" for proposal in answer.completions]
    if explain:
        data["explanation"] = answer.explanation
    if explain or answer.dates:
        lines.append(f"Read as: {answer.explanation}")
    suggested = {proposal.kind: proposal.title for proposal in answer.suggestions}
    if answer.near and ProposalKind.ANYWHERE in suggested:
        lines.append(f"{suggested[ProposalKind.ANYWHERE]} {TO_SEE_DISCARDED}")
    lines += results
    if ProposalKind.SPELLING in suggested:
        lines.append(suggested[ProposalKind.SPELLING])
    if answer.more:
        lines.append(f"There are {answer.total_label}: raise --limit or --offset.")
    return Report(data, lines, answer.notices)
