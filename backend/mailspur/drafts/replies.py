"""Making a draft into a reply or a forward: its people, subject, quotation and threading."""

from __future__ import annotations

from email.utils import getaddresses

from mailspur.documents.formats import FileKind, extension, format_of
from mailspur.drafts.attaching import AttachedFile, measure
from mailspur.drafts.draft import Draft
from mailspur.drafts.introductions import language_of
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, NotDownloadedError, Notice
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.mime.content import Content
from mailspur.mime.headers import Headers, decode_words
from mailspur.model import BodyState, Person
from mailspur.originals import original, unavailable
from mailspur.people import User
from mailspur.text import display, subjects
from mailspur.text.quotations import without_quotations
from mailspur.text.signatures import without_signature

_MOST_REFERENCES = 20
_LONGEST_REFERENCE = 980  # An id cannot be folded, and a line holds 998 bytes.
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
        draft.sender = user.sender_for(message, _delivered_to(headers))
        answered = _answered(message, _people(headers.get("Reply-To")), user)
        everyone = [*answered, *message.recipients("to"), *message.recipients("cc")]
        copied = [person for person in everyone if to_all and not user.has(person.address)]

    left_out = [] if draft.to else _add(draft.to, answered, unless_in=[])
    left_out += _add(draft.cc, copied, unless_in=[*draft.to, *draft.bcc])
    for address in dict.fromkeys(left_out):
        cause = f"“{address}” is left out, as it is not a usable address."
        notices.append(Notice("bad_address", cause, "Add that person in Mail."))
    draft.subject = draft.subject or subjects.of_reply(message.subject)
    draft.references = _references(message, content)
    if content:
        text = display.printable(content.body())
        language = language_of([*_telling_texts(message, text), draft.body])
        quoted = "".join(f"> {line}".rstrip() + "\n" for line in text.split("\n"))
        draft.body += f"\n\n{language.above_quotation(message)}\n\n{quoted}"
    return notices


def make_forward(draft: Draft, id: str) -> None:
    """Raises unless all of the message is on this Mac."""
    with Index() as index:
        message = index.message(id)
        content = original(index, message)
        draft.sender = User(index).sender_for(message, _delivered_to(content.headers))
    if content.state is not BodyState.INDEXED:
        raise unavailable(f"its text is {content.state.replace('_', ' ')}")
    draft.attachments = _files_of(content)
    draft.subject = draft.subject or subjects.of_forward(message.subject)
    draft.references = _references(message, content)
    text = display.printable(content.body(link_targets=True))
    # It is for a new reader, so the user's own words say best in which language.
    language = language_of([draft.body, *_telling_texts(message, text)])
    draft.body += f"\n\n{language.above_forward(message)}\n\n{text}\n"


def _files_of(content: Content) -> list[AttachedFile]:
    """With invitations, and what a search takes for logos, since some are pasted pictures."""
    files = content.attachments + [
        file
        for file in content.unlisted
        if format_of(file.name).kind is FileKind.IMAGE or extension(file.name) == ".ics"
    ]
    wholes = tuple(f"{file.part}." for file in files)  # An attached message brings its own.
    files = [file for file in files if not file.part.startswith(wholes)]
    if missing := [file.name for file in files if file.source is None]:
        raise NotDownloadedError(missing)
    measure([], already=[file.size for file in files])
    return [AttachedFile(file.name, file.read()) for file in files]


def _telling_texts(message: Message, text: str) -> list[str]:
    """The texts that tell a message's language, the surest first."""
    unquoted = without_quotations(text)
    return [without_signature(unquoted, message.sender.name), unquoted, message.subject, text]


def _delivered_to(headers: Headers) -> str:
    return " ".join(map(headers.get, _DELIVERY_HEADERS))


def _people(header: str) -> list[Person]:
    pairs = getaddresses([" ".join(header.split())])
    return [Person(decode_words(name), address) for name, address in pairs if "@" in address]


def _references(message: Message, content: Content | None) -> list[str]:
    """The thread's root and its latest messages, less any id that a header cannot hold."""
    if not message.message_id:
        return []
    ids = [
        id
        for id in (*(content.references if content else []), message.message_id)
        if id.isascii() and not set(id) & set("<> ") and len(id) <= _LONGEST_REFERENCE
    ]
    return ids[:1] + ids[1:][-_MOST_REFERENCES:]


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
