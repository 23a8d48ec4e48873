"""The files that only macOS can read: scans, PDFs encrypted with AES, and iWork documents.

Each reader is one of macOS's programs, given a private copy of the file. Scripts are constant, and
values travel as arguments. A reader is used only once it has read a known sample on this Mac.
"""

from __future__ import annotations

import json
import math
import os
import re
import shutil
import signal
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mailspur import settings
from mailspur.documents import formats, limits
from mailspur.documents.pieces import Extracted
from mailspur.errors import MailspurError
from mailspur.model import FileState
from mailspur.system import disk, locks, log, places
from mailspur.system.subprocesses import run_program
from mailspur.text.charsets import join_surrogates
from mailspur.text.display import one_line

SCRIPTS = Path(__file__).parent / "scripts"
SAMPLES = Path(__file__).parent / "samples"
SAMPLE_WORDS = ("invoice", "garden", "4827")  # Every sample has them.

SECONDS_FOR_A_FILE = 120
MAX_SCANNED_PAGES = 200
# Each page makes a bitmap of about 16 MB, which may be kept until the process ends.
SCANNED_PAGES_A_PROCESS = 10
MAX_SCAN_SECONDS = 180  # For each process. Vision's first request can alone take 15 seconds.

_SECONDS_FOR_A_QUESTION = 10
_LONGEST_CAUSE = 200  # Characters.
_TASKPOLICY = "/usr/sbin/taskpolicy"
_LIMITED = 'ulimit -c 0; ulimit -S -t "$1"; shift; exec "$@"'
# A program that waits for one of macOS's services uses no processor time, so the clock must end it
# too, after this many times as long. That clock stands still while the Mac sleeps.
_PATIENCE = 5

_COPIES = "reading"  # The folder of the private copies, and the lock that their users share.

# mdimport prints an old-style property list, in which a single word needs no quotes.
_IMPORTED_TEXT = re.compile(
    r'^\s*kMDItemTextContent = (?:"([^"\\]*(?:\\.[^"\\]*)*)"|(\w+));', re.M | re.S
)
_ESCAPE = re.compile(r"\\(?:U([0-9a-fA-F]{4})|(.))", re.S)
_BREAKS = "abfnrtv"  # After a backslash, each is a control character, which separates words.


class ReaderFailed(Exception):
    """A program gave no answer, which says nothing about the file that it was given."""

    def __init__(self, reason: str, *, printed: str = "") -> None:
        super().__init__(f"{reason}: {printed}" if printed else reason)
        self.reason = reason  # Fit for the log. What the program printed may quote the file.


class ReaderSilent(ReaderFailed):
    """It may only have been kept waiting by a busy Mac."""


@dataclass(frozen=True)
class MacReader:
    name: str  # As the rows of `formats.FORMATS` call it.
    purpose: str
    read_path: Callable[[Path], Extracted]
    samples: tuple[str, ...]
    require: Callable[[], None] | None = None  # Checks what the samples cannot show.

    def takes(self, name: str, state: FileState) -> bool:
        """Whether it is for a file of this name, which earlier readers have left in this state."""
        return formats.format_of(name).macos.get(state) == self.name

    def is_switched_on(self) -> bool:
        return self is not VISION or settings.READ_SCANS.is_on()

    def must_wait(self) -> bool:
        """Whether a sync should leave its files for later."""
        return self is VISION and _is_on_battery()

    def read(self, name: str, data: bytes) -> Extracted:
        """Raises `ReaderFailed` if nothing was learnt about the file."""
        try:
            with _private_copy(data, formats.extension(name)) as path:
                read = self.read_path(path)
        except OSError as error:
            raise ReaderFailed(f"the file could not be copied: {error.strerror}") from None
        if len(read.text) > limits.MAX_CHARACTERS:
            return Extracted(FileState.TOO_LARGE, read.text[: limits.MAX_CHARACTERS])
        return read

    def objection(self, *, retry: bool = False) -> str:
        """Why the reader is left off, if it is.

        The answer is kept until macOS or our readers change, or the folder of the copies does: a
        program may be unable to read behind the guard. With `retry`, a failure is not kept.
        """
        try:
            conditions = [macos_build(), formats.READER_VERSION, str(places.private_file(_COPIES))]
        except ReaderFailed as failure:
            return str(failure)
        proof = places.state_file(f"proof.{self.name}")
        with suppress(OSError, ValueError, TypeError):
            proved_under, objection = json.loads(proof.read_bytes())
            if proved_under == conditions and not (retry and objection):
                return str(objection)
        try:
            self._read_samples()
            objection = ""
        except ReaderSilent as silence:  # No verdict, so the next sync tries again.
            return str(silence)
        except ReaderFailed as failure:
            objection = str(failure)
            log.write(f"{self.name} is left off: {objection}.")
        disk.replace(proof, json.dumps([conditions, objection]).encode())
        return str(objection)

    def _read_samples(self) -> None:
        if self.require:
            self.require()
        for sample in self.samples:
            text = self.read(sample, (SAMPLES / sample).read_bytes()).text.lower()
            if not all(word in text for word in SAMPLE_WORDS):
                raise ReaderFailed(f"it misread the sample {sample}")


