"""The texts that a launcher shows. One that has room marks the words sought, and draws tables."""

from __future__ import annotations

from mailspur.documents.formats import FileKind, format_of
from mailspur.index.reader import Index
from mailspur.launcher.screen import Request, Text
from mailspur.messages import file_text, highlights
from mailspur.messages.read import Conversation, read, read_conversation, shortened

_REACH = 25  # Messages on each side of the match. Hundreds would take seconds to read.


def from_match(request: Request) -> Text:
    return _as_text(request, read_conversation(request.target, _REACH), starting_at=request.target)


def from_start(request: Request) -> Text:
    return _as_text(request, read_conversation(request.target))


def pane(request: Request) -> Text:
    """One message. Its heading is in the row's fields."""
    return Text(highlights.marked(read(request.target).body, request.query))


def _as_text(request: Request, whole: Conversation, starting_at: str = "") -> Text:
    if len(whole.messages) > 1:
        text = shortened(whole.text(starting_at), "Show the thread")
    else:
        text = str(read(request.target))
    return Text(highlights.marked(text, request.query)) if request.has_room else Text.plain(text)


def file(request: Request) -> Text:
    if not request.has_room:
        return Text.plain(file_text.plain_view(request.target, request.query))
    with Index() as index:
        is_table = format_of(index.file(request.target).name).kind is FileKind.SPREADSHEET
    return Text(file_text.marked_view(request.target, request.query), is_table)
