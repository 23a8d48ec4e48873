"""Reading from disk, without Mail: a message, where its links lead, and its whole conversation."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field, replace
from urllib.parse import unquote, urlsplit

from mailspur.errors import MailspurError, NoAccessError, Notice
from mailspur.index.reader import Index
from mailspur.index.records import File, Message
from mailspur.messages.details import Detail, details_in
from mailspur.mime.content import Content
from mailspur.model import BodyState
from mailspur.originals import original, unavailable
from mailspur.search.find import find_thread
from mailspur.search.hits import Hit, heading, name_and_size, title_of
from mailspur.text import display
from mailspur.text.links import MAX_LINKS, Link
from mailspur.text.quotations import EarlierMessages

_MAX_SHOWN = 200_000
_ENCRYPTED = "[This message is encrypted, so its text was not read. Open it in Mail.]"
_ONLY_QUOTES = "[It only quotes earlier messages.]"
_UNSENT = "[A draft, which has not been sent]"
_RULE = "─" * 24
_EARLIER = f"{'═' * 24}\nEarlier in this conversation"
_OPENED = re.compile(r"https?://|mailto:", re.IGNORECASE)
_MAILTO = re.compile(r"""\bmailto:[^\s<>"\]]+""", re.IGNORECASE)


@dataclass
class FullMessage:
    """A message with its text, which is plain and has no control character."""

    message: Message
    files: list[File]
    body: str
    links: list[Link] = field(default_factory=list)  # Only `read` looks for them.

    @property
    def details(self) -> list[Detail]:
        return details_in(f"{self.message.subject}\n\n{self.body}")

    def __str__(self) -> str:
        fields = heading(self.message, self.files)
        return "\n".join([*(f"{name}: {value}" for name, value in fields.items()), "", self.body])

    def to_json(self) -> dict[str, object]:
        files = [
            {"id": file.id, "name": file.name, "size": file.size, "state": file.state}
            for file in self.files
        ]
        return Hit.of(self.message).to_json() | {"attachments": files, "body": self.body}

    def to_full_json(self) -> dict[str, object]:
        """With what can be opened or copied from it."""
        links = [
            {"text": link.text, "url": link.url, "leads_to": leads_to(link)} for link in self.links
        ]
        details = [detail.to_json() for detail in self.details]
        return self.to_json() | {"links": links, "details": details}


def read(id: str) -> FullMessage:
    with Index() as index:
        message = index.message(id)
        try:
            content = original(index, message)
        except NoAccessError as error:
            error.hint += " Or open it in Mail."
            raise
        full = with_text(index, message, content)
    full.links = _links_of(content, full.body)
    return full


def without_text(index: Index, message: Message, error: MailspurError) -> FullMessage:
    """For one message among many that cannot be read. Its body says why."""
    return FullMessage(message, index.files_of(message), f"[{error.message} {error.hint}]")


def shortened(text: str, way_on: str) -> str:
    if len(text) <= _MAX_SHOWN:
        return text
    return f"{text[:_MAX_SHOWN]}\n\n[{way_on} for the rest.]"


def with_text(index: Index, message: Message, content: Content) -> FullMessage:
    """Raises if the content has no text to show."""
    is_encrypted = content.state == BodyState.ENCRYPTED
    is_whole = content.state == BodyState.INDEXED or is_encrypted
    if content.state == BodyState.DAMAGED and not content.texts:
        raise unavailable("its file is damaged")
    if not is_whole and not content.texts:
        raise unavailable("its text has not been downloaded to this Mac")
    text = content.body(link_targets=True)
    if len(text) > _MAX_SHOWN or not is_whole:
        text = f"{text[:_MAX_SHOWN]}\n\n[Open the message in Mail for the rest.]"
    if is_encrypted:
        text = f"{text}\n\n{_ENCRYPTED}".lstrip()
    return FullMessage(message, index.files_of(message), display.composed(display.printable(text)))


# Its links


def leads_to(link: Link) -> str:
    """The host that a click reaches, whatever the link's text claims, or whom it writes to."""
    if link.url.lower().startswith("mailto:"):
        return _addressee(link.url)
    # A browser takes a backslash for a slash, so that `a.example\\@b.example` is a.example.
    url = link.url.replace("\\", "/")
    try:
        first = _in_ascii((urlsplit(url).hostname or "").removeprefix("www."))
        last = _in_ascii(Link(link.text, url).site)
    except ValueError:
        return "a malformed address"
    if last and last != first:
        return f"{last} (through {first})"
    return first or "a malformed address"


