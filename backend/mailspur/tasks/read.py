"""Reading messages from disk, without Mail."""

from __future__ import annotations

from mailspur.index.reader import Index
from mailspur.search import excerpts
from mailspur.search.answer import Answer


def add_excerpts(answer: Answer, *, hurried: bool = False) -> None:
    if not answer.sought:
        return
    with Index() as index:
        for message, content in excerpts.originals(index, answer.messages, hurried=hurried):
            message.excerpt = excerpts.excerpt(message, content, answer.sought)
