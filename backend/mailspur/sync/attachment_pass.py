"""The second pass of a sync: the text inside attachments, read by us and then by macOS.

It takes the write lock only to save a batch, so that new mail can be indexed meanwhile.
"""

from __future__ import annotations

import errno
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.documents import formats, limits, macos
from mailspur.documents.macos import MacReader, ReaderFailed
from mailspur.documents.pieces import Source
from mailspur.index import backlog
from mailspur.index.backlog import DueFile
from mailspur.index.entry import AttachmentText, Entry
from mailspur.index.reader import Index
from mailspur.index.writer import Writer, open_writer
from mailspur.mime.content import Attachment
from mailspur.model import FileState
from mailspur.sync.entries import best_reading, make_entry
from mailspur.sync.message_pass import Progress, no_progress
from mailspur.system import locks, log
from mailspur.system.hashes import content_digest
from mailspur.system.pacing import pause_after

_BATCH_SIZE = 2000
# A batch lasts as long as the pass has so far, within these bounds: each adds a full-text segment.
_SHORTEST_BATCH_SECONDS = 2
_LONGEST_BATCH_SECONDS = 30
_BATCH_CHARACTERS = 8_000_000
_MOST_WORKERS = 4

MAC_SECONDS = 600  # After this macOS is given no other file. The next sync goes on.
_MAC_BATCH_SECONDS = 60
_FIRST_PAUSE = 3600  # Before macOS tries again a file on which it has failed.
_LONGEST_PAUSE = 30 * 86_400


def read_attachments(progress: Progress, *, wait: bool) -> bool:
    """Read every waiting attachment, newest first, also those of mail that arrives meanwhile.

    Unless told to `wait`, it leaves them to another sync that is reading them. Returns whether it
    has had to leave some unread.
    """
    work_remains = False
    if settings.INDEX_ATTACHMENTS.is_on() and backlog.waiting_attachments_now():
        with locks.hold("attachments", wait=wait) as held:
            if held:
                _Pass().run(progress)
                work_remains = backlog.waiting_attachments_now() > 0
    while _merge_some():
        pass
    return work_remains


def _merge_some() -> bool:
    """A step of the merge that either pass has put off. New mail need not wait for them all."""
    with locks.hold("write"), open_writer() as index:
        return index.segments.merge_some()


class _FileKey(NamedTuple):
    """Files with the same key have the same text, so only one of them need be read."""

    digest: bytes
    extension: str
    charset: str


@dataclass
class _OpenedMessage:
    """A message whose files have been handed to the workers."""

    entry: Entry
    # For each attachment, its key in the spool, or the state that says why it cannot be read.
    files: list[_FileKey | FileState]


class _Spool:
    """Where the text of each distinct file waits on its way into the index."""

    def __init__(self) -> None:
        # A database with no name ends with the process, and uses the disk rather than much memory.
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.execute("CREATE TABLE texts (key PRIMARY KEY, state, length, text)")

    def close(self) -> None:
        self._db.close()

    def add(self, key: _FileKey) -> bool:
        """Returns whether the file is new. It counts as unsupported until it is given a text."""
        query = "INSERT OR IGNORE INTO texts VALUES (?, ?, 0, '')"
        return self._db.execute(query, (repr(key), FileState.UNSUPPORTED)).rowcount > 0

    def set_text(self, key: _FileKey, state: FileState, text: str) -> None:
        query = "UPDATE texts SET state = ?, length = ?, text = ? WHERE key = ?"
        self._db.execute(query, (state, len(text), text, repr(key)))

    def length(self, key: _FileKey) -> int:
        query = "SELECT length FROM texts WHERE key = ?"
        return int(self._db.execute(query, (repr(key),)).fetchone()[0])

    def get(self, key: _FileKey) -> AttachmentText:
        query = "SELECT state, text FROM texts WHERE key = ?"
        state, text = self._db.execute(query, (repr(key),)).fetchone()
        return AttachmentText(FileState(state), text, key.digest)


