"""An assistant's tools. Their signatures and docstrings are what it reads.

They resemble the commands, and differ on purpose: in paging, folders and confirmations.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.types import ToolAnnotations
from pydantic import Field

from mailspur import settings
from mailspur.drafts import deliver, folder
from mailspur.drafts.draft import DraftChanges, DraftFields, StoredDraft
from mailspur.drafts.edit import edit
from mailspur.drafts.folder import Shelf
from mailspur.errors import MailspurError, Notice
from mailspur.messages import attachments, file_text, filing, highlights, picking, read
from mailspur.messages.attachments import FileSet
from mailspur.messages.read import read_conversation
from mailspur.messages.selection import Selection
from mailspur.query.operators import OPERATORS, SYNTAX
from mailspur.search import counts, find
from mailspur.search.answer import EveryMatch, Extent, SetChangedError
from mailspur.search.hits import FileHit
from mailspur.sending import send
from mailspur.sync.background import start_sync
from mailspur.sync.status import status as current_status
from mailspur.system import places

MAX_ITEMS = 50
_TEXT_PAGE = 20_000
_HEADING_ROOM = _TEXT_PAGE // (MAX_ITEMS - 1) + 1  # So that a page never has too many messages.

Reply = dict[str, Any]
Limit = Annotated[int, Field(ge=1, le=MAX_ITEMS)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
Color = Literal["red", "orange", "yellow", "green", "blue", "purple", "gray"]
Grouping = Literal["sender", "domain", "month", "year", "account", "mailbox"]
Ids = Annotated[Sequence[str], Field(max_length=MAX_ITEMS)]
ToolFunction = Callable[..., Reply]


@dataclass(frozen=True)
class Power:
    """What a tool can do."""

    hints: ToolAnnotations  # For the client, which may ask the user first.
    switch: settings.Switch | None = None  # The tool exists only if this is on.

    def is_granted(self) -> bool:
        return self.switch is None or self.switch.is_on()


READS = Power(ToolAnnotations(read_only_hint=True, open_world_hint=False))
WRITES_FILES = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
)
REWRITES_FILES = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
)
CHANGES_MAIL = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=True), settings.MCP_ALLOW_CHANGES
)
SENDS = Power(
    ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True),
    settings.MCP_ALLOW_SEND,
)

TOOLS: list[tuple[ToolFunction, str, Power]] = []
# By query, the mark of the files that the assistant was last told of, until it acts on them.
_told: dict[str, str] = {}


def _tool(title: str, power: Power) -> Callable[[ToolFunction], ToolFunction]:
    def register(function: ToolFunction) -> ToolFunction:
        TOOLS.append((function, title, power))
        return function

    return register


# Messages and the index


@_tool("Search Mail", READS)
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


@_tool("Read a Message", READS)
def show(id: str, offset: Offset = 0) -> Reply:
    """Read a message. For more of a long one, pass `next_offset` back as `offset`."""
    message = read.read(id)
    return {"message": message.to_full_json() | _text_page(message.body, offset)}


@_tool("List a Conversation", READS)
def thread(id: str, limit: Limit = 20, offset: Offset = 0) -> Reply:
    """List a message's whole conversation, oldest first. To read it, use `conversation`."""
    answer = find.find_thread(id, offset=offset, limit=limit, live=True)
    highlights.add_excerpts(answer)
    return answer.to_json()


@_tool("Read a Conversation", READS)
def conversation(id: str, offset: Offset = 0) -> Reply:
    """Read a message's whole conversation, oldest first, with its files and without the
    quotations that repeat earlier messages.

    For more, pass `next_offset` back as `offset`. A long body goes on in the next page.
    """
    whole = read_conversation(id)
    end = offset + _TEXT_PAGE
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
        "notices": whole.notices,
    }


@_tool("Count Messages", READS)
def count(
    query: str = "", by: Grouping | None = None, limit: Limit = 50, offset: Offset = 0
) -> Reply:
    """Count exactly the messages that `search` finds, without reading any.

    With `by`, `groups` has each `key` and its `count`: periods in order, others the largest first.
    """
    return counts.count(query, counts.By(by) if by else None).to_json("groups", offset, limit)


