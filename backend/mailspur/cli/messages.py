"""Commands that find and read messages. Each imports its task when it runs, to start quickly."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from mailspur.cli.output import Report, reporting
from mailspur.errors import NoAccessError, NoBodyError
from mailspur.index.records import File, Message
from mailspur.text import display

if TYPE_CHECKING:
    from mailspur.search.answer import Answer

id_argument = click.argument("id")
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
    from mailspur.messages.highlights import add_excerpts
    from mailspur.search.find import find_messages

    answer = find_messages(query, offset=offset, limit=limit, sort=sort)
    add_excerpts(answer, hurried=limit > 100)
    return answer_report(answer, _describe(answer.messages + answer.near_messages), explain=explain)


def answer_report(answer: Answer, results: Iterable[str], *, explain: bool = False) -> Report:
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


def _describe(messages: list[Message]) -> Iterator[str]:
    for message in messages:
        marks = ("● " if message.unread else "") + ("⚑ " if message.flag else "")
        yield f"{message.id}  {marks}{message.title}"
        places = ", ".join(map(str, message.mailboxes))
        details = [
            str(message.shortfall or ""),
            f"{message.who} · {display.when(message.date)} · {places}",
        ]
        if message.matched_file:
            details.append(f"📎 found in {message.matched_file}")
        elif message.filenames:
            details.append(f"📎 {', '.join(message.filenames)}")
        for detail in filter(None, [*details, message.excerpt]):
            yield f"{'':{len(message.id)}}  {detail}"


@click.command()
@id_argument
@reporting
def show(id: str) -> Report:
    """Read a message, or the text of an attachment, from disk and without Mail."""
    from mailspur.messages.read import read

    if File.SEPARATOR in id:
        return _file_report(id)
    try:
        message = read(id)
    except (NoAccessError, NoBodyError) as error:
        error.hint += f" (`mailspur open {id}`)"
        raise
    return Report({"message": message.to_full_json()}, [str(message)])


def _file_report(id: str) -> Report:
    from mailspur.messages.file_text import text_of, text_or_reason

    file, extracted = text_of(id)
    data = file.to_json() | {"state": extracted.state, "body": extracted.text}
    return Report({"file": data}, [text_or_reason(extracted)])


@click.command()
@id_argument
@reporting
def thread(id: str) -> Report:
    """List the whole conversation, oldest first."""
    from mailspur.search.find import find_thread

    answer = find_thread(id, limit=sys.maxsize)
    return answer_report(answer, _describe(answer.messages))


@click.command()
@id_argument
@reporting
def conversation(id: str) -> Report:
    """Read the whole conversation, oldest first, without repeated quotations."""
    from mailspur.messages.conversation import read_conversation

    whole = read_conversation(id)
    data = {
        "messages": [each.to_json() for each in whole.messages],
        "notices": [notice.to_json() for notice in whole.notices],
    }
    return Report(data, [str(whole)], whole.notices)


COMMANDS = [search, show, thread, conversation]
