"""The first pass of a sync: messages. Building the index is this same pass, from empty."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain

from mailspur import people
from mailspur.applemail.store import Store
from mailspur.index.entry import Entry
from mailspur.index.message_rows import ReadMessages, new_message
from mailspur.index.writer import Writer
from mailspur.model import BodyState
from mailspur.sync.changes import Changes
from mailspur.sync.entries import make_entry, read_entries
from mailspur.sync.progress import Progress, no_progress
from mailspur.sync.readings import Reading

# Raise this when messages are read better than before, and each is read again in the background.
READER_VERSION = 3

BATCH_SIZE = 250
# A transaction rewrites most pages of the tables that are ordered by a digest, so few is better.
# But searches see nothing of one until it ends, and a kill loses it.
_MOST_IN_A_TRANSACTION = 25_000
_LONGEST_TRANSACTION_SECONDS = 30
_BATCHES_WITHOUT_WORKERS = 4  # Up to this many are read sooner than workers would start.
_HEAD_START = 200  # Messages.
# One process writes, and it cannot keep up with more readers than this.
_MOST_READERS = 4
_BATCH_SECONDS = 120  # Of a worker's processor time.


@dataclass
class _Job:
    """A batch of messages to read."""

    rows_by_id: dict[str, list[int]]
    known_ids: set[str]  # Those that the index has.


def give_head_start(index: Writer, store: Store) -> int:
    """Put the newest mail in an empty index, to be searched during the seconds that a scan takes.

    Returns how many messages that was.
    """
    if index.message_count():
        return 0
    newest = Changes(index.ledger)
    for copy in store.copies(store.newest_rows(_HEAD_START)):
        newest.add(copy)
    return _apply(index, store, newest, no_progress)


def update_messages(index: Writer, store: Store, changes: Changes, progress: Progress) -> int:
    """Make the index equal to the store. Returns how many messages had to be read again."""
    changed = _apply(index, store, changes, progress)
    _identify_user(index, store)
    index.finish_messages(
        fingerprint=store.fingerprint,
        block_fingerprints=changes.settled_fingerprints(),
        mailboxes=store.mailboxes.values(),
    )
    return changed


def _identify_user(index: Writer, store: Store) -> None:
    accounts = store.addresses_by_account()
    index.save_user(accounts, people.identify(accounts, index.sent_mail))


def _apply(index: Writer, store: Store, changes: Changes, progress: Progress) -> int:
    """Read and write the changed messages. Returns how many they were."""
    stretches = _stretches(changes.take_in_order())
    total = sum(map(len, stretches))
    if total > BATCH_SIZE or not index.message_count():
        _identify_user(index, store)  # For the searches made while this pass runs.
    index.begin_messages(
        total, database=str(store.database.path), mailboxes=store.mailboxes.values()
    )
    done = 0

    def one_transaction(batches: Iterator[ReadMessages], end: int) -> Iterator[ReadMessages]:
        """The next batches, until `end` messages are done or the time is up."""
        nonlocal done
        deadline = time.monotonic() + _LONGEST_TRANSACTION_SECONDS
        while done < end and time.monotonic() < deadline:
            batch = next(batches)
            store.require_access()  # Or a store that is out of reach would pass for deleted mail.
            # A message that has vanished since the scan is kept for now. The next sync counts it
            # among the losses, and judges whether to believe them.
            batch.known = {
                id: entries for id, entries in batch.known.items() if entries or id in changes.gone
            }
            yield batch
            done += len(batch.ids)
            progress("messages", done, total)

    progress("messages", done, total)
    with closing(_read(index, store, changes, deque(chain(*stretches)))) as batches:
        for end in accumulate(map(len, stretches)):
            while done < end:
                index.write_messages(one_transaction(batches, end))
                if total - done > _MOST_IN_A_TRANSACTION:  # Otherwise the last merge is near.
                    index.keep_segments_few()
    return total


def _stretches(newest_first: list[str]) -> list[list[str]]:
    """The ids for each transaction, which has as many as all those before it.

    Inside a large one the oldest come first, since FTS5 starts a segment when dates go back.
    """
    stretches = []
    start = 0
    while start < len(newest_first):
        end = start + min(max(start, BATCH_SIZE), _MOST_IN_A_TRANSACTION)
        stretch = newest_first[start:end]
        stretches.append(stretch[::-1] if len(stretch) > BATCH_SIZE else stretch)
        start = end
    return stretches


def _read(
    index: Writer, store: Store, changes: Changes, pending: deque[str]
) -> Generator[ReadMessages, None, None]:
    """The `pending` messages, batch by batch.

    If there are many, workers read ahead while the caller writes.
    """

    suspects: deque[str] = deque()  # From a batch that ended its worker. Each is read alone.

    def job_for(ids: list[str]) -> _Job:
        return _Job({id: changes.rows(id) for id in ids}, index.ledger.known_ids(ids))

    def jobs() -> Iterator[tuple[list[str], _Job]]:
        while suspects or pending:
            if suspects:
                ids = [suspects.popleft()]
            else:
                ids = [pending.popleft() for _ in range(min(BATCH_SIZE, len(pending)))]
            yield ids, job_for(ids)

    def put_back_unread(ids: list[str], batch: ReadMessages) -> None:
        pending.extendleft(id for id in reversed(ids) if id not in batch.ids)

    # A message may be what ended the last sync, and in a worker it can end only that.
    if len(pending) <= _BATCHES_WITHOUT_WORKERS * BATCH_SIZE and not index.was_interrupted:
        for ids, job in jobs():
            batch = _read_batch(store, job)
            put_back_unread(ids, batch)
            yield batch
        return

    from mailspur.system.workers import Pool, WorkerStopped  # Slow to import, and seldom needed.

    processes = min(os.cpu_count() or 1, _MOST_READERS)
    with closing(Pool(partial(_read_batch, store), processes, seconds=_BATCH_SECONDS)) as pool:
        while suspects or pending:  # The last batches may put messages back after `jobs` has ended.
            for ids, outcome in pool.map(jobs()):
                if not isinstance(outcome, WorkerStopped):
                    put_back_unread(ids, outcome)
                    yield outcome
                elif len(ids) > 1:
                    suspects.extend(ids)
                else:
                    state = BodyState.TOO_COMPLEX if outcome.over_limit else BodyState.DAMAGED
                    yield _without_files(store, job_for(ids), state)


def _read_batch(store: Store, job: _Job) -> ReadMessages:
    return _batch(job, read_entries(store, job.rows_by_id))


def _without_files(store: Store, job: _Job, state: BodyState) -> ReadMessages:
    """The job's one message, as far as Mail's database describes it."""
    ((id, rows),) = job.rows_by_id.items()
    copies = [copy for copy in store.copies(rows) if copy.id == id]
    return _batch(job, {id: [make_entry(id, copies, Reading(copies[0], state))] if copies else []})


def _batch(job: _Job, entries_by_id: dict[str, list[Entry]]) -> ReadMessages:
    batch = ReadMessages(ids=set(entries_by_id), new=[], known={})
    for id, entries in entries_by_id.items():
        if id in job.known_ids:
            batch.known[id] = entries
        else:
            batch.new += map(new_message, entries)
    return batch
