"""The commands that have Mail act on a message."""

from __future__ import annotations

import click

from mailspur.cli.output import Report, reporting
from mailspur.messages import in_mail
from mailspur.model import FlagColor

source_option = click.option(
    "--in", "source", metavar="MAILBOX", default="", help="Take the copy in this mailbox."
)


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
@click.argument("id")
@reporting
def mark(id: str, read: bool, unread: bool) -> Report:
    """Mark every copy of a message as read or unread."""
    if read == unread:
        raise click.UsageError("Give either --read or --unread.")
    return _done(in_mail.mark(id, read=read))


@click.command()
@click.option(
    "--color",
    type=click.Choice([color.value for color in FlagColor], case_sensitive=False),
    default="red",
    help="By default, red.",
)
@click.option("--clear", is_flag=True, help="Remove the flag.")
@click.argument("id")
@reporting
def flag(id: str, color: str, clear: bool) -> Report:
    """Flag every copy of a message."""
    return _done(in_mail.flag(id, None if clear else color))


@click.command()
@source_option
@click.argument("id")
@click.argument("mailbox")
@reporting
def move(id: str, mailbox: str, source: str) -> Report:
    """Move a message, and verify it. MAILBOX is a role, or words of a name and account."""
    return _done(in_mail.move(id, mailbox, source))


@click.command()
@source_option
@click.argument("id")
@reporting
def trash(id: str, source: str) -> Report:
    """Move a message to the Trash. Nothing is ever deleted for good."""
    return _done(in_mail.trash(id, source))


def _done(summary: str) -> Report:
    return Report({"summary": summary}, [summary])
