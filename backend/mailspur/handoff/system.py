"""The one place that starts macOS's programs. Scripts are constant; values travel as arguments."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from mailspur import settings
from mailspur.display import one_line
from mailspur.errors import MailspurError

SCRIPTS = Path(__file__).parent / "scripts"
FULL_DISK_ACCESS_PANE = "x-apple.systempreferences:com.apple.preference.security?Privacy_AllFiles"

# Longer than the scripts' own timeout, and than a first-time permission prompt usually waits.
_SECONDS = 150
# osascript would take a first value that starts with a dash for an option.
_FIRST_ARGUMENT = "mailspur"
_PRIVACY = "System Settings ▸ Privacy & Security"

_TIMED_OUT = (
    "timeout",
    "Mail did not answer in time, and may still do what was asked.",
    "Look at Mail, and answer any dialog, before trying again.",
)
_GONE = ("gone", "Mail no longer has this message there.", "Search again in a moment.")
_NOT_RUNNING = ("mail_not_running", "Mail is not running, or has just quit.", "Open Mail, then try again.")
_NO_ACCESSIBILITY = (
    "no_accessibility",
    "{app} may not use Mail’s menus.",
    f"Turn on {{app}} in {_PRIVACY} ▸ Accessibility (Device Control and Data Access on macOS 27).",
)
_FAILURES = {
    -1743: (
        "no_automation",
        "{app} may not control Mail or System Events.",
        f"Allow both under {{app}} in {_PRIVACY} ▸ Automation.",
    ),
    -1712: _TIMED_OUT,
    -600: _NOT_RUNNING,
    -609: _NOT_RUNNING,
    -25211: _NO_ACCESSIBILITY,
    1002: _NO_ACCESSIBILITY,
    -128: ("cancelled", "It was cancelled in Mail.", "Try again if you did not mean to."),
    -2741: ("script_error", "This Mac cannot compile a script.", "Run `mailspur doctor` and report what it says."),
    # Numbers from 9001 are raised by our own scripts.
    9001: _GONE,
    9002: ("unsure_window", "Mail’s windows were not as expected.", "Close other compose windows and dialogs."),
    9003: ("no_menu_item", "Mail’s menus have no such item.", "`mailspur doctor --menu` lists their titles."),
    9004: ("attachment_failed", "Mail did not take every file. Nothing was sent.", "Close its window and try again."),
    9005: ("not_as_reviewed", "Mail’s message differs from the draft. Nothing was sent.", "Check it in Mail."),
    9006: ("not_sent", "Mail declined to send the message.", "Check it in Mail."),
}
# "No such object" and "bad index" mean something different to each script.
_NOT_FOUND = {"message": _GONE, "send-again": _NO_ACCESSIBILITY, "permissions": _NO_ACCESSIBILITY}


def run_script(name: str, *values: str) -> str:
    done = _run("osascript", str(SCRIPTS / f"{name}.applescript"), _FIRST_ARGUMENT, *values)
    if done.returncode == 0:
        return done.stdout.removesuffix("\n")
    # The text is localised and can echo the user's own, so only the trailing number is trusted.
    trailing = re.search(r"\((-?\d+)\)\s*\Z", done.stderr)
    number = int(trailing[1]) if trailing else 0
    failure = _NOT_FOUND.get(name) if number in (-1728, -1719) else _FAILURES.get(number)
    if failure is None:
        cause = one_line(done.stderr).partition("error: ")[2] or one_line(done.stderr)
        raise MailspurError("mail_failed", f"Mail refused: {cause}", "Restart Mail, or do it in Mail itself.")
    code, message, hint = (text.format(app=settings.responsible_app()) for text in failure)
    raise MailspurError(code, message[0].upper() + message[1:], hint)


def compile_script(path: Path, output: Path) -> str:
    """What the compiler objects to, if anything. It neither starts Mail nor asks for a permission."""
    done = _run("osacompile", "-o", str(output), str(path))
    return one_line(done.stderr) if done.returncode else ""


def open_item(target: str, *options: str) -> None:
    """Open a URL or an absolute path, as a double click would."""
    done = _run("open", *options, target)
    if done.returncode:
        raise MailspurError(
            "open_failed", f"macOS could not open it: {one_line(done.stderr)}", "Check that its app is installed."
        )


def _run(program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "LC_ALL": "en_US.UTF-8"},
            timeout=_SECONDS,
            check=False,
        )
    except FileNotFoundError:
        raise MailspurError("not_macos", f"`{program}` was not found.", "This needs a Mac.") from None
    except subprocess.TimeoutExpired:
        raise MailspurError(*_TIMED_OUT) from None
