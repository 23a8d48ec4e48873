"""The tools for messages and the index. Their docstrings are what the assistant reads."""

from __future__ import annotations

from typing import Literal

from mailspur.mcp.answers import (
    MAX_ITEMS,
    TEXT_PAGE,
    Limit,
    Offset,
    Reply,
    Tools,
    page,
    text_page,
)
from mailspur.messages import highlights, in_mail, read
from mailspur.messages.conversation import read_conversation
from mailspur.query.operators import OPERATORS, SYNTAX
from mailspur.search import find
from mailspur.sync import status as reports
from mailspur.sync.background import start_sync
from mailspur.system import places

_HEADING_ROOM = TEXT_PAGE // (MAX_ITEMS - 1) + 1  # So that a page never has too many messages.

Color = Literal["red", "orange", "yellow", "green", "blue", "purple", "gray"]


def search(
    query: str = "", limit: Limit = 20, offset: Offset = 0, sort: Literal["best", "date"] = "best"
) -> Reply:
    """Search every account of Apple Mail, attachments' text included. The last word is a prefix.
    `results` match exactly; `near` lack the words in their `missing`. Syntax:"""
    answer = find.find_messages(
        query, offset=offset, limit=limit, sort=sort, live=True, finished=True
    )
    highlights.add_excerpts(answer)
    return answer.to_json() | {"explanation": answer.explanation}


search.__doc__ = "\n".join(
    [search.__doc__ or "", *(f"{example}: {meaning}" for example, meaning in SYNTAX.items())]
    + [f"{operator.example}: {operator.meaning}" for operator in OPERATORS.values()]
)


def show(id: str, offset: Offset = 0) -> Reply:
    """Read a message. For more of a long one, pass `next_offset` back as `offset`."""
    message = read.read(id)
    return {"message": message.to_full_json() | text_page(message.body, offset)}


def thread(id: str, limit: Limit = 20, offset: Offset = 0) -> Reply:
    """List a message's whole conversation, oldest first. To read it, use `conversation`."""
    return find.find_thread(id, offset=offset, limit=limit, live=True).to_json()


def conversation(id: str, offset: Offset = 0) -> Reply:
    """Read a message's whole conversation, oldest first, with its files and without the
    quotations that repeat earlier messages.

    For more, pass `next_offset` back as `offset`. A long body goes on in the next page.
    """
    whole = read_conversation(id)
    end = offset + TEXT_PAGE
    messages, start = [], 0
    for each in whole.messages:
        body = each.body[max(0, offset - start) : max(0, end - start)]
        if body or offset <= start < end:
            messages.append(each.to_json() | {"body": body, "continued": start < offset})
        start += max(len(each.body), _HEADING_ROOM)
    return {
        "messages": messages,
        "total": len(whole.messages),
        "next_offset": end if end < start else None,
        "notices": [notice.to_json() for notice in whole.notices],
    }


def mailboxes(limit: Limit = 50, offset: Offset = 0) -> Reply:
    """List mailboxes, with their account and role."""
    reply = page("mailboxes", [mailbox.to_json() for mailbox in reports.mailboxes()], offset, limit)
    return reply | {"notices": [notice.to_json() for notice in find.freshness().notices()]}


def status() -> Reply:
    """What the index covers, by account, and what it lacks."""
    return reports.status().to_json()


def sync(force: bool = False) -> Reply:
    """Start bringing the index up to date; `status` shows how it goes.

    Every tool does this first, if Mail has changed. `force` goes on past a `check_failed` or a
    `sudden_loss`, and may drop messages from the index: ask the user.
    """
    places.require_reach()
    start_sync(force=force)
    return {"summary": "A sync has started."}


def mark(id: str, read: bool) -> Reply:
    """Mark every copy of a message as read or unread."""
    return {"summary": in_mail.mark(id, read=read)}


def flag(id: str, color: Color = "red", clear: bool = False) -> Reply:
    """Flag every copy of a message, or clear the flag."""
    return {"summary": in_mail.flag(id, None if clear else color)}


def move(id: str, mailbox: str) -> Reply:
    """Move a message to a mailbox, given by its role or by words of its name and account."""
    return {"summary": in_mail.move(id, mailbox)}


def trash(id: str) -> Reply:
    """Move a message to the Trash."""
    return {"summary": in_mail.trash(id)}


TOOLS = Tools(
    reading=[search, show, thread, conversation, mailboxes, status],
    writing_files=[sync],
    changing_mail=[mark, flag, move, trash],
)
