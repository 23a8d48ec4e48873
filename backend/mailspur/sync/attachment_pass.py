"""The second pass of a sync: the text inside attachments.

The message pass has left them `waiting`. Batch by batch, their messages are opened again, workers
read the files into a spool, and each message is put once more, now with the text of its files.
The write lock is taken only for that last step, so that new mail can be indexed meanwhile.
"""

from __future__ import annotations

import errno
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.documents import formats, limits, macos
from mailspur.documents.pieces import Source
from mailspur.index import backlog
from mailspur.index.entry import AttachmentText, Entry
from mailspur.index.reader import Index
from mailspur.index.writer import Writer, open_writer
from mailspur.mime.content import Attachment
from mailspur.model import FileState
from mailspur.sync.entries import best_reading, make_entry
from mailspur.sync.message_pass import Progress
from mailspur.system import locks
from mailspur.system.hashes import content_digest

_BATCH_SIZE = 2000
# A batch lasts as long as the pass has so far, within these bounds: each adds a full-text segment.
_SHORTEST_BATCH_SECONDS = 2
_LONGEST_BATCH_SECONDS = 30
_BATCH_CHARACTERS = 12_000_000
_MOST_WORKERS = 4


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
    _improve_slices(files_are_read=True)
    return work_remains


def _improve_slices(*, files_are_read: bool) -> None:
    """Step by step, so that new mail need not wait for them all."""
    has_changed = True
    while has_changed:
        with locks.hold("write"), open_writer() as index:
            has_changed = index.upkeep.improve(files_are_read=files_are_read)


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
        # The messages that are no longer as indexed, with their rows. The next sync sees to them.
        self._changed: dict[str, list[int]] = {}

    def run(self, progress: Progress) -> None:
        # The readers of documents are slow to import, and most syncs have no attachment to read.
        from mailspur.documents.extract import Readers

        total = backlog.waiting_attachments_now()
        with Readers(min(os.cpu_count() or 1, _MOST_WORKERS)) as readers, closing(self._spool):
            while waiting := self._next_batch():
                with Store(settings.MAIL_ROOT.path()) as store:
                    for key, read in readers.read(self._new_files(store, waiting)):
                        self._spool.set_text(key, read.state, read.text)
                while self._opened:
                    self._save_some()
                _improve_slices(files_are_read=False)
                progress("attachments", max(0, total - backlog.waiting_attachments_now()), total)
        if self._changed:  # A file that was rewritten in place changes no block's fingerprint.
            with locks.hold("write"), open_writer() as index:
                index.known.forget_fingerprints(chain(*self._changed.values()))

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
                self._changed[id] = list(signatures)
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
        with locks.hold("write"), open_writer() as index, index.messages() as messages:
            while self._opened and characters < _BATCH_CHARACTERS:
                message = self._opened.pop()
                entry, texts = message.entry, self._texts(index, message)
                is_unread = any(each.state is FileState.WAITING for each in texts)
                if is_unread or not index.known.holds_exactly(entry):
                    self._changed[entry.id] = [copy.row for copy in entry.copies]
                    continue
                messages.put(entry.id, entry, texts)
                characters += entry.body_length + sum(len(each.text) for each in texts)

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
            # What macOS has read joins the text of any inner files. If it has yet to, it is queued.
            for reader in macos.READERS:
                if not reader.takes(message.entry.attachments[at].name, read.state):
                    continue
                if further := index.request_mac_reading(keys[at].digest, reader.name):
                    text = f"{further.text} {read.text}".strip()
                    read = AttachmentText(further.state, text, further.digest)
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
        # That Mail has rewritten or moved the message since it was opened says nothing of the file.
        has_changed = error.errno in (errno.ESTALE, errno.ENOENT)
        return FileState.WAITING if has_changed else FileState.DAMAGED, False
    key = _FileKey(digest, formats.extension(attachment.name), attachment.charset or "")
    return key, formats.is_supported(attachment.name, first_chunk)
