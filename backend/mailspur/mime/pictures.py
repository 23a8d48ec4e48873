"""Telling a signature's logo from a picture that someone pasted into a message."""

from __future__ import annotations

import re
import struct

from mailspur.mime.content import Attachment, Content
from mailspur.text.markup import Size

LARGEST_LOGO = 100_000  # Bytes.

_PNG_HEADER_BYTES = 24
_SMALLEST_SCREENSHOT = Size(width=400, height=200)
_TALLEST_LOGO = 120  # In a signature, a few lines of text.
# In bytes.
_LARGEST_ICON = 2_000
_USUAL_LOGO = 20_000
_PICTURE_NAME = re.compile(r"screen ?shot|capture|photo|scan|img_\d|pasted", re.IGNORECASE)
_LOGO_NAME = re.compile(r"logo|banner|banni[eè]re|signature", re.IGNORECASE)
_MADE_UP_NAME = re.compile(
    r"(?:image\d*|att\d+|attachment [\d.]+|outlook-.+|~wrd\d+|[\da-f-]{8,})\.\w+", re.IGNORECASE
)


def has_made_up_name(name: str) -> bool:
    """Whether a mail program named the picture, and not the person who sent it."""
    return bool(_MADE_UP_NAME.fullmatch(name))


def unlist_logos(content: Content, content_ids: dict[str, str]) -> None:
    """`content_ids` has what the message's pages call each embedded picture, by part number."""
    declared: dict[str, Size] = {}
    for text in content.texts:
        declared.update(text.rendering.pictures)
    files, content.attachments = content.attachments, []
    for file in files:
        content_id = content_ids.get(file.part)
        if content_id is not None and _is_logo(file, declared.get(content_id)):
            content.unlisted.append(file)
        else:
            content.attachments.append(file)


def _is_logo(file: Attachment, declared: Size | None) -> bool:
    """For a small file that the message embeds, and the size that its page gives it, if any.

    A picture that someone named can be looked for by that name, so it has to be smaller still.
    """
    if _PICTURE_NAME.match(file.name):
        return False
    is_named = not has_made_up_name(file.name) and not _LOGO_NAME.search(file.name)
    size = _shown_size(declared, _png_size(file))
    if size is None:
        return file.size < (_LARGEST_ICON if is_named else _USUAL_LOGO)
    if is_named:
        return file.size < _USUAL_LOGO and (size.height or size.width) <= _TALLEST_LOGO
    return size.width < _SMALLEST_SCREENSHOT.width or size.height < _SMALLEST_SCREENSHOT.height


def _png_size(file: Attachment) -> Size | None:
    """Screenshots are PNG files, and not every mail program says how large it shows them."""
    header = file.source.read(_PNG_HEADER_BYTES) if file.source else b""
    if len(header) < _PNG_HEADER_BYTES or not header.startswith(b"\x89PNG"):
        return None
    width, height = struct.unpack_from(">II", header, 16)
    return Size(width, height)


def _shown_size(declared: Size | None, actual: Size | None) -> Size | None:
    """A page may give one side only, and the other then keeps the picture's proportions."""
    if declared is None:
        return actual
    if (declared.width and declared.height) or not (actual and actual.width and actual.height):
        return declared
    scale = declared.width / actual.width or declared.height / actual.height
    return Size(round(actual.width * scale), round(actual.height * scale))
