"""`mailspur draft`. Each command imports its task when it runs, to start quickly."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mailspur import display
from mailspur.errors import MailspurError, Notice
from mailspur.frontends.cli.output import Report, done, echo, reporting

if TYPE_CHECKING:
    from mailspur.drafts.folder import Stored

path_argument = click.argument("path")


@click.group()
def draft() -> None:
    """Write drafts as .eml files, and hand them to Mail."""


@draft.command()
@click.option("--to", multiple=True, help="Recipients, separated by commas or semicolons.")
@click.option("--cc", multiple=True, help="Recipients of a copy.")
@click.option("--bcc", multiple=True, help="Recipients of a blind copy.")
@click.option("--from", "sender", default="", help="One of your addresses.")
@click.option("--subject", default="", help="By default, the names of the files.")
@click.option("--body", default="", help="The text.")
@click.option("--reply-to", metavar="ID", default="", help="Answer this message.")
@click.option("--no-open", is_flag=True, help="Only write the file.")
@click.argument("files", nargs=-1)
@reporting
def new(
    files: tuple[str, ...], to: tuple[str, ...], cc: tuple[str, ...], bcc: tuple[str, ...], no_open: bool, **fields: str
) -> Report:
    """Write a draft with these files and folders, and open it."""
    from mailspur.tasks import compose, deliver

    stored, notices = compose.new_draft(files, to=";".join(to), cc=";".join(cc), bcc=";".join(bcc), **fields)
    try:
        return _report(stored, notices if no_open else notices + deliver.open_draft(stored))
    except MailspurError as error:
        return _report(stored, notices)._replace(failure=error)


@draft.command("list")
@reporting
def list_() -> Report:
    """List the drafts that wait."""
    from mailspur.drafts.listing import waiting

    drafts = waiting()
    lines = [f"{each.path}\n  {each.title} · {each.describe()}" for each in drafts]
    return Report({"drafts": [each.to_json() for each in drafts]}, lines or ["No draft is waiting."])


@draft.command()
@path_argument
@reporting
def show(path: str) -> Report:
    """Show a draft."""
    from mailspur.drafts.folder import load

    stored = load(path)
    return _report(stored, [])._replace(lines=_describe(stored))


@draft.command()
@path_argument
@click.argument("files", nargs=-1, required=True)
@reporting
def attach(path: str, files: tuple[str, ...]) -> Report:
    """Add files and folders to a draft."""
    from mailspur.tasks import compose

    return _report(*compose.attach(path, files))


@draft.command("open")
@path_argument
@reporting
def open_(path: str) -> Report:
    """Open a draft in Mail."""
    from mailspur.drafts.folder import load
    from mailspur.tasks.deliver import open_draft

    stored = load(path)
    return _report(stored, open_draft(stored))


@draft.command()
@click.option("--confirm", metavar="DIGEST", default="", help="The digest shown when the draft was reviewed.")
@path_argument
@reporting
def send(path: str, confirm: str) -> Report:
    """Show exactly what would leave and, once that is confirmed, send it."""
    from mailspur.tasks import deliver

    if not confirm:
        stored = deliver.review(path)
        preview = [*_describe(stored), "", deliver.SEND_CAVEAT]
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            unconfirmed = MailspurError("unconfirmed", "Nothing was sent.", f"To send, add --confirm {stored.digest}")
            return Report({"draft": stored.to_json(), "caveat": deliver.SEND_CAVEAT}, preview, failure=unconfirmed)
        echo("\n".join(preview), err=True)
        click.confirm("Send it?", abort=True, err=True)
        confirm = stored.digest
    sent = deliver.send(path, confirm)
    return _report(sent, [])._replace(lines=[f"Mail has queued the message. The draft is now {sent.path}"])


@draft.command()
@path_argument
@reporting
def discard(path: str) -> Report:
    """Delete a draft."""
    from mailspur.tasks import compose

    return done(compose.discard(path))


def _report(stored: Stored, notices: list[Notice]) -> Report:
    data = {"draft": stored.to_json(), "notices": [notice.to_json() for notice in notices]}
    return Report(data, [str(stored.path)], notices)


def _describe(stored: Stored) -> Iterator[str]:
    yield f"From: {stored.draft.sender or '(left to Mail)'}"
    for field, people in stored.draft.recipients.items():
        if people:
            yield f"{field.title()}: {', '.join(map(str, people))}"
    yield f"Subject: {stored.draft.subject}"
    for name, data in stored.draft.attachments:
        yield f"Attachment: {name} ({display.size(len(data))})"
    yield f"\n{stored.draft.body}"


COMMANDS = [draft]
