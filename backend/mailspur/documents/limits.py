"""How much of an attachment is read, and what is said of one that gives no text."""

from __future__ import annotations

import os
from typing import NamedTuple

MAX_BYTES = 60_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_PAGES = 500
MAX_CHARACTERS = 2_000_000
MAX_SECONDS = 60
MAX_MEMORY = 500_000_000

PLAIN = {".txt", ".csv", ".tsv", ".md", ".log", ".ics", ".vcf", ".xml", ".json", ".html", ".htm"}
PACKAGED = {".xlsx", ".xlsm", ".docx", ".docm", ".pptx", ".pptm", ".ppsx", ".odt", ".ods", ".odp", ".odg"}


class Extracted(NamedTuple):
    state: str  # indexed, no_text, encrypted, damaged, too_large or unsupported
    text: str = ""


class Refused(Exception):
    """Ends the reading of a file. Its argument is the state; text already read is kept."""


def extension(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def is_supported(name: str, data: bytes) -> bool:
    return extension(name) in {".pdf", ".xls", *PLAIN, *PACKAGED} or data.startswith(b"%PDF")
