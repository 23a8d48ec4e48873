"""A reader is used only once it has read a known sample on this Mac."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from mailspur import settings
from mailspur.macreaders import copies, programs
from mailspur.macreaders.programs import ReaderFailed, ReaderSilent
from mailspur.macreaders.readers import MacReader
from mailspur.system import disk, log

SAMPLES = Path(__file__).parent / "samples"
SAMPLE_WORDS = ("invoice", "garden", "4827")  # Every sample has them.


@dataclass(frozen=True)
class _Proof:
    macos_build: str
    reader_version: int
    folder: str  # Where it was given the sample. It may be unable to read behind the guard.
    objection: str  # Empty if the reader passed.


def objection_to(reader: MacReader, *, retry: bool = False) -> str:
    """Why the reader is left off, if it is.

    The answer is kept until macOS, the reader or the folder of its copies changes. With `retry`, a
    failure is not.
    """
    try:
        build = programs.macos_build()
    except ReaderFailed as failure:
        return str(failure)
    known = _load(reader)
    conditions = (build, reader.version, str(copies.folder()))
    is_current = known and (known.macos_build, known.reader_version, known.folder) == conditions
    if known and is_current and not (retry and known.objection):
        return known.objection
    try:
        proof = _Proof(*conditions, _try_samples(reader))
    except ReaderSilent as silence:  # No verdict, so the next sync tries again.
        return str(silence)
    if proof.objection:
        log.write(f"{reader.name} is left off: {proof.objection}.")
    disk.replace(_file(reader), json.dumps(asdict(proof)).encode())
    return proof.objection


def _try_samples(reader: MacReader) -> str:
    try:
        if reader.require:
            reader.require()
        for sample in reader.samples:
            text = reader.read(sample, [(SAMPLES / sample).read_bytes()]).text.lower()
            if not all(word in text for word in SAMPLE_WORDS):
                return f"it misread the sample {sample}"
    except ReaderSilent:
        raise
    except ReaderFailed as failure:
        return str(failure)
    return ""


def _load(reader: MacReader) -> _Proof | None:
    try:
        return _Proof(**json.loads(_file(reader).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _file(reader: MacReader) -> Path:
    return Path(settings.home(), f"proof.{reader.name}")
