"""Files that hold others: archives, saved messages and signed files."""

from __future__ import annotations

import gzip
import re
import tarfile
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING
from zipfile import ZipFile, ZipInfo

from mailspur.documents import office
from mailspur.documents.formats import format_of
from mailspur.documents.pieces import OpenFile, Piece, Refused, Section, Source
from mailspur.mime import wrappers
from mailspur.mime.headers import decode_words
from mailspur.mime.walk import content_of_bytes
from mailspur.model import BodyState, FileState
from mailspur.text import rtf
from mailspur.text.markup import visible_text

if TYPE_CHECKING:
    from olefile import OleFileIO
    from oxmsg import Message
    from oxmsg.storage import Storage

_SMALL_FILE = 100_000  # Bytes.
_FINDER_DATA = re.compile(r"^__MACOSX/|\.DS_Store$|(^|/)\._")
_AROUND_BASE64 = re.compile(rb"(?s)-----[A-Z0-9 ]+-----|\A[\w-]+:.*?\n\r?\n")  # PEM, or MIME.
_BINARY_SIGNATURE_START = b"0"

_IS_ENCRYPTED = 0x1  # The flags of a file in a zip archive.
_NAME_IS_UTF8 = 0x800

# The streams and properties of Outlook's `.msg`, from Microsoft's [MS-OXMSG] and [MS-OXPROPS].
OUTLOOK_STREAM = "__properties_version1.0"
_ENCLOSED_MESSAGE = "__substg1.0_3701000D"
_COMPRESSED_RTF_BODY = 0x1009
_SHORT_FILE_NAME = 0x3704


def _large_last(size: int) -> int:
    """A sort key for inner files, so that a limit cuts a large one and not its neighbours."""
    return max(size, _SMALL_FILE)


def archive(file: OpenFile) -> Iterator[Piece]:
    with ZipFile(file.stream) as zipped:
        if office.is_package(zipped):
            yield from office.read(file)
        elif "[Content_Types].xml" in zipped.namelist() and not format_of(file.name).reader:
            raise Refused(FileState.UNSUPPORTED)  # Another program's document, such as `.xlsb`.
        else:
            yield from _members(zipped)


def _members(zipped: ZipFile) -> Iterator[Piece]:
    members = [member for member in zipped.infolist() if not _FINDER_DATA.search(member.filename)]
    yield from map(_path, members)  # First, so that no limit costs a name.
    for member in sorted(members, key=lambda each: _large_last(each.file_size)):
        if member.file_size and not member.flag_bits & _IS_ENCRYPTED:
            yield Source.of_stream(_path(member), member.file_size, partial(zipped.open, member))
    if any(member.flag_bits & _IS_ENCRYPTED for member in members):
        raise Refused(FileState.ENCRYPTED)


def _path(member: ZipInfo) -> str:
    """The Finder writes UTF-8 without saying so, and Windows writes its DOS code page."""
    if member.flag_bits & _NAME_IS_UTF8:
        return member.filename
    written = member.orig_filename.encode("cp437")  # As `zipfile` had decoded it.
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("cp850")


def gzipped(file: OpenFile) -> Iterator[Piece]:
    """`invoice.xml.gz` holds `invoice.xml`."""
    yield Source.of_stream(PurePath(file.name).stem, 0, partial(gzip.open, file.stream))


def tar(file: OpenFile) -> Iterator[Piece]:
    """Its files in their own order, since it has no list of them and may be cut short."""
    with tarfile.open(fileobj=file.stream, mode="r:", errors="replace") as archive:
        for member in archive:
            if member.isfile() and not _FINDER_DATA.search(member.name):
                yield member.name
                if member.size:
                    open_member = partial(archive.extractfile, member)
                    yield Source.of_stream(member.name, member.size, open_member)


def saved_message(file: OpenFile) -> Iterator[Piece]:
    """An `.eml`, read as the messages in Mail's store are."""
    content = content_of_bytes(file.stream.read())
    for name in ("Subject", "From", "To", "Cc"):
        yield content.headers.decoded(name)
    yield content.body()
    for inner in sorted(content.attachments, key=lambda each: _large_last(each.size)):
        yield inner.name
        if inner.source is not None:
            yield Source(inner.name, inner.size, inner.chunks, inner.charset)
    if content.state is BodyState.TOO_LARGE:
        raise Refused(FileState.TOO_LARGE)
    lacks_a_file = any(each.source is None for each in content.attachments)
    if content.state is not BodyState.INDEXED or lacks_a_file:
        raise Refused(FileState.PARTLY_READ)


def signed(file: OpenFile) -> Iterator[Piece]:
    """`invoice.xml.p7m` holds `invoice.xml`."""
    data = file.stream.read()
    if not data.startswith(_BINARY_SIGNATURE_START):
        data = b64decode(_AROUND_BASE64.sub(b"", data) + b"==")
    if wrappers.is_encrypted(data):
        raise Refused(FileState.ENCRYPTED)
    if not (content := wrappers.signed_content(data)):  # Some are a signature and no more.
        raise Refused(FileState.DAMAGED if format_of(file.name).reader else FileState.UNSUPPORTED)
    yield Source.of_bytes(PurePath(file.name).stem, content)


def outlook_message(streams: OleFileIO) -> Iterator[Piece]:
    """Its libraries are slow to import and seldom needed, so they wait until now."""
    from oxmsg.storage import Storage

    return _outlook_pieces(Storage.from_ole(streams))


def _outlook_pieces(storage: Storage) -> Iterator[Piece]:
    from oxmsg import Message
    from oxmsg.attachment import Attachment

    message = Message(storage)
    yield message.subject
    yield decode_words(message.sender or "")
    for recipient in message.recipients:
        yield f"{recipient.name} {recipient.email_address}"
    yield from _outlook_body(message)
    for folder in sorted(storage.iter_attachment_storages(), key=_large_folders_last):
        attachment = Attachment(folder)
        name = attachment.file_name or attachment.properties.str_prop_value(_SHORT_FILE_NAME) or ""
        yield name
        if data := attachment.file_bytes:
            yield Source.of_bytes(name, data)
        for enclosed in folder.storages:
            if enclosed.name == _ENCLOSED_MESSAGE:
                yield Section(_outlook_pieces(_as_whole_file(enclosed)))


def _large_folders_last(folder: Storage) -> int:
    return _large_last(sum(len(stream.bytes_) for stream in folder.streams))


def _outlook_body(message: Message) -> Iterator[str]:
    if (plain := message.body) and plain.strip():
        yield plain
    elif html := message.html_body:
        yield visible_text(html)
    elif compressed := message.properties.binary_prop_value(_COMPRESSED_RTF_BODY):
        yield rtf.compressed_text(compressed)


def _as_whole_file(enclosed: Storage) -> Storage:
    """An enclosed message's properties start 8 bytes sooner than the library expects."""
    streams = [
        replace(each, bytes_=bytes(8) + each.bytes_) if each.name == OUTLOOK_STREAM else each
        for each in enclosed.streams
    ]
    return replace(enclosed, streams=tuple(streams))
