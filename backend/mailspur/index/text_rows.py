"""The rows that a message has in the full-text tables."""

from __future__ import annotations

import sqlite3
from collections import defaultdict

from mailspur.index.entry import SearchableText
from mailspur.index.schema import FILE_SHIFT, MARK, TEXT_TABLES
from mailspur.index.statements import Row


class TextRows:
    """Rows gathered for many messages, to be inserted together."""

    def __init__(self) -> None:
        self._tables: defaultdict[str, dict[int, Row]] = defaultdict(dict)  # Rows by rowid.

    def add_headers(self, seq: int, text: SearchableText) -> None:
        """The rows that do not depend on what is inside attachments."""
        row = {"subject": text.subject, "sender": text.sender, "filenames": text.filenames}
        self._tables["header_text"][seq] = row
        if text.unquoted:
            self._tables["reply_text"][seq] = {"body": text.unquoted}

    def add_contents(self, seq: int, text: SearchableText, documents: list[str]) -> None:
        """A row for the message and one for each attachment, whose texts are `documents`."""
        shared = {
            "subject": text.subject,
            "sender": text.sender,
            "direct": text.to,
            "copied": text.cc,
            "blind": text.bcc,
        }
        self._tables["message_text"][seq] = {
            **shared,
            "body": text.body,
            "documents": f" {MARK} ".join(document for document in documents if document),
            "filenames": text.filenames,
        }
        for position, (name, document) in enumerate(zip(text.filenames.split(MARK), documents)):
            row = {**shared, "body": MARK, "documents": document, "filenames": name + MARK}
            self._tables["file_text"][(seq << FILE_SHIFT) + position] = row

    def insert(self, db: sqlite3.Connection, *, in_place_of: TextRows | None = None) -> None:
        """Rows to replace must be exactly those that were inserted, or FTS5 corrupts its index."""
        for table, rows in self._tables.items():
            columns, _ = TEXT_TABLES[table]
            query = f"""INSERT INTO {table} ({table}, rowid, {", ".join(columns)})
                VALUES (:command, :rowid, {", ".join(f":{column}" for column in columns)})"""
            commands: list[Row] = []
            # In order, as FTS5 writes out a segment whenever a rowid is lower than the one before.
            for rowid in sorted(rows):
                if in_place_of:
                    old = in_place_of._tables[table][rowid]
                    commands.append({"command": "delete", "rowid": rowid, **old})
                commands.append({"command": None, "rowid": rowid, **rows[rowid]})
            db.executemany(query, commands)
