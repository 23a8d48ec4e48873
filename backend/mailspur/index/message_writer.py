"""The two ways to write a message to the index: `put` and `move`.

A message has two halves. Its description (mailboxes, flags, people, thread) is in ordinary rows,
which are cheap to rewrite. Its text, with that of its attachments, is in full-text rows. FTS5
cannot change those without their old text, which we do not store. So a message whose text changes
takes a new `seq`, and a tombstone marks the rows under the old one for compaction. The exception is
the first reading of its attachments, when the old text is at hand.
"""

from __future__ import annotations

import sqlite3
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from mailspur import settings
from mailspur.index.conversations import ConversationChanges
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
from mailspur.index.schema import FIELD_SEPARATOR, FILE_SHIFT, MARK, TEXT_TABLES, files_of_seq
from mailspur.index.slices import read_slices, slice_of
from mailspur.index.state import get_state, set_state
from mailspur.index.tallies import Tallies, person_words
from mailspur.model import FileState

_FILES_OF_SEQ = files_of_seq(":seq")
_IS_TAKEN = (
    "SELECT 1 FROM messages WHERE seq = ?1 UNION ALL SELECT 1 FROM tombstones WHERE seq = ?1"
)


class _TextRow(NamedTuple):
    kind: str
    rowid: int
    columns: dict[str, str]
    command: str | None = None  # Or "delete".


@dataclass
class _OldText:
    """What is known of the full-text rows that a message has when it is put again."""

    seq: int
    digest: int | None  # Of the message's own text in them. None if that is outdated.
    files: list[ListedAttachment]

    @property
    def has_files_read(self) -> bool:
        return any(file.digest for file in self.files)


