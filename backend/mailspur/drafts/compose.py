"""Writing drafts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mailspur import settings
from mailspur.drafts import DAYS_RESTORABLE, folder, sizes
from mailspur.drafts.draft import Draft
from mailspur.drafts.eml import attachment_name
from mailspur.drafts.files import read_attachments
from mailspur.drafts.recipients import parse_recipients
from mailspur.drafts.replies import make_reply, usable_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.index import contacts
from mailspur.index.reader import Index
from mailspur.model import Person
from mailspur.people import own_addresses
from mailspur.system import disk
from mailspur.text import display

_MOST_NAMES_IN_SUBJECT = 4


@dataclass(frozen=True)
class WrittenDraft:
    stored: folder.Stored
    notices: list[Notice]


@dataclass(frozen=True)
class Moved:
    """A draft that was discarded or restored, and where it is now."""

    summary: str
    path: Path

    def to_json(self) -> dict[str, object]:
        return {"summary": self.summary, "path": str(self.path)}


def new_draft(
    paths: Sequence[str] = (),
    *,
    to: str = "",
    cc: str = "",
    bcc: str = "",
    sender: str = "",
    subject: str = "",
    body: str = "",
    reply_to: str = "",
    reply_all: bool = False,
) -> WrittenDraft:
    draft, notices = outline(
        to=to, cc=cc, bcc=bcc, subject=subject, body=body, reply_to=reply_to, reply_all=reply_all
    )
    draft.sender = _choose_sender(draft, sender)
    draft.attachments = read_attachments(paths)
    draft.subject = draft.subject or _subject_from_files(draft)
    with disk.lock("drafts"):
        stored = folder.add(draft)
    return WrittenDraft(stored, notices + sizes.warnings(stored.size))


def outline(
    *,
    to: str = "",
    cc: str = "",
    bcc: str = "",
    subject: str = "",
    body: str = "",
    reply_to: str = "",
    reply_all: bool = False,
) -> tuple[Draft, list[Notice]]:
    """The recipients, subject and text that a new draft would have. Nothing is written."""
    if "\n" in subject.strip() or "\r" in subject.strip():
        raise MailspurError("bad_subject", "The subject has a line break.", "Put it on one line.")
    if reply_all and not reply_to:
        raise MailspurError(
            "bad_request", "A reply to all needs a message to answer.", "Give its id to reply to."
        )
    draft = Draft(to=parse_recipients(to), cc=parse_recipients(cc), bcc=parse_recipients(bcc))
    draft.subject = display.one_line(subject)
    draft.body = body.replace("\r\n", "\n").replace("\r", "\n")
    notices = make_reply(draft, reply_to, to_all=reply_all) if reply_to else []
    return draft, notices


def attach(name: str, paths: Sequence[str]) -> WrittenDraft:
    with disk.lock("drafts"):
        stored = folder.load(name)
        draft = stored.draft
        named_after_files = draft.subject == _subject_from_files(draft)
        draft.attachments += read_attachments(paths, already=draft.attachments)
        if named_after_files:
            draft.subject = _subject_from_files(draft)
        stored = folder.rewrite(stored)
    return WrittenDraft(stored, sizes.warnings(stored.size))


def discard(name: str) -> Moved:
    with disk.lock("drafts"):
        path = folder.find(name)
        kept = folder.discard(path)
        folder.delete_expired()
    return Moved(f"Discarded “{path.stem}”. It can be restored for {DAYS_RESTORABLE} days.", kept)


def restore(name: str) -> Moved:
    with disk.lock("drafts"):
        path = folder.restore(name)
    return Moved(f"Restored “{path.stem}”.", path)


def _subject_from_files(draft: Draft) -> str:
    names = [attachment_name(file.name) for file in draft.attachments]
    others = len(names) - _MOST_NAMES_IN_SUBJECT
    listed = ", ".join(names[:_MOST_NAMES_IN_SUBJECT])
    return f"{listed} (+{others})" if others > 0 else listed


def _choose_sender(draft: Draft, asked: str) -> Person | None:
    """The address asked for; failing that, the usual one for these people; then the setting."""
    chosen = parse_recipients(asked)
    default = parse_recipients(settings.FROM.text())
    try:
        with Index() as index:
            own = own_addresses(index)
            recipients = [
                person.address.lower() for people in draft.recipients.values() for person in people
            ]
            usual = draft.sender or contacts.last_sender(index, own_addresses(index), recipients)
    except MailspurError:
        own, usual = [], None  # Drafting needs no index.
    if not chosen:
        if usual and usable_recipients(usual.address):
            return usual
        return _named(default[0]) if default else None
    allowed = [*own, *(alias.address.lower() for alias in default)]
    is_foreign = bool(own) and chosen[0].address.lower() not in allowed
    if len(chosen) > 1 or is_foreign:  # Mail would silently send from its default account instead.
        raise MailspurError(
            "not_your_address",
            f"“{asked}” is not one of your addresses.",
            f"Choose one of {', '.join(own)}, or set a new alias as {settings.FROM.called()}.",
        )
    return _named(chosen[0])


def _named(sender: Person) -> Person:
    """Given a bare address, Mail writes a From with no name."""
    if sender.name:
        return sender
    try:
        with Index() as index:
            return Person(contacts.person(index, sender.address.lower()).name, sender.address)
    except MailspurError:
        return sender
