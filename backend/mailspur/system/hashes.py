"""Digests, to tell later whether something has changed.

They are stored, and ids are made of them, so their formulas must never change.
"""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b, sha256

_CONTENT_DIGEST_BYTES = 16


def digest(value: object) -> int:
    """Of plain data, by its `repr`."""
    return digest_of_text(repr(value))


def digest_of_text(text: str) -> int:
    """64 bits with a sign, which is what SQLite stores as an integer."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)


def content_digest(chunks: Iterable[bytes]) -> bytes:
    """Recognises a file by its bytes, whatever its name."""
    hashed = sha256()
    for chunk in chunks:
        hashed.update(chunk)
    return hashed.digest()[:_CONTENT_DIGEST_BYTES]
