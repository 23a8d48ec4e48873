"""Bytes to text, for mail and for attached text files."""

from __future__ import annotations

import webencodings

# Left to choose among every code page, the detector takes short French texts for Polish or Urdu.
_UNLABELLED = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(data: bytes, label: str | None = None) -> str:
    encoding = webencodings.lookup(label or ("ascii" if data.isascii() else ""))
    if encoding:
        return webencodings.decode(data, encoding)[0]
    from charset_normalizer import from_bytes

    return str(from_bytes(data, cp_isolation=_UNLABELLED, threshold=float("inf")).best() or "")
