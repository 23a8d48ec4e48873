"""The first pass of a sync: messages. Building the index is this same pass, from empty.

Of the messages that `changes.py` has found, those that only moved are written without being read.
The others are read into entries (`entries.py`) and put in the index, their attachments `waiting`.
"""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate, chain, islice

from mailspur import people
from mailspur.applemail.store import Store
from mailspur.index.entry import Entry, mailbox_key
from mailspur.index.message_writer import MessageWriter
from mailspur.index.records import Mailbox
from mailspur.index.upkeep import room
from mailspur.index.writer import Writer
from mailspur.model import BodyState
from mailspur.sync.changes import Changes, ToRead
from mailspur.sync.entries import (
    BatchToRead,
    Reading,
    known_copy,
    make_entry,
    placement_of,
    read_entries,
)

BATCH_SIZE = 250
MOVES_A_TRANSACTION = 5000
# A transaction rewrites most pages of the tables that are ordered by a digest, so few is better.
# But it holds memory, searches see nothing of it until it ends, and a kill loses it.
MOST_IN_A_TRANSACTION = 10_000
_LONGEST_TRANSACTION_SECONDS = 30
BATCHES_WITHOUT_WORKERS = 4  # Up to this many are read sooner than workers would start.
_HEAD_START = 200  # Messages.
# One process writes, and it cannot keep up with more readers than this.
_MOST_READERS = 4
_BATCH_SECONDS = 120  # Of a worker's processor time.

# Is told what is being read, how many are done, and of how many.
Progress = Callable[[str, int, int], None]
# Messages that have been read, by shared id. One that is no longer in Mail has no entry.
_Batch = dict[str, list[Entry]]


def no_progress(what: str, done: int, total: int) -> None:
    """The `Progress` of a sync that nobody watches."""


def give_head_start(index: Writer, store: Store) -> int:
    """Put the newest mail in an empty index, to be searched during the seconds that a scan takes.

    Returns how many messages that was.
    """
    if index.state.messages:
        return 0
    newest = Changes(index)
    for copy in store.copies(store.newest_rows(_HEAD_START)):
        newest.add(copy)
    return _put_changed(index, store, newest, no_progress)


def update_messages(index: Writer, store: Store, changes: Changes, progress: Progress) -> int:
    """Make the index equal to the store. Returns how many messages were new, changed or gone."""
    changed = len(changes)
    _follow_moves(index, store, changes)
    _put_changed(index, store, changes, progress)
    _identify_user(index, store)
    index.finish_messages(
        fingerprint=store.fingerprint,
        block_fingerprints=changes.settled_fingerprints(),
        mailboxes=_mailboxes(store),
    )
    return changed


def _follow_moves(index: Writer, store: Store, changes: Changes) -> None:
    """Save the changes that need no reading, and take them out of `changes`."""
    candidates = changes.perhaps_moved()
    if candidates:
        _begin(index, store, changes)
    for start in range(0, len(candidates), MOVES_A_TRANSACTION):
        moves = changes.take_moves(store, candidates[start : start + MOVES_A_TRANSACTION])
        if not moves:
            continue
        store.require_access()
        with index.messages() as messages:
            for id, move in moves.items():
                copies = [known_copy(new, id, old.checksum) for old, new in move]
                messages.move(id, copies, placement_of([new for _, new in move]))
            index.note_remaining(len(changes))


def _put_changed(index: Writer, store: Store, changes: Changes, progress: Progress) -> int:
    """Read and write the changed messages. Returns how many they were."""
    total = len(changes)
    if total > BATCH_SIZE or not index.state.messages:
        _identify_user(index, store)  # For the searches made while this pass runs.
    _begin(index, store, changes)
    index.upkeep.prepare_for(changes.dates())
    sizes, newest_first = _transaction_sizes(total), changes.in_order()
    # Inside a transaction the oldest come first, since FTS5 starts a segment when dates go back.
    messages_in_turn = chain.from_iterable([*islice(newest_first, size)][::-1] for size in sizes)
    done = 0
    progress("messages", done, total)
    with closing(_read(index, store, messages_in_turn, total)) as batches:
        for end in accumulate(sizes):
            while done < end:
                deadline = time.monotonic() + _LONGEST_TRANSACTION_SECONDS
                with index.messages() as messages:
                    while done < end and time.monotonic() < deadline:
                        batch = next(batches)
                        store.require_access()  # Or a store out of reach would pass for empty.
                        _put_batch(index, messages, batch, changes.gone)
                        done += len(batch)
                        progress("messages", done, total)
                    index.note_remaining(total - done)
    return total


