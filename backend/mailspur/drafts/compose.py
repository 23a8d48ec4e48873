"""Writing a new draft."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mailspur.drafts import body, folder, names, senders
from mailspur.drafts.attaching import AttachedFile, attachment_name, read_attachments
from mailspur.drafts.draft import Draft, DraftFields, StoredDraft
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.system import locks
from mailspur.text import display

_MOST_NAMES_IN_SUBJECT = 4


def preview(fields: DraftFields) -> tuple[Draft, list[Notice]]:
    """The recipients, subject and text that a new draft would have. Nothing is written."""
    if fields.reply_all and not fields.reply_to:
        raise MailspurError(
            "bad_request", "A reply to all needs a message to answer.", "Give its id to reply to."
        )
    if fields.reply_to and fields.forward:
        raise MailspurError(
            "bad_request", "A draft cannot both reply and forward.", "Ask for one or the other."
        )
    draft = Draft(
        to=parse_recipients(fields.to),
        cc=parse_recipients(fields.cc),
        bcc=parse_recipients(fields.bcc),
        subject=checked_subject(fields.subject),
        body=body.with_plain_line_ends(fields.body),
    )
    if not (fields.reply_to or fields.forward):
        return draft, []
    from mailspur.drafts import replies

    if fields.forward:
        replies.make_forward(draft, fields.forward)
        return draft, []
    return draft, replies.make_reply(draft, fields.reply_to, to_all=fields.reply_all)


def write_draft(fields: DraftFields, paths: Sequence[str] = ()) -> tuple[StoredDraft, list[Notice]]:
    """It holds every one of these files and folders, or is not written."""
    from mailspur.drafts.eml import writing
    from mailspur.drafts.signing import signature_of

    addresses, completed = names.with_addresses(fields.recipients)
    draft, notices = preview(replace(fields, **addresses))
    sender = senders.choose(draft, fields.sender)
    draft.sender = sender.person
    draft.signature = signature_of(draft.sender) if fields.signature else None
    draft.body = body.signed(draft.body, draft.signature)
    draft.attachments += read_attachments(paths, already=draft.attachments)
    draft.subject = draft.subject or subject_from(draft.attachments)
    with locks.hold("drafts"):
        stored = folder.add(draft.subject, writing.to_bytes(draft))
    return stored, completed + notices + warnings(stored) + sender.notices


def warnings(stored: StoredDraft) -> list[Notice]:
    """For a draft that has just been written or changed."""
    given_files = stored.draft.everyone if stored.draft.attachments else []
    return stored.summary.notices + names.stranger_warnings(given_files)


def checked_subject(typed: str) -> str:
    if "\n" in typed.strip() or "\r" in typed.strip():
        raise MailspurError("bad_subject", "The subject has a line break.", "Put it on one line.")
    return display.one_line(typed)


def subject_from(files: list[AttachedFile]) -> str:
    named = [attachment_name(file.name) for file in files]
    others = len(named) - _MOST_NAMES_IN_SUBJECT
    listed = ", ".join(named[:_MOST_NAMES_IN_SUBJECT])
    return f"{listed} (+{others})" if others > 0 else listed
