"""The Envelope Index, Mail's own database: which columns it has, and the queries that read it."""

from __future__ import annotations

import sqlite3
import zlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from mailspur.applemail.layout import ROWS_PER_BLOCK

_REQUIRED_COLUMNS = {
    "messages": (
        "message_id sender subject date_sent date_received mailbox flags read flagged deleted size"
    ),
    "mailboxes": "url source",
    "labels": "message_id mailbox_id",
    "subjects": "subject",
    "addresses": "address comment",
    "recipients": "message address type",
}
# Columns that come and go between versions of macOS, and that a search can do without.
_OPTIONAL_COLUMNS = {
    "messages": (
        "subject_prefix conversation_id list_id_hash unsubscribe_type automated_conversation "
        "global_message_id"
    ),
    "mailboxes": "total_count",
    "recipients": "position",
    "attachments": "message attachment_id name",
    "message_global_data": "message_id_header",
}
# What macOS 12 or an earlier one called these columns.
_OLDER_NAMES = {
    "recipients.message": "message_id",
    "recipients.address": "address_id",
    "attachments.message": "message_id",
}
# Without these no message has a place, so there is nothing to index even if the user insists.
_INDISPENSABLE = {"messages.mailbox", "mailboxes.url"}
_WITHOUT_ROWID = "labels"
_JOIN_GLOBAL_DATA = "LEFT JOIN message_global_data g ON g.ROWID = m.global_message_id"


@dataclass
class EnvelopeRow:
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
    from_a_list: int
    automated: int

    def listing(self) -> tuple[int | str, ...]:
        """All but where the message is and how it is flagged."""
        return (
            self.id_hash,
            self.message_id,
            self.subject,
            self.sender_name,
            self.sender_address,
            self.date_sent,
            self.date_received,
            self.size,
            self.conversation,
            self.from_a_list,
            self.automated,
        )


@dataclass
class EnvelopeRows:
    """Some rows of `messages`, and by row what other tables hold for them."""

    messages: list[EnvelopeRow]
    labels: dict[int, list[int]]
    # Plain tuples, since a scan only digests them.
    recipients: dict[int, list[tuple[int, str, str]]]  # Mail's number for the field, name, address.
    attachments: dict[int, list[tuple[str, str]]]  # Part, name.


