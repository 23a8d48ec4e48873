"""Getting attachments out of Mail's store: as bytes, as copies for other apps, or saved."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError, NoBodyError, NotDownloadedError, Notice
from mailspur.handoff import file_copies
from mailspur.handoff.apps import open_item, run_script
from mailspur.index import lookups
from mailspur.index.reader import Index
from mailspur.index.records import File
from mailspur.mime.content import Content
from mailspur.originals import original
from mailspur.search.answer import EveryMatch, Extent, SetChangedError
from mailspur.search.find import find_files
from mailspur.search.hits import title_of
from mailspur.system import disk
from mailspur.system.hashes import content_digest
from mailspur.text import display

_NO_LIMIT = sys.maxsize // 2
_LONGEST_SENDER = 40


@dataclass(frozen=True)
class FileSet:
    """Many files at once, oldest first: every match of a search, or several that were chosen."""

    files: list[File]
    notices: list[Notice] = field(default_factory=list)  # Why the search may have missed some.

    @property
    def extent(self) -> Extent:
        return Extent.of({file.digest or file.key: file.size for file in self.files})


@dataclass(frozen=True)
class Saved:
    paths: list[Path]
    missing: list[str]  # The names of those that are not on this Mac.
    search_notices: Sequence[Notice] = ()

    @property
    def summary(self) -> str:
        saved = f"Saved {display.count(len(self.paths), 'file')} to {self.paths[0].parent}."
        return " ".join([saved, *(notice.message for notice in self.notices)])

    @property
    def notices(self) -> list[Notice]:
        missing = [NotDownloadedError(self.missing)] if self.missing else []
        empty = [
            Notice("empty_file", f"“{path.name}” is empty.", "It came so in its message.")
            for path in self.paths
            if not path.stat().st_size
        ]
        return [*missing, *empty, *self.search_notices]

    def to_json(self) -> dict[str, object]:
        return {
            "saved": [{"name": path.name, "path": str(path)} for path in self.paths],
            "missing": [{"name": name} for name in self.missing],
            "notices": [notice.to_json() for notice in self.notices],
        }


# Which files are meant


def matching(search: EveryMatch) -> FileSet:
    """Near matches are left out. Raises if they are not the files that were shown."""
    answer = find_files(search.query, limit=_NO_LIMIT, account=search.account, count=False)
    if not answer.hits:
        hint = " ".join(notice.message for notice in answer.notices if notice.code != "no_match")
        cause = f"No file matches “{search.query}”."
        raise MailspurError("no_match", cause, hint or "Try fewer words.")
    file_set = FileSet(sorted((hit.file for hit in answer.hits), key=_date), answer.notices)
    if search.mark and search.mark != file_set.extent.mark:
        raise SetChangedError(file_set.extent)
    return file_set


def chosen(ids: Sequence[str]) -> FileSet:
    with Index() as index:
        files = {file.id: file for id in ids for file in _named_by(index, id)}
    return FileSet(sorted(files.values(), key=_date))


def _named_by(index: Index, id: str) -> list[File]:
    """A message's id stands for all its files."""
    if File.SEPARATOR in id:
        return [index.file(id)]
    message = index.message(id)
    if not message.filenames:
        cause = f"“{title_of(message)}” has no attachment."
        raise MailspurError("no_attachments", cause, "Choose another message.")
    return index.files_of(message)


def _date(file: File) -> int:
    return file.message.date


# Copies


def open_file(id: str) -> None:
    open_item(str(_copy_for_apps(id)))


def copy_to_clipboard(id: str) -> str:
    path = _copy_for_apps(id)
    run_script("copy-file", str(path))
    return f"Copied {path.name}."


def _copy_for_apps(id: str) -> Path:
    file, data = contents(id)
    return file_copies.asked_for().put(file.name, data)


def unasked_copy(id: str) -> Path:
    """For the launcher to preview, or for Mailspur to put in a draft."""
    file, data = contents(id)
    return file_copies.unasked().put(file.name, data, id=file.id)