def require_openable(url: str) -> str:
    if not _can_be_opened(url):
        cause = "Only http, https and mailto links are opened."
        raise MailspurError("bad_request", cause, "Open the message in Mail to see this one.")
    return url


def _links_of(content: Content, body: str) -> list[Link]:
    """Those to the web, then those to an address, which `body` spells out."""
    addresses = dict.fromkeys(url.rstrip(".,;)") for url in _MAILTO.findall(body))
    links = [*content.links, *(Link(_addressee(url), url) for url in addresses)]
    return [
        Link(display.one_line(link.text), link.url)
        for link in links[:MAX_LINKS]
        if _can_be_opened(link.url)
    ]


def _can_be_opened(url: str) -> bool:
    """Any other scheme could start a program, or mount a stranger's disk."""
    return bool(_OPENED.match(url)) and url.isprintable()


def _addressee(mailto: str) -> str:
    _, _, rest = mailto.partition(":")
    return display.one_line(unquote(rest.partition("?")[0])) or "a new message"


def _in_ascii(host: str) -> str:
    """Letters of other alphabets can imitate a familiar name. Its `xn--` form cannot."""
    return host.encode("idna").decode()


# Its conversation as one text: oldest first, and each thing said once


@dataclass(frozen=True)
class Conversation:
    messages: list[FullMessage]  # Their bodies lack what they repeat.
    notices: list[Notice]
    left_out: int = 0

    def text(self, starting_at: str = "") -> str:
        """Neither launcher can scroll to a message, so those before that id follow the rest."""
        subject = title_of(self.messages[0].message)
        title = f"{subject} · {display.count(len(self.messages), 'message')}"
        if self.left_out:
            title += f" around this one, of {len(self.messages) + self.left_out:,}"
        entries = [_entry(each, subject) for each in self.messages]
        ids = [each.message.id for each in self.messages]
        if starting_at in ids[1:]:
            start = ids.index(starting_at)
            title += f" · the {start:,} before this one {'is' if start == 1 else 'are'} below"
            entries = [*entries[start:], _EARLIER, *entries[:start]]
        return "\n\n".join([title, *entries])


def read_conversation(id: str, reach: int = sys.maxsize) -> Conversation:
    """As far as so many messages before this one, and after it."""
    thread = find_thread(id, limit=sys.maxsize)
    at = next((n for n, hit in enumerate(thread.hits) if hit.message.id == id), 0)
    hits = thread.hits[max(0, at - reach) : at + reach + 1]
    earlier, messages = EarlierMessages(), []
    with Index() as index:
        for message in [hit.message for hit in hits] or [index.message(id)]:
            try:
                full = with_text(index, message, original(index, message))
            except MailspurError as error:
                full = without_text(index, message, error)
            body = earlier.removed_from(full.body)
            if full.body.strip() and not body:
                body = _ONLY_QUOTES
            messages.append(replace(full, body=body))
            if message.is_draft:  # Nobody has read it, so nobody can be quoting it.
                continue
            people = [message.sender, *message.recipients("to"), *message.recipients("cc")]
            earlier.add(" ".join([message.subject, *map(str, people)]), full.body)
    return Conversation(messages, thread.notices, len(thread.hits) - len(hits))


def _entry(full: FullMessage, first_subject: str) -> str:
    message = full.message
    lines = [_RULE, f"{message.sender} · {display.day_and_time(message.date)}"]
    if message.is_draft:
        lines.insert(1, _UNSENT)
    elif message.mailboxes[0].role.is_discarded:  # Where an abandoned draft ends too.
        lines.insert(1, f"[In {message.mailboxes[0]}]")
    for header in ("to", "cc"):
        if people := message.recipients(header):
            lines.append(f"{header.title()}: {', '.join(person.label for person in people)}")
    if not title_of(message).endswith(first_subject):
        lines.append(f"Subject: {title_of(message)}")
    lines += [f"📎 {name_and_size(file)}" for file in full.files]
    return "\n".join([*lines, "", full.body]).rstrip()
