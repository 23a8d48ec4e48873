"""Bytes to text, for mail and for attached text files."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress

import webencodings

# Windows writes these labels on text in its own larger character sets.
_SUPERSETS = {"shift_jis": "cp932", "gbk": "gb18030", "big5": "cp950", "euc_kr": "cp949"}
_CODE_PAGE = re.compile(r"(?:x-)?(?:cp|ms|ibm|windows)-?(\d{3,4})", re.IGNORECASE)
# What US-ASCII and ISO-8859-1 stand for. Programs put these labels on anything, UTF-8 included.
_STOCK_LABEL = "cp1252"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(data: bytes, label: str | None = None) -> str:
    """A label or a byte-order mark is believed, and a byte that does not fit spoils only itself."""
    encoding = _encoding(label)
    if encoding or data.startswith(_BYTE_ORDER_MARKS):
        text, _ = webencodings.decode(data, encoding or "utf-8", errors="replace")
    else:
        from ftfy import guess_bytes  # Slow to import.

        text, _ = guess_bytes(data)
    return join_surrogates(text)


def join_surrogates(text: str) -> str:
    """Join the two halves in which RTF and UTF-7 spell an emoji.

    A half that is left alone becomes U+FFFD, since SQLite would refuse the whole text.
    """
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _encoding(label: str | None) -> webencodings.Encoding | None:
    """None for a label that says nothing."""
    name = _codec_name((label or "").strip().lower())
    if name and name != _STOCK_LABEL:
        with suppress(LookupError):
            return webencodings.Encoding(name, codecs.lookup(name))
    return None


def _codec_name(label: str) -> str:
    """Python's name for a label as browsers read it, or as only mail has it."""
    if encoding := webencodings.lookup(label):
        name = encoding.codec_info.name
        return _SUPERSETS.get(name, name)
    if code_page := _CODE_PAGE.fullmatch(label):
        return f"cp{code_page[1]}"
    return "utf-7" if label.endswith(("utf-7", "utf7")) else ""
