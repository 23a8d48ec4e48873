"""`mailspur draft`. Each command imports its task when it runs, to start quickly."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from mailspur.cli.output import Report, echo, reporting
from mailspur.errors import MailspurError, Notice
from mailspur.text import display

if TYPE_CHECKING:
    from mailspur.drafts.folder import Stored

path_argument = click.argument("path")
attachment_option = click.option(
    "--attachment",
    "file_ids",
    metavar="FILE-ID",
    multiple=True,
    help="Attach a received file, by its id from `files`.",
)
attach_all_option = click.option(
    "--attach-all", metavar="QUERY", help="Attach every received file that `files` finds for this."
)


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
@click.option("--reply-all", is_flag=True, help="With --reply-to, answer everyone.")
@attachment_option
@attach_all_option
@click.option("--no-open", is_flag=True, help="Only write the file.")
@click.argument("files", nargs=-1)
@reporting
def new(
    files: tuple[str, ...],
    to: tuple[str, ...],
    cc: tuple[str, ...],
    bcc: tuple[str, ...],
    file_ids: tuple[str, ...],
    attach_all: str | None,
    reply_all: bool,
    no_open: bool,
    **fields: str,
) -> Report:
    """Write a draft with these files and folders, and open it."""
    from mailspur.drafts import compose, deliver
    from mailspur.messages.picking import copies_of

    received, notices = copies_of(file_ids, attach_all)
    written = compose.new_draft(
        [*files, *received],
        to=";".join(to),
        cc=";".join(cc),
        bcc=";".join(bcc),
        reply_all=reply_all,
        **fields,
    )
    stored, notices = written.stored, notices + written.notices
    try:
        return _report(stored, notices if no_open else notices + deliver.open_draft(stored))
    except MailspurError as error:
        return replace(_report(stored, notices), failure=error)


@draft.command("list")
@click.option("--discarded", is_flag=True, help="List those that were discarded instead.")
@click.option("--sent", is_flag=True, help="List those that were filed as sent instead.")
@reporting
def list_(discarded: bool, sent: bool) -> Report:
    """List the drafts that wait."""
    from mailspur.drafts import listing

    found = listing.chosen(only_discarded=discarded, only_sent=sent)
    lines = [f"{each.path}\n  {each.title} · {each.describe()}" for each in found.drafts]
    data = {
        "drafts": [each.to_json() for each in found.drafts],
        "notices": [notice.to_json() for notice in found.notices],
    }
    nothing = "No draft can be restored." if discarded or sent else "No draft is waiting."
    return Report(data, lines or [nothing], found.notices)


@draft.command()
@path_argument
@reporting
def show(path: str) -> Report:
    """Show a draft."""
    from mailspur.drafts.folder import load_any

    stored = load_any(path)
    return replace(_report(stored, []), lines=_describe(stored))


@draft.command()
@attachment_option
@attach_all_option
@path_argument
@click.argument("files", nargs=-1)
@reporting
def attach(
    path: str, files: tuple[str, ...], file_ids: tuple[str, ...], attach_all: str | None
) -> Report:
    """Add files and folders to a draft."""
    from mailspur.drafts import compose
    from mailspur.messages.picking import copies_of

    if not files and not file_ids and attach_all is None:
        raise click.UsageError("Name a file, or use --attachment or --attach-all.")
    received, notices = copies_of(file_ids, attach_all)
    written = compose.attach(path, [*files, *received])
    return _report(written.stored, notices + written.notices)


@draft.command("open")
@path_argument
@reporting
def open_(path: str) -> Report:
    """Open a draft in Mail."""
    from mailspur.drafts.deliver import open_draft
    from mailspur.drafts.folder import load

    stored = load(path)
    return _report(stored, open_draft(stored))


@draft.command()
@click.option(
    "--confirm", metavar="DIGEST", default="", help="The digest shown when the draft was reviewed."
)
@path_argument
@reporting
def send(path: str, confirm: str) -> Report:
    """Show exactly what would leave and, once that is confirmed, send it."""
    from mailspur.drafts import deliver

    if not confirm:
        stored = deliver.review(path)
        preview = [*_describe(stored), "", deliver.SEND_CAVEAT]
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            unconfirmed = MailspurError(
                "unconfirmed", "Nothing was sent.", f"To send, add --confirm {stored.digest}"
            )
            return Report(
                {"draft": stored.to_json(), "caveat": deliver.SEND_CAVEAT},
                preview,
                failure=unconfirmed,
            )
        echo("\n".join(preview), err=True)
        click.confirm("Send it?", abort=True, err=True)
        confirm = stored.digest
    sent = deliver.send(path, confirm)
    return replace(
        _report(sent, []), lines=[f"Mail has queued the message. The draft is now {sent.path}"]
    )


@draft.command()
@path_argument
@reporting
def discard(path: str) -> Report:
    """Discard a draft. It can be restored for 30 days."""
    from mailspur.drafts import compose

    moved = compose.discard(path)
    return Report(moved.to_json(), [moved.summary])


@draft.command()
@path_argument
@reporting
def restore(path: str) -> Report:
    """Bring back a draft that was discarded, or filed as sent."""
    from mailspur.drafts import compose

    moved = compose.restore(path)
    return Report(moved.to_json(), [moved.summary])


def _report(stored: Stored, notices: list[Notice]) -> Report:
    data = {"draft": stored.to_json(), "notices": [notice.to_json() for notice in notices]}
    return Report(data, [str(stored.path)], notices)


def _describe(stored: Stored) -> Iterator[str]:
    yield f"From: {stored.draft.sender or '(left to Mail)'}"
    for field, people in stored.draft.recipients.items():
        if people:
            yield f"{field.title()}: {', '.join(map(str, people))}"
    yield f"Subject: {stored.draft.subject}"
    for file in stored.draft.attachments:
        yield f"Attachment: {file.name} ({display.size(len(file.data))})"
    yield f"\n{stored.draft.body}"


COMMANDS = [draft]
