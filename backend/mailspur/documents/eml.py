"""Messages saved as `.eml`, read as those in Mail's store are."""

from __future__ import annotations

from collections.abc import Iterator

from mailspur.documents.nesting import InnerFile, Piece, large_last
from mailspur.documents.outcome import Refused
from mailspur.model import BodyState, FileState


def contents(data: bytes) -> Iterator[Piece]:
    from mailspur.applemail.content import content_of_bytes, header

    content = content_of_bytes(data)
    for name in ("Subject", "From", "To", "Cc"):
        yield header(content.headers, name)
    yield content.body()
    for file in sorted(content.attachments, key=lambda each: large_last(each.size)):
        yield file.name
        if file.source is not None:
            yield InnerFile(file.name, file.size, file.chunks, file.charset)
    if content.state is BodyState.TOO_LARGE:
        raise Refused(FileState.TOO_LARGE)
    if content.state is not BodyState.INDEXED or not all(
        each.source for each in content.attachments
    ):
        raise Refused(FileState.PARTLY_READ)
