"""The two ways to write a message to the index: `put` and `move`.

A message has two halves. Its description (mailboxes, flags, people, thread) is in ordinary rows,
which are cheap to rewrite. Its text, with that of its attachments, is in full-text rows. FTS5
cannot change those without their old text, which we do not store. So a message whose text changes
takes a new `seq`, and a tombstone marks the rows under the old one for compaction.
"""

from __future__ import annotations

import sqlite3
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache

from mailspur import settings
from mailspur.index.entry import (
    AttachmentText,
    Entry,
    KnownCopy,
    ListedAttachment,
    Placement,
    SearchableText,
    place_key,
)
from mailspur.index.known_copies import KnownCopies
from mailspur.index.records import pack_recipients
from mailspur.index.schema import FIELD_SEPARATOR, FILE_SHIFT, MARK, files_of_seq
from mailspur.index.state import get_state, set_state
from mailspur.index.tallies import Tallies, person_words
from mailspur.model import FileState

_FILES_OF_SEQ = files_of_seq(":seq")
_IS_TAKEN = (
    "SELECT 1 FROM messages WHERE seq = ?1 UNION ALL SELECT 1 FROM tombstones WHERE seq = ?1"
)


class MessageWriter:
    """For one transaction, which `Writer.messages` begins and ends."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._known = KnownCopies(db)
        self._tallies = Tallies(db)
        self._furthest_shift = get_state(db, "furthest_shift", default=0)
        self._changed_rows: set[int] = set()  # Of Mail's database.
        self._places: set[frozenset[int]] = set()
        self._text_rows: defaultdict[str, dict[int, dict[str, str]]] = defaultdict(dict)
        # From a taken `seq` to a later one, with none free between them. Without these shortcuts,
        # each of many messages with the same date would step over all the others.
        self._shortcuts: dict[int, int] = {}

    def put(self, id: str, entry: Entry | None, texts: list[AttachmentText] | None = None) -> None:
        """Make `entry` the message that has this id, or with None remove that message.

        The attachment pass also gives `texts`, one for each attachment, having made sure that the
        entry's copies are those on record.
        """
        if texts is None:
            self._changed_rows |= self._known.record(id, entry.copies if entry else [])
            self._known.stop_watching(id)
        old = self._db.execute("SELECT seq, digest FROM details WHERE id = ?", (id,)).fetchone()
        if old:
            seq, digest = old
            self._replace(seq, digest, entry, texts)
        elif entry:
            self._insert(entry, texts)

    def move(self, id: str, copies: list[KnownCopy], placement: Placement) -> None:
        """Give a message other rows, mailboxes or flags. Its text is as it was."""
        self._changed_rows |= self._known.record(id, copies)
        self._known.cancel_reading_again(id)  # An earlier move may have taken one of its old rows.
        query = "SELECT seq, sent FROM details WHERE id = ?"
        seq, was_sent = self._db.execute(query, (id,)).fetchone()
        if placement.sent != was_sent:  # Sent mail counts for its people in another way.
            self._tallies.count_indexed(-1, seq)
            self._db.execute("UPDATE details SET sent = ? WHERE seq = ?", (placement.sent, seq))
            self._tallies.count_indexed(1, seq)
        self._db.execute(
            "UPDATE messages SET place = ?, unread = ?, flag = ?, discarded = ? WHERE seq = ?",
            (self._place(placement), placement.unread, placement.flag, placement.discarded, seq),
        )

    def flush_text(self) -> None:
        """Hand FTS5 the text gathered so far.

        It is gathered because FTS5 writes out a segment before many statements on other tables,
        and whenever a rowid is lower than the one before.
        """
        for table, rows in self._text_rows.items():
            for rowid in sorted(rows):
                self._insert_row(table, rowid=rowid, **rows[rowid])
        self._text_rows.clear()

    def finish(self) -> None:
        set_state(self._db, furthest_shift=self._furthest_shift)
        self._known.forget_fingerprints(self._changed_rows)
        self._db.executemany(
            "INSERT OR IGNORE INTO places VALUES (?, ?)",
            [(place_key(keys), key) for keys in self._places for key in keys],
        )
        self._tallies.save()
        self.flush_text()

    def _replace(
        self, seq: int, digest: int | None, entry: Entry | None, texts: list[AttachmentText] | None
    ) -> None:
        """Rewrite the ordinary rows under `seq`, and keep its full-text rows if they will do."""
        files = self._attachments(seq)
        self._remove_description(seq)
        if not entry:
            self._bury(seq, since=int(time.time()))
            return
        has_same_text = entry.text_digest == digest
        were_read = any(file.digest for file in files)
        if texts is None and has_same_text and _have_same_bytes(files, entry.attachments):
            self._describe(seq, entry, files, digest)
        elif texts is None and were_read and self._can_wait(seq, entry):
            # The old text stays, so that the words of its files are found until they are read
            # again. That it has no digest says that it is outdated.
            self._describe(seq, entry, _as_waiting(files), text_digest=None)
        elif texts is None or were_read or not has_same_text:
            self._bury(seq, since=int(time.time()))
            self._insert(entry, texts)
        elif any(each.text for each in texts):
            # The first reading of its files only adds words, so the old rows hold no deleted mail.
            self._bury(seq, since=None)
            self._insert(entry, texts)
        else:
            self._describe(seq, entry, _as_read(entry, texts), digest)

    def _can_wait(self, seq: int, entry: Entry) -> bool:
        """Whether an attachment pass will put the message, and its `seq` will do until then."""
        return (
            settings.INDEX_ATTACHMENTS.is_on()
            and any(file.state is FileState.WAITING for file in entry.attachments)
            and entry.date <= seq <= entry.date + self._furthest_shift
        )

    def _insert(self, entry: Entry, texts: list[AttachmentText] | None) -> None:
        seq = self._free_seq(entry.date)
        files = _as_read(entry, texts) if texts else _as_unread(entry)
        self._describe(seq, entry, files, entry.text_digest)
        documents = [each.text for each in texts] if texts else [""] * len(files)
        self._gather_text(seq, entry.text, documents)

    def _bury(self, seq: int, *, since: int | None) -> None:
        """A tombstone with no date makes no compaction due, and goes with the next one."""
        self._db.execute("INSERT INTO tombstones VALUES (?, ?)", (seq, since))

    def _free_seq(self, date: int) -> int:
        """The date in seconds, or the next number that is free.

        A counter in spare bits would make every full-text entry a byte longer.
        """
        seq, passed = date, []
        while seq in self._shortcuts or self._db.execute(_IS_TAKEN, (seq,)).fetchone():
            passed.append(seq)
            seq = self._shortcuts.get(seq, seq + 1)
        self._shortcuts.update(dict.fromkeys(passed, seq))
        self._furthest_shift = max(self._furthest_shift, seq - date)
        return seq

    # The full-text rows

    def _gather_text(self, seq: int, text: SearchableText, documents: list[str]) -> None:
        """`documents` has the text of each attachment."""
        rows = self._text_rows
        headers = {"subject": text.subject, "sender": text.sender}
        shared = {**headers, "direct": text.to, "copied": text.cc, "blind": text.bcc}
        rows["header_text"][seq] = {**headers, "filenames": text.filenames}
        rows["message_text"][seq] = {
            **shared,
            "body": text.body,
            "documents": f" {MARK} ".join(filter(None, documents)),
            "filenames": text.filenames,
        }
        if text.unquoted:
            rows["reply_text"][seq] = {"body": text.unquoted}
        for position, (name, document) in enumerate(zip(text.filenames.split(MARK), documents)):
            row = {**shared, "body": MARK, "documents": document, "filenames": name + MARK}
            rows["file_text"][(seq << FILE_SHIFT) + position] = row

    # The ordinary rows

    def _describe(
        self, seq: int, entry: Entry, files: list[ListedAttachment], text_digest: int | None
    ) -> None:
        """`files` and `text_digest` are those of the full-text rows under this `seq`."""
        placement, sender = entry.placement, entry.sender
        self._insert_row(
            "messages",
            seq=seq,
            date=entry.date,
            size=entry.size,
            place=self._place(placement),
            unread=placement.unread,
            flag=placement.flag,
            discarded=placement.discarded,
            has_files=bool(files),
            is_bulk=entry.is_bulk,
            has_links=entry.has_links,
            is_reply=bool(entry.text.unquoted),
            is_automatic=entry.is_automatic,
        )
        self._insert_row(
            "details",
            seq=seq,
            id=entry.id,
            id_hash=entry.id_hash,
            message_id=entry.message_id,
            subject=entry.subject,
            sender_name=sender.name,
            sender_address=sender.address,
            filenames=FIELD_SEPARATOR.join(file.name for file in files),
            topic=entry.topic,
            sender_words=person_words(sender.name, sender.address),
            file_words=" ".join(entry.text.filenames.split()),
            length=entry.body_length,
            sent=placement.sent,
            body=entry.body_state.value,
            digest=text_digest,
            recipients=pack_recipients(entry.recipients),
            submitter=entry.submitter,
        )
        for link in entry.thread_links:
            self._insert_row("links", link=link.digest, seq=seq, own=link.is_own_id)
        for position, file in enumerate(files):
            self._insert_row(
                "attachments",
                file=(seq << FILE_SHIFT) + position,
                part=file.part,
                name=file.name,
                size=file.size,
                state=file.state.value,
                digest=file.digest,
            )
        # A damaged file may only be half downloaded, so it is read again if it changes.
        damaged = [
            listed.own_file
            for file, listed in zip(files, entry.attachments)
            if file.state is FileState.DAMAGED and listed.own_file
        ]
        self._known.watch(entry.id, entry.awaited + damaged)
        self._tallies.count(1, sender, entry.recipients, sent=placement.sent, body=entry.body_state)

    def _remove_description(self, seq: int) -> None:
        self._tallies.count_indexed(-1, seq)
        for table in ("messages", "details", "links"):
            self._db.execute(f"DELETE FROM {table} WHERE seq = ?", (seq,))
        self._db.execute(f"DELETE FROM attachments WHERE {_FILES_OF_SEQ}", {"seq": seq})

    def _attachments(self, seq: int) -> list[ListedAttachment]:
        query = f"""SELECT part, name, size, state, digest FROM attachments
            WHERE {_FILES_OF_SEQ} ORDER BY file"""
        return [
            ListedAttachment(part, name, size, FileState(state), digest)
            for part, name, size, state, digest in self._db.execute(query, {"seq": seq})
        ]

    def _place(self, placement: Placement) -> int:
        self._places.add(placement.mailboxes)
        return place_key(placement.mailboxes)

    def _insert_row(self, table: str, /, **values: object) -> None:
        self._db.execute(_insertion(table, tuple(values)), tuple(values.values()))


def _have_same_bytes(indexed: list[ListedAttachment], listed: list[ListedAttachment]) -> bool:
    """The digest of a text covers the names and sizes of its files, but not what they hold."""
    return all(
        old.digest == new.digest
        for old, new in zip(indexed, listed)
        if old.digest or old.state is FileState.DAMAGED
    )


def _as_read(entry: Entry, texts: list[AttachmentText]) -> list[ListedAttachment]:
    return [
        replace(file, state=read.state, digest=read.digest)
        for file, read in zip(entry.attachments, texts)
    ]


def _as_unread(entry: Entry) -> list[ListedAttachment]:
    """In the index, a digest says that the file's text is there too."""
    return [replace(file, digest=None) for file in entry.attachments]


def _as_waiting(files: list[ListedAttachment]) -> list[ListedAttachment]:
    return [
        file if file.state is FileState.NOT_DOWNLOADED else replace(file, state=FileState.WAITING)
        for file in files
    ]


@cache
def _insertion(table: str, columns: tuple[str, ...]) -> str:
    placeholders = ", ".join("?" for _ in columns)
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({placeholders})"
