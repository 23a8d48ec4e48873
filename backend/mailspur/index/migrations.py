"""Bringing an index of an older format up to this one, in place.

An index cannot be rebuilt once Mail's store is out of reach, so a step reads only the index.
Each step is one transaction that also sets the format's number: a process that is killed leaves
the index wholly in the format before the step, or wholly in the one after.

A step spells out its own SQL. The rest of the code follows the newest format, and a step must not.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from mailspur.index import conversations
from mailspur.index.schema import FORMAT


def _to_format_2(db: sqlite3.Connection) -> None:
    # A sync of version 1.0, killed after Mail had renumbered its rows, could leave a message with
    # no copy on record. No later sync would look at it. An awaited path that is empty makes one.
    marked = db.execute(
        """INSERT OR REPLACE INTO awaited SELECT id, '', 0 FROM details
           WHERE NOT EXISTS (SELECT 1 FROM copies WHERE copies.id = details.id)"""
    )
    if marked.rowcount:
        db.execute("DELETE FROM state WHERE name = 'fingerprint'")  # The index is then stale.

    # Searches filter on it, and `messages` is the table that they already read.
    db.execute("ALTER TABLE messages ADD COLUMN is_bulk")
    db.execute("UPDATE messages SET is_bulk = (SELECT bulk FROM details WHERE seq = messages.seq)")
    db.execute("ALTER TABLE details DROP COLUMN bulk")

    # Until a sync has read the messages again, only links that are spelled out are known.
    db.execute("ALTER TABLE messages ADD COLUMN has_links")
    db.execute(
        """UPDATE messages SET has_links = seq IN (
               SELECT rowid FROM message_text WHERE message_text MATCH 'body:(http OR https OR www)'
           )"""
    )
    db.execute("ALTER TABLE copies ADD COLUMN source")
    db.execute("ALTER TABLE copies ADD COLUMN checksum")
    db.execute("CREATE INDEX by_digest ON attachments (digest) WHERE digest NOT NULL")
    db.execute("CREATE TABLE rereads (seq INTEGER PRIMARY KEY)")
    db.execute(
        """CREATE TABLE mac_readings (
               digest, reader, version, state, is_news, pause, retry_at, text,
               PRIMARY KEY (digest, reader)
           )"""
    )


def _to_format_3(db: sqlite3.Connection) -> None:
    # All this comes from Mail's files, and is filled in when a sync reads the messages again.
    db.execute("DELETE FROM state WHERE name = 'fingerprint'")  # So the index is stale.
    db.execute("ALTER TABLE messages ADD COLUMN has_own_text")
    db.execute("ALTER TABLE messages ADD COLUMN is_automatic")
    db.execute("ALTER TABLE details ADD COLUMN submitter")
    db.execute(
        """CREATE VIRTUAL TABLE own_text
           USING fts5(body, content='', columnsize=0, tokenize='ascii', prefix='1 3')"""
    )
    db.execute("CREATE INDEX unread_files ON attachments (state) WHERE state <> 'indexed'")

    # Searches read these of many messages, and `messages` is the narrow table.
    db.execute("ALTER TABLE messages ADD COLUMN length")
    db.execute("ALTER TABLE messages ADD COLUMN is_newsletter")
    db.execute("ALTER TABLE messages ADD COLUMN is_from_a_person")
    db.execute(
        """UPDATE messages SET is_newsletter = false, is_from_a_person = NOT is_bulk,
           length = (SELECT length FROM details WHERE seq = messages.seq)"""
    )
    db.execute("ALTER TABLE details DROP COLUMN length")

    # Until then, each copy is as read as its message.
    db.execute("ALTER TABLE copies ADD COLUMN unread")
    db.execute(
        """UPDATE copies SET unread = id IN (
               SELECT id FROM messages JOIN details USING (seq) WHERE messages.unread
           )"""
    )

    # One number now stands for all readers of files. Without it, the next sync has every file read
    # again, which also sees to what `rereads` and `is_news` were holding.
    db.execute("DELETE FROM state WHERE name = 'document_readers'")
    db.execute("DROP TABLE rereads")
    db.execute("UPDATE details SET digest = NULL WHERE digest = 0")
    db.execute("CREATE INDEX outdated ON details (seq) WHERE digest IS NULL")
    db.execute("UPDATE state SET name = 'furthest_shift' WHERE name = 'spill'")

    # macOS's readers find more than they did, so each file is due once. Its words stay meanwhile.
    db.execute("ALTER TABLE mac_readings DROP COLUMN version")
    db.execute("ALTER TABLE mac_readings DROP COLUMN is_news")
    db.execute("ALTER TABLE mac_readings RENAME COLUMN pause TO failures")
    db.execute("ALTER TABLE mac_readings RENAME COLUMN retry_at TO due_at")
    db.execute("UPDATE mac_readings SET failures = 0, due_at = 0")
    db.execute("CREATE INDEX due ON mac_readings (reader, due_at) WHERE due_at NOT NULL")

    # Until a sync says otherwise, the user is whoever `people.written_to` was counted for, and it
    # is not known which account has which address.
    db.execute(
        "INSERT INTO state SELECT 'accounts', '? ' || value FROM state WHERE name = 'own_addresses'"
    )
    db.execute(
        """UPDATE state SET value = ltrim(replace(value, ' ', char(10)) || coalesce(
               (SELECT group_concat(char(10) || address, '') FROM people WHERE written_as), ''
           ), char(10)) WHERE name = 'own_addresses'"""
    )
    _add_conversations(db)
    _add_file_names(db)
    _make_one_slice(db)


def _add_conversations(db: sqlite3.Connection) -> None:
    """Each message starts by itself. `migrate` then puts them together."""
    db.execute("ALTER TABLE messages ADD COLUMN is_draft")
    db.execute("ALTER TABLE messages ADD COLUMN conversation INTEGER")
    db.execute(
        """UPDATE messages SET conversation = seq, is_draft = place IN (
               SELECT place FROM places JOIN mailboxes USING (mailbox) GROUP BY place
               HAVING max(role = 'drafts') AND NOT max(role IN ('sent', 'inbox'))
           )"""
    )
    db.execute("CREATE INDEX by_conversation ON messages (conversation)")
    db.execute(
        """CREATE TABLE conversations (
               conversation INTEGER PRIMARY KEY, last, size, latest, to_answer
           )"""
    )


def _add_file_names(db: sqlite3.Connection) -> None:
    db.execute(
        """CREATE VIRTUAL TABLE name_text
           USING fts5(filenames, content='', columnsize=0, tokenize='ascii', prefix='1 3')"""
    )
    named = db.execute("SELECT seq, file_words FROM details WHERE file_words <> '' ORDER BY seq")
    db.executemany(
        "INSERT INTO name_text (rowid, filenames) VALUES (?, ?)",
        (
            ((seq << 10) + position, f"{name} ¤")
            for seq, names in named
            for position, name in enumerate(names.split("¤")[:-1])
        ),
    )


def _make_one_slice(db: sqlite3.Connection) -> None:
    """Of the full-text tables as they are. A sync splits it later."""
    db.execute("CREATE TABLE slices (first INTEGER PRIMARY KEY, messages, unmerged)")
    db.execute("INSERT INTO slices SELECT 0, count(*), count(*) FROM messages")
    db.execute("DELETE FROM state WHERE name = 'merge'")
    settings = {"hashsize": 16_000_000, "automerge": 0, "crisismerge": 100, "usermerge": 4}
    for old in ("message_text", "header_text", "file_text", "name_text", "own_text"):
        new = f"{old}_0"
        db.execute(f"DROP TABLE IF EXISTS {old}_terms")
        db.execute(f"DROP TABLE IF EXISTS {old}_instances")
        db.execute(f"ALTER TABLE {old} RENAME TO {new}")
        db.execute(f"CREATE VIRTUAL TABLE {new}_terms USING fts5vocab({new}, row)")
        db.execute(f"CREATE VIRTUAL TABLE {new}_instances USING fts5vocab({new}, instance)")
        db.executemany(f"INSERT INTO {new} ({new}, rank) VALUES (?, ?)", settings.items())


# By the format that each leads to. A step uses `execute` alone, since `executescript` commits.
STEPS: dict[int, Callable[[sqlite3.Connection], None]] = {
    2: _to_format_2,
    3: _to_format_3,
}


def format_of(db: sqlite3.Connection) -> int:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    return int(version)


def is_outdated(version: int) -> bool:
    """Version 0 is a file in which no index has been created yet."""
    return 0 < version < FORMAT


def migrate(db: sqlite3.Connection) -> None:
    """Run the steps that an index lacks. The caller holds the write lock."""
    db.execute("PRAGMA secure_delete = ON")  # Freed pages must not keep the words of mail.
    while is_outdated(version := format_of(db)):
        with db:
            db.execute("BEGIN IMMEDIATE")
            STEPS[version + 1](db)
            if version + 1 == max(STEPS):  # What follows from other tables is left to today's code.
                conversations.settle_all(db)
            db.execute(f"PRAGMA user_version = {version + 1}")
