"""Starting `osascript` and `open`. Scripts are constant; values travel as arguments."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mailspur import settings
from mailspur.errors import (
    MailboxUnreachableError,
    MailNotRunningError,
    MailspurError,
    MessageGoneError,
    NotMacOSError,
)
from mailspur.system.programs import run_program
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


@dataclass(frozen=True)
class _Failure:
    """What an error number means.

    In its texts, `{app}` is the app that holds the permissions. In its hint, `{check}` and
    `{list_menus}` say how to check this Mac.
    """

    error_type: Callable[[str, str], MailspurError]
    message: str
    hint: str

    def error(self) -> MailspurError:
        app = settings.responsible_app()
        message = self.message.format(app=app)
        hint = self.hint.format(
            app=app,
            check=settings.how_to(row="Check This Mac", command="doctor"),
            list_menus=settings.how_to(row="Check This Mac", command="doctor --menu"),
        )
        return self.error_type(message[0].upper() + message[1:], hint)


def _coded(code: str) -> Callable[[str, str], MailspurError]:
    """For an error that no caller tells apart, and that so has no class."""
    return partial(MailspurError, code)


_TIMED_OUT = _Failure(
    _coded("timeout"),
    "Mail did not answer in time, and may still do what was asked.",
    "Look at Mail, and answer any dialog, before trying again.",
)
_GONE = _Failure(
    MessageGoneError, "Mail no longer has this message there.", "Search again in a moment."
)
_NOT_RUNNING = _Failure(
    MailNotRunningError,
    "Mail is not running, or has just quit.",
    "Open Mail, then try again.",
)
_NO_ACCESSIBILITY = _Failure(
    _coded("no_accessibility"),
    "{app} may not use Mail’s menus.",
    f"Turn on {{app}} in {_PRIVACY} ▸ Accessibility (Device Control and Data Access on macOS 27).",
)
_UNSURE_WINDOW = _Failure(
    _coded("unsure_window"),
    "Mail’s windows were not as expected.",
    "Close other compose windows and dialogs.",
)
_FAILURES = {
    -1743: _Failure(
        _coded("no_automation"),
        "{app} may not control Mail or System Events.",
        f"Allow both under {{app}} in {_PRIVACY} ▸ Automation.",
    ),
    -1712: _TIMED_OUT,
    -600: _NOT_RUNNING,
    -609: _NOT_RUNNING,
    -25211: _NO_ACCESSIBILITY,
    1002: _NO_ACCESSIBILITY,
    -128: _Failure(
        _coded("cancelled"), "It was canceled in Mail.", "Try again if you did not mean to."
    ),
    -2741: _Failure(
        _coded("script_error"),
        "This Mac cannot compile a script.",
        "{check} and report what it says.",
    ),
    # Numbers from 9001 are raised by our own scripts.
    9001: _GONE,
    9002: _UNSURE_WINDOW,
    9003: _Failure(
        _coded("no_menu_item"),
        "Mail’s menus have no such item.",
        "{list_menus} to list their titles.",
    ),
    9004: _Failure(
        _coded("attachment_failed"),
        "Mail did not take every file. Nothing was sent.",
        "Close its window and try again.",
    ),
    9005: _Failure(
        _coded("not_as_reviewed"),
        "Mail’s message differs from the draft. Nothing was sent.",
        "Check it in Mail.",
    ),
    9006: _Failure(_coded("not_sent"), "Mail declined to send the message.", "Check it in Mail."),
    9007: _Failure(
        MailboxUnreachableError,
        "Mail does not let a script reach that mailbox. Nothing was changed.",
        "Check that its account is enabled, or do it in Mail itself.",
    ),
    9008: _Failure(
        _coded("already_open"),
        "A message with this subject is already being written.",
        "Finish or close that one first.",
    ),
}
# "No such object" and "bad index" mean something different to each script.
_NOT_FOUND_NUMBERS = (-1728, -1719)
_NOT_FOUND = {"message": _GONE, "send-again": _UNSURE_WINDOW, "permissions": _NO_ACCESSIBILITY}


def run_script(name: str, *values: str) -> str:
    done = _run("osascript", str(SCRIPTS / f"{name}.applescript"), _FIRST_ARGUMENT, *values)
    if done.returncode == 0:
        return done.stdout.removesuffix("\n")
    # The text is localised and can echo the user's own, so only the trailing number is trusted.
    trailing = re.search(r"\((-?\d+)\)\s*\Z", done.stderr)
    number = int(trailing[1]) if trailing else 0
    failure = _NOT_FOUND.get(name) if number in _NOT_FOUND_NUMBERS else _FAILURES.get(number)
    if failure is None:
        cause = one_line(done.stderr).partition("error: ")[2] or one_line(done.stderr)
        raise MailspurError(
            "mail_failed", f"Mail refused: {cause}", "Restart Mail, or do it in Mail itself."
        )
    raise failure.error()


def compile_script(path: Path, output: Path) -> str:
    """What the compiler objects to, if anything.

    It neither starts Mail nor asks for a permission.
    """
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


def _run(program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        return run_program([program, *arguments], seconds=_SECONDS)
    except FileNotFoundError:
        raise NotMacOSError(f"`{program}` was not found.", "This needs a Mac.") from None
    except subprocess.TimeoutExpired:
        raise _TIMED_OUT.error() from None
