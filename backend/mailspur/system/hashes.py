"""Digests, to tell later whether something has changed.

They are stored, and ids are made of them, so their formulas must never change.
"""

from __future__ import annotations

from hashlib import blake2b


def digest(value: object) -> int:
    """Of plain data, by its `repr`."""
    return digest_of_text(repr(value))


def digest_of_text(text: str) -> int:
    """64 bits with a sign, which is what SQLite stores as an integer."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)