def switched_on() -> list[MacReader]:
    """The readers that the settings allow, in the order in which they run. None off macOS."""
    return [reader for reader in READERS if reader.is_switched_on()] if is_available() else []


def read_further(name: str, data: bytes, read: Extracted) -> Extracted:
    """For a file that someone has asked for, so on battery too. `read` is the result so far."""
    for reader in switched_on():
        if reader.takes(name, read.state) and not reader.objection():
            try:
                further = reader.read(name, data)
            except ReaderFailed as failure:
                raise MailspurError(
                    "reader_failed",
                    f"macOS could not read “{name}”: {failure}.",
                    "Try again, or open the file.",
                ) from None
            # A scan may hold files, which have been read already.
            read = Extracted(further.state, f"{further.text}\n{read.text}".strip("\n"))
    return read


# The three readers.


@dataclass
class _Pages:
    """What a script answers."""

    texts: list[str]
    count: int  # Of the whole file.
    is_locked: bool = False

    def extracted(self) -> Extracted:
        text = "\n".join(self.texts)
        if self.is_locked:
            return Extracted(FileState.ENCRYPTED)
        if len(self.texts) < self.count:
            return Extracted(FileState.TOO_LARGE, text)
        return Extracted(FileState.INDEXED, text) if text.strip() else Extracted(FileState.NO_TEXT)


def _read_pdf(path: Path) -> Extracted:
    return _run_script("pdf", [str(path), str(limits.MAX_PAGES)], SECONDS_FOR_A_FILE).extracted()


def _read_scan(path: Path) -> Extracted:
    pages = _scan(path, first=0)
    end = min(pages.count, MAX_SCANNED_PAGES)
    for first in range(SCANNED_PAGES_A_PROCESS, end, SCANNED_PAGES_A_PROCESS):
        pages.texts += _scan(path, first).texts
    return pages.extracted()


def _scan(path: Path, first: int) -> _Pages:
    def at_level(level: str) -> _Pages:
        kind = "pdf" if path.suffix == ".pdf" else "image"
        values = [str(path), str(SCANNED_PAGES_A_PROCESS), kind, level, str(first)]
        return _run_script("scan", values, MAX_SCAN_SECONDS, in_background=True)

    try:
        return at_level("accurate")
    except ReaderFailed:
        # On some Macs accurate recognition always fails, and fast recognition works.
        return at_level("fast")


def _run_script(
    name: str, values: list[str], seconds: float, *, in_background: bool = False
) -> _Pages:
    arguments = ["-l", "JavaScript", str(SCRIPTS / f"{name}.js"), *values]
    done = run("osascript", *arguments, seconds=seconds, in_background=in_background)
    try:
        answer = json.loads(done.stdout)
        if answer["locked"]:
            return _Pages([], 0, is_locked=True)
        return _Pages(list(map(str, answer["pages"])), int(answer["pageCount"]))
    except (ValueError, KeyError, TypeError):
        raise ReaderFailed("osascript gave an answer that could not be understood") from None


def _read_iwork(path: Path) -> Extracted:
    if path.suffix == ".key" and not zipfile.is_zipfile(path):
        return Extracted(FileState.UNSUPPORTED)  # A licence or a cryptographic key.
    # With -t, nothing is stored in Spotlight's own index.
    done = run("mdimport", "-t", "-d3", str(path), seconds=SECONDS_FOR_A_FILE)
    found = _IMPORTED_TEXT.search(done.stdout) or _IMPORTED_TEXT.search(done.stderr)
    quoted = (found[1] or found[2] or "") if found else ""
    text = join_surrogates(_ESCAPE.sub(_unescaped, quoted))
    if not text.strip():
        # An importer that has failed looks just like an empty document.
        raise ReaderFailed("mdimport gave no text")
    return Extracted(FileState.INDEXED, text)


