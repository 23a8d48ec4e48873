"""Writing drafts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mailspur import disk, display, settings
from mailspur.applemail.content import decode_words
from mailspur.drafts import folder, sizes
from mailspur.drafts.eml import Draft
from mailspur.drafts.files import read_attachments
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.index import contacts
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.people import Person

_MOST_NAMES_IN_SUBJECT = 4
_MOST_REFERENCES = 20


class Written(NamedTuple):
    stored: folder.Stored
    notices: list[Notice]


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
) -> Written:
    if "\n" in subject.strip() or "\r" in subject.strip():
        raise MailspurError("bad_subject", "The subject has a line break.", "Put it on one line.")
    draft = Draft(to=parse_recipients(to), cc=parse_recipients(cc), bcc=parse_recipients(bcc))
    draft.subject, draft.body = display.one_line(subject), body.replace("\r\n", "\n").replace("\r", "\n")
    notices = _make_reply(draft, reply_to) if reply_to else []
    draft.sender = _choose_sender(draft, sender)
    draft.attachments = read_attachments(list(paths))
    draft.subject = draft.subject or _subject_from_files(draft)
    with disk.lock("drafts"):
        stored = folder.add(draft)
    return Written(stored, notices + sizes.warnings(stored.size))


def attach(name: str, paths: Sequence[str]) -> Written:
    with disk.lock("drafts"):
        stored = folder.load(name)
        draft = stored.draft
        named_after_files = draft.subject == _subject_from_files(draft)
        draft.attachments += read_attachments(list(paths), [len(data) for _, data in draft.attachments])
        if named_after_files:
            draft.subject = _subject_from_files(draft)
        stored = folder.rewrite(stored)
    return Written(stored, sizes.warnings(stored.size))


def discard(name: str) -> str:
    with disk.lock("drafts"):
        path = folder.find(name)
        path.unlink()
    return f"Discarded “{path.stem}”."


def _subject_from_files(draft: Draft) -> str:
    names = [display.one_line(name) for name, _ in draft.attachments]
    others = len(names) - _MOST_NAMES_IN_SUBJECT
    return ", ".join(names[:_MOST_NAMES_IN_SUBJECT]) + f" (+{others})" * (others > 0)


def _make_reply(draft: Draft, id: str) -> list[Notice]:
    """Fill in whatever the user has not."""
    with Index() as index:
        message = index.message(id)
        own = index.own_addresses()
        involved = [message.sender, *message.recipients("to"), *message.recipients("cc")]
        mine = next((person.address for person in involved if person.address in own), "")
        draft.sender = contacts.person(index, mine) if mine else None
        try:
            content, notices = original(index, message), []
        except MailspurError as error:
            content, notices = None, [Notice(error.code, f"The reply quotes nothing. {error.message}", error.hint)]

    answer_to = message.recipients("to") if message.sender.address in own else [message.sender]
    if content and message.sender.address not in own:
        answer_to = _usable(content.headers.get("Reply-To", "")) or answer_to
    draft.to = draft.to or [Person((p.name, each.address)) for p in answer_to for each in _usable(p.address)]
    is_reply = message.subject.lower().replace(" ", "").startswith("re:")
    draft.subject = draft.subject or (message.subject if is_reply else f"Re: {message.subject}")
    if message.message_id:
        ids = [*(content.references if content else []), message.message_id]
        ids = [id for id in ids if id.isascii() and not set(id) & set("<> ")]
        draft.references = ids[:1] + ids[1:][-_MOST_REFERENCES:]
    if content:
        quoted = "".join(f"> {line}".rstrip() + "\n" for line in display.printable(content.body()).split("\n"))
        draft.body += f"\n\nOn {display.day_and_time(message.date)}, {message.sender} wrote:\n\n{quoted}"
    return notices


def _usable(header: str) -> list[Person]:
    """The people in a header of received mail, or none if it is not fit to send to."""
    try:
        return [Person((decode_words(name), address)) for name, address in parse_recipients(" ".join(header.split()))]
    except MailspurError:
        return []


def _choose_sender(draft: Draft, asked: str) -> Person | None:
    chosen = parse_recipients(asked)
    default = parse_recipients(settings.FROM.text())
    try:
        with Index() as index:
            own = index.own_addresses()
            recipients = [person.address.lower() for people in draft.recipients.values() for person in people]
            usual = draft.sender or contacts.last_sender(index, recipients)
    except MailspurError:
        own, usual = [], None  # Drafting needs no index.
    if not chosen:
        return usual if usual and _usable(usual.address) else next(iter(default), None)
    # Mail would silently send from its default account instead.
    if len(chosen) > 1 or (own and chosen[0].address.lower() not in [*own, *(p.address.lower() for p in default)]):
        raise MailspurError(
            "not_your_address",
            f"“{asked}” is not one of your addresses.",
            f"Choose one of {', '.join(own)}, or set a new alias as {settings.FROM.name}.",
        )
    return chosen[0]
