"""Messages saved from Outlook as `.msg`. Property numbers are those of Microsoft's [MS-OXPROPS]."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from mailspur.documents.nesting import InnerFile, InnerMessage, Piece, large_last
from mailspur.text import rtf
from mailspur.text.headers import decode_words
from mailspur.text.markup import visible_text

if TYPE_CHECKING:
    from oxmsg import Message
    from oxmsg.storage import Storage

STREAM = "__properties_version1.0"

_ENCLOSED_MESSAGE = "__substg1.0_3701000D"
_COMPRESSED_RTF_BODY = 0x1009
_SHORT_FILE_NAME = 0x3704


def contents(file: IO[bytes]) -> Iterator[Piece]:
    from olefile import OleFileIO
    from oxmsg.storage import Storage

    return _message(Storage.from_ole(OleFileIO(file)))


def _message(storage: Storage) -> Iterator[Piece]:
    from oxmsg import Message
    from oxmsg.attachment import Attachment

    message = Message(storage)
    yield message.subject
    yield decode_words(message.sender or "")
    for recipient in message.recipients:
        yield f"{recipient.name} {recipient.email_address}"
    yield from _body(message)
    for folder in sorted(storage.iter_attachment_storages(), key=_large_last):
        attachment = Attachment(folder)
        name = attachment.file_name or attachment.properties.str_prop_value(_SHORT_FILE_NAME) or ""
        yield name
        if data := attachment.file_bytes:
            yield InnerFile.of_bytes(name, data)
        for enclosed in folder.storages:
            if enclosed.name == _ENCLOSED_MESSAGE:
                yield InnerMessage(_message(_as_whole_file(enclosed)))


def _large_last(folder: Storage) -> int:
    return large_last(sum(len(stream.bytes_) for stream in folder.streams))


def _body(message: Message) -> Iterator[str]:
    if (plain := message.body) and plain.strip():
        yield plain
    elif html := message.html_body:
        yield visible_text(html)
    elif compressed := message.properties.binary_prop_value(_COMPRESSED_RTF_BODY):
        from compressed_rtf import decompress

        yield rtf.text(rtf.without_pictures(decompress(compressed)))


def _as_whole_file(enclosed: Storage) -> Storage:
    """An enclosed message's properties start 8 bytes sooner than the library expects."""
    streams = [
        replace(stream, bytes_=bytes(8) + stream.bytes_) if stream.name == STREAM else stream
        for stream in enclosed.streams
    ]
    return replace(enclosed, streams=tuple(streams))
