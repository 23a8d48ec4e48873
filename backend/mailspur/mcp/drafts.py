"""The tools for drafts. Their docstrings are what the assistant reads."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from mailspur import settings
from mailspur.drafts import compose, deliver, listing
from mailspur.drafts import folder as drafts
from mailspur.drafts.visibility import is_visible
from mailspur.errors import Notice
from mailspur.index.reader import is_restricted
from mailspur.mcp.allowed import allowed_path
from mailspur.mcp.answers import Limit, Offset, Reply, Tools, page, text_page
from mailspur.mcp.files import received_copies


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
) -> Reply:
    """Write a draft; nothing is sent.

    `files` are full paths in allowed folders, and `attachments` are ids of received files.
    `attach_all` is a query of the tool `files`, and attaches its every exact match.
    `reply_to` is a message's id, and `reply_all` answers everyone on it but the user.
    """
    paths = _allowed(files)
    received, notices = received_copies(attachments, attach_all)
    written = compose.new_draft(
        [*paths, *received],
        to=to,
        cc=cc,
        bcc=bcc,
        sender=sender,
        subject=subject,
        body=body,
        reply_to=reply_to,
        reply_all=reply_all,
    )
    return _draft(written.stored, notices + written.notices)


def draft_attach(
    path: str, files: Sequence[str] = (), attachments: Sequence[str] = (), attach_all: str = ""
) -> Reply:
    """Add files to a draft. `files`, `attachments` and `attach_all` are as in `draft_new`."""
    paths = _allowed(files)
    received, notices = received_copies(attachments, attach_all)
    written = compose.attach(path, [*paths, *received])
    return _draft(written.stored, notices + written.notices)


def draft_list(
    limit: Limit = 20, offset: Offset = 0, discarded: bool = False, sent: bool = False
) -> Reply:
    """List the drafts that wait, or the `discarded` ones, or those filed as `sent`, newest first.

    `notices` name unreadable files.
    """
    found = listing.chosen(only_discarded=discarded, only_sent=sent)
    visible = [draft.to_json() for draft in found.drafts if is_visible(Path(draft.path))]
    # An unreadable file could be any account's, and its name tells its subject.
    notices = [] if is_restricted() else [notice.to_json() for notice in found.notices]
    return page("drafts", visible, offset, limit) | {"notices": notices}


def draft_show(path: str, offset: Offset = 0) -> Reply:
    """Read a draft."""
    return _draft(drafts.load_any(path), [], offset)


def draft_open(path: str) -> Reply:
    """Open a draft in Mail, for the user to edit and send."""
    stored = drafts.load(path)
    return _draft(stored, deliver.open_draft(stored))


def draft_discard(path: str) -> Reply:
    """Discard a draft. For 30 days, `draft_restore` brings it back from the `path` returned."""
    return compose.discard(path).to_json()


def draft_restore(path: str) -> Reply:
    """Bring back a draft that was discarded, or filed as sent."""
    return compose.restore(path).to_json()


def draft_send(path: str, confirm: str = "") -> Reply:
    """Send a draft, in two steps.

    Without `confirm`, returns exactly what would leave and a digest: show that to the user. Only
    once they agree, call again with the digest as `confirm`. After a timeout, never call again.
    """
    if confirm:
        return _draft(deliver.send(path, confirm, settings.MCP_ALLOW_SEND), []) | {"sent": True}
    stored = deliver.review(path, settings.MCP_ALLOW_SEND)
    return {"sent": False, "draft": stored.to_json(), "caveat": deliver.SEND_CAVEAT}


def _allowed(paths: Sequence[str]) -> list[str]:
    return [str(allowed_path(path)) for path in paths]


def _draft(stored: drafts.Stored, notices: list[Notice], offset: int = 0) -> Reply:
    draft = stored.summary.to_json() | text_page(stored.draft.body, offset)
    return {"draft": draft, "notices": [notice.to_json() for notice in notices]}


TOOLS = Tools(
    reading=[draft_list, draft_show],
    writing_files=[draft_new, draft_attach, draft_open],
    changing_mail=[draft_discard, draft_restore],
    sending=[draft_send],
)
