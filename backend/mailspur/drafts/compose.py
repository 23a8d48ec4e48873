"""Writing drafts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mailspur.drafts import DAYS_RESTORABLE, folder, senders, sizes
from mailspur.drafts.draft import Draft
from mailspur.drafts.eml import attachment_name
from mailspur.drafts.files import read_attachments
from mailspur.drafts.recipients import parse_recipients
from mailspur.drafts.replies import make_reply
from mailspur.errors import MailspurError, Notice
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
    chosen = senders.choose(draft, sender)
    draft.sender = chosen.person
    draft.attachments = read_attachments(paths)
    draft.subject = draft.subject or _subject_from_files(draft)
    with disk.lock("drafts"):
        stored = folder.add(draft)
    return WrittenDraft(stored, notices + sizes.warnings(stored.size) + chosen.notices)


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
        files = read_attachments(paths, already=draft.attachments)
        subject = draft.subject
        if subject == _subject_from_files(draft):
            subject = _subject_from_files(replace(draft, attachments=draft.attachments + files))
        stored = folder.add_files(stored, files, subject=subject)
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
