"""`mailspur draft` and its commands. A module that is slow to import is imported where needed."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from mailspur import settings
from mailspur.cli.output import Report, echo, reporting
from mailspur.drafts import folder
from mailspur.drafts.draft import DraftChanges, DraftFields, StoredDraft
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
    """Write, correct and send drafts, which are .eml files."""


@draft.command()
@click.option("--to", multiple=True, help="Names or addresses, separated by commas or semicolons.")
@click.option("--cc", multiple=True, help="Recipients of a copy.")
@click.option("--bcc", multiple=True, help="Recipients of a blind copy.")
@click.option("--from", "sender", default="", help="One of your addresses.")
@click.option("--subject", default="", help="By default, the names of the files.")
@click.option("--body", default="", help="The text.")
@click.option("--reply-to", metavar="ID", default="", help="Answer this message.")
@click.option("--reply-all", is_flag=True, help="With --reply-to, answer everyone.")
@click.option("--forward", metavar="ID", default="", help="Pass this message on, with its files.")
@click.option("--signature", is_flag=True, help="Add the account's signature from Mail.")
@attachment_option
@attach_all_option
@click.option("--no-open", is_flag=True, help="Only write the file.")
@click.argument("files", nargs=-1)
@reporting
def new(
    files: tuple[str, ...],
    file_ids: tuple[str, ...],
    attach_all: str | None,
    no_open: bool,
    **options: Any,
) -> Report:
    """Write a draft with these files and folders, and open it."""
    from mailspur.drafts import deliver

    for field in ("to", "cc", "bcc"):
        options[field] = ";".join(options[field])
    fields = DraftFields(**options)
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
    return replace(_report(stored, stored.summary.doubts), lines=_describe(stored))


@draft.command()
@click.option("--to", multiple=True, help="Names or addresses, in place of those that it has.")
@click.option("--cc", multiple=True, help='Recipients of a copy. "" leaves none.')
@click.option("--bcc", multiple=True, help='Recipients of a blind copy. "" leaves none.')
@click.option("--from", "sender", help='One of your addresses. "" chooses as for a new draft.')
@click.option("--subject", help="Another subject.")
@click.option("--body", help="Another text. The signature and a quoted message stay below it.")
@click.option("--no-quotation", is_flag=True, help="Take the quoted or forwarded message off.")
@click.option("--remove", metavar="NAME", multiple=True, help="Take this file off.")
@click.option(
    "--signature/--no-signature",
    default=None,
    help="Add the account's signature from Mail, or take it off.",
)
@click.argument("path")
@reporting
def edit(path: str, **options: Any) -> Report:
    """Correct a draft. What is not named stays as it is."""
    from mailspur.drafts.edit import edit

    for field in ("to", "cc", "bcc"):
        options[field] = ";".join(options[field]) if options[field] else None
    changes = DraftChanges(**options)
    if changes == DraftChanges():
        raise click.UsageError("Say what to change.")
    return _report(*edit(path, changes))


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
    return _report(*put_in_draft(path, _received(file_ids, attach_all), paths=files))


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
    from mailspur.sending import send as sending

    if not confirm:
        review = sending.review(path, settings.ALLOW_SEND)
        stored = review.stored
        data = {"draft": stored, "notices": review.notices, "caveat": sending.CAVEAT}
        preview = [*_describe(stored), "", sending.CAVEAT]
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            first = "See to the above, then" if review.obstacle else "To send,"
            hint = f"{first} add --confirm {stored.digest}"
            unconfirmed = MailspurError("unconfirmed", "Nothing was sent.", hint)
            return Report(data, preview, review.notices, failure=unconfirmed)
        if review.obstacle:
            raise review.obstacle
        warnings = [f"⚠︎ {warning.message} {warning.hint}" for warning in review.warnings]
        echo("\n".join(preview + warnings), err=True)
        click.confirm("Send it?", abort=True, err=True)
        confirm = stored.digest
    sent = sending.send(path, confirm, settings.ALLOW_SEND)
    outcome = "Sent, with a copy in Sent." if sent.is_filed else "Sent."
    data = {"draft": sent.stored, "notices": sent.notices, "sent": True, "filed": sent.is_filed}
    return Report(data, [f"{outcome} The draft is now {sent.stored.path}"], sent.notices)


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
    for picture in stored.draft.signature.pictures if stored.draft.signature else ():
        yield f"In the signature: {picture.file.name} ({display.size(len(picture.file.data))})"
    yield f"\n{stored.draft.body}"
