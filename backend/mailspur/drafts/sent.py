"""Noticing that a draft has been sent from Mail.

The Message-ID is no help, as Mail may give the sent message a new one. So the proof is a later
message in Sent that took what the draft holds to everyone whom it names.
"""

from __future__ import annotations

import os
from pathlib import Path

from mailspur.drafts import folder
from mailspur.drafts.draft import FileSummary, Summary
from mailspur.drafts.folder import Shelf
from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.originals import original
from mailspur.system import locks, log
from mailspur.system.hashes import content_digest
from mailspur.text.folding import words

# Parsing takes many times a draft's size in memory. A larger one is known from when it was
# written or last listed.
_LARGEST_PARSED = 2_000_000


def file_sent_drafts(*, wait: bool = False) -> None:
    """File the drafts that were sent, and delete those long put away."""
    with locks.hold("drafts", wait=wait) as held:
        if not held:
            return
        try:
            folder.delete_expired()
        except OSError as error:
            log.explain(error)
        waiting, _ = folder.scan(Shelf.WAITING, _LARGEST_PARSED)
        filed, _ = folder.scan(Shelf.SENT, _LARGEST_PARSED)
        discarded, _ = folder.scan(Shelf.DISCARDED, _LARGEST_PARSED)
        for message, drafts in _proofs(waiting + filed + discarded):
            folder.spend(message.id)
            try:
                if draft := _the_one_sent(message, drafts, waiting):
                    folder.let_expire(folder.move_to_sent(Path(draft.path)))
            except (OSError, MailspurError) as error:
                log.explain(error)  # The draft stays in the list, and the sync goes on.


def _proofs(drafts: list[Summary]) -> list[tuple[Message, list[Summary]]]:
    """Each message that has not served yet, with the drafts that it could have been made from."""
    if not drafts:
        return []
    spent = folder.spent_messages()
    proofs = []
    with Index() as index:
        for message in index.sent_since(min(draft.date for draft in drafts)):
            if message.id in spent:
                continue
            if proven := [draft for draft in drafts if _is_proof(index, message, draft)]:
                proofs.append((message, proven))
    return proofs


def _the_one_sent(
    message: Message, proven: list[Summary], waiting: list[Summary]
) -> Summary | None:
    """None if the message could as well be another draft, even one that has left the list since."""
    # A draft's file is dated from when it was written, restored, discarded or filed.
    dated = [
        (draft, os.path.getmtime(draft.path)) for draft in proven if os.path.exists(draft.path)
    ]
    candidates = [draft for draft, date in dated if draft in waiting and int(date) <= message.date]
    if not candidates:
        return None
    since = min(date for draft, date in dated if draft in candidates)
    rivals = [draft for draft, date in dated if draft not in waiting and date > since]
    possible = candidates + rivals
    likeliest, *others = [draft for draft in possible if _is_unchanged(draft, message)] or possible
    return likeliest if likeliest in candidates and not others else None


def _is_proof(index: Index, message: Message, draft: Summary) -> bool:
    addressed = _addressed(draft)
    if message.date < draft.date or not addressed <= _reached(message):
        return False
    files = [file for file in draft.attachments if file.size]  # Empty ones are all alike.
    has_same_subject = message.subject == draft.subject != ""
    if not files and not has_same_subject:
        return False
    try:
        if files and not _holds_files(index, message, files):
            return False
        if draft.has_text:
            return _holds_text(index, message, draft)
        # Neither a file nor a subject is enough alone: each is sent many times.
        return bool(addressed or (files and has_same_subject))
    except (OSError, MailspurError):
        return False  # The message is not all on this Mac yet.


def _holds_files(index: Index, message: Message, files: list[FileSummary]) -> bool:
    """By their contents, under any names. Mail's file is read only if the sizes agree."""
    sizes = {file.size for file in files}
    if not sizes <= {file.size for file in index.files_of(message)}:
        return False
    alike = [file for file in original(index, message).attachments if file.size in sizes]
    held = {content_digest(file.chunks()).hex() for file in alike}
    return all(file.digest in held for file in files)


def _holds_text(index: Index, message: Message, draft: Summary) -> bool:
    """Each paragraph, in order. More may have been written around them."""
    if draft.size > _LARGEST_PARSED:
        return False
    rest = _spaced(original(index, message).body())
    text = folder.read(Path(draft.path)).draft.unquoted_words
    for paragraph in filter(words, text.split("\n\n")):
        _, found, after = rest.partition(_spaced(paragraph))
        if not found:
            return False
        rest = f" {after}"
    return True


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def _is_unchanged(draft: Summary, message: Message) -> bool:
    return (
        draft.subject == message.subject
        and _addressed(draft) == _reached(message)
        and len(draft.attachments) == len(message.filenames)
    )


def _addressed(draft: Summary) -> set[str]:
    return {person.address.lower() for person in draft.everyone}


def _reached(message: Message) -> set[str]:
    return {person.address for field in ("to", "cc", "bcc") for person in message.recipients(field)}
