"""Starting the programs that read files. Scripts are constant; values travel as arguments."""

from __future__ import annotations

import math
import os
import shutil
import signal
import subprocess

from mailspur.system.programs import run_program
from mailspur.text.display import one_line

SECONDS_FOR_A_FILE = 120
_SECONDS_FOR_A_QUESTION = 10
_LONGEST_CAUSE = 200
_TASKPOLICY = "/usr/sbin/taskpolicy"
_LIMITED = 'ulimit -c 0; ulimit -S -t "$1"; shift; exec "$@"'
# A program that waits for one of macOS's services uses no processor time, so the clock must end it
# too, after this many times as long. That clock stands still while the Mac sleeps.
_PATIENCE = 5


class ReaderFailed(Exception):
    """A program gave no answer, which says nothing about the file that it was given."""

    def __init__(self, reason: str, *, printed: str = "") -> None:
        super().__init__(f"{reason}: {printed}" if printed else reason)
        self.reason = reason  # Fit for the log. What the program printed may quote the file.


class ReaderSilent(ReaderFailed):
    """It may only have been kept waiting by a busy Mac."""


def is_available() -> bool:
    """Whether PATH leads to macOS's own programs, which share a folder. Nothing is started."""
    sw_vers, osascript = shutil.which("sw_vers"), shutil.which("osascript")
    if not sw_vers or not osascript:
        return False
    return os.path.dirname(sw_vers) == os.path.dirname(osascript)


def macos_build() -> str:
    """Such as "24G90". It changes with every update."""
    return run("sw_vers", "-buildVersion").stdout.strip()


def is_on_battery() -> bool:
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
