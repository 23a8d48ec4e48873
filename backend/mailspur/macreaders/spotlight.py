"""Pages, Numbers and Keynote, through the importer that Spotlight has for them."""

from __future__ import annotations

import re
import zipfile
from pathlib import Path

from mailspur.documents.outcome import Extracted
from mailspur.macreaders import programs
from mailspur.macreaders.programs import ReaderFailed
from mailspur.model import FileState
from mailspur.text.charsets import join_surrogates

# mdimport prints an old-style property list, in which a single word needs no quotes.
_TEXT = re.compile(r'^\s*kMDItemTextContent = (?:"([^"\\]*(?:\\.[^"\\]*)*)"|(\w+));', re.M | re.S)
_ESCAPE = re.compile(r"\\(?:U([0-9a-fA-F]{4})|(.))", re.S)
_BREAKS = "abfnrtv"  # After a backslash, each is a control character, which separates words.


def read_iwork(path: Path) -> Extracted:
    if path.suffix == ".key" and not zipfile.is_zipfile(path):
        return Extracted(FileState.UNSUPPORTED)  # A licence or a cryptographic key.
    # With -t, nothing is stored in Spotlight's own index.
    done = programs.run("mdimport", "-t", "-d3", str(path), seconds=programs.SECONDS_FOR_A_FILE)
    found = _TEXT.search(done.stdout) or _TEXT.search(done.stderr)
    text = _unescape(found[1] or found[2] or "") if found else ""
    if not text.strip():
        # An importer that has failed looks just like an empty document.
        raise ReaderFailed("mdimport gave no text")
    return Extracted(FileState.INDEXED, text)


def require_iwork_importer() -> None:
    done = programs.run("mdimport", "-L")
    if "iWork.mdimporter" not in done.stdout + done.stderr:
        raise ReaderFailed("Spotlight has no importer for these files")


def _unescape(quoted: str) -> str:
    return join_surrogates(_ESCAPE.sub(_character, quoted))


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return "\n" if escape[2] in _BREAKS else escape[2]
