"""Many attachments at once: every match of a search, or several that were chosen."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mailspur.errors import MailspurError, Notice
from mailspur.handoff import file_copies
from mailspur.index.reader import Index
from mailspur.index.records import File
from mailspur.messages import attachments
from mailspur.messages.attachments import Saved
from mailspur.search.answer import EveryMatch, Extent, SetChangedError
from mailspur.search.find import find_files
from mailspur.system import disk
from mailspur.system.contents import content_digest
from mailspur.text import display

_NO_LIMIT = sys.maxsize // 2
_LONGEST_SENDER = 40


@dataclass(frozen=True)
class FileSet:
    files: list[File]
    notices: list[Notice] = field(default_factory=list)  # Why the search may have missed some.

    @property
    def extent(self) -> Extent:
        return Extent.of({file.digest or file.key: file.size for file in self.files})


def matching(search: EveryMatch) -> FileSet:
    """Oldest first. Near matches are left out. Raises if they are not the files that were shown."""
    answer = find_files(search.query, limit=_NO_LIMIT, account=search.account, count=False)
    if not answer.files:
        hint = " ".join(notice.message for notice in answer.notices if notice.code != "no_match")
        cause = f"No file matches “{search.query}”."
        raise MailspurError("no_match", cause, hint or "Try fewer words.")
    file_set = FileSet(sorted(answer.files, key=_date), answer.notices)
    if search.mark and search.mark != file_set.extent.mark:
        raise SetChangedError(file_set.extent)
    return file_set


def chosen(ids: Sequence[str]) -> FileSet:
    """Oldest first. A message's id stands for all its files."""
    with Index() as index:
        files = {file.id: file for id in ids for file in attachments.files_named_by(index, id)}
    return FileSet(sorted(files.values(), key=_date))


def save(file_set: FileSet, folder: Path | None = None) -> Saved:
    """A file that an earlier save left in the folder is not written again."""
    folder = attachments.save_folder(folder)
    disk.remove_unfinished(folder)

    def write_once(file: File, data: bytes) -> Path:
        name = _dated_name(file)
        return disk.created_earlier(folder, name, data) or attachments.write(folder, name, data)

    return _write_each(file_set, write_once)


def copies(target: str) -> tuple[list[Path], list[Notice]]:
    """Paths to attach, for a file's id or an `EveryMatch`'s. A notice names the files left out."""
    search = EveryMatch.named_by(target)
    if search is None:
        return [attachments.unasked_copy(target)], []
    file_set = matching(search)
    if file_set.extent.size > file_copies.MAX_BYTES:  # The cache could not hold them all at once.
        cause = f"That is too much for one message: {file_set.extent}."
        raise MailspurError("too_large", cause, "Narrow the search, or save them instead.")
    cache = file_copies.unasked()
    copied = _write_each(
        file_set, lambda file, data: cache.put(_dated_name(file), data, id=file.id)
    )
    return copied.paths, copied.notices


def _write_each(file_set: FileSet, write: Callable[[File, bytes], Path]) -> Saved:
    """Raises if none of the files is on this Mac."""
    saved = Saved([], [], file_set.notices)
    for file, data in _distinct_contents(file_set):
        if data is None:
            saved.missing.append(_dated_name(file))
        else:
            saved.paths.append(write(file, data))
    if not saved.paths:
        raise attachments.not_here(saved.missing)
    return saved


def _date(file: File) -> int:
    return file.message.date


def _dated_name(file: File) -> str:
    """Such names sort by date, and tell apart the many files that are called invoice.pdf.

    A name goes out with the file, so it tells of no message but the one in the set.
    """
    day, _, _ = display.iso(_date(file)).partition("T")
    sender = file.message.sender.label[:_LONGEST_SENDER].strip() or "Unknown sender"
    return f"{day} {sender} - {file.name}"


def _distinct_contents(file_set: FileSet) -> Iterator[tuple[File, bytes | None]]:
    """Identical files come once, even those that the index has not read."""
    seen = set()
    for file in file_set.files:
        with Index() as index:
            data = attachments.read_any_copy(index, file)
        if data is None:
            yield file, None
        elif (digest := content_digest([data])) not in seen:
            seen.add(digest)
            yield file, data