@_tool("List Mailboxes", READS)
def mailboxes(limit: Limit = 50, offset: Offset = 0) -> Reply:
    """List mailboxes, with their account, role, and number of `messages` and of `unread` ones."""
    return counts.mailboxes().to_json("mailboxes", offset, limit)


@_tool("Look Up People", READS)
def people(query: str = "", limit: Limit = 10) -> Reply:
    """Look people up by name or address. Each one's current address is the first of `addresses`,
    and their `query` finds all mail with them."""
    return counts.look_up(query, most=limit + 1).to_json("people", limit=limit)


@_tool("Index Status", READS)
def status() -> Reply:
    """What the index covers, by account, and what it lacks."""
    return current_status().to_json()


@_tool("Update the Index", WRITES_FILES)
def sync(force: bool = False) -> Reply:
    """Start bringing the index up to date; `status` shows how it goes.

    Every tool does this first, if Mail has changed. `force` goes on past a `check_failed` or a
    `sudden_loss`, and may drop messages from the index: ask the user.
    """
    places.require_reach()
    start_sync(force=force)
    return {"summary": "A sync has started."}


@_tool("Mark as Read or Unread", CHANGES_MAIL)
def mark(read: bool, id: str = "", ids: Ids = (), conversation: bool = False) -> Reply:
    """Mark every copy of messages as read or unread. They are chosen as for `archive`."""
    return _filed(filing.mark(_selection(id, ids, conversation), read=read))


@_tool("Flag Messages", CHANGES_MAIL)
def flag(
    id: str = "",
    ids: Ids = (),
    conversation: bool = False,
    color: Color = "red",
    clear: bool = False,
) -> Reply:
    """Flag every copy of messages, or clear the flag. They are chosen as for `archive`."""
    return _filed(filing.flag(_selection(id, ids, conversation), None if clear else color))


@_tool("Archive Messages", CHANGES_MAIL)
def archive(id: str = "", ids: Ids = (), conversation: bool = False) -> Reply:
    """Move messages to the archive of their account: one `id` or several `ids`.

    With `conversation`, each stands for its whole conversation, but the user's sent mail stays.
    `failed` names each message that was not done, and why.
    """
    return _filed(filing.archive(_selection(id, ids, conversation)))


@_tool("Move Messages", CHANGES_MAIL)
def move(mailbox: str, id: str = "", ids: Ids = (), conversation: bool = False) -> Reply:
    """Move messages to a mailbox, given by its role or by words of its name and account. They are
    chosen as for `archive`."""
    return _filed(filing.move(_selection(id, ids, conversation), mailbox))


@_tool("Move to Trash", CHANGES_MAIL)
def trash(id: str = "", ids: Ids = (), conversation: bool = False) -> Reply:
    """Move messages to the Trash. They are chosen as for `archive`."""
    return _filed(filing.trash(_selection(id, ids, conversation)))


def _selection(id: str, ids: Sequence[str], conversation: bool) -> Selection:
    if not id and not ids:
        raise MailspurError("usage", "No message was named.", "Give an `id`, or several `ids`.")
    return Selection([id, *ids] if id else ids, conversation)


def _filed(filed: filing.Filed) -> Reply:
    """An error has room for one failure, so several are answered as a list."""
    if filed.failure and not filed.done and len(filed.failed) == 1:
        raise filed.failure
    return filed.to_json()


# Attachments


@_tool("Search Attachments", READS)
def files(query: str = "", limit: Limit = 20, offset: Offset = 0) -> Reply:
    """Search attachments by name, content, subject and people, with the syntax of `search`."""
    answer = find.find_files(query, offset=offset, limit=limit, live=True, finished=True)
    extent = answer.extent or Extent.of({})
    if not extent.is_partial:
        _told[query] = extent.mark
    return answer.to_json()


@_tool("Read an Attachment", READS)
def show_file(id: str, offset: Offset = 0) -> Reply:
    """Read the text of an attachment, by the id from `files` or `show`.

    `state` says why there may be none.
    """
    file, extracted = file_text.text_of(id)
    described = FileHit.of(file).to_json() | {"state": extracted.state}
    return {"file": described | _text_page(extracted.text, offset)}


