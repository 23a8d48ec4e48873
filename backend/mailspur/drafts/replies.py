"""Making a draft into a reply: its recipients, sender, subject, quotation and threading."""

from __future__ import annotations

import re
from email.utils import getaddresses

from mailspur.drafts.draft import Draft
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.mime.headers import Headers, decode_words
from mailspur.model import Person
from mailspur.originals import original
from mailspur.people import User
from mailspur.text import display

_MOST_REFERENCES = 20
_LONGEST_REFERENCE = 980  # An id cannot be folded, and a line holds 998 bytes.
_REPLY_PREFIX = re.compile(r"\s*(re|rép|aw|antw|sv)\s*(\[\d+\])?\s*:", re.IGNORECASE)
# Where servers note the address that they delivered to. An alias is in the first ones.
_DELIVERY_HEADERS = ("X-Original-To", "X-Delivered-To", "Envelope-To", "Delivered-To")


def make_reply(draft: Draft, id: str, *, to_all: bool) -> list[Notice]:
    """Fill in whatever the user has not."""
    with Index() as index:
        message = index.message(id)
        try:
            content, notices = original(index, message), []
        except MailspurError as error:
            content = None
            cause = f"The reply quotes nothing, and follows no Reply-To. {error.message}"
            notices = [Notice(error.code, cause, error.hint)]
        headers = content.headers if content else Headers(b"")
        user = User(index)
        draft.sender = user.sender_for(message, " ".join(map(headers.get, _DELIVERY_HEADERS)))
        answered = _answered(message, _people(headers.get("Reply-To")), user)
        everyone = [*answered, *message.recipients("to"), *message.recipients("cc")]
        copied = [person for person in everyone if to_all and not user.has(person.address)]

    left_out = [] if draft.to else _add(draft.to, answered, unless_in=[])
    left_out += _add(draft.cc, copied, unless_in=[*draft.to, *draft.bcc])
    for address in dict.fromkeys(left_out):
        cause = f"“{address}” is left out, as it is not a usable address."
        notices.append(Notice("bad_address", cause, "Add that person in Mail."))
    is_reply = _REPLY_PREFIX.match(message.subject)
    draft.subject = draft.subject or (message.subject if is_reply else f"Re: {message.subject}")
    if message.message_id:
        draft.references = _references(content.references if content else [], message.message_id)
    if content:
        draft.body += _quotation(message, content.body())
    return notices


def _people(header: str) -> list[Person]:
    pairs = getaddresses([" ".join(header.split())])
    return [Person(decode_words(name), address) for name, address in pairs if "@" in address]


def _references(ancestors: list[str], parent: str) -> list[str]:
    """The thread's root and its latest messages, less any id that a header cannot hold."""
    ids = [
        id
        for id in (*ancestors, parent)
        if id.isascii() and not set(id) & set("<> ") and len(id) <= _LONGEST_REFERENCE
    ]
    return ids[:1] + ids[1:][-_MOST_REFERENCES:]


def _quotation(message: Message, body: str) -> str:
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in display.printable(body).split("\n"))
    return f"\n\nOn {display.day_and_time(message.date)}, {message.sender} wrote:\n\n{quoted}"


def _answered(message: Message, reply_to: list[Person], user: User) -> list[Person]:
    """The first of these that names someone other than the user."""
    to = message.recipients("to")
    if message.sent:
        choices = [to, reply_to, message.recipients("cc")]
    elif user.has(message.sender.address):
        choices = [reply_to, to]  # A web form mails from the user, for the visitor in Reply-To.
    else:
        choices = [reply_to, [message.sender]]
    for people in choices:
        if others := [person for person in people if not user.has(person.address)]:
            return others
    return to  # A note to oneself is answered to oneself.


def _add(field: list[Person], people: list[Person], *, unless_in: list[Person]) -> list[str]:
    """Add each of these people once. Returns the addresses that are not fit to send to."""
    seen = {person.address.lower() for person in (*field, *unless_in)}
    unusable = []
    for person in people:
        try:
            (usable,) = parse_recipients(person.address)
        except (MailspurError, ValueError):
            if "@" in person.address:  # Without one it is a label, like `undisclosed-recipients`.
                unusable.append(person.address)
            continue
        if usable.address.lower() not in seen:
            seen.add(usable.address.lower())
            field.append(Person(person.name, usable.address))
    return unusable
