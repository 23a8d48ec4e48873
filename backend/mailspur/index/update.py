"""The first pass of a sync: messages. Building the index is this same pass, from empty."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from mailspur.applemail.store import Store
from mailspur.index import segments, writer
from mailspur.index.changes import Changes
from mailspur.index.entries import Entry, read_entries

Progress = Callable[[str, int, int], None]  # What is being read, how many are done, and of how many.
Batch = dict[str, list[int]]

BATCH_SIZE = 500
_HEAD_START = 200
# One process writes, and it cannot keep up with more readers than this.
_MOST_READERS = 4


def update_messages(db: sqlite3.Connection, store: Store, progress: Progress) -> int:
    """Make the index equal to the store. Returns how many messages had to be read again."""
    with writer.transaction(db):
        writer.save_mailboxes(db, store.mailboxes.values())
        own_addresses = " ".join(sorted(store.own_addresses()))
        writer.set_state(db, database=str(store.database.path), own_addresses=own_addresses)

    head_start = Changes(db)
    if not db.execute("SELECT 1 FROM messages").fetchone():
        # Scanning a large store takes seconds, and there should be something to search meanwhile.
        for copy in store.copies(store.newest_rows(_HEAD_START)):
            head_start.add(copy)
        _apply(db, store, head_start, lambda *_: None)

    changes = Changes(db)
    changes.scan(store)
    if len(changes) > segments.BULK:
        segments.begin_bulk(db)
    _apply(db, store, changes, progress)
    with writer.transaction(db):
        changes.save_fingerprints()
        writer.drop_unused_mailboxes(db, store.mailboxes.values())
        writer.set_state(db, fingerprint=store.fingerprint, synced_at=time.time(), remaining=0)
    return len(head_start) + len(changes)


def _apply(db: sqlite3.Connection, store: Store, changes: Changes, progress: Progress) -> None:
    done = 0
    for batch, entries in _read(store, changes):
        store.require_access()  # A store that has gone from under us must not be taken for deleted mail.
        done += len(batch)
        with writer.transaction(db):
            writer.set_state(db, remaining=len(changes) - done)
            writer.write(db, batch, entries)
        progress("messages", done, len(changes))


def _read(store: Store, changes: Changes) -> Iterator[tuple[Batch, list[Entry]]]:
    """Each batch with its entries, in order. Many are read ahead by workers while the caller writes."""
    batches = changes.batches(BATCH_SIZE)
    if len(changes) <= 2 * BATCH_SIZE:
        yield from ((batch, read_entries(store, batch)) for batch in batches)
        return

    from mailspur.workers import Pool, WorkerStopped

    with closing(Pool(partial(read_entries, store), min(os.cpu_count() or 1, _MOST_READERS))) as pool:
        for batch, entries in pool.map((batch, batch) for batch in batches):
            if isinstance(entries, WorkerStopped):
                raise entries
            yield batch, entries
