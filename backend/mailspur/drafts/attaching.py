"""Files and folders on disk, as attachments. Their size is checked before any is read."""

from __future__ import annotations

import io
import os
import stat
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mailspur.errors import MailspurError, Notice
from mailspur.text import display
from mailspur.text.folding import fold

MAX_BYTES = 150_000_000  # The most that Microsoft 365 can be set to accept.
MAX_ENCODED_BYTES = 250_000_000  # Room for those files in base64, and for a text.
MAX_ATTACHMENTS = 500
MAX_FILES_IN_FOLDERS = 20_000

_ENCODING_GROWTH = 1.37
_WARN_ENCODED_BYTES = 19_000_000


@dataclass(frozen=True)
class AttachedFile:
    name: str
    data: bytes


def attachment_name(name: str) -> str:
    """Never blank: a mail program may not show a part that has no name."""
    return display.one_line(name) or "Untitled"


def told_apart(names: Sequence[str]) -> list[str]:
    """Files that share a name are numbered: “scan.pdf#1”, “scan.pdf#2”."""
    return [
        f"{name}#{names[: position + 1].count(name)}" if names.count(name) > 1 else name
        for position, name in enumerate(names)
    ]


def position_of(typed: str, names: Sequence[str]) -> int:
    """Of the one file meant. Its path will do, and case and accents count only if they must."""
    labels, name = told_apart(names), attachment_name(typed)
    if name in labels:
        return labels.index(name)
    folded = fold(os.path.basename(name))
    alike = [position for position, each in enumerate(names) if fold(each) == folded]
    if len(alike) == 1:
        return alike[0]
    if alike:
        hint = f"Give one of {', '.join(labels[position] for position in alike)}."
        raise MailspurError("ambiguous_file", f"Several files are named “{name}”.", hint)
    hint = f"It has {', '.join(labels) or 'no file at all'}."
    raise MailspurError("no_such_file", f"The draft has no file named “{name}”.", hint)


def read_attachments(
    paths: Sequence[str], already: Sequence[AttachedFile] = ()
) -> list[AttachedFile]:
    """Raises unless all can be read, and fit in a draft beside those `already` attached."""
    measure(paths, [len(file.data) for file in already])
    try:
        return [_read(Path(os.path.abspath(path))) for path in paths]
    except OSError as error:
        raise _cannot_attach(error.filename, error.strerror) from error


def measure(paths: Sequence[str], already: Sequence[int] = ()) -> int:
    """The bytes in these files and folders, plus the sizes of those `already` attached.

    Raises as soon as a limit is passed.
    """
    if len(paths) + len(already) > MAX_ATTACHMENTS:
        raise _too_large(f"There are more than {MAX_ATTACHMENTS} files")
    total, seen = sum(already), 0
    _require_room(total)
    # A link that the user chose is followed. One inside a folder is attached as a link.
    pending = [(path, True) for path in paths]
    while pending:
        path, follow = pending.pop()
        try:
            status = os.stat(path, follow_symlinks=follow)
            if stat.S_ISDIR(status.st_mode):
                pending += [(f"{path}/{name}", False) for name in os.listdir(path)]
            else:
                total += status.st_size
        except OSError as error:
            raise _cannot_attach(path, error.strerror) from error
        seen += 1
        _require_room(total)
        if seen > MAX_FILES_IN_FOLDERS:
            raise _too_large(f"The folders hold more than {MAX_FILES_IN_FOLDERS:,} files")
    return total


def _require_room(total: int) -> None:
    if total > MAX_BYTES:
        sizes = f"{display.size(total)} or more, over {display.size(MAX_BYTES)}"
        raise _too_large(f"The files come to {sizes}")


def encoded_size(size: int) -> int:
    return int(size * _ENCODING_GROWTH)


def size_warnings(size: int) -> list[Notice]:
    """For a message of this size, as a file or once encoded."""
    if size < _WARN_ENCODED_BYTES:
        return []
    message = f"The message is {display.size(size)} once encoded, and may be too large to send."
    hint = "iCloud takes 20 MB, Gmail 25 MB and Microsoft 365 35 MB."
    return [Notice("large_draft", message, hint)]


def _read(path: Path) -> AttachedFile:
    # Whether a `.pages` is a package or a single file shows only on disk.
    if path.is_dir():
        return AttachedFile(f"{path.name}.zip", _zipped(path))
    return AttachedFile(path.name, _contents(path))


def _contents(path: Path) -> bytes:
    if not path.is_file():  # Reading a pipe or a device might never end.
        raise _cannot_attach(str(path), "it is not a regular file")
    return path.read_bytes()


def _zipped(folder: Path) -> bytes:
    """Links and modes are kept, without which an app or a package would not work."""
    import zipfile  # Slow to import, and a keystroke only measures.

    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        pending = [folder]
        while pending:
            path = pending.pop()
            inside = os.fsencode(path.relative_to(folder.parent)).decode(errors="replace")
            name = unicodedata.normalize("NFC", inside)
            if path.is_symlink() and path != folder:
                link = zipfile.ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o755) << 16
                archive.writestr(link, os.fsencode(os.readlink(path)))
                continue
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            archive.writestr(
                entry, b"" if entry.is_dir() else _contents(path), zipfile.ZIP_DEFLATED
            )
            if entry.is_dir():
                pending += sorted(path.iterdir(), reverse=True)
    return output.getvalue()


def _cannot_attach(path: str, reason: str | None) -> MailspurError:
    return MailspurError(
        "bad_file", f"Cannot attach {path}: {reason}.", "Check the file. No draft was changed."
    )


def _too_large(cause: str) -> MailspurError:
    return MailspurError(
        "draft_too_large", f"{cause}, which is the limit for a draft.", "Share a link instead."
    )
