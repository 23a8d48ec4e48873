"""The report for a public bug tracker.

It is made of facts that are known to be safe. It never has a check's detail or an error's text,
since those can hold any word of the user's.
"""

from __future__ import annotations

import os
import platform
import sqlite3
import sys
from collections.abc import Iterator, Mapping

from mailspur import __version__, settings
from mailspur.doctor.diagnosis import Diagnosis
from mailspur.doctor.facts import Facts, IndexFacts, StoreFacts, version
from mailspur.index.schema import FORMAT
from mailspur.model import BodyState, FileState
from mailspur.text.display import count

_VARIABLES_OF_VERSIONS = {"Alfred": "alfred_version", "Raycast": "RAYCAST_VERSION"}


def public_report(diagnosis: Diagnosis) -> str:
    sections = {
        "Versions": _versions(diagnosis.facts),
        "Checks": _verdicts(diagnosis),
        "Index": _index(diagnosis.facts.index),
        "Mail’s store": _store(diagnosis.facts.store),
    }
    return "\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items())


def _versions(facts: Facts) -> Iterator[str]:
    yield f"Mailspur: {__version__}"
    yield f"macOS: {facts.macos} ({facts.macos_build})"
    yield f"Mail: {facts.mail} ({facts.mail_build})"
    yield f"Launcher: {_launcher()}"
    yield f"Python: {platform.python_version()}"
    yield f"Bytecode: {'in a cache' if sys.pycache_prefix else 'beside its source'}"
    yield f"SQLite: {sqlite3.sqlite_version}"


def _launcher() -> str:
    name = settings.launcher()
    if name in _VARIABLES_OF_VERSIONS:
        return f"{name} {version(os.getenv(_VARIABLES_OF_VERSIONS[name]))}"
    return "another" if name else "none"


def _verdicts(diagnosis: Diagnosis) -> Iterator[str]:
    """Names and codes are constants of Mailspur's."""
    for check in diagnosis.checks:
        line = f"{check.status:<5} {check.name}"
        code = diagnosis.codes.get(check.name)
        yield f"{line} ({code})" if code else line


def _index(index: IndexFacts | None) -> Iterator[str]:
    if not index:
        yield "Not read"
        return
    yield f"Format: {FORMAT}"
    yield f"Messages: {index.messages:,}, {index.with_body:,} with their text"
    yield f"Without their text: {_by_state(index.without_body)}"
    yield f"Attachments: {_by_state(index.attachments)}"


def _by_state(counts: Mapping[BodyState, int] | Mapping[FileState, int]) -> str:
    return ", ".join(f"{number:,} {state}" for state, number in counts.items()) or "none"


def _store(store: StoreFacts | None) -> Iterator[str]:
    if not store:
        yield "Not read"
        return
    yield f"Folder: V{store.folder_number}"
    yield f"Minor version: {store.minor_version}"
    yield f"Accounts: {store.accounts:,}"
    yield f"Mailboxes: {store.mailboxes:,}"
    yield f"Messages: {store.messages:,}"
    yield f"Missing columns: {', '.join(store.missing) or 'none'}"
    for table in store.tables:
        others = [count(table.other_columns, "other column")] if table.other_columns else []
        yield f"Table {table.name}: {', '.join([*table.columns, *others])}"
    yield f"Other tables: {store.other_tables:,}"
