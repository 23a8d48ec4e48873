"""The tools. Their docstrings are what the assistant reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from mailspur import settings
from mailspur.drafts import folder as drafts
from mailspur.drafts.listing import waiting
from mailspur.errors import Notice
from mailspur.frontends.mcp.answers import Limit, Offset, Reply, page, text_page
from mailspur.search.operators import OPERATORS, SYNTAX
from mailspur.tasks import act, attachments, compose, deliver, find, read
from mailspur.tasks import status as reports
from mailspur.tasks.allowed import allowed_path

Color = Literal["red", "orange", "yellow", "green", "blue", "purple", "gray"]


def search(query: str = "", limit: Limit = 20, offset: Offset = 0, sort: Literal["best", "date"] = "best") -> Reply:
    """Search every account of Apple Mail, attachments' text included. The last word is a prefix. Syntax:"""
    answer = find.find_messages(query, offset=offset, limit=limit, sort=sort, live=True)
    read.add_excerpts(answer)
    return answer.to_json() | {"explanation": answer.explanation}


search.__doc__ = "\n".join(
    [search.__doc__ or "", *(f"{example}: {meaning}" for example, meaning in SYNTAX.items())]
    + [f"{operator.example}: {operator.meaning}" for operator in OPERATORS.values()]
)


def show(id: str, offset: Offset = 0) -> Reply:
    """Read a message. For more of a long one, pass `next_offset` back as `offset`."""
    letter = read.read(id)
    return {"message": letter.to_json() | text_page(letter.body, offset)}


def thread(id: str, limit: Limit = 20, offset: Offset = 0) -> Reply:
    """List a message's whole conversation, oldest first. Read each with `show`."""
    return find.find_thread(id, offset=offset, limit=limit, live=True).to_json()


def mailboxes(limit: Limit = 50, offset: Offset = 0) -> Reply:
    """List mailboxes, with their account and role."""
    return page("mailboxes", [mailbox.to_json() for mailbox in reports.mailboxes()], offset, limit)


def files(query: str = "", limit: Limit = 20, offset: Offset = 0) -> Reply:
    """Search attachments by name, content, subject and people, with the syntax of `search`."""
    return find.find_files(query, offset=offset, limit=limit, live=True).to_json()


def show_file(id: str, offset: Offset = 0) -> Reply:
    """Read the text of an attachment, by the id from `files` or `show`. `state` says why there may be none."""
    file, extracted = attachments.text_of(id)
    return {"file": file.to_json() | {"state": extracted.state} | text_page(extracted.text, offset)}


def status() -> Reply:
    """What the index covers, by account, and what it lacks."""
    return reports.status().to_json()


def save(id: str, to: str = "") -> Reply:
    """Save one attachment, or all those of a message, to an allowed folder. Nothing is overwritten."""
    return attachments.save(id, allowed_path(to or settings.SAVE_FOLDER.text())).to_json()


def draft_new(
    files: Sequence[str] = (),
    to: str = "",
    cc: str = "",
    bcc: str = "",
    sender: str = "",
    subject: str = "",
    body: str = "",
    reply_to: str = "",
) -> Reply:
    """Write a draft; nothing is sent. `files` are full paths in allowed folders, `reply_to` is a message's id."""
    fields = {"to": to, "cc": cc, "bcc": bcc, "sender": sender, "subject": subject, "body": body, "reply_to": reply_to}
    return _draft(*compose.new_draft(_allowed(files), **fields))


def draft_attach(path: str, files: Sequence[str]) -> Reply:
    """Add files from allowed folders to a draft."""
    return _draft(*compose.attach(path, _allowed(files)))


def draft_list(limit: Limit = 20, offset: Offset = 0) -> Reply:
    """List the drafts that wait, newest first."""
    return page("drafts", [draft.to_json() for draft in waiting()], offset, limit)


def draft_show(path: str, offset: Offset = 0) -> Reply:
    """Read a draft."""
    return _draft(drafts.load(path), [], offset)


def draft_open(path: str) -> Reply:
    """Open a draft in Mail, for the user to edit and send."""
    stored = drafts.load(path)
    return _draft(stored, deliver.open_draft(stored))


def mark(id: str, read: bool) -> Reply:
    """Mark every copy of a message as read or unread."""
    return {"summary": act.mark(id, read=read)}


def flag(id: str, color: Color = "red", clear: bool = False) -> Reply:
    """Flag every copy of a message, or clear the flag."""
    return {"summary": act.flag(id, None if clear else color)}


def move(id: str, mailbox: str) -> Reply:
    """Move a message to a mailbox, given by its role or by words of its name and account."""
    return {"summary": act.move(id, mailbox)}


def trash(id: str) -> Reply:
    """Move a message to the Trash."""
    return {"summary": act.trash(id)}


def draft_discard(path: str) -> Reply:
    """Delete a draft."""
    return {"summary": compose.discard(path)}


def draft_send(path: str, confirm: str = "") -> Reply:
    """Send a draft, in two steps. Without `confirm`, returns exactly what would leave and a digest: show that to the
    user. Only once they agree, call again with the digest as `confirm`. After a timeout, never call again."""
    if confirm:
        return _draft(deliver.send(path, confirm, settings.MCP_ALLOW_SEND), []) | {"sent": True}
    stored = deliver.review(path, settings.MCP_ALLOW_SEND)
    return {"sent": False, "draft": stored.to_json(), "caveat": deliver.SEND_CAVEAT}


def _allowed(paths: Sequence[str]) -> list[str]:
    return [str(allowed_path(path)) for path in paths]


def _draft(stored: drafts.Stored, notices: list[Notice], offset: int = 0) -> Reply:
    draft = stored.summary.to_json() | text_page(stored.draft.body, offset)
    return {"draft": draft, "notices": [notice.to_json() for notice in notices]}


Tools = list[Callable[..., Reply]]
READING: Tools = [search, show, thread, mailboxes, files, show_file, status, draft_list, draft_show]
WRITING_FILES: Tools = [save, draft_new, draft_attach, draft_open]
CHANGING_MAIL: Tools = [mark, flag, move, trash, draft_discard]
SENDING: Tools = [draft_send]
