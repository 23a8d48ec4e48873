"""The last pass of a sync: the files that only macOS can read.

The attachment pass queues such a file when it meets it. Here it is read, and the reading is saved
by the file's digest. The messages that have the file then wait for the attachment pass once more,
which finds the reading and indexes its words.
"""

from __future__ import annotations

import time
from contextlib import suppress

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.documents import macos
from mailspur.documents.macos import MacReader, ReaderFailed
from mailspur.index import backlog
from mailspur.index.backlog import DueFile
from mailspur.index.entry import AttachmentText
from mailspur.index.reader import Index
from mailspur.index.writer import open_writer
from mailspur.model import FileState
from mailspur.sync.attachment_pass import read_attachments
from mailspur.sync.entries import best_reading
from mailspur.sync.message_pass import Progress, no_progress
from mailspur.system import locks, log
from mailspur.system.hashes import content_digest
from mailspur.system.pacing import pause_after

SECONDS = 600  # After this macOS is given no other file. The next sync goes on.
_BATCH_SECONDS = 60
_FIRST_PAUSE = 3600  # Before macOS tries again a file on which it has failed.
_LONGEST_PAUSE = 30 * 86_400


def read_with_macos(progress: Progress) -> None:
    readers = macos.switched_on()
    if not readers or not settings.INDEX_ATTACHMENTS.is_on():
        return
    deadline = time.monotonic() + SECONDS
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
        is_needed = backlog.has_due_files(index, reader.name)
    if not is_needed or not may_go_on() or reader.objection():
        return
    with Index() as index:  # Only now, since years of photos may be waiting for the mains.
        due = backlog.due_files(index, reader.name, takes)
    # Readings are saved a batch at a time. So no attachment counts as waiting while a reader works,
    # and launchers have nothing to wait for.
    batch: dict[DueFile, AttachmentText | None] = {}
    saved_at = time.monotonic()
    for done, file in enumerate(due, start=1):
        if (data := _bytes_of(file)) is not None:
            batch[file] = _reading(reader, file, data)
        progress(reader.purpose, done, len(due))
        if not may_go_on():
            break
        if time.monotonic() - saved_at > _BATCH_SECONDS:
            _save(reader, batch)
            batch, saved_at = {}, time.monotonic()
    _save(reader, batch)


def _reading(reader: MacReader, file: DueFile, data: bytes) -> AttachmentText | None:
    """None if the reader fails."""
    from mailspur.documents.extract import folded  # Slow to import, and seldom needed.

    try:
        read = folded(reader.read(file.name, data))
    except ReaderFailed as failure:
        problem = f"{reader.name} could not read a file of message {file.message_id}"
        log.write(f"{problem}: {failure.reason}.")
        return None
    return AttachmentText(read.state, read.text, file.digest)


def _save(reader: MacReader, batch: dict[DueFile, AttachmentText | None]) -> None:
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
