"""The commands that find and read messages."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from mailspur.cli.output import Report, reporting
from mailspur.errors import NoAccessError, NoBodyError
from mailspur.index.records import File
from mailspur.messages.highlights import add_excerpts
from mailspur.messages.read import read, read_conversation
from mailspur.search.answer import Answer
from mailspur.search.find import find_messages, find_thread
from mailspur.search.hits import FileHit, Hit, title_of, who_of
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
    answer = find_messages(query, offset=offset, limit=limit, sort=sort)
    add_excerpts(answer, hurried=limit > _MOST_WITH_EXCERPTS)
    return answer_report(answer, _describe(answer.hits + answer.near), explain=explain)


def answer_report(answer: Answer[Any], results: Iterable[str], *, explain: bool = False) -> Report:
    data = answer.to_json()
    lines = [f"{proposal.title:<22}{proposal.detail}" for proposal in answer.completions]
    if explain:
        data["explanation"] = answer.explanation
    if explain or answer.dates:
        lines.append(f"Read as: {answer.explanation}")
    lines += results
    lines += [proposal.title for proposal in answer.suggestions if proposal.kind == "spelling"]
    if answer.more:
        lines.append(f"There are {answer.total_label}: raise --limit or --offset.")
    return Report(data, lines, answer.notices)


def _describe(hits: list[Hit]) -> Iterator[str]:
    for hit in hits:
        message = hit.message
        marks = ("● " if message.unread else "") + ("⚑ " if message.flag else "")
        yield f"{message.id}  {marks}{title_of(message)}"
        places = ", ".join(map(str, message.mailboxes))
        details = [
            str(hit.shortfall or ""),
            f"{who_of(message)} · {display.when(message.date)} · {places}",
        ]
        if hit.matched_file:
            details.append(f"📎 found in {hit.matched_file}")
        elif message.filenames:
            details.append(f"📎 {', '.join(message.filenames)}")
        for detail in filter(None, [*details, hit.excerpt]):
            yield f"{'':{len(message.id)}}  {detail}"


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
    from mailspur.messages import file_text  # The document readers would slow every search.

    file, extracted = file_text.text_of(id)
    data = FileHit.of(file).to_json() | {"state": extracted.state, "body": extracted.text}
    return Report({"file": data}, [file_text.text_or_reason(extracted)])


@click.command()
@click.argument("id")
@reporting
def thread(id: str) -> Report:
    """List the whole conversation, oldest first."""
    answer = find_thread(id, limit=sys.maxsize)
    return answer_report(answer, _describe(answer.hits))


@click.command()
@click.argument("id")
@reporting
def conversation(id: str) -> Report:
    """Read the whole conversation, oldest first, without repeated quotations."""
    whole = read_conversation(id)
    data = {"messages": whole.messages, "notices": whole.notices}
    return Report(data, [str(whole)], whole.notices)
