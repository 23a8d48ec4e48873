"""The second pass of a sync: the text inside attachments.

It takes the write lock only to save a batch, so that new mail can be indexed meanwhile.
"""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain

from mailspur import settings
from mailspur.applemail.content import Attachment
from mailspur.applemail.store import Store
from mailspur.documents import formats, limits
from mailspur.documents.extract import Source
from mailspur.documents.readers import Readers
from mailspur.index import backlog, mac_readings
from mailspur.index.backlog import WaitingMessage
from mailspur.index.entry import AttachmentText, Entry, ReadAttachments
from mailspur.index.reader import Index
from mailspur.index.text_spool import FileKey, TextSpool
from mailspur.index.writer import open_writer
from mailspur.macreaders.readers import READERS, takes
from mailspur.model import FileState
from mailspur.sync.entries import make_entry
from mailspur.sync.progress import Progress
from mailspur.sync.readings import best_reading
from mailspur.system import disk
from mailspur.system.contents import content_digest

_BATCH_SIZE = 2000
# A batch lasts as long as the pass has so far, within these bounds: each adds a full-text segment.
_SHORTEST_BATCH_SECONDS = 2
_LONGEST_BATCH_SECONDS = 30
_BATCH_CHARACTERS = 8_000_000
_MOST_WORKERS = 4


@dataclass
class _OpenedMessage:
    """A message whose files have been handed to the workers."""

    seq: int
    entry: Entry
    # For each attachment, its key in the spool, or the state that says why it cannot be read.
    files: list[FileKey | FileState] = field(default_factory=list)


@dataclass(frozen=True)
class _Survey:
    """What one look through a file's bytes tells."""

    key: FileKey
    is_supported: bool


def update_attachments(progress: Progress) -> None:
    """Read every waiting attachment, newest first, also those of mail that arrives meanwhile."""
    total = backlog.waiting_attachments_now()
    with disk.lock("write"), open_writer() as index:
        index.begin_attachments(total)
    processes = min(os.cpu_count() or 1, _MOST_WORKERS)
    with closing(Readers(processes, folded=True)) as readers, closing(TextSpool()) as spool:
        current = _Pass(readers, spool)
        while current.next_batch():
            progress("attachments", max(0, total - backlog.waiting_attachments_now()), total)


class _Pass:
    """Works through the waiting messages, and reads each distinct file only once."""

    def __init__(self, readers: Readers, spool: TextSpool) -> None:
        self._readers = readers
        self._spool = spool
        self._started_at = time.monotonic()
        # The `seq` of each message that is no longer as indexed. The next sync deals with them.
        self._changed: set[int] = set()

    def next_batch(self) -> bool:
        """Read and save one batch. Returns False if there was none."""
        with Index() as index:
            waiting = backlog.waiting_messages(index, _BATCH_SIZE, skip=self._changed)
        if not waiting:
            return False
        opened: list[_OpenedMessage] = []
        with Store(settings.MAIL_ROOT.path()) as store:
            for key, result in self._readers.read(self._jobs(store, waiting, opened)):
                self._spool.set_text(key, result.state, result.text)
        while opened:
            self._save_some(opened)
        return True

    def _jobs(
        self, store: Store, waiting: list[WaitingMessage], opened: list[_OpenedMessage]
    ) -> Iterator[tuple[FileKey, tuple[str, Source]]]:
        """The files not yet seen in this pass, until the batch's time or room is used up.

        Each message whose files have been gone through is added to `opened`.
        """
        now = time.monotonic()
        so_far = now - self._started_at
        deadline = now + min(max(so_far, _SHORTEST_BATCH_SECONDS), _LONGEST_BATCH_SECONDS)
        characters = 0
        for each in waiting:
            copies = store.copies(each.rows)
            is_one_message = len({copy.id for copy in copies}) == 1
            reading = best_reading(store, copies) if is_one_message else None
            if not reading or not reading.content:
                self._changed.add(each.seq)
                continue
            message = _OpenedMessage(each.seq, make_entry(each.id, copies, reading))
            opened.append(message)
            for attachment in reading.content.attachments:
                survey = _survey(store, attachment)
                if isinstance(survey, FileState):
                    message.files.append(survey)
                    continue
                message.files.append(survey.key)
                is_new = self._spool.add(survey.key)
                if is_new and survey.is_supported:
                    yield survey.key, (attachment.name, attachment)
            characters += message.entry.text.characters
            if time.monotonic() > deadline or characters > _BATCH_CHARACTERS:
                return

    def _save_some(self, opened: list[_OpenedMessage]) -> None:
        """Take from `opened` as many messages as fit in one transaction, and save them."""
        batch = []
        characters = 0
        while opened and characters < _BATCH_CHARACTERS:
            message = opened.pop()
            texts = self._texts(message)
            if any(each.state is FileState.WAITING for each in texts):
                self._changed.add(message.seq)
                continue
            batch.append(ReadAttachments(message.seq, message.entry, texts))
            characters += message.entry.body_length + sum(len(each.text) for each in texts)
        with disk.lock("write"), open_writer() as index:
            self._changed |= index.write_attachments(batch)
            index.keep_segments_few()

    def _texts(self, message: _OpenedMessage) -> list[AttachmentText]:
        """A message's texts make one row, which is built in memory, and so share a limit.

        The shortest are served first, so that a large file costs its neighbours nothing.
        """
        files = message.files[: len(message.entry.attachments)]
        texts = {
            at: AttachmentText(file) for at, file in enumerate(files) if isinstance(file, FileState)
        }
        keys = {at: file for at, file in enumerate(files) if isinstance(file, FileKey)}
        room = limits.MAX_MESSAGE_CHARACTERS - message.entry.body_length
        for at in sorted(keys, key=lambda at: self._spool.length(keys[at])):
            read = _with_mac_readings(message.entry.attachments[at].name, self._spool.get(keys[at]))
            if len(read.text) > room:
                whole_words, _, _ = read.text[:room].rpartition(" ")
                read = AttachmentText(FileState.TOO_LARGE, whole_words, read.digest)
            room -= len(read.text)
            texts[at] = read
        return [texts[at] for at in range(len(files))]


def _with_mac_readings(name: str, read: AttachmentText) -> AttachmentText:
    """What macOS's readers have made of a file that gave no text here, if they have met it."""
    for reader in READERS:
        if read.digest and takes(reader, name, read.state):
            with Index() as index:
                read = mac_readings.get(index, read.digest, reader.name) or read
    return read


def _survey(store: Store, attachment: Attachment) -> _Survey | FileState:
    """A survey of a file, or the state that says why there is none."""
    if attachment.source is None:
        return FileState.NOT_DOWNLOADED
    if attachment.size > limits.MAX_BYTES:
        return FileState.TOO_LARGE
    try:
        chunks = filter(None, attachment.chunks())
        first_chunk = next(chunks, b"")
        digest = content_digest(chain([first_chunk], chunks))
    except OSError as error:
        store.require_access()
        was_rewritten = error.errno == errno.ESTALE  # By Mail, since the message was opened.
        return FileState.WAITING if was_rewritten else FileState.DAMAGED
    key = FileKey(digest, formats.extension(attachment.name), attachment.charset or "")
    return _Survey(key, formats.is_supported(attachment.name, first_chunk))
