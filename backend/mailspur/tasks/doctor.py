"""Checking, on the user's own Mac, what Mailspur relies on."""

from __future__ import annotations

import os
import platform
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from mailspur import settings
from mailspur.applemail.checks import Check, Verdict
from mailspur.errors import MailspurError
from mailspur.handoff import system
from mailspur.index import schema
from mailspur.tasks.find import freshness
from mailspur.tasks.status import check_store

_OLDEST_SQLITE = (3, 39)


def diagnose() -> tuple[list[Check], list[str]]:
    """The checks, and Mail's menu items if they could be read."""
    checks = [Check("Python", "ok", f"{platform.python_version()} at {sys.executable}"), _sqlite(), _home()]
    checks += [*_store(), _index(), *_scripts()]
    try:
        menu = system.run_script("permissions").splitlines()
    except MailspurError as error:
        untested = error.code in ("not_macos", "mail_not_running")
        return [*checks, _problem("Automation and Accessibility", "warn", error, untested=untested)], []
    checks.append(Check("Automation and Accessibility", "ok", f"granted to {settings.responsible_app()}"))
    titles = {title.strip() for title in settings.SEND_AGAIN.text().split(",")}
    found = [item for item in menu if item.partition(" > ")[2] in titles]
    missing = f"not in the menus; find it with --menu and set {settings.SEND_AGAIN.name}"
    return [*checks, Check("Send Again", "ok" if found else "warn", found[0] if found else missing)], menu


def _problem(name: str, verdict: Verdict, error: MailspurError, *, untested: bool = False) -> Check:
    return Check(name, verdict, f"{'not tested. ' * untested}{error.message} {error.hint}")


def _sqlite() -> Check:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        return Check("SQLite", "fail", f"{sqlite3.sqlite_version} is older than 3.39; use another Python")
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(schema.creation_script())
    except sqlite3.Error as error:
        return Check("SQLite", "fail", f"{sqlite3.sqlite_version} cannot hold the index: {error}")
    return Check("SQLite", "ok", f"{sqlite3.sqlite_version}, with FTS5")


def _home() -> Check:
    try:
        tempfile.TemporaryFile(dir=settings.make_home()).close()
    except OSError as error:
        return Check("data folder", "fail", f"{settings.home()}: {error.strerror}")
    is_private = not os.stat(settings.home()).st_mode & 0o077
    return Check(
        "data folder", "ok" if is_private else "warn", settings.home() + " is open to others" * (not is_private)
    )


def _store() -> list[Check]:
    try:
        checks = check_store()
    except MailspurError as error:
        return [_problem("Full Disk Access" if error.code == "no_access" else "Mail’s store", "fail", error)]
    return [Check("Full Disk Access", "ok", f"{settings.MAIL_ROOT.path()} can be read"), *checks]


def _index() -> Check:
    try:
        notices = freshness().notices()
    except MailspurError as error:
        return _problem("index", "warn" if error.code == "no_index" else "fail", error)
    return Check("index", "warn", notices[0].message) if notices else Check("index", "ok", "up to date")


def _scripts() -> Iterator[Check]:
    if not shutil.which("osacompile"):
        yield Check("scripts", "warn", "not tested. Compiling them needs a Mac.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        for script in sorted(system.SCRIPTS.glob("*.applescript")):
            objection = system.compile_script(script, Path(scratch, f"{script.stem}.scpt"))
            yield Check(f"script {script.stem}", "fail" if objection else "ok", objection or "compiles")
