"""Getting attachments out of Mail's store: as copies to open, or saved to a folder."""

from __future__ import annotations

import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from mailspur import disk, display, settings
from mailspur.documents import limits
from mailspur.documents.limits import Extracted
from mailspur.errors import MailspurError, Notice
from mailspur.handoff import handouts
from mailspur.handoff.system import open_item, run_script
from mailspur.index.originals import original
from mailspur.index.reader import Index
from mailspur.index.records import File

_PREVIEW_SECONDS = 0.5
_LARGEST_PREVIEW = 30_000_000
_DOWNLOAD_IT = "Open the message in Mail, which downloads it."


class Saved(NamedTuple):
    paths: list[Path]
    missing: list[str]  # The names of those that are not on this Mac.

    @property
    def summary(self) -> str:
        return f"Saved {display.count(len(self.paths), 'file')} to {self.paths[0].parent}."

    @property
    def notices(self) -> list[Notice]:
        return [_not_here(self.missing)] if self.missing else []

    def to_json(self) -> dict[str, object]:
        return {
            "saved": [{"name": path.name, "path": str(path)} for path in self.paths],
            "missing": [{"name": name} for name in self.missing],
            "notices": [notice.to_json() for notice in self.notices],
        }


def _contents(id: str) -> tuple[File, bytes]:
    with Index() as index:
        file = index.file(id)
        (data,) = _read(index, [file])
    if data is None:
        raise _not_here([file.name])
    return file, data


def copy_of(id: str) -> Path:
    """A path that is safe to give to another app."""
    file, data = _contents(id)
    return handouts.hand_out(file.name, data)


def text_of(id: str) -> tuple[File, Extracted]:
    from mailspur.documents.readers import Readers

    file, data = _contents(id)
    if not limits.is_supported(file.name, data):
        return file, Extracted("unsupported")
    if len(data) > limits.MAX_BYTES:
        return file, Extracted("too_large")
    with closing(Readers(1, folded=False)) as readers:
        ((_, (state, text)),) = readers.read(iter([(id, (file.name, data))]))
    text = display.printable(text).strip()
    return file, Extracted("no_text" if state == "indexed" and not text else state, text)


def previews(files: list[File]) -> dict[str, Path]:
    """Copies of as many as a pause in typing allows, by id."""
    deadline, copies = time.monotonic() + _PREVIEW_SECONDS, {}
    for file in files:
        if file.size <= _LARGEST_PREVIEW and time.monotonic() < deadline:
            try:
                copies[file.id] = copy_of(file.id)
            except MailspurError:
                continue  # Opening it will say why.
    return copies


def open_file(id: str) -> None:
    open_item(str(copy_of(id)))


def copy_to_clipboard(id: str) -> str:
    path = copy_of(id)
    run_script("copy-file", str(path))
    return f"Copied {path.name}."


def save(id: str, folder: Path | None = None) -> Saved:
    """One file, or all those of a message."""
    folder = (folder or Path(settings.SAVE_FOLDER.path())).absolute()
    with Index() as index:
        files = [index.file(id)] if File.SEPARATOR in id else index.files_of(message := index.message(id))
        if not files:
            raise MailspurError("no_attachments", f"“{message.title}” has no attachment.", "Choose another message.")
        found = list(zip(files, _read(index, files)))
    saved = Saved([], [file.name for file, data in found if data is None])
    if len(saved.missing) == len(files):
        raise _not_here(saved.missing)
    folder.mkdir(parents=True, exist_ok=True)
    for file, data in found:
        if data is not None:
            saved.paths.append(path := disk.create(folder, file.name, data))
            path.chmod(0o644)
            handouts.quarantine(path)
    return saved


def _read(index: Index, files: list[File]) -> list[bytes | None]:
    try:
        attachments = original(index, files[0].message).attachments
    except MailspurError as error:
        if error.code != "no_body":
            raise
        attachments = []
    found = []
    for file in files:
        # Another copy of the message may number its parts differently.
        named = [each for each in attachments if each.name == file.name]
        named = [each for each in named if each.part == file.part] or named
        found.append(named[0].read() if len(named) == 1 and named[0].source is not None else None)
    return found


def _not_here(names: list[str]) -> MailspurError:
    return MailspurError("not_downloaded", f"Not on this Mac: {', '.join(names)}.", _DOWNLOAD_IT)
