"""Driving other apps, by `osascript` and `open`. Scripts are constant, and values are arguments."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from mailspur import settings
from mailspur.errors import (
    MailboxUnreachableError,
    MailNotRunningError,
    MailspurError,
    MessageGoneError,
    NotMacOSError,
)
from mailspur.system.subprocesses import run_program
from mailspur.text.display import one_line

SCRIPTS = Path(__file__).parent / "scripts"
_PRIVACY_PANE = "x-apple.systempreferences:com.apple.preference.security?Privacy"
FULL_DISK_ACCESS_PANE = f"{_PRIVACY_PANE}_AllFiles"
AUTOMATION_PANE = f"{_PRIVACY_PANE}_Automation"
ACCESSIBILITY_PANE = f"{_PRIVACY_PANE}_Accessibility"
FILES_AND_FOLDERS_PANE = f"{_PRIVACY_PANE}_FilesAndFolders"

# Longer than the scripts' own timeout, and than a first-time permission prompt usually waits.
_SECONDS = 150
# osascript would take a first value that starts with a dash for an option.
_FIRST_ARGUMENT = "mailspur"
_PRIVACY = "System Settings ▸ Privacy & Security"
_TIMED_OUT = -1712
# "No such object" and "bad index" mean something different to each script.
_NOT_FOUND = (-1728, -1719)
_NOT_FOUND_MEANS = {"message": 9001, "send-again": 9002, "permissions": -25211}


def run_script(name: str, *values: str, more_seconds: int = 0) -> str:
    script = str(SCRIPTS / f"{name}.applescript")
    done = _run("osascript", script, _FIRST_ARGUMENT, *values, seconds=_SECONDS + more_seconds)
    if done.returncode == 0:
        return done.stdout.removesuffix("\n")
    # The text is localised and can echo the user's own, so only the trailing number is trusted.
    trailing = re.search(r"\((-?\d+)\)\s*\Z", done.stderr)
    text = done.stderr.partition("error: ")[2] or done.stderr
    raise script_failure(name, int(trailing[1]) if trailing else 0, text)


def script_failure(name: str, number: int, text: str) -> MailspurError:
    if number in _NOT_FOUND:
        number = _NOT_FOUND_MEANS.get(name, number)
    hint = "Restart Mail, or do it in Mail itself."
    refusal = MailspurError("mail_failed", f"Mail refused: {one_line(text)}", hint)
    return failures().get(number, refusal)


def compile_script(path: Path, output: Path) -> str:
    """What the compiler objects to, if anything. It neither starts Mail nor needs a permission."""
    done = _run("osacompile", "-o", str(output), str(path))
    return one_line(done.stderr) if done.returncode else ""


def open_item(target: str, *options: str) -> None:
    """Open a URL or an absolute path, as a double click would."""
    done = _run("open", *options, target)
    if done.returncode:
        raise MailspurError(
            "open_failed",
            f"macOS could not open it: {one_line(done.stderr)}",
            "Check that its app is installed.",
        )


def failures() -> dict[int, MailspurError]:
    """What the error numbers of a script mean. Those from 9001 are raised by our own scripts."""
    app = settings.responsible_app()
    app_as_subject = app[0].upper() + app[1:]
    not_running = MailNotRunningError(
        "Mail is not running, or has just quit.", "Open Mail, then try again."
    )
    no_accessibility = MailspurError(
        "no_accessibility",
        f"{app_as_subject} may not use Mail’s menus.",
        f"Turn on {app} in {_PRIVACY} ▸ Accessibility "
        "(Device Control and Data Access on macOS 27).",
    )
    return {
        -128: MailspurError(
            "cancelled", "It was canceled in Mail.", "Try again if you did not mean to."
        ),
        -600: not_running,
        -609: not_running,
        _TIMED_OUT: MailspurError(
            "timeout",
            "Mail did not answer in time, and may still do what was asked.",
            "Look at Mail, and answer any dialog, before trying again.",
        ),
        -1743: MailspurError(
            "no_automation",
            f"{app_as_subject} may not control Mail or System Events.",
            f"Allow both under {app} in {_PRIVACY} ▸ Automation.",
        ),
        -2741: MailspurError(
            "script_error",
            "This Mac cannot compile a script.",
            f"{settings.how_to(row='Check This Mac', command='doctor')} and report what it says.",
        ),
        -25211: no_accessibility,
        1002: no_accessibility,
        9001: MessageGoneError(
            "Mail no longer has this message there.", "Search again in a moment."
        ),
        9002: MailspurError(
            "unsure_window",
            "Mail’s windows were not as expected.",
            "Close other compose windows and dialogs.",
        ),
        9003: MailspurError(
            "no_menu_item",
            "Mail’s menus have no such item.",
            f"{settings.how_to(row='Check This Mac', command='doctor --menu')} "
            "to list their titles.",
        ),
        9007: MailboxUnreachableError(
            "Mail does not let a script reach that mailbox.",
            "Check that its account is enabled, or do it in Mail itself.",
        ),
        9008: MailspurError(
            "already_open",
            "A message with this subject is already being written.",
            "Finish or close that one first.",
        ),
    }


def _run(
    program: str, *arguments: str, seconds: int = _SECONDS
) -> subprocess.CompletedProcess[str]:
    try:
        return run_program([program, *arguments], seconds=seconds)
    except FileNotFoundError:
        raise NotMacOSError(f"`{program}` was not found.", "This needs a Mac.") from None
    except subprocess.TimeoutExpired:
        raise failures()[_TIMED_OUT] from None
