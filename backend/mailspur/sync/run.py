"""A whole sync: check the store, update the index, then do the upkeep that is due."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress

from mailspur import settings
from mailspur.applemail import access
from mailspur.applemail.checks import check_contents, refusal, run_checks
from mailspur.applemail.store import Store
from mailspur.errors import DamagedIndexError, MailspurError
from mailspur.index import backlog, storage
from mailspur.index.reader import Index
from mailspur.index.writer import Writer, open_writer
from mailspur.macreaders import copies
from mailspur.sync import background, caches, guarding
from mailspur.sync.background import Job
from mailspur.sync.changes import Changes
from mailspur.sync.doubts import Overruled
from mailspur.sync.mac_pass import read_with_macos
from mailspur.sync.message_pass import (
    READER_VERSION,
    give_head_start,
    update_messages,
)
from mailspur.sync.moves import MOST_OUTLINES_KEPT, follow_moves
from mailspur.sync.progress import Progress, no_progress
from mailspur.system import disk, log, places, running


def sync(
    *,
    rebuild: bool = False,
    compact: bool = False,
    force: bool = False,
    wait: bool = True,
    progress: Progress = no_progress,
    after_messages: Callable[[], None] | None = None,  # TEMPORARY: use maintenance, which gives it
) -> int:
    """Returns, once all is done, how many messages were new, changed or gone.

    A failure is raised, and also kept for searches to show. Unless told to `wait`, it leaves the
    attachments to another sync that is already reading them. `after_messages` is called under the
    write lock when the message pass has ended or failed, and before the slow attachment pass.
    """

    def upkeep() -> None:
        compact_index(only_if_due=not compact)
        (after_messages or _chores)()

    def both_passes() -> tuple[int, bool]:
        with disk.lock("write"):
            try:
                changed = sync_messages(rebuild=rebuild, force=force, progress=progress)
            except MailspurError:
                with suppress(MailspurError):  # Upkeep needs no store, so it is still done.
                    upkeep()
                raise
            upkeep()
        work_remains = _read_attachments(wait, progress)
        while _merge_some():
            pass
        return changed, work_remains

    with background.sign_of_life(), ExitStack() as until_the_end:
        try:
            until_the_end.enter_context(running.enrolled())
            try:
                changed, work_remains = both_passes()
            except DamagedIndexError:
                # Met after the first pass began, by this sync or by a search. That pass repairs it.
                changed, work_remains = both_passes()
        except Exception as error:
            problem = log.explain(error)
            background.report_end(_fingerprint(), failure=problem)
            raise problem from error
        background.report_end(_fingerprint(), work_remains=work_remains)
        # After the report: the index is up to date, however long this takes and however it ends.
        _do_chore(lambda: read_with_macos(progress, _index_mac_readings))
    return changed


def sync_messages(
    *, rebuild: bool = False, force: bool = False, progress: Progress = no_progress
) -> int:
    """The first pass alone. The caller holds the write lock."""
    # A damaged index cannot be moved. `_follow` meets the same damage, and it is replaced there.
    with suppress(DamagedIndexError):
        guarding.settle()
    _do_chore(caches.clear_misplaced)
    with Store(settings.MAIL_ROOT.path()) as store:
        try:
            changed = _follow(store, rebuild=rebuild, force=force, progress=progress)
        except DamagedIndexError as error:
            if (broken := refusal(run_checks(store))) and not force:
                raise broken from error
            storage.remove(places.index_path())  # Only now, with the store known to be readable.
            guarding.settle()
            log.write("The index is damaged. It is removed, and built again.")
            changed = _follow(store, rebuild=False, force=force, progress=progress)
    _do_chore(caches.clear_deleted)
    return changed


def in_background(job: str) -> None:  # TEMPORARY: use maintenance
    """The body of the process that `background` starts. `job` is the value of a `Job`."""
    background.stop_recording_errors()
    try:
        if Job(job) is Job.UPKEEP:
            with running.enrolled(), disk.lock("write"):
                compact_index(only_if_due=True)
                _chores()
        else:
            sync(
                rebuild=Job(job) is Job.REBUILD,
                force=Job(job) is Job.FORCED_SYNC,
                wait=False,
                progress=background.give_way,
            )
    except Exception as error:  # noqa: BLE001 - nobody is watching, so it goes to the log
        log.explain(error)


def _follow(store: Store, *, rebuild: bool, force: bool, progress: Progress) -> int:
    """Make the index follow the store, unless there is a reason to doubt the store."""
    if not store.envelope.is_readable:
        (schema,) = run_checks(store)
        cause = f"Mail’s store is not as expected ({schema.name}): {schema.detail}."
        raise MailspurError(
            "check_failed", cause, "No message can be read. The index is left as it was."
        )
    with open_writer() as index:
        if rebuild:
            return _rebuild(index, store, force, progress)
        return _update(index, store, force, progress)


def _update(index: Writer, store: Store, force: bool, progress: Progress) -> int:
    overruled = Overruled.load(index)
    # Otherwise the sample of files waits, since a change of flags is to open none.
    check_all = force or bool(overruled.failed_checks) or not index.message_count()
    overruled.judge_checks(run_checks(store, with_contents=check_all), force=force)
    index.note_readers(message_reader=READER_VERSION)
    head_start = give_head_start(index, store)

    changes = Changes(index.ledger, outlines_to_keep=min(index.message_count(), MOST_OUTLINES_KEPT))
    changes.scan(store)
    overruled.judge_loss(index, store, changes, force=force)
    moved = follow_moves(index, store, changes)
    only_moved = moved and not changes
    if not check_all and not only_moved:
        overruled.judge_checks(check_contents(store), force=False)
    background.report_store_accepted()
    overruled.save(index)
    return head_start + moved + update_messages(index, store, changes, progress)


def _rebuild(index: Writer, store: Store, force: bool, progress: Progress) -> int:
    overruled = Overruled.load(index)
    overruled.judge_checks(run_checks(store, with_contents=True), force=force)
    # The old index is compared with the store only to notice a sudden loss.
    since_last_sync = Changes(index.ledger)
    since_last_sync.scan(store)
    overruled.judge_loss(index, store, since_last_sync, force=force)
    background.report_store_accepted()

    with index.replacement() as fresh:
        overruled.save(fresh)
        fresh.note_readers(message_reader=READER_VERSION)
        everything = Changes(fresh.ledger)
        everything.scan(store)
        return update_messages(fresh, store, everything, progress)


def compact_index(*, only_if_due: bool) -> None:
    """It needs no access to Mail. The caller holds the write lock."""
    if places.has_index() and not places.obstacle():
        with open_writer() as index:
            index.compact(only_if_due=only_if_due)


def _chores() -> None:  # TEMPORARY: use maintenance
    _do_chore(_file_sent_drafts)
    _do_chore(caches.trim)
    _do_chore(copies.remove_leftovers)


def _file_sent_drafts() -> None:
    if os.path.lexists(f"{settings.home()}/drafts"):  # Otherwise its slow imports are spared.
        from mailspur.drafts.filing import file_sent_drafts

        file_sent_drafts()


def _do_chore(chore: Callable[[], None]) -> None:
    try:
        chore()
    except Exception as error:  # noqa: BLE001 - a stray file must not keep mail from being indexed
        log.explain(error)


def _read_attachments(wait: bool, progress: Progress) -> bool:
    """The second pass. Returns whether it has left some unread."""
    if not settings.INDEX_ATTACHMENTS.is_on() or not backlog.waiting_attachments_now():
        return False
    # The readers of documents are slow to import, and most syncs have no attachment to read.
    from mailspur.sync.attachment_pass import update_attachments

    with disk.lock("attachments", wait=wait) as held:
        if not held:
            return False
        update_attachments(progress)
    return backlog.waiting_attachments_now() > 0


def _index_mac_readings() -> None:
    _read_attachments(wait=True, progress=no_progress)
    while _merge_some():
        pass


def _merge_some() -> bool:
    """The lock is let go between steps, so that new mail need not wait."""
    with disk.lock("write"), open_writer() as index:
        return index.merge_some()


def _fingerprint() -> str:
    """Of Mail's store, as a search would take it now."""
    database = ""
    with suppress(MailspurError), Index() as index:
        database = index.state.database
    return access.fingerprint(settings.MAIL_ROOT.path(), database)
