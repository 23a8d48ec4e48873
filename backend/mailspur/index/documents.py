"""The second pass of a sync: the text inside attachments. It takes the write lock only to save a batch."""

from __future__ import annotations

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from mailspur import disk, settings
from mailspur.applemail.content import Attachment
from mailspur.applemail.store import Store
from mailspur.documents import limits
from mailspur.documents.readers import Readers
from mailspur.index import segments, storage, writer
from mailspur.index.coverage import waiting_attachments
from mailspur.index.entries import Entry, best_reading, make_entry
from mailspur.index.reader import Index, index_path
from mailspur.index.schema import FILE_SHIFT
from mailspur.index.update import Progress

_BATCH_SIZE = 100
_BATCH_SECONDS = 2
_BATCH_CHARACTERS = 10_000_000
_MOST_WORKERS = 4


class _Read(NamedTuple):
    """A message whose files have been handed to the workers."""

    seq: int
    entry: Entry
    keys: list[tuple[bytes, str] | str]  # For each file, what its result is kept under, or its state.


def update_documents(progress: Progress) -> None:
    """Read every waiting attachment, newest first, those of mail that arrives meanwhile included."""
    total, processes = waiting_attachments(), min(os.cpu_count() or 1, _MOST_WORKERS)
    if total > segments.BULK:
        with disk.lock("write"), storage.writable(index_path()) as db:
            segments.begin_bulk(db)
    with closing(Readers(processes, folded=True)) as readers, closing(_Pass(readers)) as current:
        while current.next_batch():
            progress("attachments", max(0, total - waiting_attachments()), total)


class _Pass:
    def __init__(self, readers: Readers) -> None:
        self._readers = readers
        self._changed: set[int] = set()  # Messages that are no longer as indexed: the next sync's business.
        # A nameless database goes with the process, and spills to disk before it strains memory.
        self._results = sqlite3.connect("", isolation_level=None)
        self._results.execute("CREATE TABLE results (digest, kind, state, text, PRIMARY KEY (digest, kind))")

    def close(self) -> None:
        self._results.close()

    def next_batch(self) -> bool:
        with Index() as index:
            query = f"SELECT file >> {FILE_SHIFT} FROM attachments WHERE state = 'waiting' ORDER BY file DESC"
            wanted: dict[int, list[int]] = {}
            for (seq,) in index.cursor(query):
                if seq not in self._changed:
                    wanted[seq] = index.column("SELECT row FROM details JOIN copies USING (id) WHERE seq = ?", (seq,))
                if len(wanted) == _BATCH_SIZE:
                    break
        if not wanted:
            return False
        read: list[_Read] = []
        with closing(Store(settings.MAIL_ROOT.path())) as store:
            for key, result in self._readers.read(self._jobs(store, wanted, read)):
                self._results.execute(
                    "UPDATE results SET state = ?, text = ? WHERE digest = ? AND kind = ?", (*result, *key)
                )
        self._save(read)
        return True

    def _jobs(
        self, store: Store, wanted: dict[int, list[int]], read: list[_Read]
    ) -> Iterator[tuple[tuple[bytes, str], tuple[str, bytes]]]:
        """The files not seen before in this pass. Adds each message to `read`, until time is up."""
        deadline = time.monotonic() + _BATCH_SECONDS
        for seq, rows in wanted.items():
            copies = store.copies(rows)
            reading = best_reading(store, copies) if len({copy.id for copy in copies}) == 1 else None
            if not reading or not reading.content:
                self._changed.add(seq)
                continue
            read.append(message := _Read(seq, make_entry(copies, reading), []))
            for attachment in reading.content.attachments:
                data = _contents(store, attachment)
                if isinstance(data, str):
                    message.keys.append(data)
                    continue
                key = hashlib.sha256(data).digest()[:16], limits.extension(attachment.name)
                message.keys.append(key)
                is_new = self._results.execute("INSERT OR IGNORE INTO results VALUES (?, ?, 'unsupported', '')", key)
                if is_new.rowcount and limits.is_supported(attachment.name, data):
                    yield key, (attachment.name, data)
            if time.monotonic() > deadline:
                return

    def _save(self, read: list[_Read]) -> None:
        while read:
            batch, characters = [], 0
            while read and characters < _BATCH_CHARACTERS:
                seq, entry, keys = read.pop()
                batch.append((seq, entry, documents := [self._document(key) for key in keys]))
                characters += sum(len(document.text) for document in documents)
            with disk.lock("write"), storage.writable(index_path()) as db, writer.transaction(db):
                self._changed |= writer.add_documents(db, batch)

    def _document(self, key: tuple[bytes, str] | str) -> writer.Document:
        if isinstance(key, str):
            return writer.Document(key, "", None)
        query = "SELECT state, text, digest FROM results WHERE digest = ? AND kind = ?"
        return writer.Document(*self._results.execute(query, key).fetchone())


def _contents(store: Store, attachment: Attachment) -> bytes | str:
    """A file's bytes, or the state that says why not."""
    if attachment.source is None:
        return "not_downloaded"
    if attachment.size > limits.MAX_BYTES:
        return "too_large"
    try:
        return attachment.read()
    except OSError:
        store.require_access()
        return "damaged"
