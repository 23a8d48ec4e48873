"""The commands that have Mail act on messages."""

from __future__ import annotations

import click

from mailspur.cli.output import Report, reporting
from mailspur.messages import filing, in_mail
from mailspur.messages.selection import Selection
from mailspur.model import FlagColor

source_option = click.option(
    "--in", "source", metavar="MAILBOX", default="", help="Take the copy in this mailbox."
)
conversation_option = click.option(
    "--conversation", is_flag=True, help="Take the whole conversation of each. Sent mail stays."
)
ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.command("open")
@click.argument("id")
@reporting
def open_(id: str) -> Report:
    """Open a message in Mail."""
    return _done(in_mail.open_message(id))


@click.command()
@click.option("--all", "to_all", is_flag=True, help="Reply to everyone.")
@source_option
@click.argument("id")
@reporting
def reply(id: str, to_all: bool, source: str) -> Report:
    """Start a reply in Mail."""
    return _done(in_mail.respond(id, "reply-all" if to_all else "reply", source))


@click.command()
@source_option
@click.argument("id")
@reporting
def forward(id: str, source: str) -> Report:
    """Start forwarding a message in Mail."""
    return _done(in_mail.respond(id, "forward", source))


@click.command()
@click.option("--read", is_flag=True, help="As read.")
@click.option("--unread", is_flag=True, help="As unread.")
@conversation_option
@ids_argument
@reporting
def mark(ids: tuple[str, ...], conversation: bool, read: bool, unread: bool) -> Report:
    """Mark every copy of some messages as read or unread."""
    if read == unread:
        raise click.UsageError("Give either --read or --unread.")
    return _report(filing.mark(Selection(ids, conversation), read=read))


@click.command()
@click.option(
    "--color",
    type=click.Choice([color.value for color in FlagColor], case_sensitive=False),
    default="red",
    help="By default, red.",
)
@click.option("--clear", is_flag=True, help="Remove the flag.")
@conversation_option
@ids_argument
@reporting
def flag(ids: tuple[str, ...], conversation: bool, color: str, clear: bool) -> Report:
    """Flag every copy of some messages."""
    return _report(filing.flag(Selection(ids, conversation), None if clear else color))


@click.command()
@source_option
@conversation_option
@ids_argument
@reporting
def archive(ids: tuple[str, ...], conversation: bool, source: str) -> Report:
    """Move messages to the archive of their account, and verify it."""
    return _report(filing.archive(Selection(ids, conversation, source)))


@click.command()
@source_option
@conversation_option
@click.argument("ids", metavar="ID...", nargs=-1)
@click.argument("mailbox")
@reporting
def move(ids: tuple[str, ...], mailbox: str, conversation: bool, source: str) -> Report:
    """Move messages, and verify it. MAILBOX is a role, or words of a name and account."""
    if not ids:
        raise click.UsageError("Give the ids, and then the mailbox.")
    return _report(filing.move(Selection(ids, conversation, source), mailbox))


@click.command()
@source_option
@conversation_option
@ids_argument
@reporting
def trash(ids: tuple[str, ...], conversation: bool, source: str) -> Report:
    """Move messages to the Trash. Nothing is ever deleted for good."""
    return _report(filing.trash(Selection(ids, conversation, source)))


def _done(summary: str) -> Report:
    return Report({"summary": summary}, [summary])


def _report(filed: filing.Filed) -> Report:
    lines = [] if filed.failed else [filed.summary]
    if len(filed.done) + len(filed.failed) > 1:
        lines += [f"{id}  {error.message}" for id, error in filed.failed.items()]
    return Report(filed.to_json(), lines, failure=filed.failure)
