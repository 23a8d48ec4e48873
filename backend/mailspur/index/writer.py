"""The index, open for writing. Each of its methods that changes something is one transaction."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from mailspur import settings
from mailspur.index import storage
from mailspur.index.entry import AttachmentText
from mailspur.index.known_copies import KnownCopies
from mailspur.index.message_writer import MessageWriter
from mailspur.index.reader import listed
from mailspur.index.records import Mailbox
from mailspur.index.schema import FILE_SHIFT, files_of_seq
from mailspur.index.state import State, get_state, set_state
from mailspur.index.storage import transaction
from mailspur.index.tallies import SentMail
from mailspur.index.upkeep import Upkeep
from mailspur.model import FileState
from mailspur.system.places import reachable_index

# Has attachments read again. Their words stay meanwhile.
_WAIT_AGAIN = f"""UPDATE attachments SET state = '{FileState.WAITING}'
    WHERE state <> '{FileState.NOT_DOWNLOADED}'"""


@contextmanager
def open_writer() -> Iterator[Writer]:
    """The index, created or migrated if need be. The caller holds the write lock."""
    with storage.writable(reachable_index()) as db:
        yield Writer(db)


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.known = KnownCopies(db)
        self.upkeep = Upkeep(db)
        self.sent_mail = SentMail(db)
        self.was_interrupted = self.state.remaining > 0

    @property
    def state(self) -> State:
        return State.from_rows(self._db.execute("SELECT * FROM state"))

    @contextmanager
    def replacement(self) -> Iterator[Writer]:
        """An empty index that takes the place of this one only if the block succeeds."""
        with storage.replacement(self._db) as db:
            yield Writer(db)

    @contextmanager
    def messages(self) -> Iterator[MessageWriter]:
        """A transaction in which to `put` and `move` messages."""
        with transaction(self._db):
            messages = MessageWriter(self._db)
            yield messages
            messages.finish()

    # Around the message pass

    def overruled(self) -> str:
        """What `save_overruled` was last given, if anything."""
        return get_state(self._db, "overruled", default="")

    def save_overruled(self, overruled: str, *, doubt: str) -> None:
        """Remember what a forced sync went past. Searches show `doubt`."""
        with transaction(self._db):
            set_state(self._db, overruled=overruled, doubt=doubt)

    def note_readers(self, *, message_reader: int, file_reader: int) -> None:
        """Have what older readers read be read again. What they found is searchable meanwhile."""
        with transaction(self._db):
            if message_reader > get_state(self._db, "message_reader", default=0):
                self.known.read_again("true")
                set_state(self._db, message_reader=message_reader)
            if not settings.INDEX_ATTACHMENTS.is_on():
                # No attachment pass will come to replace the text that `put` left outdated.
                self.known.read_again("digest IS NULL")
            elif file_reader > get_state(self._db, "file_reader", default=0):
                self._db.execute(_WAIT_AGAIN)
                set_state(self._db, file_reader=file_reader)

    def save_user(self, accounts: Mapping[str, Sequence[str]], own: set[str]) -> None:
        with transaction(self._db):
            self.sent_mail.save_user(accounts, own)

    def begin_messages(self, count: int, *, database: str, mailboxes: list[Mailbox]) -> None:
        """Start a pass that will write `count` messages from Mail's `database`."""
        with transaction(self._db):
            self._db.executemany(
                """INSERT OR REPLACE INTO mailboxes
                   VALUES (:key, :account_id, :account, :path, :name, :role, :data_folder)""",
                map(vars, mailboxes),
            )
            set_state(self._db, database=database, remaining=count)

    def note_remaining(self, count: int) -> None:
        """As a part of the transaction that has written the others."""
        set_state(self._db, remaining=count)

    def finish_messages(
        self, *, fingerprint: str, block_fingerprints: dict[int, int], mailboxes: list[Mailbox]
    ) -> None:
        """Record that the index equals the store that had these fingerprints and mailboxes."""
        with transaction(self._db):
            self.known.save_fingerprints(block_fingerprints)
            self.known.forget_one_fingerprint()
            # The `+` hides the column's type, which would keep SQLite from using `by_place`.
            self._db.execute(
                """DELETE FROM places
                   WHERE NOT EXISTS (SELECT 1 FROM messages WHERE place = +places.place)"""
            )
            # A mailbox that Mail no longer has is kept for as long as a message is in it.
            self._db.execute(
                f"""DELETE FROM mailboxes WHERE mailbox NOT IN (SELECT mailbox FROM places)
                    AND mailbox NOT IN ({listed(mailbox.key for mailbox in mailboxes)})"""
            )
            set_state(self._db, fingerprint=fingerprint, synced_at=time.time(), remaining=0)

    # What macOS's readers made of files. They are slow, so it is kept, by each file's digest.

    def request_mac_reading(self, digest: bytes, reader: str) -> AttachmentText | None:
        """What the reader made of this file, or None if it has yet to read it, and is now due to.

        It is a part of the transaction that puts the file's message.
        """
        self._db.execute(
            "INSERT OR IGNORE INTO mac_readings VALUES (?, ?, NULL, 0, 0, '')", (digest, reader)
        )
        return self._mac_reading(digest, reader)

    def save_mac_reading(self, reader: str, digest: bytes, read: AttachmentText) -> None:
        """The messages that have this file then wait for the attachment pass."""
        query = """UPDATE mac_readings SET state = ?, text = ?, failures = 0, due_at = NULL
            WHERE digest = ? AND reader = ?"""
        with transaction(self._db):
            self._db.execute(query, (read.state, read.text, digest, reader))
            self._make_holders_wait(digest)

    def save_mac_failure(self, reader: str, digest: bytes, *, due_at: float) -> None:
        """What an earlier try found is kept."""
        query = """UPDATE mac_readings SET state = coalesce(state, ?), failures = failures + 1,
            due_at = ? WHERE digest = ? AND reader = ?"""
        with transaction(self._db):
            # After the first try, a failure changes nothing that the index says of the file.
            if not self._mac_reading(digest, reader):
                self._make_holders_wait(digest)
            self._db.execute(query, (FileState.DAMAGED, due_at, digest, reader))

    def _mac_reading(self, digest: bytes, reader: str) -> AttachmentText | None:
        query = """SELECT state, text FROM mac_readings
            WHERE digest = ? AND reader = ? AND state IS NOT NULL"""
        row = self._db.execute(query, (digest, reader)).fetchone()
        if not row:
            return None
        state, text = row
        return AttachmentText(FileState(state), text, digest)

    def _make_holders_wait(self, digest: bytes) -> None:
        query = f"SELECT DISTINCT file >> {FILE_SHIFT} FROM attachments WHERE digest = ?"
        holders = self._db.execute(query, (digest,)).fetchall()
        self._db.executemany(f"{_WAIT_AGAIN} AND {files_of_seq('?1')}", holders)
