"""Reading messages from disk, without Mail."""

from __future__ import annotations

import unicodedata

from mailspur.applemail.content import Content
from mailspur.display import printable
from mailspur.errors import MailspurError
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.search import excerpts
from mailspur.search.answer import Answer
from mailspur.search.meaning import Meaning
from mailspur.search.parser import Parsed

MAX_SHOWN = 200_000


def add_excerpts(answer: Answer, *, hurried: bool = False) -> None:
    if not answer.sought:
        return
    with Index() as index:
        for message, content in excerpts.originals(index, answer.messages, hurried=hurried):
            message.excerpt = excerpts.excerpt(message, content, answer.sought)


def marked_text(id: str, query: str) -> list[tuple[str, bool]]:
    """A message's text in pieces, and whether each is a word that the query asks for."""
    with Index() as index:
        text = readable(original(index, index.message(id)))
        try:
            sought = Meaning(Parsed(query), index).sought
        except MailspurError:
            sought = []
    edges = [0, *(edge for span in excerpts.spans(text, sought) for edge in span), len(text)]
    return [(text[start:end], bool(n % 2)) for n, (start, end) in enumerate(zip(edges, edges[1:])) if start < end]


def readable(content: Content) -> str:
    text = unicodedata.normalize("NFC", printable(content.body(link_targets=True)))
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}\n\n[The rest is too long to show here.]"
