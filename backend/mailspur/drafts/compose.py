"""Writing a draft, and adding files to one."""

from __future__ import annotations

from collections.abc import Sequence

from mailspur.drafts import folder, senders
from mailspur.drafts.attaching import AttachedFile, attachment_name, read_attachments, size_warnings
from mailspur.drafts.draft import Draft, DraftFields, StoredDraft
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.system import locks
from mailspur.text import display

_MOST_NAMES_IN_SUBJECT = 4


def preview(fields: DraftFields) -> tuple[Draft, list[Notice]]:
    """The recipients, subject and text that a new draft would have. Nothing is written."""
    if "\n" in fields.subject.strip() or "\r" in fields.subject.strip():
        raise MailspurError("bad_subject", "The subject has a line break.", "Put it on one line.")
    if fields.reply_all and not fields.reply_to:
        raise MailspurError(
            "bad_request", "A reply to all needs a message to answer.", "Give its id to reply to."
        )
    draft = Draft(
        to=parse_recipients(fields.to),
        cc=parse_recipients(fields.cc),
        bcc=parse_recipients(fields.bcc),
        subject=display.one_line(fields.subject),
        body=fields.body.replace("\r\n", "\n").replace("\r", "\n"),
    )
    if not fields.reply_to:
        return draft, []
    from mailspur.drafts.replies import make_reply

    return draft, make_reply(draft, fields.reply_to, to_all=fields.reply_all)


def write_draft(fields: DraftFields, paths: Sequence[str] = ()) -> tuple[StoredDraft, list[Notice]]:
    """It holds every one of these files and folders, or is not written."""
    from mailspur.drafts import eml

    draft, notices = preview(fields)
    sender = senders.choose(draft, fields.sender)
    draft.sender = sender.person
    draft.attachments = read_attachments(paths)
    draft.subject = draft.subject or _subject_from(draft.attachments)
    with locks.hold("drafts"):
        stored = folder.add(draft.subject, eml.to_bytes(draft))
    return stored, notices + size_warnings(len(stored.data)) + sender.notices


def add_files(name: str, paths: Sequence[str]) -> tuple[StoredDraft, list[Notice]]:
    """Every other part stays byte for byte. So does every header, unless Mailspur wrote the draft.

    One of its own is dated again, and a subject that named its files goes on naming them.
    """
    from mailspur.drafts import eml

    with locks.hold("drafts"):
        stored = folder.load(name)
        draft = stored.draft
        files = read_attachments(paths, already=draft.attachments)
        headers = {}
        if folder.is_our_draft(stored.path):
            headers = eml.fresh_headers()
            if draft.subject == _subject_from(draft.attachments):
                headers |= eml.subject_header(_subject_from(draft.attachments + files))
        try:
            data = eml.with_files(stored.data, files, headers)
            _require_whole(eml.from_bytes(data), draft, files)
        except ValueError as error:
            raise MailspurError(
                "cannot_attach",
                f"No file can be added to “{stored.path.name}”: {error}.",
                "Open it in Mail, and add the file there. The draft is unchanged.",
            ) from error
        stored = folder.rewrite(stored.path, data)
    return stored, size_warnings(len(stored.data))


def _require_whole(changed: Draft, before: Draft, added: list[AttachedFile]) -> None:
    """In a malformed file, readers may not find a part where it was put."""
    expected = [file.data for file in before.attachments + added]
    if changed.body != before.body or [file.data for file in changed.attachments] != expected:
        raise ValueError("it is malformed")


def _subject_from(files: list[AttachedFile]) -> str:
    names = [attachment_name(file.name) for file in files]
    others = len(names) - _MOST_NAMES_IN_SUBJECT
    listed = ", ".join(names[:_MOST_NAMES_IN_SUBJECT])
    return f"{listed} (+{others})" if others > 0 else listed
