"""Files and folders on disk, as attachments."""

from __future__ import annotations

import io
import os
import stat
import unicodedata
import zipfile
from pathlib import Path

from mailspur.drafts import sizes


def read_attachments(paths: list[str], already: list[int] | None = None) -> list[tuple[str, bytes]]:
    """The name and bytes of each, or an error."""
    sizes.measure(paths, already)
    try:
        return [_read(Path(os.path.abspath(path))) for path in paths]
    except OSError as error:
        raise sizes.cannot_attach(error.filename, error.strerror or "") from error


def _read(path: Path) -> tuple[str, bytes]:
    # Whether a `.pages` is a package or a single file shows only on disk.
    return (f"{path.name}.zip", _zipped(path)) if path.is_dir() else (path.name, _contents(path))


def _contents(path: Path) -> bytes:
    if not path.is_file():  # Reading a pipe or a device might never end.
        raise sizes.cannot_attach(str(path), "it is not a regular file")
    return path.read_bytes()


def _zipped(folder: Path) -> bytes:
    """Links and modes are kept, without which an app or a package would not work."""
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
            archive.writestr(entry, b"" if entry.is_dir() else _contents(path), zipfile.ZIP_DEFLATED)
            if entry.is_dir():
                pending += sorted(path.iterdir(), reverse=True)
    return output.getvalue()
