"""Commands that find and read messages. Each imports its task when it runs, to start quickly."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator

import click

from mailspur import display
from mailspur.errors import MailspurError
from mailspur.frontends.cli.output import Report, reporting
from mailspur.index.records import Message
from mailspur.search.answer import Answer

id_argument = click.argument("id")
query_argument = click.argument("query", nargs=-1)
limit_option = click.option("--limit", type=click.IntRange(1, 10**9), default=20, help="Results to show (20).")
offset_option = click.option("--offset", type=click.IntRange(0, 10**9), default=0, help="Results to skip.")
explain_option = click.option("--explain", is_flag=True, help="Show how the query was read.")


@click.command()
@limit_option
@offset_option
@click.option("--sort", type=click.Choice(["best", "date"]), default="best", help="Top hits first, or none.")
@explain_option
@query_argument
@reporting
def search(query: tuple[str, ...], limit: int, offset: int, sort: str, explain: bool) -> Report:
    """Search all mail. The query ? lists the syntax.

    Put -- before a query that has a word starting with a dash.
    """
    return search_report(" ".join(query), limit=limit, offset=offset, sort=sort, explain=explain)


def search_report(query: str, *, limit: int, offset: int = 0, sort: str = "best", explain: bool = False) -> Report:
    from mailspur.tasks.find import find_messages
    from mailspur.tasks.read import add_excerpts

    answer = find_messages(query, offset=offset, limit=limit, sort=sort)
    add_excerpts(answer, hurried=limit > 100)
    return answer_report(answer, _describe(answer.messages), explain=explain)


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
        lines.append("There are more: raise --limit or --offset.")
    return Report(data, lines, answer.notices)


def _describe(messages: list[Message]) -> Iterator[str]:
    for message in messages:
        yield f"{message.id}  {'● ' * message.unread}{'⚑ ' * (message.flag is not None)}{message.title}"
        place = " · ".join([message.who, display.when(message.date), ", ".join(map(str, message.mailboxes))])
        files = f"found in {message.matched_file}" if message.matched_file else ", ".join(message.filenames)
        for detail in filter(None, [place, files and f"📎 {files}", message.excerpt]):
            yield f"{'':{len(message.id)}}  {detail}"


@click.command()
@id_argument
@reporting
def show(id: str) -> Report:
    """Read a message from disk, without Mail."""
    from mailspur.tasks.read import read

    try:
        letter = read(id)
    except MailspurError as error:
        if error.code in ("no_body", "no_access"):
            error.hint += f" (`mailspur open {id}`)"
        raise
    return Report({"message": letter.to_json()}, [str(letter)])


@click.command()
@id_argument
@reporting
def thread(id: str) -> Report:
    """List the whole conversation, oldest first."""
    from mailspur.tasks.find import find_thread

    answer = find_thread(id, limit=sys.maxsize)
    return answer_report(answer, _describe(answer.messages))


COMMANDS = [search, show, thread]
