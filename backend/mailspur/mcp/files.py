"""The tools for attachments. Their docstrings are what the assistant reads."""

from __future__ import annotations

from collections.abc import Sequence

from mailspur import settings
from mailspur.errors import MailspurError, Notice
from mailspur.mcp.allowed import allowed_path
from mailspur.mcp.answers import Limit, Offset, Reply, Tools, text_page
from mailspur.messages import attachments, file_text, picking
from mailspur.messages.attachments import FileSet
from mailspur.search import find
from mailspur.search.answer import EveryMatch, Extent, SetChangedError

# By query, the mark of the files that the assistant was last told of, until it acts on them.
_told: dict[str, str] = {}


def files(query: str = "", limit: Limit = 20, offset: Offset = 0) -> Reply:
    """Search attachments by name, content, subject and people, with the syntax of `search`."""
    answer = find.find_files(query, offset=offset, limit=limit, live=True, finished=True)
    extent = answer.extent or Extent.of({})
    if not extent.is_partial:
        _told[query] = extent.mark
    return answer.to_json()


def show_file(id: str, offset: Offset = 0) -> Reply:
    """Read the text of an attachment, by the id from `files` or `show`.

    `state` says why there may be none.
    """
    file, extracted = file_text.text_of(id)
    return {"file": file.to_json() | {"state": extracted.state} | text_page(extracted.text, offset)}


def save(id: str, to: str = "") -> Reply:
    """Save one attachment, or all those of a message, to an allowed folder.

    Nothing is overwritten.
    """
    return attachments.save(id, allowed_path(to or settings.SAVE_FOLDER.text())).to_json()


def save_all(query: str, to: str = "", count: int = 0) -> Reply:
    """Save every exact match of a `files` search to an allowed folder.

    Names start with the date and the sender. Identical files are saved once, nothing is
    overwritten, and `missing` names those that are not on this Mac. A large set is refused with
    its count and size, as is one that is not what `files` or `count` said: tell the user, and if
    they agree, call again with the new `count`.
    """
    folder = allowed_path(to or settings.SAVE_FOLDER.text())
    file_set = _as_told(query)
    extent = file_set.extent
    if count != extent.count and (count or extent.is_large):
        _told[query] = extent.mark
        hint = f"If the user wants them all, call again with count={extent.count}."
        raise MailspurError("unconfirmed", f"Nothing was saved: that is {extent}.", hint)
    return attachments.save_set(file_set, folder).to_json()


def received_copies(ids: Sequence[str], query: str) -> tuple[list[str], list[Notice]]:
    """Paths to attach, for these files and for every match of a search if one is given."""
    every_match = [EveryMatch(query, mark=_as_told(query).extent.mark).id] if query else []
    return picking.paths_of([picking.key_of_received(target) for target in [*ids, *every_match]])


def _as_told(query: str) -> FileSet:
    file_set = attachments.matching(EveryMatch(query))
    extent = file_set.extent
    if _told.pop(query, extent.mark) != extent.mark:
        _told[query] = extent.mark
        raise SetChangedError(extent)
    return file_set


TOOLS = Tools(reading=[files, show_file], writing_files=[save, save_all])