def copies_to_attach(target: str) -> tuple[list[Path], list[Notice]]:
    """For a file's id or an `EveryMatch`'s. A notice names the files left out."""
    search = EveryMatch.named_by(target)
    if search is None:
        return [unasked_copy(target)], []
    file_set = matching(search)
    if file_set.extent.size > file_copies.MAX_BYTES:  # The cache could not hold them all at once.
        cause = f"That is too much for one message: {file_set.extent}."
        raise MailspurError("too_large", cause, "Narrow the search, or save them instead.")
    cache = file_copies.unasked()
    copied = _write_each(
        file_set, lambda file, data: cache.put(_dated_name(file), data, id=file.id)
    )
    return copied.paths, copied.notices


# Saving


def save_folder(chosen: Path | None = None) -> Path:
    return (chosen or Path(settings.SAVE_FOLDER.path())).absolute()


def save(id: str, folder: Path | None = None) -> Saved:
    """One file, or all those of a message, under their own names."""
    folder = save_folder(folder)
    with Index() as index:
        files = _named_by(index, id)
        found = list(zip(files, read_any_copies(index, files)))
    missing = [file.name for file, data in found if data is None]
    if len(missing) == len(files):
        raise NotDownloadedError(missing)
    disk.remove_unfinished(folder)
    paths = [_create(folder, file.name, data) for file, data in found if data is not None]
    return Saved(paths, missing)


def save_set(file_set: FileSet, folder: Path | None = None) -> Saved:
    """Under dated names. A file that an earlier save left in the folder is not written again."""
    folder = save_folder(folder)
    disk.remove_unfinished(folder)

    def write_once(file: File, data: bytes) -> Path:
        name = _dated_name(file)
        return disk.created_earlier(folder, name, data) or _create(folder, name, data)

    return _write_each(file_set, write_once)


def _write_each(file_set: FileSet, write: Callable[[File, bytes], Path]) -> Saved:
    """Raises if none of the files is on this Mac."""
    paths, missing = [], []
    for file, data in _distinct_contents(file_set):
        if data is None:
            missing.append(_dated_name(file))
        else:
            paths.append(write(file, data))
    if not paths:
        raise NotDownloadedError(missing)
    return Saved(paths, missing, file_set.notices)


def _dated_name(file: File) -> str:
    """Such names sort by date, and tell apart the many files that are called invoice.pdf.

    A name goes out with the file, so it tells of no message but the one in the set.
    """
    day, _, _ = display.iso(_date(file)).partition("T")
    sender = file.message.sender.label[:_LONGEST_SENDER].strip() or "Unknown sender"
    return f"{day} {sender} - {file.name}"


def _create(folder: Path, name: str, data: bytes) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return disk.create(folder, name, data, prepare=_mark_as_saved)


def _mark_as_saved(path: Path) -> None:
    file_copies.quarantine(path)
    path.chmod(0o644)


# Their bytes


def contents(id: str) -> tuple[File, bytes]:
    with Index() as index:
        file = index.file(id)
        (data,) = read_any_copies(index, [file])
    if data is None:
        raise NotDownloadedError([file.name])
    return file, data


def read_any_copies(index: Index, files: list[File]) -> list[bytes | None]:
    """For files of one message. None for each that is nowhere on this Mac."""
    return [
        _read_identical(index, file) if data is None else data
        for file, data in zip(files, _read_own(index, files))
    ]


def _distinct_contents(file_set: FileSet) -> Iterator[tuple[File, bytes | None]]:
    """Identical files come once, even those that the index has not read."""
    seen = set()
    for file in file_set.files:
        with Index() as index:
            (data,) = read_any_copies(index, [file])
        if data is None:
            yield file, None
        elif (digest := content_digest([data])) not in seen:
            seen.add(digest)
            yield file, data


def _read_identical(index: Index, file: File) -> bytes | None:
    """To save space, Mail may have removed an old message's file and kept an identical one."""
    for key in reversed(lookups.keys_of_copies(index, file)):
        (data,) = _read_own(index, index.files([key]))
        if data is not None:
            return data
    return None


def _read_own(index: Index, files: list[File]) -> list[bytes | None]:
    try:
        content = original(index, files[0].message)
    except NoBodyError:
        return [None] * len(files)
    return [_read_from(content, file) for file in files]


def _read_from(content: Content, file: File) -> bytes | None:
    named = [each for each in content.attachments if each.name == file.name]
    # Another copy of the message may number its parts differently.
    found = [each for each in named if each.part == file.part] or named
    if len(found) != 1 or found[0].source is None:
        return None
    return found[0].read()