class Envelope:
    """Queries fitted to the columns that one Mac has. A column that it lacks reads as NULL."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._absent: set[str] = set()
        stand_ins = []
        for table in {**_REQUIRED_COLUMNS, **_OPTIONAL_COLUMNS}:
            present = {
                name
                for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
            }
            if not present.issuperset(_columns(table)):
                stand_ins.append(self._stand_in(table, present))
        self._preamble = f"WITH {', '.join(stand_ins)} " if stand_ins else ""

        required = [
            f"{table}.{name}"
            for table, names in _REQUIRED_COLUMNS.items()
            for name in names.split()
        ]
        self.missing = [name for name in required if name in self._absent]
        self.is_readable = self._absent.isdisjoint(_INDISPENSABLE)
        self.has_counters = "mailboxes.total_count" not in self._absent
        self.has_message_ids = self._absent.isdisjoint(
            {"messages.global_message_id", "message_global_data.message_id_header"}
        )

    def select(self, connection: sqlite3.Connection, query: str) -> sqlite3.Cursor:
        """Run a query that is written for the newest shape of the database."""
        return connection.execute(self._preamble + query)

    def rows(self, connection: sqlite3.Connection, which: str) -> EnvelopeRows:
        """The live rows whose number satisfies `which`, as made by `in_block` or `among`."""
        # SQLite lets any column hold any type, and one odd row must not end a sync.
        messages = f"""
            SELECT m.ROWID, {_integer("m.message_id")}, {_text("g.message_id_header")}, m.mailbox,
                   coalesce(m.subject_prefix || ' ', '') || coalesce(s.subject, ''),
                   {_text("a.comment")}, {_text("a.address")},
                   {_integer("m.date_sent")}, {_integer("m.date_received")},
                   m.read, m.flagged, {_integer("m.flags")}, {_integer("m.size")},
                   {_integer("m.conversation_id")},
                   coalesce(m.list_id_hash, 0) <> 0 OR coalesce(m.unsubscribe_type, 0) > 0,
                   coalesce(m.automated_conversation, 0) > 0
            FROM messages m {_JOIN_GLOBAL_DATA}
            LEFT JOIN subjects s ON s.ROWID = m.subject
            LEFT JOIN addresses a ON a.ROWID = m.sender
            WHERE m.ROWID {which} AND NOT coalesce(m.deleted, 0) ORDER BY m.ROWID
        """
        labels = f"SELECT message_id, mailbox_id FROM labels WHERE message_id {which}"
        recipients = f"""
            SELECT r.message, r.type, {_text("a.comment")}, {_text("a.address")}
            FROM recipients r JOIN addresses a ON a.ROWID = r.address
            WHERE r.message {which} ORDER BY r.message, r.position
        """
        attachments = f"""
            SELECT message, {_text("attachment_id")}, {_text("name")} FROM attachments
            WHERE message {which} AND name <> '' ORDER BY message, attachment_id
        """
        labels_by_row = defaultdict(list)
        for row, mailbox in self.select(connection, labels):
            labels_by_row[row].append(mailbox)
        return EnvelopeRows(
            messages=[EnvelopeRow(*values) for values in self.select(connection, messages)],
            labels=labels_by_row,
            recipients=_by_row(self.select(connection, recipients)),
            attachments=_by_row(self.select(connection, attachments)),
        )

    def summarize(self, connection: sqlite3.Connection, block: int) -> tuple[list[int], list[int]]:
        """The mailboxes that hold a block's rows, and a summary that changes when any row does."""
        which = in_block(block)
        lists = [f"group_concat(m.{column})" for column in ("ROWID", *_columns("messages"))]
        lists += [
            f"""(SELECT group_concat(message_id) || group_concat(mailbox_id) FROM labels
                 WHERE message_id {which})""",
            f"""(SELECT group_concat(address) || group_concat(type) FROM recipients
                 WHERE message {which})""",
            f"""(SELECT group_concat(name) || total(attachment_id) FROM attachments
                 WHERE message {which})""",
        ]
        query = f"""
            SELECT group_concat(m.mailbox), count(g.message_id_header),
                   {", ".join(f"CAST({each} AS BLOB)" for each in lists)}
            FROM messages m {_JOIN_GLOBAL_DATA} WHERE m.ROWID {which}
        """
        mailboxes, message_ids, *summary = self.select(connection, query).fetchone()
        holders = {int(row) for row in set((mailboxes or "").split(",")) if row.isdecimal()}
        return sorted(holders), [message_ids, *(zlib.crc32(each or b"") for each in summary)]

    def newest(self, connection: sqlite3.Connection, limit: int) -> list[int]:
        query = f"SELECT ROWID FROM messages ORDER BY date_received DESC LIMIT {limit}"
        return [row for (row,) in self.select(connection, query)]

    def _stand_in(self, table: str, present: set[str]) -> str:
        """A table expression that stands for `table`, with every column that the queries name."""
        sources = {"ROWID": "ROWID" if present and table != _WITHOUT_ROWID else "NULL"}
        for column in _columns(table):
            older_name = _OLDER_NAMES.get(f"{table}.{column}", "")
            if column in present:
                sources[column] = column
            elif older_name in present:
                sources[column] = older_name
            else:
                sources[column] = "NULL"
                self._absent.add(f"{table}.{column}")
        rows = f"FROM main.{table}" if present else "WHERE 0"
        columns, values = ", ".join(sources), ", ".join(sources.values())
        return f"{table} ({columns}) AS NOT MATERIALIZED (SELECT {values} {rows})"


def _columns(table: str) -> list[str]:
    return _REQUIRED_COLUMNS.get(table, "").split() + _OPTIONAL_COLUMNS.get(table, "").split()


def _integer(column: str) -> str:
    return f"CAST(coalesce({column}, 0) AS INTEGER)"


def _text(column: str) -> str:
    return f"CAST(coalesce({column}, '') AS TEXT)"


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


def holders(connection: sqlite3.Connection, rows: list[int]) -> dict[int, int]:
    """The mailbox of each of these rows that exists, even if it is marked for removal."""
    return dict(
        connection.execute(f"SELECT ROWID, mailbox FROM messages WHERE ROWID {among(rows)}")
    )


def _by_row(cursor: sqlite3.Cursor) -> dict[int, list[Any]]:
    """The other columns, grouped by the first, which is a message's row."""
    grouped = defaultdict(list)
    for values in cursor:
        grouped[values[0]].append(values[1:])
    return grouped
