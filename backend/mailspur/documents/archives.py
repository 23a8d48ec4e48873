"""Zip archives: the names of their files, and the files themselves."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile, ZipInfo

from mailspur.documents.nesting import InnerFile, Piece, large_last
from mailspur.documents.outcome import Refused
from mailspur.model import FileState

_IS_ENCRYPTED = 0x1
_NAME_IS_UTF8 = 0x800
_CHUNK = 65_536


def contents(archive: ZipFile) -> Iterator[Piece]:
    members = [member for member in archive.infolist() if not _is_finder_data(member)]
    yield from map(_path, members)  # First, so that no limit costs a name.
    for member in sorted(members, key=lambda each: large_last(each.file_size)):
        if member.file_size and not member.flag_bits & _IS_ENCRYPTED:
            yield InnerFile(_path(member), member.file_size, partial(chunks, archive, member))
    if any(member.flag_bits & _IS_ENCRYPTED for member in members):
        raise Refused(FileState.ENCRYPTED)


def chunks(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK):
            yield chunk


def _is_finder_data(member: ZipInfo) -> bool:
    path = member.filename
    return path.startswith("__MACOSX/") or path.endswith(".DS_Store")


def _path(member: ZipInfo) -> str:
    """The Finder writes UTF-8 without saying so, and Windows writes its DOS code page."""
    if member.flag_bits & _NAME_IS_UTF8:
        return member.filename
    written = member.orig_filename.encode("cp437")  # As `zipfile` had decoded it.
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("cp850")