class _Pass:
    """Works through the waiting messages, and reads each distinct file only once."""

    def __init__(self) -> None:
        self._spool = _Spool()
        self._started_at = time.monotonic()
        self._opened: list[_OpenedMessage] = []
        # The messages that are no longer as indexed. The next sync deals with them.
        self._changed: set[str] = set()
        self._changed_rows: list[int] = []  # Their rows in Mail's database, since the last save.

    def run(self, progress: Progress) -> None:
        # The readers of documents are slow to import, and most syncs have no attachment to read.
        from mailspur.documents.extract import Readers

        total = backlog.waiting_attachments_now()
        with locks.hold("write"), open_writer() as index:
            index.segments.prepare_for(total)
        with Readers(min(os.cpu_count() or 1, _MOST_WORKERS)) as readers, closing(self._spool):
            while waiting := self._next_batch():
                with Store(settings.MAIL_ROOT.path()) as store:
                    for key, read in readers.read(self._new_files(store, waiting)):
                        self._spool.set_text(key, read.state, read.text)
                while self._opened or self._changed_rows:
                    self._save_some()
                progress("attachments", max(0, total - backlog.waiting_attachments_now()), total)

    def _next_batch(self) -> dict[str, dict[int, int]]:
        with Index() as index:
            return backlog.waiting_messages(index, _BATCH_SIZE, skip=self._changed)

    def _new_files(
        self, store: Store, waiting: dict[str, dict[int, int]]
    ) -> Iterator[tuple[_FileKey, Source]]:
        """Open messages until the batch's time or room is used up, and yield their unseen files."""
        now = time.monotonic()
        so_far = now - self._started_at
        deadline = now + min(max(so_far, _SHORTEST_BATCH_SECONDS), _LONGEST_BATCH_SECONDS)
        characters = 0
        for id, signatures in waiting.items():
            copies = store.copies(list(signatures))
            is_as_indexed = copies and {copy.row: copy.signature() for copy in copies} == signatures
            reading = best_reading(store, copies) if is_as_indexed else None
            if not reading or not reading.content:
                self._changed.add(id)
                self._changed_rows += signatures
                continue
            entry = make_entry(id, copies, reading)
            files: list[_FileKey | FileState] = [listed.state for listed in entry.attachments]
            self._opened.append(_OpenedMessage(entry, files))
            for position, file in enumerate(reading.content.attachments[: len(files)]):
                key, is_supported = _survey(store, file)
                files[position] = key
                if isinstance(key, _FileKey) and self._spool.add(key) and is_supported:
                    yield key, Source(file.name, file.size, file.chunks, file.charset)
            characters += entry.text.characters
            if time.monotonic() > deadline or characters > _BATCH_CHARACTERS:
                return

    def _save_some(self) -> None:
        """Put as many of the opened messages as fit in one transaction."""
        characters = 0
        with locks.hold("write"), open_writer() as index:
            with index.messages() as messages:
                # A file that was rewritten in place changes no fingerprint.
                index.known.forget_fingerprints(self._changed_rows)
                self._changed_rows = []
                while self._opened and characters < _BATCH_CHARACTERS:
                    message = self._opened.pop()
                    entry, texts = message.entry, self._texts(index, message)
                    is_unread = any(each.state is FileState.WAITING for each in texts)
                    if is_unread or not index.known.holds_exactly(entry):
                        self._changed.add(entry.id)
                        continue
                    messages.put(entry.id, entry, texts)
                    characters += entry.body_length + sum(len(each.text) for each in texts)
            index.segments.keep_few()

    def _texts(self, index: Writer, message: _OpenedMessage) -> list[AttachmentText]:
        """A message's texts make one row, which is built in memory, and so share a limit.

        The shortest are served first, so that a large file costs its neighbours nothing.
        """
        files = message.files
        texts = {
            at: AttachmentText(file) for at, file in enumerate(files) if isinstance(file, FileState)
        }
        keys = {at: file for at, file in enumerate(files) if isinstance(file, _FileKey)}
        room = limits.MAX_MESSAGE_CHARACTERS - message.entry.body_length
        for at in sorted(keys, key=lambda at: self._spool.length(keys[at])):
            read = self._spool.get(keys[at])
            for reader in macos.READERS:
                if reader.takes(message.entry.attachments[at].name, read.state):
                    read = index.request_mac_reading(keys[at].digest, reader.name) or read
            if len(read.text) > room:
                whole_words, _, _ = read.text[:room].rpartition(" ")
                read = AttachmentText(FileState.TOO_LARGE, whole_words, read.digest)
            room -= len(read.text)
            texts[at] = read
        return [texts[at] for at in range(len(files))]