@_tool("Save Attachments", WRITES_FILES)
def save(id: str, to: str = "") -> Reply:
    """Save one attachment, or all those of a message, to an allowed folder.

    Nothing is overwritten.
    """
    return attachments.save(id, _allowed_path(to or settings.SAVE_FOLDER.text())).to_json()


@_tool("Save Every Matching File", WRITES_FILES)
def save_all(query: str, to: str = "", count: int = 0) -> Reply:
    """Save every exact match of a `files` search to an allowed folder.

    Names start with the date and the sender. Identical files are saved once, nothing is
    overwritten, and `missing` names those that are not on this Mac. A large set is refused with
    its count and size, as is one that is not what `files` or `count` said: tell the user, and if
    they agree, call again with the new `count`.
    """
    destination = _allowed_path(to or settings.SAVE_FOLDER.text())
    file_set = _as_told(query)
    extent = file_set.extent
    if count != extent.count and (count or extent.is_large):
        _told[query] = extent.mark
        hint = f"If the user wants them all, call again with count={extent.count}."
        raise MailspurError("unconfirmed", f"Nothing was saved: that is {extent}.", hint)
    return attachments.save_set(file_set, destination).to_json()


def _as_told(query: str) -> FileSet:
    """Every match, unless they are no longer those that the assistant was told of."""
    file_set = attachments.matching(EveryMatch(query))
    extent = file_set.extent
    if _told.pop(query, extent.mark) != extent.mark:
        _told[query] = extent.mark
        raise SetChangedError(extent)
    return file_set


# Drafts


@_tool("List Drafts", READS)
def draft_list(
    limit: Limit = 20, offset: Offset = 0, discarded: bool = False, sent: bool = False
) -> Reply:
    """List the drafts that wait, or the `discarded` ones, or those filed as `sent`, newest first.

    `notices` name unreadable files.
    """
    drafts, notices = folder.listed(Shelf.chosen(discarded=discarded, sent=sent))
    return _page("drafts", drafts, offset, limit) | {"notices": notices}


@_tool("Read a Draft", READS)
def draft_show(path: str, offset: Offset = 0) -> Reply:
    """Read a draft."""
    stored = folder.load_any(path)
    return _draft(stored, stored.summary.doubts, offset)


@_tool("Write a Draft", WRITES_FILES)
def draft_new(
    files: Sequence[str] = (),
    to: str = "",
    cc: str = "",
    bcc: str = "",
    sender: str = "",
    subject: str = "",
    body: str = "",
    reply_to: str = "",
    reply_all: bool = False,
    attachments: Sequence[str] = (),
    attach_all: str = "",
    forward: str = "",
    signature: bool = False,
) -> Reply:
    """Write a draft; nothing is sent.

    Recipients are addresses or names; a name that leaves a choice is refused with the choices.
    `files` are full paths in allowed folders, and `attachments` are ids of received files.
    `attach_all` is a query of the tool `files`, and attaches its every exact match.
    `reply_to` is a message's id, and `reply_all` answers everyone on it but the user.
    `forward` is the id of a message to pass on with its files. `signature` adds the account's own.
    """
    fields = DraftFields(
        to=to,
        cc=cc,
        bcc=bcc,
        sender=sender,
        subject=subject,
        body=body,
        reply_to=reply_to,
        reply_all=reply_all,
        forward=forward,
        signature=signature,
    )
    return _with_files(fields, files, attachments, attach_all)


@_tool("Add Files to a Draft", WRITES_FILES)
def draft_attach(
    path: str, files: Sequence[str] = (), attachments: Sequence[str] = (), attach_all: str = ""
) -> Reply:
    """Add files to a draft. `files`, `attachments` and `attach_all` are as in `draft_new`."""
    return _with_files(path, files, attachments, attach_all)


