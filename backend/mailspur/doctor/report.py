"""The report for a public bug tracker: numbers, and words that Mailspur itself knows.

No text from the Mac gets in unless it is a version number, or is on a list below. So it never has
a check's detail or an error's text, which can hold any word of the user's.
"""

from __future__ import annotations

import os
import platform
import re
import sqlite3
import sys

from mailspur import __version__, settings
from mailspur.applemail.store import Store
from mailspur.doctor.findings import Finding, PublicLines
from mailspur.index.schema import FORMAT
from mailspur.sync.status import Counts
from mailspur.text.display import count

_VERSIONS, _CHECKS, _INDEX, _STORE = "Versions", "Checks", "Index", "Mail’s store"
_VARIABLES_OF_VERSIONS = {settings.ALFRED: "alfred_version", settings.RAYCAST: "RAYCAST_VERSION"}

_NUMBER = re.compile(r"[0-9]{1,6}(\.[0-9]{1,6}){0,3}")
_MACOS_BUILD = re.compile(r"[0-9]{2}[A-Z][0-9]{1,5}[a-z]?")
# As seen in Mail's database on macOS 12 to 27. A plug-in or its user may have added others, under
# any name, so those are only counted.
_KNOWN_TABLES = """
    addresses attachments conversation_id_message_id conversations ews_folders labels mailboxes
    message_global_data message_references messages properties recipients searchable_messages
    senders server_labels server_messages sqlite_sequence subjects summaries
"""
_KNOWN_COLUMNS = """
    ROWID address address_id alleged_change_identifier attachment_id automated_conversation
    brand_indicator bucket category_is_temporary category_model_version change_identifier color
    comment contact_identifier conversation_id date_last_viewed date_received date_sent deleted
    deleted_count display_date document_id download_state draft due_by flag_color flagged flags
    folder_id follow_up_end_date follow_up_jsonstringformodelevaluationforsuggestions
    follow_up_start_date forwarded fuzzy_ancestor generated_summary global_message_id is_originator
    is_urgent junk_level junk_level_set_by_user key label list_id_hash mailbox mailbox_id message
    message_body_indexed message_id message_id_header model_analytics model_category
    model_high_impact model_subcategory name position read read_later_date redirected reference
    reindex_type remote_id remote_mailbox replied root_status searchable_message send_later_date
    sender seq sequence_identifier server_message size snippet source subject subject_prefix summary
    sync_key sync_state total_count transaction_id type unread_count
    unread_count_adjusted_for_duplicates unseen_count unsubscribe_type urgent url user_initiated
    validation_state value
"""


def assemble(checks: list[Finding], learnt: list[PublicLines]) -> str:
    sections = {
        _VERSIONS: _own_versions(),
        _CHECKS: [_verdict(check) for check in checks],
        _INDEX: [],
        _STORE: [],
    }
    for each in learnt:
        sections[each.section] += each.lines
    return "\n\n".join(
        "\n  ".join([title, *(lines or ["Not read"])]) for title, lines in sections.items()
    )


def of_macos(version: str, build: str) -> PublicLines:
    return PublicLines(_VERSIONS, [f"macOS: {_safe(version)} ({_safe(build, _MACOS_BUILD)})"])


def of_mail(version: object, build: object) -> PublicLines:
    return PublicLines(_VERSIONS, [f"Mail: {_safe(version)} ({_safe(build)})"])


def of_index(counts: Counts) -> PublicLines:
    facts = (counts.of_messages(), counts.of_attachments())
    return PublicLines(_INDEX, [f"Format: {FORMAT}", *map(str, facts)])


def of_store(store: Store, *, accounts: int, messages: int) -> PublicLines:
    with store.database.snapshot() as connection:
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
        names = {name for (name,) in connection.execute(query)}
        columns = {
            table: [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            for table in sorted(names.intersection(_KNOWN_TABLES.split()))
        }
        minor_version = None
        if {"key", "value"}.issubset(columns.get("properties", [])):
            query = "SELECT max(value) FROM properties WHERE key = 'minor_version'"
            (minor_version,) = connection.execute(query).fetchone()
    lines = [
        f"Folder: V{_safe(store.folder.name.removeprefix('V'))}",
        f"Minor version: {_safe(minor_version)}",
        f"Accounts: {accounts:,}",
        f"Mailboxes: {len(store.mailboxes):,}",
        f"Messages: {messages:,}",
        f"Missing columns: {', '.join(store.envelope.missing) or 'none'}",
        *(_table(name, columns[name]) for name in columns),
        f"Other tables: {len(names) - len(columns):,}",
    ]
    return PublicLines(_STORE, lines)


def _own_versions() -> list[str]:
    name = settings.launcher()
    if name in _VARIABLES_OF_VERSIONS:
        launcher = f"{name} {_safe(os.getenv(_VARIABLES_OF_VERSIONS[name]))}"
    else:
        launcher = "another" if name else "none"
    return [
        f"Mailspur: {__version__}",
        f"Launcher: {launcher}",
        f"Python: {platform.python_version()}",
        f"Bytecode: {'in a cache' if sys.pycache_prefix else 'beside its source'}",
        f"SQLite: {sqlite3.sqlite_version}",
    ]


def _verdict(check: Finding) -> str:
    """Names and codes are constants of Mailspur's."""
    line = f"{check.status:<5} {check.name}"
    return f"{line} ({check.code})" if check.code else line


def _table(name: str, columns: list[str]) -> str:
    listed = [column for column in columns if column in _KNOWN_COLUMNS.split()]
    if others := len(columns) - len(listed):
        listed.append(count(others, "other column"))
    return f"Table {name}: {', '.join(listed)}"


def _safe(value: object, shape: re.Pattern[str] = _NUMBER) -> str:
    return str(value) if shape.fullmatch(str(value)) else "unknown"
