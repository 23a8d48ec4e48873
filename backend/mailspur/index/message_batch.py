"""Adding, changing and removing messages, many to a transaction."""

from __future__ import annotations

import sqlite3
import time
from dataclasses import replace

from mailspur.index import attachment_texts, rereads
from mailspur.index.entry import Entry, ListedAttachment, ReadAttachments
from mailspur.index.ledger import Ledger
from mailspur.index.message_rows import (
    NewMessage,
    attachment_rows,
    describe,
    insert_attachments,
    insert_descriptions,
)
from mailspur.index.seqs import FreeSeqs
from mailspur.index.statements import OF_MESSAGE, WITH_LOOKALIKES, get_state, set_state
from mailspur.index.tallies import Counted, Tallies
from mailspur.index.text_rows import TextRows
from mailspur.model import FileState


class MessageBatch:
    """Used inside one transaction: `add` or `update` messages, then `finish`.

    A message has two halves. Its description (mailboxes, flags, people, thread) is cheap, and is
    always written anew. Its text, which includes that of its attachments, is kept if unchanged.
    """

    def __init__(self, db: sqlite3.Connection, free_seqs: FreeSeqs, *, may_defer: bool) -> None:
        """With `may_defer`, new text can be left for the attachment pass to put in."""
        self._db = db
        self._may_defer = may_defer
        self._ledger = Ledger(db)
        self._free_seqs = free_seqs
        self._text_rows = TextRows()
        self._tallies = Tallies()
        self._changed_rows: set[int] = set()  # Of Mail's database.
        # The furthest that any message's `seq` is from its date.
        self._spill = get_state(db, "spill", default=0)

    def add(self, messages: list[NewMessage]) -> None:
        by_seq: dict[int, NewMessage] = {}
        for message in messages:
            seq = self._free_seqs.first_from(message.date, reserved=by_seq)
            by_seq[seq] = message
            self._add_text(seq, message, [""] * len(message.attachments))
            self._tallies.count(1, message.description.counted)
        insert_descriptions(self._db, {seq: each.description for seq, each in by_seq.items()})
        insert_attachments(self._db, {seq: each.attachments for seq, each in by_seq.items()})
        copies = [copy for message in messages for copy in message.copies]
        self._ledger.add_copies(copies)
        self._changed_rows.update(copy.row for copy in copies)

    def update(self, shared_id: str, entries: list[Entry]) -> None:
        """Make `entries` the only messages that have this id or are lookalikes of it."""
        query = f"SELECT id FROM details WHERE {WITH_LOOKALIKES}"
        indexed = {id for (id,) in self._db.execute(query, {"id": shared_id})}
        current = {entry.id: entry for entry in entries}
        # When lookalikes come or go, the shared id may pass from one to another.
        is_regrouped = indexed != current.keys()
        # A copy with no source is only being read again, by a newer reader.
        had_sources = any(copy.source for copy in self._ledger.copies([shared_id])[shared_id])
        for id in sorted(indexed | current.keys()):
            changed_rows = self._ledger.replace_copies(id, current.get(id))
            self._changed_rows |= changed_rows
            self._replace(
                id,
                current.get(id),
                may_be_another=is_regrouped and id == shared_id,
                copies_changed=had_sources and bool(changed_rows),
            )

    def replace_text(self, read: ReadAttachments) -> None:
        """Put in a message's text and that of its attachments together, in place of the old."""
        entry = read.entry
        # Not `read.seq`, which another sync may have given to another message since.
        query = "SELECT seq FROM details WHERE id = ?"
        (old_seq,) = self._db.execute(query, (entry.id,)).fetchone()
        self._remove_description(entry.id, old_seq)
        self._remove_text(old_seq)
        seq = self._free_seqs.first_from(entry.date)
        self._add_description(seq, entry)
        self._add_attachments(seq, entry)
        documents = attachment_texts.record(self._db, seq, entry, read.texts)
        self._add_text(seq, entry, documents)

    def write_text(self) -> None:
        """Hand FTS5 the text gathered so far.

        It is gathered because FTS5 writes out a segment before many statements on other tables.
        """
        self._text_rows.insert(self._db)
        self._text_rows = TextRows()

    def finish(self) -> None:
        set_state(self._db, spill=self._spill)
        self._ledger.forget_fingerprints(self._changed_rows)
        self._tallies.save(self._db)
        self.write_text()

    def _replace(
        self, id: str, entry: Entry | None, *, may_be_another: bool, copies_changed: bool
    ) -> None:
        indexed = self._db.execute("SELECT seq, digest FROM details WHERE id = ?", (id,)).fetchone()
        if indexed:
            seq, text_digest = indexed
            self._remove_description(id, seq)
            if (
                entry
                and entry.text_digest == text_digest
                and not self._files_may_differ(seq, entry, may_be_another=may_be_another)
                and not (copies_changed and attachment_texts.has_other_files(self._db, seq, entry))
            ):
                self._add_description(seq, entry)
                return
            if entry and self._should_defer(seq, entry):
                self._add_description(seq, self._with_outdated_text(seq, entry))
                rereads.request(self._db, seq)
                return
            self._remove_text(seq)
        if entry:
            seq = self._free_seqs.first_from(entry.date)
            self._add_attachments(seq, entry)
            self._add_text(seq, entry, [""] * len(entry.attachments))
            self._add_description(seq, entry)

    def _files_may_differ(self, seq: int, entry: Entry, *, may_be_another: bool) -> bool:
        """The digest of a text covers the names and sizes of its files, but not what they hold."""
        if may_be_another and entry.attachments:
            return True
        return bool(attachment_texts.damaged_separate_files(self._db, seq, entry))

    def _should_defer(self, seq: int, entry: Entry) -> bool:
        """Whether replacing the text now would lose that of attachments until they are read."""
        # A message's `seq` must not be before its date, nor further after it than the spill.
        if not self._may_defer or not entry.date <= seq <= entry.date + self._spill:
            return False
        if not any(each.state is FileState.WAITING for each in entry.attachments):
            return False
        query = f"SELECT 1 FROM attachments WHERE {OF_MESSAGE} AND digest NOT NULL"
        return bool(self._db.execute(query, {"seq": seq}).fetchone())

    def _with_outdated_text(self, seq: int, entry: Entry) -> Entry:
        """The entry, but with the attachments that the index has for it."""
        query = f"SELECT part, name, size, state FROM attachments WHERE {OF_MESSAGE} ORDER BY file"
        attachments = [
            ListedAttachment(part, name, size, FileState(state))
            for part, name, size, state in self._db.execute(query, {"seq": seq})
        ]
        return replace(entry, attachments=attachments, text_digest=rereads.OUTDATED_TEXT)

    def _add_text(self, seq: int, entry: Entry | NewMessage, documents: list[str]) -> None:
        self._spill = max(self._spill, seq - entry.date)
        self._text_rows.add_contents(seq, entry.text, documents)
        self._text_rows.add_headers(seq, entry.text)

    def _add_attachments(self, seq: int, entry: Entry) -> None:
        insert_attachments(self._db, {seq: attachment_rows(entry)})

    def _remove_text(self, seq: int) -> None:
        """FTS5 cannot delete a row without its text, which is gone.

        So the row stays, with no message to lead to, and a tombstone has compaction take it out.
        """
        self._db.execute("INSERT INTO tombstones VALUES (?, ?)", (seq, int(time.time())))
        self._db.execute(f"DELETE FROM attachments WHERE {OF_MESSAGE}", {"seq": seq})
        self._db.execute("DELETE FROM rereads WHERE seq = ?", (seq,))

    def _add_description(self, seq: int, entry: Entry) -> None:
        description = describe(entry)
        insert_descriptions(self._db, {seq: description})
        self._tallies.count(1, description.counted)

    def _remove_description(self, id: str, seq: int) -> None:
        self._tallies.count(-1, Counted.as_indexed(self._db, seq))
        for table in ("messages", "details", "links"):
            self._db.execute(f"DELETE FROM {table} WHERE seq = ?", (seq,))
        self._db.execute("DELETE FROM awaited WHERE id = ?", (id,))