@_tool("Correct a Draft", REWRITES_FILES)
def draft_edit(
    path: str,
    to: str | None = None,
    cc: str | None = None,
    bcc: str | None = None,
    sender: str | None = None,
    subject: str | None = None,
    body: str | None = None,
    remove: Sequence[str] = (),
    signature: bool | None = None,
    no_quotation: bool = False,
) -> Reply:
    """Correct a draft. Each argument replaces that field, and "" empties it; the rest stays.

    `body` is the user's own words: the signature and a quoted or forwarded message stay below it.
    `no_quotation` takes that message off, and `remove` the files named. `signature` adds the
    account's own, or takes it off.
    """
    changes = DraftChanges(
        to=to,
        cc=cc,
        bcc=bcc,
        sender=sender,
        subject=subject,
        body=body,
        signature=signature,
        no_quotation=no_quotation,
        remove=remove,
    )
    return _draft(*edit(path, changes))


@_tool("Open a Draft in Mail", WRITES_FILES)
def draft_open(path: str) -> Reply:
    """Open a draft in Mail, for the user to edit and send."""
    stored = folder.load(path)
    return _draft(stored, deliver.open_draft(stored))


@_tool("Discard a Draft", CHANGES_MAIL)
def draft_discard(path: str) -> Reply:
    """Discard a draft. For 30 days, `draft_restore` brings it back from the `path` returned."""
    return folder.discard(path).to_json()


@_tool("Restore a Draft", CHANGES_MAIL)
def draft_restore(path: str) -> Reply:
    """Bring back a draft that was discarded, or filed as sent."""
    return folder.restore(path).to_json()


@_tool("Send a Draft", SENDS)
def draft_send(path: str, confirm: str = "") -> Reply:
    """Send a draft, in two steps.

    Without `confirm`, returns exactly what would leave and a digest: show that to the user, with
    every notice. Only once they agree, call again with the digest as `confirm`. macOS then asks
    them too. After `maybe_sent` or a timeout, tell the user, and never call again unless they ask.
    """
    if confirm:
        sent = send.send(path, confirm, settings.MCP_ALLOW_SEND)
        return _draft(sent.stored, sent.notices) | {"sent": True, "filed": sent.is_filed}
    review = send.review(path, settings.MCP_ALLOW_SEND)
    return {"sent": False, "draft": review.stored, "notices": review.notices, "caveat": send.CAVEAT}


def _with_files(
    draft: DraftFields | str, files: Sequence[str], file_ids: Sequence[str], query: str
) -> Reply:
    paths = [str(_allowed_path(path)) for path in files]
    received = list(file_ids)
    if query:
        received.append(EveryMatch(query, mark=_as_told(query).extent.mark).id)
    picked = [picking.key_of_received(target) for target in received]
    stored, notices = picking.put_in_draft(draft, picked, paths=paths)
    return _draft(stored, notices)


def _draft(stored: StoredDraft, notices: list[Notice], offset: int = 0) -> Reply:
    draft = stored.summary.to_json() | _text_page(stored.draft.body, offset)
    return {"draft": draft, "notices": notices}


# What an assistant is held to


def _allowed_path(given: str) -> Path:
    """Where a path really leads, if that is in an allowed folder.

    Links inside a zipped folder are never followed.
    """
    path = settings.expand_home(given)
    if os.path.isabs(path) and "\0" not in path:
        real = Path(os.path.realpath(path))
        # At a link that loops, `realpath` gives up and returns the rest of the path unresolved.
        is_resolved = not any(map(os.path.islink, [real, *real.parents]))
        folders = map(os.path.realpath, settings.MCP_FOLDERS.paths())
        if is_resolved and any(map(real.is_relative_to, folders)):
            return real
    raise MailspurError(
        "folder_not_allowed",
        f"{given} is not a full path inside the allowed folders ({settings.MCP_FOLDERS.text()}).",
        f"Use one of those, or ask the user to change {settings.MCP_FOLDERS.name}.",
    )


def _page(name: str, items: Sequence[object], offset: int, limit: int) -> Reply:
    return {name: list(items[offset : offset + limit]), "more": len(items) > offset + limit}


def _text_page(text: str, offset: int) -> Reply:
    end = offset + _TEXT_PAGE
    return {"body": text[offset:end], "next_offset": end if end < len(text) else None}
