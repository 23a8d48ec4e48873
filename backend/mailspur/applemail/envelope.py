"""The Envelope Index, Mail's own database: which columns it has, and the queries that read it."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from typing import Any, NamedTuple

from mailspur.applemail.layout import ROWS_PER_BLOCK

REQUIRED_COLUMNS = {
    "messages": "message_id sender subject date_sent date_received mailbox flags read flagged deleted size",
    "mailboxes": "url source total_count deleted_count",
    "labels": "message_id mailbox_id",
    "subjects": "subject",
    "addresses": "address comment",
    "recipients": "message address type position",
    "attachments": "message attachment_id name",
}
# Columns of `messages` that come and go between versions of macOS. A missing one reads as NULL.
_OPTIONAL_COLUMNS = "subject_prefix conversation_id list_id_hash unsubscribe_type automated_conversation"


class Row(NamedTuple):
    """One row of `messages`, with its text looked up."""

    row: int
    id_hash: int
    message_id: str
    mailbox: int
    subject: str
    sender_name: str
    sender_address: str
    date_sent: int
    date_received: int
    read: int
    flagged: int
    flags: int
    size: int
    conversation: int
    bulk: int


class Rows(NamedTuple):
    """Some rows of `messages`, and by row what other tables hold for them."""

    messages: list[Row]
    labels: dict[int, list[tuple[int]]]
    recipients: dict[int, list[tuple[int, str, str]]]
    attachments: dict[int, list[tuple[str, str]]]


class Envelope:
    """Queries fitted to the columns that one Mac has."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        present = {
            f"{table}.{column}"
            for table in (*REQUIRED_COLUMNS, "message_global_data")
            for (column,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
        }
        required = [f"{table}.{name}" for table, names in REQUIRED_COLUMNS.items() for name in names.split()]
        self.missing = [name for name in required if name not in present]
        self.has_message_ids = {"messages.global_message_id", "message_global_data.message_id_header"} <= present
        header = "(SELECT message_id_header FROM message_global_data WHERE ROWID = m.global_message_id)"
        self._header = header if self.has_message_ids else "NULL"
        self._optional = {
            name: f"m.{name}" if f"messages.{name}" in present else "NULL" for name in _OPTIONAL_COLUMNS.split()
        }

    def rows(self, connection: sqlite3.Connection, which: str) -> Rows:
        """The live rows whose number satisfies `which`, as made by `in_block` or `among`."""
        optional = self._optional
        messages = f"""
            SELECT m.ROWID, coalesce(m.message_id, 0), coalesce({self._header}, ''),
                   m.mailbox, coalesce({optional["subject_prefix"]} || ' ', '') || coalesce(s.subject, ''),
                   coalesce(a.comment, ''), coalesce(a.address, ''),
                   CAST(coalesce(m.date_sent, 0) AS INTEGER), CAST(coalesce(m.date_received, 0) AS INTEGER),
                   m.read, m.flagged, m.flags, coalesce(m.size, 0), coalesce({optional["conversation_id"]}, 0),
                   coalesce({optional["list_id_hash"]}, 0) <> 0 OR coalesce({optional["unsubscribe_type"]}, 0) > 0
                       OR {optional["automated_conversation"]} IS 2
            FROM messages m
            LEFT JOIN subjects s ON s.ROWID = m.subject
            LEFT JOIN addresses a ON a.ROWID = m.sender
            WHERE m.ROWID {which} AND NOT +m.deleted
        """
        labels = f"SELECT message_id, mailbox_id FROM labels WHERE message_id {which}"
        recipients = f"""
            SELECT r.message, r.type, coalesce(a.comment, ''), coalesce(a.address, '')
            FROM recipients r JOIN addresses a ON a.ROWID = r.address
            WHERE r.message {which} ORDER BY r.message, r.position
        """
        attachments = f"""
            SELECT message, CAST(coalesce(attachment_id, '') AS TEXT), CAST(name AS TEXT) FROM attachments
            WHERE message {which} AND name <> '' ORDER BY message, attachment_id
        """
        return Rows(
            list(map(Row._make, connection.execute(messages))),
            *(_by_row(connection.execute(query)) for query in (labels, recipients, attachments)),
        )

    def summarize(self, connection: sqlite3.Connection, block: int) -> tuple[list[int], list[object]]:
        """The mailboxes that hold a block's rows, and a summary that changes when any of those rows does."""
        which = in_block(block)
        columns = ["m.ROWID", *(f"m.{name}" for name in REQUIRED_COLUMNS["messages"].split())]
        lists = ", ".join(f"group_concat({column})" for column in (*columns, *self._optional.values()))
        mailboxes, *summary = connection.execute(
            f"""
            SELECT group_concat(DISTINCT m.mailbox), {lists}, count({self._header}),
                   (SELECT group_concat(message_id) || group_concat(mailbox_id) FROM labels
                    WHERE message_id {which}),
                   (SELECT group_concat(address) || group_concat(type) FROM recipients WHERE message {which}),
                   (SELECT group_concat(name) || total(attachment_id) FROM attachments WHERE message {which})
            FROM messages m WHERE m.ROWID {which}
            """
        ).fetchone()
        return [int(row) for row in (mailboxes or "").split(",") if row], summary


def in_block(block: int) -> str:
    return f"BETWEEN {block * ROWS_PER_BLOCK} AND {(block + 1) * ROWS_PER_BLOCK - 1}"


def among(rows: list[int]) -> str:
    return f"IN ({','.join(map(str, rows))})"


def blocks(connection: sqlite3.Connection) -> list[int]:
    """Every block that has a row, found by jumping from one to the next."""
    query = """
        WITH RECURSIVE blocks(number) AS (
            SELECT min(ROWID) / :size FROM messages
            UNION ALL
            SELECT (SELECT min(ROWID) / :size FROM messages WHERE ROWID >= (number + 1) * :size)
            FROM blocks WHERE number NOT NULL
        )
        SELECT number FROM blocks WHERE number NOT NULL
    """
    return [number for (number,) in connection.execute(query, {"size": ROWS_PER_BLOCK})]


def newest(connection: sqlite3.Connection, limit: int) -> list[int]:
    query = "SELECT ROWID FROM messages ORDER BY date_received DESC LIMIT ?"
    return [row for (row,) in connection.execute(query, (limit,))]


def _by_row(cursor: sqlite3.Cursor) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for values in cursor:
        grouped[values[0]].append(values[1:])
    return grouped