def _survey(store: Store, attachment: Attachment) -> tuple[_FileKey | FileState, bool]:
    """A file's key or the state that says why it has none, and whether we have a reader for it."""
    if attachment.source is None:
        return FileState.NOT_DOWNLOADED, False
    if attachment.size > limits.MAX_BYTES:
        return FileState.TOO_LARGE, False
    try:
        chunks = filter(None, attachment.chunks())
        first_chunk = next(chunks, b"")
        digest = content_digest(chain([first_chunk], chunks))
    except OSError as error:
        store.require_access()
        was_rewritten = error.errno == errno.ESTALE  # By Mail, since the message was opened.
        return FileState.WAITING if was_rewritten else FileState.DAMAGED, False
    key = _FileKey(digest, formats.extension(attachment.name), attachment.charset or "")
    return key, formats.is_supported(attachment.name, first_chunk)


# The last step: the files that only macOS can read


def read_with_macos(progress: Progress) -> None:
    """Read the files that the pass has met and left to macOS, and have the pass take them up."""
    readers = macos.switched_on()
    if not readers or not settings.INDEX_ATTACHMENTS.is_on():
        return
    deadline = time.monotonic() + MAC_SECONDS
    with locks.hold("mac-readers", wait=False) as held:
        if held:
            for reader in readers:
                _read_due_files(reader, deadline, progress)


def _read_due_files(reader: MacReader, deadline: float, progress: Progress) -> None:
    def takes(name: str) -> bool:
        return any(reader.takes(name, state) for state in FileState)

    def may_go_on() -> bool:
        return time.monotonic() < deadline and not reader.must_wait()

    with Index() as index:
        due = backlog.due_files(index, reader.name, takes)
    if not due or not may_go_on() or reader.objection():
        return
    # Readings are saved a batch at a time. So no attachment counts as waiting while a reader works,
    # and launchers have nothing to wait for.
    batch: dict[DueFile, AttachmentText | None] = {}
    saved_at = time.monotonic()
    for done, file in enumerate(due, start=1):
        if (data := _bytes_of(file)) is not None:
            batch[file] = _mac_reading(reader, file, data)
        progress(reader.purpose, done, len(due))
        if not may_go_on():
            break
        if time.monotonic() - saved_at > _MAC_BATCH_SECONDS:
            _save_mac_readings(reader, batch)
            batch, saved_at = {}, time.monotonic()
    _save_mac_readings(reader, batch)


def _mac_reading(reader: MacReader, file: DueFile, data: bytes) -> AttachmentText | None:
    """None if the reader fails."""
    from mailspur.documents.extract import folded  # Slow to import, and seldom needed.

    try:
        read = folded(reader.read(file.name, data))
    except ReaderFailed as failure:
        problem = f"{reader.name} could not read a file of message {file.message_id}"
        log.write(f"{problem}: {failure.reason}.")
        return None
    return AttachmentText(read.state, read.text, file.digest)


def _save_mac_readings(reader: MacReader, batch: dict[DueFile, AttachmentText | None]) -> None:
    with locks.hold("write"), open_writer() as index:
        for file, read in batch.items():
            if read:
                index.save_mac_reading(reader.name, file.digest, read)
            else:
                pause = pause_after(file.failures + 1, first=_FIRST_PAUSE, longest=_LONGEST_PAUSE)
                index.save_mac_failure(reader.name, file.digest, due_at=time.time() + pause)
    read_attachments(no_progress, wait=True)


def _bytes_of(file: DueFile) -> bytes | None:
    """None if Mail no longer has the file as it was indexed. The next sync deals with that."""
    with Index() as index:
        rows = list(backlog.signatures(index, file.message_id))
    with Store(settings.MAIL_ROOT.path()) as store:
        copies = store.copies(rows)
        content = best_reading(store, copies).content if copies else None
        for attachment in content.attachments if content else []:
            if attachment.name == file.name:
                with suppress(OSError):
                    data = attachment.read()
                    if content_digest([data]) == file.digest:
                        return data
    return None
