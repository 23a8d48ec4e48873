"""Probes of what Mailspur runs on: macOS, Python, SQLite, its settings, folder and readers."""

from __future__ import annotations

import importlib
import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from mailspur import settings
from mailspur.applemail.layout import read_plist
from mailspur.doctor import report
from mailspur.doctor.findings import REPORT_IT, Caution, Probing, needs_a_mac
from mailspur.documents import macos
from mailspur.documents.extract import LIBRARIES, Readers
from mailspur.documents.pieces import Source
from mailspur.errors import BadSettingError, MailspurError
from mailspur.handoff import file_copies
from mailspur.index import schema
from mailspur.sync import background
from mailspur.system.subprocesses import run_program

MAIL_INFO = Path("/System/Applications/Mail.app/Contents/Info.plist")
ZSH = "/bin/zsh"  # What Alfred runs, whatever PATH has.
SAMPLE = Path(__file__).parent / "samples/sample.pdf"
_OLDEST_SQLITE = (3, 39)
_SECONDS = 120  # Nothing waits that long for a probe, but a program that hangs must still end.
# The modules that workflow/client.zsh needs, and a connection to itself in the folder $1.
_USE_A_SOCKET = 'zmodload zsh/net/socket zsh/system && cd -q -- "$1" && zsocket -l s && zsocket s'


def versions() -> Probing:
    if not shutil.which("sw_vers"):
        raise needs_a_mac()
    system, build = macos.run("sw_vers", "-productVersion").stdout.strip(), macos.macos_build()
    yield report.of_macos(system, build)
    info = read_plist(MAIL_INFO)
    if not info:
        raise MailspurError("no_mail", f"Mail is not at {MAIL_INFO.parents[1]}.", REPORT_IT)
    mail = info.get("CFBundleShortVersionString", "unknown")
    yield report.of_mail(mail, info.get("CFBundleVersion"))
    yield f"macOS {system} ({build}), with Mail {mail}"


def python() -> Probing:
    run_like_a_sync(background.LOADING)
    loads = f"{platform.python_version()} at {sys.executable} loads Mailspur in the background"
    yield f"{loads}, with its bytecode in {sys.pycache_prefix}" if sys.pycache_prefix else loads


def run_like_a_sync(code: str) -> str:
    """What it prints, in a session of its own. No sync is started."""
    done = subprocess.run(
        background.python_command(f"import signal; signal.alarm({_SECONDS})\n{code}"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        check=False,
    )
    if done.returncode:
        raise BadSettingError(f"Python fails in the background: {_cause(done)}.", _another_python())
    return done.stdout.strip()


def sqlite() -> Probing:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        message = f"{sqlite3.sqlite_version} is older than 3.39."
        raise MailspurError("no_fts5", message, _another_python())
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(schema.creation_script())
    except sqlite3.Error as error:
        message = f"{sqlite3.sqlite_version} cannot hold the index: {error}."
        raise MailspurError("no_fts5", message, _another_python()) from None
    yield f"{sqlite3.sqlite_version}, with FTS5"


def valid_settings() -> Probing:
    try:
        for setting in settings.IN_LAUNCHERS:
            if isinstance(setting, settings.Switch):
                setting.is_on()
            elif isinstance(setting, settings.Minutes):
                setting.seconds()
            elif isinstance(setting, settings.Choice):
                setting.chosen()
    except BadSettingError as error:
        raise Caution.of(error) from None
    yield "all are understood"


def data_folder() -> Probing:
    home = settings.home()
    try:
        tempfile.TemporaryFile(dir=settings.make_home()).close()
    except OSError as error:
        hint = f"Check that the disk has room, or set {settings.HOME.called()} to another folder."
        raise BadSettingError(f"{home}: {error.strerror}.", hint) from None
    if os.stat(home).st_mode & 0o077:
        hint = "In Finder, choose Get Info on it, and give everyone but you No Access."
        raise Caution("open_to_others", f"{home} is open to others.", hint)
    yield f"{home} is writable, and closed to others"


def socket() -> Probing:
    """Whether zsh has what Alfred's keystrokes need to reach the resident process."""
    try:
        with tempfile.TemporaryDirectory(dir=settings.launcher_cache() or None) as folder:
            command = [ZSH, "--no-rcs", "-c", _USE_A_SOCKET, "zsh", folder]
            done = run_program(command, seconds=_SECONDS)
        cause = _cause(done) if done.returncode else ""
    except OSError as error:
        cause = str(error)
    if cause:
        hint = "Searching still works, though more slowly in Alfred."
        raise MailspurError("no_socket", f"It cannot be used: {cause}.", hint)
    yield "zsh can connect to a socket, as it does for Alfred"


def quarantine() -> Probing:
    """Marks a file of its own, and has macOS read the mark back."""
    if not shutil.which("xattr"):
        raise needs_a_mac()
    with tempfile.NamedTemporaryFile() as file:
        file_copies.quarantine(Path(file.name))
        done = run_program(["xattr", "-p", "com.apple.quarantine", file.name], seconds=_SECONDS)
    if ";Mailspur;" not in done.stdout:
        message = "Saved attachments would not be marked as coming from outside."
        raise MailspurError("no_quarantine", message, f"Open them with care. {REPORT_IT}")
    yield "saved attachments are marked as coming from outside"


def bundled_readers() -> Probing:
    """A PDF is read in a worker process, as in a sync."""
    hint = "Install Mailspur again. If that does not help, report this as a bug."
    try:
        for library in LIBRARIES:  # Pure Python, so what loads reads the same on any Mac.
            importlib.import_module(library)
        with Readers(1) as readers:
            sample = Source.of_bytes(SAMPLE.name, SAMPLE.read_bytes())
            ((_, read),) = readers.read(iter([(SAMPLE, sample)]))
    except ImportError as error:
        raise MailspurError("reader_failed", f"A reader does not load: {error}.", hint) from None
    if not all(word in read.text for word in macos.SAMPLE_WORDS):
        raise MailspurError("reader_failed", "The sample of a PDF was misread.", hint)
    yield "a worker process has read a PDF, and the other readers load"


def mac_reader(reader: macos.MacReader) -> Probing:
    if not macos.is_available():
        raise needs_a_mac()
    if not reader.is_switched_on():
        yield f"{reader.name} is not needed, since {settings.READ_SCANS.called()} is off"
    elif objection := reader.objection(retry=True):
        hint = f"Such files are found by name only. {REPORT_IT}"
        raise MailspurError("reader_failed", f"{reader.name} is left off: {objection}.", hint)
    else:
        yield f"{reader.name} has read its sample"


def _cause(failed: subprocess.CompletedProcess[str]) -> str:
    return failed.stderr.strip().rpartition("\n")[2] or f"status {failed.returncode}"


def _another_python() -> str:
    if not settings.in_launcher():
        return "Install Mailspur with another Python, such as that of python.org."
    return f"Install Python from python.org, and set {settings.PYTHON.called()} to its path."
