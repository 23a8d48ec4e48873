"""The last pass of a sync: the files that only macOS can read.

No attachment counts as waiting while a reader works, so launchers have nothing to wait for.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from mailspur import settings
from mailspur.applemail.store import Store
from mailspur.documents import limits
from mailspur.index import backlog, mac_readings
from mailspur.index.entry import AttachmentText
from mailspur.index.mac_readings import DueFile
from mailspur.index.reader import Index
from mailspur.index.writer import open_writer
from mailspur.macreaders import programs, proofs
from mailspur.macreaders.programs import ReaderFailed
from mailspur.macreaders.readers import VISION, MacReader, takes
from mailspur.macreaders.reading import switched_on
from mailspur.model import FileState
from mailspur.sync.progress import Progress
from mailspur.sync.readings import best_reading
from mailspur.system import disk, log
from mailspur.system.contents import content_digest
from mailspur.text.terms import terms_of

PASS_SECONDS = 600  # After this no other file is begun. The next sync goes on.
_BATCH_SECONDS = 60


def read_with_macos(progress: Progress, attachment_pass: Callable[[], object]) -> None:
    """`attachment_pass` is run after each batch, and makes what was read searchable."""
    readers = switched_on()
    if not readers or not settings.INDEX_ATTACHMENTS.is_on():
        return
    deadline = time.monotonic() + PASS_SECONDS
    with disk.lock("mac-readers", wait=False) as held:
        if not held:
            return
        _publish(attachment_pass)  # What a sync that was killed had read.
        for reader in readers:
            with Index() as index:
                due = mac_readings.due_files(
                    index, reader.name, reader.version, partial(takes, reader)
                )
            if not due or not _may_go_on(reader, deadline) or proofs.objection_to(reader):
                continue
            published_at = time.monotonic()
            for done, file in enumerate(due, start=1):
                _read(reader, file)
                progress(reader.purpose, done, len(due))
                if not _may_go_on(reader, deadline):
                    break
                if time.monotonic() - published_at > _BATCH_SECONDS:
                    _publish(attachment_pass)
                    published_at = time.monotonic()
            _publish(attachment_pass)


def _may_go_on(reader: MacReader, deadline: float) -> bool:
    if time.monotonic() >= deadline:
        return False
    return reader is not VISION or not programs.is_on_battery()


def _read(reader: MacReader, file: DueFile) -> None:
    data = _contents(file)
    if data is None:
        return
    try:
        read = reader.read(file.name, [data])
    except ReaderFailed as failure:
        problem = f"{reader.name} could not read a file of message {file.message_id}"
        log.write(f"{problem}: {failure.reason}.")
        with disk.lock("write"), open_writer() as index:
            index.save_mac_failure(reader.name, reader.version, file.digest)
        return
    terms = terms_of(read.text, limits.MAX_CHARACTERS)
    with disk.lock("write"), open_writer() as index:
        text = AttachmentText(
            FileState.TOO_LARGE if terms.is_cut else read.state, terms.text, file.digest
        )
        index.save_mac_reading(reader.name, reader.version, text)


def _contents(file: DueFile) -> bytes | None:
    """None if Mail no longer has the file as it was indexed. The next sync deals with that."""
    with Index() as index:
        rows = backlog.rows_of(index, file.message_id)
    with Store(settings.MAIL_ROOT.path()) as store:
        copies = store.copies(rows)
        reading = best_reading(store, copies) if copies else None
        if not reading or not reading.content:
            return None
        for attachment in reading.content.attachments:
            if attachment.name != file.name or attachment.source is None:
                continue
            with suppress(OSError):
                data = attachment.read()
                if content_digest([data]) == file.digest:
                    return data
    return None


def _publish(attachment_pass: Callable[[], object]) -> None:
    with Index() as index:
        if not mac_readings.has_news(index):
            return
    with disk.lock("write"), open_writer() as writer:
        writer.request_mac_rereads()
    attachment_pass()
