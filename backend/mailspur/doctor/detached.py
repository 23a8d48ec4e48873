"""What a process can do that is started like a background sync. No sync is started."""

from __future__ import annotations

import platform
import subprocess
import sys

from mailspur import settings
from mailspur.doctor import mail_data
from mailspur.doctor.diagnosis import Diagnosis, another_python, not_tested
from mailspur.errors import MailspurError, NoAccessError
from mailspur.sync.background import LOADING, python_command

_READ_THE_STORE = """
from pathlib import Path
from mailspur import settings
from mailspur.applemail import access, layout
root = Path(settings.MAIL_ROOT.path())
try:
    (layout.live_folder(root) / access.DATABASE).open("rb").close()
except PermissionError:
    print("denied")
"""


def python(_: Diagnosis) -> str:
    _run(LOADING)
    loads = f"{platform.python_version()} at {sys.executable} loads Mailspur in the background"
    return f"{loads}, with its bytecode in {sys.pycache_prefix}" if sys.pycache_prefix else loads


def disk_access(_: Diagnosis) -> str:
    try:
        mail_data.require_access()
    except MailspurError:
        raise not_tested("Mail’s files must first be readable.") from None
    if _run(_READ_THE_STORE) == "denied":
        app = settings.responsible_app()
        raise NoAccessError(
            "Mail’s files cannot be read in the background, where they are indexed.",
            f"Turn {app} off and on again in System Settings ▸ Privacy & Security ▸ "
            "Full Disk Access, then quit it and open it again.",
        )
    return "a process started like a sync can read Mail’s files"


def _run(code: str) -> str:
    """In a session of its own, like a background sync."""
    done = subprocess.run(
        python_command(f"import signal; signal.alarm(120)\n{code}"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        check=False,
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        message = f"Python fails in the background: {cause}."
        raise MailspurError("bad_setting", message, another_python())
    return done.stdout.strip()
