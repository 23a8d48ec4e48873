"""Changing a draft that waits. The whole change is made, or the file is untouched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mailspur.drafts import body, compose, folder, names, senders
from mailspur.drafts.attaching import position_of, read_attachments
from mailspur.drafts.body import Signature
from mailspur.drafts.draft import Draft, DraftChanges, StoredDraft
from mailspur.drafts.eml import changing, reading, writing
from mailspur.drafts.recipients import parse_recipients
from mailspur.drafts.signing import signature_of
from mailspur.errors import MailspurError, Notice
from mailspur.model import Person
from mailspur.system import locks


def edit(
    name: str, changes: DraftChanges, paths: Sequence[str] = ()
) -> tuple[StoredDraft, list[Notice]]:
    """Make these changes, and add these files. Every other header and part stays byte for byte."""
    with locks.hold("drafts"):
        stored = folder.load(name)
        old = stored.draft
        new, notices = _with_fields_changed(old, changes)
        file_names = [file.name for file in old.attachments]
        removed = {position_of(typed, file_names) for typed in changes.remove}
        kept = [file for position, file in enumerate(old.attachments) if position not in removed]
        new.attachments = kept + read_attachments(paths, already=kept)
        # A subject that named the files goes on naming them, and so none that was taken off.
        names_files = old.subject == compose.subject_from(old.attachments)
        if names_files and changes.subject is None and folder.is_our_draft(stored.path):
            new.subject = compose.subject_from(new.attachments)
        if new != old:
            stored = folder.rewrite(stored.path, _changed_file(stored, new, removed))
    return stored, notices + compose.warnings(stored)


def _with_fields_changed(old: Draft, changes: DraftChanges) -> tuple[Draft, list[Notice]]:
    addresses, notices = names.with_addresses(changes.recipients)
    people: dict[str, Any] = {field: _people(text, old) for field, text in addresses.items()}
    # Whoever is put in Bcc is meant to be hidden.
    hidden = {person.address.lower() for person in people.get("bcc", [])}
    for field, shown in (("to", old.to), ("cc", old.cc)):
        people.setdefault(field, [each for each in shown if each.address.lower() not in hidden])
    new = replace(old, **people)
    if changes.subject is not None:
        new.subject = compose.checked_subject(changes.subject)
    if changes.sender is not None:
        sender = senders.choose(replace(new, sender=None), changes.sender)
        new.sender = sender.person
        notices += sender.notices
    new.signature, of_signature = _signature(old, new.sender, changes.signature)
    if changes.body is not None or changes.no_quotation or new.signature != old.signature:
        new.body = _text(old, changes, new.signature)
    return new, notices + of_signature


def _text(old: Draft, changes: DraftChanges, signature: Signature | None) -> str:
    text = body.with_plain_line_ends(old.body)
    if changes.no_quotation:
        text = body.without_carried(text)
    if changes.body is not None:
        text = body.reworded(text, body.with_plain_line_ends(changes.body))
    elif "text/html part" in old.unshown:
        cause = "The draft’s text is in HTML, and would lose its links and formatting."
        raise MailspurError("cannot_edit", cause, "Change it in Mail, or give a new text too.")
    if signature and changes.body and body.has_altered_signature(changes.body, signature):
        cause = "The text ends with a changed copy of the signature, so the draft would have two."
        hint = "Leave it out of the text. Or, to keep yours, take the draft’s signature off."
        raise MailspurError("ambiguous_text", cause, hint)
    if signature != old.signature:
        text = body.unsigned(text, old.signature)
    return body.signed(text, signature)


def _people(addresses: str, old: Draft) -> list[Person]:
    """Someone who stays keeps their name."""
    known = {person.address.lower(): person for person in old.everyone}
    return [
        person if person.name else known.get(person.address.lower(), person)
        for person in parse_recipients(addresses)
    ]


def _signature(
    old: Draft, sender: Person | None, is_wanted: bool | None
) -> tuple[Signature | None, list[Notice]]:
    """As in Mail, a signature changes with the sender."""
    if is_wanted is not None:
        return signature_of(sender) if is_wanted else None, []
    if old.signature is None or sender == old.sender:
        return old.signature, []
    try:
        return signature_of(sender), []
    except MailspurError as error:
        cause = f"The former sender’s signature was taken off. {error.message}"
        return None, [Notice(error.code, cause, error.hint)]


def _changed_file(stored: StoredDraft, new: Draft, removed: set[int]) -> bytes:
    old = stored.draft
    if old.is_sealed:
        raise _refusal(stored, "it is signed or encrypted")
    data = stored.data
    has_new_text = (new.body, new.signature) != (old.body, old.signature)
    added = new.attachments[len(old.attachments) - len(removed) :]
    if has_new_text or removed or added:
        parts = changing.Parts(data, old.signature)
        parts.remove_files(removed)
        if has_new_text:
            parts.replace_text(writing.text_part(new.body, new.signature))
        for file in added:
            parts.add(writing.file_part(file))
        data = bytes(parts)
    # Only those that differ are written, so that the others keep their bytes.
    headers = dict(writing.headers_of(new).items() - writing.headers_of(old).items())
    if folder.is_our_draft(stored.path):
        headers |= writing.fresh_headers()
    data = changing.with_headers(data, dict(sorted(headers.items())))
    # In a malformed file, readers may not find a header or a part where it was put.
    if _gist(reading.from_bytes(data)) != _gist(new):
        raise _refusal(stored, "it is malformed")
    return data


def _gist(draft: Draft) -> object:
    """What must read back: the people, the words whatever their line ends, and the files."""
    addresses = [person.address for person in (draft.sender, *draft.everyone) if person]
    text = draft.body.encode("utf-8", "replace").split()
    return addresses, text, [file.data for file in draft.attachments]


def _refusal(stored: StoredDraft, reason: str) -> MailspurError:
    return MailspurError(
        "cannot_edit",
        f"“{stored.path.name}” cannot be changed: {reason}.",
        "Open it in Mail, and change it there. The draft is unchanged.",
    )
