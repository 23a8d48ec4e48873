"""Rich Text Format: files, and the bodies of Outlook's messages.

Few messages need its libraries, so each is imported when it is called for.
"""

from __future__ import annotations

import re

from mailspur.text.charsets import join_surrogates

# Pictures, in hexadecimal, are most of a large file, and the library would walk every digit.
_PICTURE_DATA = re.compile(rb"(?<=\s)[0-9a-fA-F]{64}[0-9a-fA-F\r\n]*")
_BRACES = re.compile(
    r"(?P<aside>\{\s*(?:\\\*\s*)?"
    r"\\(?:(?:header|footer)[flr]?|footnote|annotation|shp(?:inst|txt|grp)?)"
    r"(?![a-z]))|\\[\\{}]|[{}]"
)
# The library's own search for links takes minutes on a long line that has many.
_LINK_INSTRUCTION = re.compile(r"\\fldinst\{")


def without_pictures(data: bytes) -> bytes:
    return _PICTURE_DATA.sub(b"", data)


def text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    source = _with_asides_as_paragraphs(data.decode("cp1252", "replace"))
    source = _LINK_INSTRUCTION.sub(r"\\fldinst {", source)
    written = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    return join_surrogates(written).rstrip("\0")


def compressed_text(data: bytes) -> str:
    """That of a body as Outlook stores it."""
    from compressed_rtf import decompress

    return text(without_pictures(decompress(data)))


def _with_asides_as_paragraphs(source: str) -> str:
    """The library would skip headers, footers, notes and text boxes."""
    closings = []

    def rewrite(brace: re.Match[str]) -> str:
        if brace["aside"]:
            closings.append(r"\par}")
            return r"{\par "
        if brace[0] == "{":
            closings.append("}")
        elif brace[0] == "}" and closings:
            return closings.pop()
        return brace[0]

    return _BRACES.sub(rewrite, source)