def _put_batch(index: Writer, messages: MessageWriter, batch: _Batch, gone: set[str]) -> None:
    indexed_ids = index.known.ids(list(batch))
    for shared_id, entries in batch.items():
        # A message that has vanished since the scan is kept for now. The next sync counts it among
        # the losses, and judges whether to believe them.
        if not entries and shared_id not in gone:
            continue
        current = {entry.id: entry for entry in entries}
        for id in sorted({*indexed_ids[shared_id], *current}):
            messages.put(id, current.get(id))
    messages.flush_text()


def _transaction_sizes(total: int) -> list[int]:
    """In a first build none spans two slices, as FTS5 holds a buffer for each table written to."""
    sizes: list[int] = []
    while (done := sum(sizes)) < total:
        sizes.append(min(room(done), MOST_IN_A_TRANSACTION, total - done))
    return sizes


def _read(
    index: Writer, store: Store, messages: Iterator[ToRead], total: int
) -> Generator[_Batch, None, None]:
    """Batch by batch. If there are many, workers read ahead while the caller writes."""
    put_back: deque[list[ToRead]] = deque()

    def requests() -> Iterator[tuple[list[ToRead], BatchToRead]]:
        while asked := put_back.popleft() if put_back else list(islice(messages, BATCH_SIZE)):
            rows_by_id = dict(asked)
            yield asked, BatchToRead(rows_by_id, index.known.with_files_read([*rows_by_id]))

    def put_back_unread(asked: list[ToRead], batch: _Batch) -> None:
        if unread := asked[len(batch) :]:
            put_back.append(unread)

    # A message may be what ended the last sync, and in a worker it can end only that.
    if total <= BATCHES_WITHOUT_WORKERS * BATCH_SIZE and not index.was_interrupted:
        for asked, request in requests():
            batch = read_entries(store, request)
            put_back_unread(asked, batch)
            yield batch
        return

    from mailspur.system.workers import Pool, WorkerStopped  # Slow to import, and seldom needed.

    processes = min(os.cpu_count() or 1, _MOST_READERS)
    with closing(Pool(partial(read_entries, store), processes, seconds=_BATCH_SECONDS)) as pool:
        while True:  # The last batches may put messages back after the requests end.
            for asked, outcome in pool.map(requests()):
                if not isinstance(outcome, WorkerStopped):
                    put_back_unread(asked, outcome)
                    yield outcome
                elif len(asked) > 1:  # Any of them may be to blame, so each is read alone.
                    put_back.extend([message] for message in asked)
                else:
                    state = BodyState.TOO_COMPLEX if outcome.over_limit else BodyState.DAMAGED
                    yield _without_file(store, *asked[0], state)
            if not put_back:
                return


def _without_file(store: Store, id: str, rows: list[int], state: BodyState) -> _Batch:
    """One message, as far as Mail's database describes it."""
    copies = [copy for copy in store.copies(rows) if copy.id == id]
    return {id: [make_entry(id, copies, Reading(copies[0], state))] if copies else []}


def _begin(index: Writer, store: Store, changes: Changes) -> None:
    database = str(store.database.path)
    index.begin_messages(len(changes), database=database, mailboxes=_mailboxes(store))


def _identify_user(index: Writer, store: Store) -> None:
    accounts = store.addresses_by_account()
    index.save_user(accounts, people.identify(accounts, index.sent_mail))


def _mailboxes(store: Store) -> list[Mailbox]:
    return [
        Mailbox(
            key=mailbox_key(box.url),
            account_id=box.account_id,
            account=box.account,
            path=box.path,
            name=box.name,
            role=box.role,
            data_folder=box.data_folder,
        )
        for box in store.mailboxes.values()
    ]
