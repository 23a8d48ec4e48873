"""Every change that a sync can make to the index. Each is one transaction."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from mailspur import settings
from mailspur.applemail.mailboxes import StoreMailbox
from mailspur.index import (
    attachment_texts,
    compaction,
    mac_readings,
    mailbox_rows,
    rereads,
    segments,
    storage,
)
from mailspur.index.entry import AttachmentText, ReadAttachments
from mailspur.index.ledger import Ledger
from mailspur.index.message_batch import MessageBatch
from mailspur.index.message_rows import ReadMessages
from mailspur.index.placement import Move, save_moves
from mailspur.index.sent_mail import SentMail
from mailspur.index.seqs import FreeSeqs
from mailspur.index.statements import get_state, set_state, transaction
from mailspur.system.places import reachable_index


@contextmanager
def open_writer() -> Iterator[Writer]:
    """The index, created or migrated if need be. The caller holds the write lock."""
    with storage.writable(reachable_index()) as db:
        yield Writer(db)


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._free_seqs = FreeSeqs(db)
        self.ledger = Ledger(db)
        self.was_interrupted = get_state(db, "remaining", default=0) > 0
        self.sent_mail = SentMail(db)

    @contextmanager
    def replacement(self) -> Iterator[Writer]:
        """An empty index that takes the place of this one only if the block succeeds."""
        with storage.replacement(self._db) as db:
            yield Writer(db)

    def message_count(self) -> int:
        return get_state(self._db, "messages", default=0)

    def body_count(self) -> int:
        return get_state(self._db, "with_body", default=0)

    def overruled(self) -> str:
        """What `save_overruled` was last given, if anything."""
        return get_state(self._db, "overruled", default="")

    def save_overruled(self, overruled: str, *, doubt: str) -> None:
        """Remember what a forced sync went past. Searches show `doubt`."""
        with transaction(self._db):
            set_state(self._db, overruled=overruled, doubt=doubt)

    def note_readers(self, *, message_reader: int) -> None:
        """Have what older readers read be read again."""
        with transaction(self._db):
            rereads.note_message_reader(self._db, message_reader)
            if settings.INDEX_ATTACHMENTS.is_on():
                rereads.note_document_readers(self._db)
            else:
                rereads.stop_waiting_for_attachments(self._db)

    def save_user(self, accounts: Mapping[str, Sequence[str]], own: set[str]) -> None:
        with transaction(self._db):
            self.sent_mail.save_user(accounts, own)

    def begin_messages(
        self, count: int, *, database: str, mailboxes: Iterable[StoreMailbox]
    ) -> None:
        """Start a pass that will write `count` messages from Mail's `database`."""
        with transaction(self._db):
            mailbox_rows.save(self._db, mailboxes)
            set_state(self._db, database=database, remaining=count)
        segments.prepare_for(self._db, count)

    def write_messages(self, batches: Iterable[ReadMessages]) -> None:
        with transaction(self._db):
            remaining = get_state(self._db, "remaining", default=0)
            written = MessageBatch(
                self._db, self._free_seqs, may_defer=settings.INDEX_ATTACHMENTS.is_on()
            )
            for batch in batches:
                for shared_id, entries in batch.known.items():
                    written.update(shared_id, entries)
                written.add(batch.new)
                written.write_text()
                remaining -= len(batch.ids)
            written.finish()
            set_state(self._db, remaining=remaining)

    def write_moves(
        self, moves: list[Move], *, mailboxes: Iterable[StoreMailbox], remaining: int
    ) -> None:
        with transaction(self._db):
            mailbox_rows.save(self._db, mailboxes)
            set_state(self._db, remaining=remaining)
            save_moves(self._db, moves)

    def finish_messages(
        self,
        *,
        fingerprint: str,
        block_fingerprints: dict[int, int],
        mailboxes: Iterable[StoreMailbox],
    ) -> None:
        """Record that the index equals the store that had these fingerprints and mailboxes."""
        with transaction(self._db):
            self.ledger.save_fingerprints(block_fingerprints)
            self.ledger.forget_one_fingerprint()
            mailbox_rows.drop_unused(self._db, mailboxes)
            set_state(self._db, fingerprint=fingerprint, synced_at=time.time(), remaining=0)

    def begin_attachments(self, count: int) -> None:
        segments.prepare_for(self._db, count)

    def write_attachments(self, batch: list[ReadAttachments]) -> set[int]:
        """Returns the `seq` of each message that was left out because it has changed meanwhile."""
        with transaction(self._db):
            first_read: list[ReadAttachments] = []
            read_again: list[ReadAttachments] = []
            for each in batch:
                if rereads.is_requested(self._db, each.seq):
                    read_again.append(each)
                else:
                    first_read.append(each)
            changed = attachment_texts.add(self._db, first_read)
            replaced = MessageBatch(self._db, self._free_seqs, may_defer=False)
            for each in read_again:
                if self.ledger.holds_exactly(each.entry):
                    replaced.replace_text(each)
                else:
                    changed.add(each.seq)
            replaced.finish()
            return changed

    def save_mac_reading(self, reader: str, version: int, read: AttachmentText) -> None:
        with transaction(self._db):
            mac_readings.save(self._db, reader, version, read)

    def save_mac_failure(self, reader: str, version: int, digest: bytes) -> None:
        with transaction(self._db):
            mac_readings.save_failure(self._db, reader, version, digest)

    def request_mac_rereads(self) -> None:
        with transaction(self._db):
            mac_readings.forget_deleted(self._db)  # Mail can be deleted while it is being read.
            mac_readings.request_rereads(self._db)

    def keep_segments_few(self) -> None:
        segments.keep_few(self._db)

    def merge_some(self) -> bool:
        """Returns whether there is more to merge."""
        return segments.merge_some(self._db)

    def compact(self, *, only_if_due: bool) -> None:
        if not only_if_due or compaction.is_due(self._db):
            mac_readings.forget_deleted(self._db)
            compaction.compact(self._db)
