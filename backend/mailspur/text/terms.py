"""What the index holds for a text."""

from __future__ import annotations

from typing import NamedTuple

from mailspur.text.folding import fold


class Terms(NamedTuple):
    text: str  # With spaces between them.
    is_cut: bool


def terms_of(text: str, limit: int) -> Terms:
    """`limit` is in characters of folded words."""
    folded = fold(text, limit).strip()
    return Terms(folded[:limit], is_cut=len(folded) > limit)
