"""Getting attachments out of Mail's store: as copies to open, or saved to a folder."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mailspur import settings
from mailspur.applemail.content import Content
from mailspur.errors import MailspurError, NoBodyError, Notice
from mailspur.handoff import file_copies
from mailspur.handoff.programs import open_item, run_script
from mailspur.index import identical
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.index.records import File
from mailspur.messages.previews import Previews
from mailspur.model import FileState
from mailspur.system import disk
from mailspur.text import display

_PREVIEW_SECONDS = 0.5
_DOWNLOAD_IT = "Open the message in Mail, which downloads it if the server still has it."


@dataclass(frozen=True)
class Saved:
    paths: list[Path]
    missing: list[str]  # The names of those that are not on this Mac.
    search_notices: Sequence[Notice] = ()

    @property
    def summary(self) -> str:
        return f"Saved {display.count(len(self.paths), 'file')} to {self.paths[0].parent}."

    @property
    def full_summary(self) -> str:
        return " ".join([self.summary, *(notice.message for notice in self.notices)])

    @property
    def notices(self) -> list[Notice]:
        missing = [not_here(self.missing)] if self.missing else []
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


def contents(id: str) -> tuple[File, bytes]:
    with Index() as index:
        file = _file(index, id)
        data = read_any_copy(index, file)
    if data is None:
        raise not_here([file.name])
    return file, data


def unasked_copy(id: str) -> Path:
    """For the launcher to preview, or for Mailspur to put in a draft."""
    file, data = contents(id)
    return file_copies.unasked().put(file.name, data, id=file.id)


def _copy_for_apps(id: str) -> Path:
    file, data = contents(id)
    return file_copies.asked_for().put(file.name, data)


def copy_missing(previews: Previews) -> bool:
    """Copy as many as a pause in typing allows. Says whether another call would get further."""
    deadline = time.monotonic() + _PREVIEW_SECONDS
    cache = previews.cache
    cache.trim(room=sum(file.size for file in previews.missing))
    has_advanced = False
    with Index() as index:
        for file in previews.missing:
            if has_advanced and time.monotonic() > deadline:
                return True
            with suppress(MailspurError):  # Opening it will say why.
                data = read_any_copy(index, file)
                if data is not None:
                    previews.paths[file.id] = cache.put(file.name, data, id=file.id, has_room=True)
                    # Only a copy that the next call will find brings the end nearer.
                    has_advanced = has_advanced or previews.kept_copy(file) is not None
    return False


def open_file(id: str) -> None:
    open_item(str(_copy_for_apps(id)))


def copy_to_clipboard(id: str) -> str:
    path = _copy_for_apps(id)
    run_script("copy-file", str(path))
    return f"Copied {path.name}."


def files_named_by(index: Index, id: str) -> list[File]:
    """One file, or all those of a message."""
    if File.SEPARATOR in id:
        return [_file(index, id)]
    message = index.message(id)
    if not message.filenames:
        cause = f"“{message.title}” has no attachment."
        raise MailspurError("no_attachments", cause, "Choose another message.")
    return index.files_of(message)


def save_folder(chosen: Path | None = None) -> Path:
    return (chosen or Path(settings.SAVE_FOLDER.path())).absolute()


def save(id: str, folder: Path | None = None) -> Saved:
    """One file, or all those of a message, under their own names."""
    folder = save_folder(folder)
    with Index() as index:
        files = files_named_by(index, id)
        found = [
            (file, _read_another_copy(index, file) if data is None else data)
            for file, data in zip(files, _read_files(index, files))
        ]
    saved = Saved([], [file.name for file, data in found if data is None])
    if len(saved.missing) == len(files):
        raise not_here(saved.missing)
    disk.remove_unfinished(folder)
    for file, data in found:
        if data is not None:
            saved.paths.append(write(folder, file.name, data))
    return saved


def write(folder: Path, name: str, data: bytes) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return disk.create(folder, name, data, prepare=_mark_as_saved)


def _mark_as_saved(path: Path) -> None:
    file_copies.quarantine(path)
    path.chmod(0o644)


def read_any_copy(index: Index, file: File) -> bytes | None:
    (data,) = _read_files(index, [file])
    return _read_another_copy(index, file) if data is None else data


def not_here(names: list[str]) -> MailspurError:
    return MailspurError("not_downloaded", f"Not on this Mac: {', '.join(names)}.", _DOWNLOAD_IT)


def _read_another_copy(index: Index, file: File) -> bytes | None:
    """To save space, Mail may have removed an old message's file and kept an identical one."""
    for key in reversed(identical.keys_of_copies(index, file)):
        (data,) = _read_files(index, index.files([key]))
        if data is not None:
            return data
    return None


def _read_files(index: Index, files: list[File]) -> list[bytes | None]:
    """Files of one message. None for each that is not on this Mac."""
    try:
        content = original(index, files[0].message)
    except NoBodyError:
        return [None] * len(files)
    return [_read_from(content, file) for file in files]


def _read_from(content: Content, file: File) -> bytes | None:
    # Another copy of the message may number its parts differently.
    listed = [each for each in content.attachments if each.name == file.name]
    unlisted = [each for each in content.unlisted if each.name == file.name]
    named = [each for each in listed + unlisted if each.part == file.part] or listed
    if len(named) != 1 or named[0].source is None:
        return None
    return named[0].read()


def _file(index: Index, id: str) -> File:
    """An id from an earlier release may name a part that is not listed, such as a wrapper."""
    try:
        return index.file(id)
    except MailspurError:
        message_id, _, part = id.strip().partition(File.SEPARATOR)
        message = index.message(message_id)
        with suppress(NoBodyError):
            for each in original(index, message).unlisted:
                if each.part == part:
                    return File(
                        key=0,
                        part=part,
                        name=each.name,
                        size=each.size,
                        state=FileState.UNSUPPORTED,
                        message=message,
                    )
        raise
