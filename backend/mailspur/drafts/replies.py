"""Making a draft into a reply: its recipients, sender, subject, quotation and threading."""

from __future__ import annotations

from mailspur import settings
from mailspur.drafts.draft import Draft
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.index import contacts
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.model import Person
from mailspur.people import own_addresses
from mailspur.text import display
from mailspur.text.headers import decode_words

_MOST_REFERENCES = 20
_LONGEST_REFERENCE = 980  # An id cannot be folded, and a line holds 998 bytes.


def make_reply(draft: Draft, id: str, *, to_all: bool) -> list[Notice]:
    """Fill in whatever the user has not."""
    with Index() as index:
        message = index.message(id)
        own = set(own_addresses(index))
        own.update(alias.address.lower() for alias in parse_recipients(settings.FROM.text()))
        involved = [message.sender, *message.recipients("to"), *message.recipients("cc")]
        mine = next((person.address for person in involved if person.address in own), "")
        draft.sender = contacts.person(index, mine) if mine else None
        try:
            content, notices = original(index, message), []
        except MailspurError as error:
            content = None
            notices = [Notice(error.code, f"The reply quotes nothing. {error.message}", error.hint)]

    reply_to = usable_recipients(content.headers.get("Reply-To", "")) if content else []
    answered = _answered(message, reply_to, own)
    draft.to = draft.to or answered
    if to_all:
        everyone = [*answered, *message.recipients("to"), *message.recipients("cc")]
        notices += _copy_to(draft, everyone, own)
    is_reply = message.subject.lower().replace(" ", "").startswith("re:")
    draft.subject = draft.subject or (message.subject if is_reply else f"Re: {message.subject}")
    if message.message_id:
        draft.references = _references(content.references if content else [], message.message_id)
    if content:
        draft.body += _quotation(message, content.body())
    return notices


def usable_recipients(header: str) -> list[Person]:
    """The people in a header of received mail, or none if it is not fit to send to."""
    try:
        people = parse_recipients(" ".join(header.split()))
    except MailspurError:
        return []
    return [Person(decode_words(person.name), person.address) for person in people]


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


def _answered(message: Message, reply_to: list[Person], own: set[str]) -> list[Person]:
    """The sender or, for the user's own message, those it was written to."""
    if message.sender.address in own:
        people = message.recipients("to")
    else:
        people = reply_to or [message.sender]
    usable = [
        Person(person.name, each.address)
        for person in people
        for each in usable_recipients(person.address)
    ]
    others = [person for person in usable if person.address.lower() not in own]
    return others or usable  # A note to oneself is answered to oneself.


def _copy_to(draft: Draft, people: list[Person], own: set[str]) -> list[Notice]:
    """Put in Cc each of these people who is neither the user nor a recipient already."""
    seen = own | {each.address.lower() for field in draft.recipients.values() for each in field}
    notices = []
    for person in people:
        if person.address.lower() in seen:
            continue
        seen.add(person.address.lower())
        if usable := usable_recipients(person.address):
            draft.cc.append(Person(person.name, usable[0].address))
        elif "@" in person.address:  # Without one it is a label, like `undisclosed-recipients`.
            cause = f"“{person.address}” is left out, as it is not a usable address."
            notices.append(Notice("bad_address", cause, "Add that person in Mail."))
    return notices