def _require_iwork_importer() -> None:
    done = run("mdimport", "-L")
    if "iWork.mdimporter" not in done.stdout + done.stderr:
        raise ReaderFailed("Spotlight has no importer for these files")


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return "\n" if escape[2] in _BREAKS else escape[2]


PDFKIT = MacReader("PDFKit", "encrypted PDFs", _read_pdf, samples=("encrypted.pdf",))
# Only Apple's apps write a true iWork file. So the sample is rich text, which proves that mdimport
# runs and that its output is understood, and the importer for iWork is only shown to be there.
SPOTLIGHT = MacReader(
    "mdimport",
    "Pages, Numbers and Keynote",
    _read_iwork,
    samples=("text.rtf",),
    require=_require_iwork_importer,
)
VISION = MacReader("Vision", "scans and photos", _read_scan, samples=("photo.png", "scan.pdf"))
# Vision is last: it is the slowest, and an encrypted PDF may turn out to be a scan.
READERS = (PDFKIT, SPOTLIGHT, VISION)


# The copy that a program is given.


@contextmanager
def _private_copy(data: bytes, extension: str) -> Iterator[Path]:
    """Its name is ours, so that nothing the sender wrote reaches a command line."""
    copies = places.private_file(_COPIES)
    with locks.hold(_COPIES, shared=True):
        for folder in (copies.parents[1], copies.parent, copies):  # One by one, for the mode.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=copies) as scratch:
            path = Path(scratch, f"file{extension}").absolute()
            path.touch(mode=0o600)
            path.write_bytes(data)
            yield path


def remove_leftovers() -> None:
    """Remove the copies of processes that were killed while reading."""
    folder = places.private_file(_COPIES)
    if not folder.exists():
        return
    with locks.hold(_COPIES, wait=False) as nobody_is_reading:
        if nobody_is_reading:
            shutil.rmtree(folder)


# Starting macOS's programs.


def is_available() -> bool:
    """Whether PATH leads to macOS's own programs, which share a folder. Nothing is started."""
    sw_vers, osascript = shutil.which("sw_vers"), shutil.which("osascript")
    if not sw_vers or not osascript:
        return False
    return os.path.dirname(sw_vers) == os.path.dirname(osascript)


def macos_build() -> str:
    """Such as "24G90". It changes with every update."""
    return run("sw_vers", "-buildVersion").stdout.strip()


def _is_on_battery() -> bool:
    """A Mac that does not say is taken to be on battery."""
    try:
        return "'AC Power'" not in run("pmset", "-g", "batt").stdout
    except ReaderFailed:
        return True


def run(
    program: str,
    *arguments: str,
    seconds: float = _SECONDS_FOR_A_QUESTION,
    in_background: bool = False,
) -> subprocess.CompletedProcess[str]:
    """At the lowest priority, for `seconds` of processor time.

    `in_background` also keeps it to the efficiency cores, on a Mac that has them.
    """
    command = ["nice", "-n", "19", program, *arguments]
    if in_background and os.access(_TASKPOLICY, os.X_OK):
        command = [_TASKPOLICY, "-b", *command]
    limited = ["/bin/sh", "-c", _LIMITED, "sh", str(math.ceil(seconds)), *command]
    patience = seconds * _PATIENCE
    try:
        done = run_program(limited, seconds=patience)
    except subprocess.TimeoutExpired:
        raise ReaderSilent(f"{program} did not answer in {patience:g} seconds") from None
    except OSError as error:
        raise ReaderFailed(f"{program} could not be started: {error.strerror}") from None
    if done.returncode == -signal.SIGXCPU:
        raise ReaderFailed(f"{program} used more than {seconds:g} seconds of processor time")
    if done.returncode:
        printed = one_line(done.stderr)[-_LONGEST_CAUSE:]
        raise ReaderFailed(f"{program} failed with status {done.returncode}", printed=printed)
    return done


def compile_script(path: Path, output: Path) -> str:
    """What the compiler objects to, if anything."""
    arguments = ["-l", "JavaScript", "-o", str(output), str(path)]
    try:
        run("osacompile", *arguments)
    except ReaderFailed as failure:
        return str(failure)
    return ""
