"""Adding the text of attachments to messages that are already in the index."""

from __future__ import annotations

import sqlite3

from mailspur.applemail.content import read_content
from mailspur.applemail.mime import Unreadable
from mailspur.index.entry import AttachmentText, Entry, ReadAttachments, WatchedPath
from mailspur.index.schema import FILE_SHIFT
from mailspur.index.statements import OF_MESSAGE, READ_AGAIN
from mailspur.index.text_rows import TextRows
from mailspur.model import FileState
from mailspur.system.contents import content_digest


def add(db: sqlite3.Connection, batch: list[ReadAttachments]) -> set[int]:
    """Returns the `seq` of each message that was left out because it has changed meanwhile."""
    changed = set()
    old_rows, new_rows = TextRows(), TextRows()
    for message in batch:
        seq, entry = message.seq, message.entry
        if not _still_waits(db, seq, entry):
            changed.add(seq)
            db.execute(f"{READ_AGAIN} FROM details WHERE seq = ?", (seq,))
            continue
        documents = record(db, seq, entry, message.texts)
        if any(documents):
            old_rows.add_contents(seq, entry.text, [""] * len(documents))
            new_rows.add_contents(seq, entry.text, documents)
    # `_still_waits` has shown that these are the very rows that were inserted. So FTS5 can delete
    # them, and no tombstone is needed.
    new_rows.insert(db, in_place_of=old_rows)
    return changed


def record(
    db: sqlite3.Connection, seq: int, entry: Entry, texts: list[AttachmentText]
) -> list[str]:
    """Note what came of each attachment. Returns a text for each, in order."""
    documents = [""] * len(entry.attachments)
    for position, read in enumerate(texts[: len(documents)]):
        documents[position] = read.text
        db.execute(
            "UPDATE attachments SET state = ?, digest = ? WHERE file = ?",
            (read.state.value, read.digest, (seq << FILE_SHIFT) + position),
        )
    for file in damaged_separate_files(db, seq, entry):
        db.execute(
            "INSERT OR REPLACE INTO awaited VALUES (?, ?, ?)",
            (entry.id, file.path, file.changed_at),
        )
    return documents


def damaged_separate_files(db: sqlite3.Connection, seq: int, entry: Entry) -> list[WatchedPath]:
    """Such a file may only be half downloaded, so it is watched, and read again if it changes."""
    query = f"SELECT file FROM attachments WHERE {OF_MESSAGE} AND state = '{FileState.DAMAGED}'"
    positions = [key - (seq << FILE_SHIFT) for (key,) in db.execute(query, {"seq": seq})]
    return [entry.separate_files[each] for each in positions if each in entry.separate_files]


def has_other_files(db: sqlite3.Connection, seq: int, entry: Entry) -> bool:
    """Whether the copy that now stands for the message holds other bytes than were read."""
    query = f"SELECT part, digest FROM attachments WHERE {OF_MESSAGE} AND digest NOT NULL"
    digests = dict(db.execute(query, {"seq": seq}))
    if not digests:
        return False
    try:
        files = [each for each in read_content(entry.lead.file).attachments if each.part in digests]
        return any(content_digest(file.chunks()) != digests[file.part] for file in files)
    except (OSError, Unreadable):  # Mail has changed it since the entry was made.
        return True


def _still_waits(db: sqlite3.Connection, seq: int, entry: Entry) -> bool:
    """Whether the index has this very text for the message, and not yet that of its attachments."""
    query = f"""
        SELECT 1 FROM details WHERE seq = :seq AND digest = :digest
        AND EXISTS (SELECT 1 FROM attachments WHERE {OF_MESSAGE} AND state = '{FileState.WAITING}')
    """
    return bool(db.execute(query, {"seq": seq, "digest": entry.text_digest}).fetchone())
