"""Reading a message from disk, without Mail: its text, and where its links lead."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from mailspur.errors import MailspurError, NoAccessError
from mailspur.index.reader import Index
from mailspur.index.records import File, Message
from mailspur.messages import labels
from mailspur.messages.details import Detail, details_in
from mailspur.mime.content import Content
from mailspur.model import BodyState
from mailspur.originals import original, unavailable
from mailspur.search.hits import Hit
from mailspur.text import display
from mailspur.text.links import MAX_LINKS, Link

_MAX_SHOWN = 200_000
_ENCRYPTED = "[This message is encrypted, so its text was not read. Open it in Mail.]"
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
        fields = labels.heading(self.message, self.files)
        heading = "".join(f"{name}: {value}\n" for name, value in fields.items())
        return f"{heading}\n{self.body}"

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


def text_or_reason(index: Index, message: Message) -> FullMessage:
    """For one message among many: if it cannot be read, its body says why."""
    try:
        return with_text(index, message, original(index, message))
    except MailspurError as error:
        return without_text(index, message, error)


def without_text(index: Index, message: Message, error: MailspurError) -> FullMessage:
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
