"""`mailspur draft` and its commands. Those that need `deliver` import it, since that is slow."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace

import click

from mailspur.cli.output import Report, echo, reporting
from mailspur.drafts import folder
from mailspur.drafts.draft import DraftFields, StoredDraft
from mailspur.drafts.folder import Shelf
from mailspur.errors import MailspurError, Notice
from mailspur.messages.picking import key_of_received, put_in_draft
from mailspur.search.answer import EveryMatch
from mailspur.text import display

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
    **texts: str,
) -> Report:
    """Write a draft with these files and folders, and open it."""
    from mailspur.drafts import deliver

    fields = DraftFields(
        to=";".join(to), cc=";".join(cc), bcc=";".join(bcc), reply_all=reply_all, **texts
    )
    stored, notices = put_in_draft(fields, _received(file_ids, attach_all), paths=files)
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
    drafts, notices = folder.listed(Shelf.chosen(discarded=discarded, sent=sent))
    lines = [f"{each.path}\n  {each.title} · {each.describe()}" for each in drafts]
    nothing = "No draft can be restored." if discarded or sent else "No draft is waiting."
    return Report({"drafts": drafts, "notices": notices}, lines or [nothing], notices)


@draft.command()
@click.argument("path")
@reporting
def show(path: str) -> Report:
    """Show a draft."""
    stored = folder.load_any(path)
    return replace(_report(stored, []), lines=_describe(stored))


@draft.command()
@attachment_option
@attach_all_option
@click.argument("path")
@click.argument("files", nargs=-1)
@reporting
def attach(
    path: str, files: tuple[str, ...], file_ids: tuple[str, ...], attach_all: str | None
) -> Report:
    """Add files and folders to a draft."""
    if not files and not file_ids and attach_all is None:
        raise click.UsageError("Name a file, or use --attachment or --attach-all.")
    stored, notices = put_in_draft(path, _received(file_ids, attach_all), paths=files)
    return _report(stored, notices)


@draft.command("open")
@click.argument("path")
@reporting
def open_(path: str) -> Report:
    """Open a draft in Mail."""
    from mailspur.drafts import deliver

    stored = folder.load(path)
    return _report(stored, deliver.open_draft(stored))


@draft.command()
@click.option(
    "--confirm", metavar="DIGEST", default="", help="The digest shown when the draft was reviewed."
)
@click.argument("path")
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
            data = {"draft": stored, "caveat": deliver.SEND_CAVEAT}
            return Report(data, preview, failure=unconfirmed)
        echo("\n".join(preview), err=True)
        click.confirm("Send it?", abort=True, err=True)
        confirm = stored.digest
    sent = deliver.send(path, confirm)
    return replace(
        _report(sent, []), lines=[f"Mail has queued the message. The draft is now {sent.path}"]
    )


@draft.command()
@click.argument("path")
@reporting
def discard(path: str) -> Report:
    """Discard a draft. It can be restored for 30 days."""
    moved = folder.discard(path)
    return Report(moved.to_json(), [moved.summary])


@draft.command()
@click.argument("path")
@reporting
def restore(path: str) -> Report:
    """Bring back a draft that was discarded, or filed as sent."""
    moved = folder.restore(path)
    return Report(moved.to_json(), [moved.summary])


def _received(file_ids: tuple[str, ...], query: str | None) -> list[str]:
    targets = file_ids if query is None else (*file_ids, EveryMatch(query).id)
    return [key_of_received(target) for target in targets]


def _report(stored: StoredDraft, notices: list[Notice]) -> Report:
    return Report({"draft": stored, "notices": notices}, [str(stored.path)], notices)


def _describe(stored: StoredDraft) -> Iterator[str]:
    yield f"From: {stored.draft.sender or '(left to Mail)'}"
    for field, people in stored.draft.recipients.items():
        if people:
            yield f"{field.title()}: {', '.join(map(str, people))}"
    yield f"Subject: {stored.draft.subject}"
    for file in stored.draft.attachments:
        yield f"Attachment: {file.name} ({display.size(len(file.data))})"
    yield f"\n{stored.draft.body}"