class MessageWriter:
    """For one transaction, which `Writer.messages` begins and ends."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._known = KnownCopies(db)
        self._slices = read_slices(db)
        self._tallies = Tallies(db, self._slices)
        self._conversations = ConversationChanges(db)
        self._furthest_shift = get_state(db, "furthest_shift", default=0)
        self._changed_rows: set[int] = set()  # Of Mail's database.
        self._places: set[frozenset[int]] = set()
        self._text_rows: list[_TextRow] = []
        # From a taken `seq` to a later one, with none free between them. Without these shortcuts,
        # each of many messages with the same date would step over all the others.
        self._shortcuts: dict[int, int] = {}

    def put(self, id: str, entry: Entry | None, texts: list[AttachmentText] | None = None) -> None:
        """Make `entry` the message that has this id, or with None remove that message.

        A message with attachments is put twice: by the message pass, and then by the attachment
        pass, with one of `texts` for each. That pass has made sure that its copies are on record.
        """
        if texts is None:
            self._changed_rows |= self._known.record(id, entry.copies if entry else [])
            self._known.stop_watching(id)
        old = self._old_text(id)
        if not entry:
            if old:
                self._bury(old)
        elif not old:
            self._insert(entry, texts)
        elif texts is None:
            self._put_changed(old, entry)
        else:
            self._put_with_texts(old, entry, texts)

    def move(self, id: str, copies: list[KnownCopy], placement: Placement) -> None:
        """Give a message other rows, mailboxes or flags. Its text is as it was."""
        self._changed_rows |= self._known.record(id, copies)
        self._known.cancel_reading_again(id)  # An earlier move may have taken one of its old rows.
        query = "SELECT seq, sent, conversation FROM details JOIN messages USING (seq) WHERE id = ?"
        seq, was_sent, conversation = self._db.execute(query, (id,)).fetchone()
        self._conversations.change(conversation)
        if placement.sent != was_sent:  # Sent mail counts for its people in another way.
            self._tallies.count_indexed(-1, seq)
            self._db.execute("UPDATE details SET sent = ? WHERE seq = ?", (placement.sent, seq))
            self._tallies.count_indexed(1, seq)
        self._db.execute(
            """UPDATE messages SET place = :place, unread = :unread, flag = :flag,
               discarded = :discarded, is_draft = :is_draft WHERE seq = :seq""",
            placement._asdict() | {"place": self._place(placement), "seq": seq},
        )

    def flush_text(self) -> None:
        """Hand FTS5 the text gathered so far.

        It is gathered because FTS5 writes out a segment before many statements on other tables,
        and whenever a rowid is lower than the one before. The sort keeps a deletion before the row
        that takes its place.
        """
        for row in sorted(self._text_rows, key=lambda row: (row.kind, row.rowid)):
            _, shift = TEXT_TABLES[row.kind]
            table = slice_of(row.rowid >> shift, self._slices).table(row.kind)
            # FTS5 takes a command in the column that has the table's name.
            self._insert_row(table, rowid=row.rowid, **row.columns, **{table: row.command})
        self._text_rows.clear()

    def finish(self) -> None:
        set_state(self._db, furthest_shift=self._furthest_shift)
        self._known.forget_fingerprints(self._changed_rows)
        self._db.executemany(
            "INSERT OR IGNORE INTO places VALUES (?, ?)",
            [(place_key(keys), key) for keys in self._places for key in keys],
        )
        self._tallies.save()
        self._conversations.save()
        self.flush_text()

    # Whether the old full-text rows will do

    def _put_changed(self, old: _OldText, entry: Entry) -> None:
        if entry.text_digest == old.digest and _have_same_bytes(old.files, entry.attachments):
            self._remove_description(old.seq)
            self._describe(old.seq, entry, old.files, old.digest)
        elif old.has_files_read and self._can_wait(old.seq, entry):
            # The old text stays, so that the words of its files are found until they are read
            # again. That it has no digest says that it is outdated.
            self._remove_description(old.seq)
            self._describe(old.seq, entry, _as_waiting(old.files), text_digest=None)
        else:
            self._bury(old)
            self._insert(entry)

    def _put_with_texts(self, old: _OldText, entry: Entry, texts: list[AttachmentText]) -> None:
        if old.has_files_read or entry.text_digest != old.digest:
            self._bury(old)
            self._insert(entry, texts)
            return
        self._list_files(old.seq, entry, _as_read(entry, texts))
        if any(each.text for each in texts):
            self._tallies.count_written(old.seq)
            # FTS5 corrupts itself if told to delete anything but the very rows that it was given.
            # These are those: their digest is the same, and no file's text is in them.
            unread = _content_rows(old.seq, entry.text, [""] * len(texts))
            self._text_rows += [row._replace(command="delete") for row in unread]
            self._text_rows += _content_rows(old.seq, entry.text, [each.text for each in texts])

    def _can_wait(self, seq: int, entry: Entry) -> bool:
        """Whether an attachment pass will put the message, and its `seq` will do until then."""
        return (
            settings.INDEX_ATTACHMENTS.is_on()
            and any(file.state is FileState.WAITING for file in entry.attachments)
            and entry.date <= seq <= entry.date + self._furthest_shift
        )

    def _insert(self, entry: Entry, texts: list[AttachmentText] | None = None) -> None:
        """A whole message, under a new `seq`."""
        seq = self._free_seq(entry.date)
        files = _as_read(entry, texts) if texts else _as_unread(entry)
        self._describe(seq, entry, files, entry.text_digest)
        documents = [each.text for each in texts] if texts else [""] * len(files)
        self._text_rows += _content_rows(seq, entry.text, documents)
        self._text_rows += _other_rows(seq, entry.text)
        self._tallies.count_written(seq)

    def _bury(self, old: _OldText) -> None:
        self._remove_description(old.seq)
        self._db.execute("INSERT INTO tombstones VALUES (?, ?)", (old.seq, int(time.time())))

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
            has_own_text=bool(entry.text.own),
            is_automatic=entry.is_automatic,
            is_draft=placement.is_draft,
            conversation=seq,
            length=entry.body_length,
            is_newsletter=entry.is_newsletter,
            is_from_a_person=entry.is_from_a_person,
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
            sent=placement.sent,
            body=entry.body_state.value,
            digest=text_digest,
            recipients=pack_recipients(entry.recipients),
            submitter=entry.submitter,
        )
        self._conversations.add(seq, entry.thread_links)
        self._list_files(seq, entry, files)
        self._tallies.count(
            1, seq, sender, entry.recipients, sent=placement.sent, body=entry.body_state
        )

    def _list_files(self, seq: int, entry: Entry, files: list[ListedAttachment]) -> None:
        for position, file in enumerate(files):
            self._db.execute(
                "INSERT OR REPLACE INTO attachments VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (seq << FILE_SHIFT) + position,
                    file.part,
                    file.name,
                    file.size,
                    file.state.value,
                    file.digest,
                ),
            )
        # A damaged file may only be half downloaded, so it is read again if it changes.
        damaged = [
            listed.own_file
            for file, listed in zip(files, entry.attachments)
            if file.state is FileState.DAMAGED and listed.own_file
        ]
        self._known.watch(entry.id, entry.awaited + damaged)

    def _remove_description(self, seq: int) -> None:
        self._conversations.remove(seq)
        self._tallies.count_indexed(-1, seq)
        for table in ("messages", "details"):
            self._db.execute(f"DELETE FROM {table} WHERE seq = ?", (seq,))
        self._db.execute(f"DELETE FROM attachments WHERE {_FILES_OF_SEQ}", {"seq": seq})

    def _old_text(self, id: str) -> _OldText | None:
        """None if the index has no such message."""
        found = self._db.execute("SELECT seq, digest FROM details WHERE id = ?", (id,)).fetchone()
        if not found:
            return None
        seq, text_digest = found
        query = f"""SELECT part, name, size, state, digest FROM attachments
            WHERE {_FILES_OF_SEQ} ORDER BY file"""
        files = [
            ListedAttachment(part, name, size, FileState(state), digest)
            for part, name, size, state, digest in self._db.execute(query, {"seq": seq})
        ]
        return _OldText(seq, text_digest, files)

    def _place(self, placement: Placement) -> int:
        self._places.add(placement.mailboxes)
        return place_key(placement.mailboxes)

    def _insert_row(self, table: str, /, **values: object) -> None:
        self._db.execute(_insertion(table, tuple(values)), tuple(values.values()))


def _content_rows(seq: int, text: SearchableText, documents: list[str]) -> list[_TextRow]:
    """One for the message and one for each attachment, whose texts are `documents`."""
    shared = {
        "subject": text.subject,
        "sender": text.sender,
        "direct": text.to,
        "copied": text.cc,
        "blind": text.bcc,
    }
    joined = f" {MARK} ".join(filter(None, documents))
    whole = {**shared, "body": text.body, "documents": joined, "filenames": text.filenames}
    rows = [_TextRow("message_text", seq, whole)]
    for position, (name, document) in enumerate(zip(text.filenames.split(MARK), documents)):
        file = {**shared, "body": MARK, "documents": document, "filenames": name + MARK}
        rows.append(_TextRow("file_text", (seq << FILE_SHIFT) + position, file))
    return rows


def _other_rows(seq: int, text: SearchableText) -> list[_TextRow]:
    """Those that do not depend on what is inside attachments."""
    headers = {"subject": text.subject, "sender": text.sender, "filenames": text.filenames}
    rows = [_TextRow("header_text", seq, headers)]
    for position, name in enumerate(text.filenames.split(MARK)[:-1]):
        rows.append(
            _TextRow("name_text", (seq << FILE_SHIFT) + position, {"filenames": name + MARK})
        )
    if text.own:
        rows.append(_TextRow("own_text", seq, {"body": text.own}))
    return rows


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
