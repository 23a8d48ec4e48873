"""A whole sync: check the store, update the index, then do the upkeep that is due."""

from __future__ import annotations

import os
from contextlib import closing, suppress
from pathlib import Path

from mailspur import disk, settings
from mailspur.applemail.checks import refusal, run_checks
from mailspur.applemail.store import Store
from mailspur.display import one_line
from mailspur.errors import MailspurError
from mailspur.handoff import handouts
from mailspur.index import compaction, segments, storage
from mailspur.index.coverage import waiting_attachments
from mailspur.index.freshness import failure_path
from mailspur.index.reader import index_path
from mailspur.index.update import Progress, update_messages
from mailspur.tasks import log
from mailspur.tasks.filing import file_sent_drafts


def _silent(what: str, done: int, total: int) -> None:
    pass


def sync(*, rebuild: bool = False, compact: bool = False, wait: bool = True, progress: Progress = _silent) -> int:
    """Returns, once all is done, how many messages were new, changed or gone.

    Unless told to `wait`, it leaves the attachments to another sync that is already reading them.
    """
    with disk.lock("write"):
        try:
            changed = sync_messages(rebuild=rebuild, progress=progress)
        except MailspurError:
            with suppress(MailspurError):  # Deleted mail must leave the index even once Mail is out of reach.
                _compact(force=compact)
            raise
        file_sent_drafts()
        handouts.trim()
        _compact(force=compact)
    if settings.INDEX_ATTACHMENTS.is_on() and waiting_attachments():
        from mailspur.index.documents import update_documents

        with disk.lock("attachments", wait=wait) as held:
            if not held:
                return changed
            update_documents(progress)
    while _merge_some():
        pass
    return changed


def sync_messages(*, rebuild: bool = False, progress: Progress = _silent) -> int:
    """The first pass alone. The caller holds the write lock. A failure is kept for searches to show."""
    try:
        with closing(Store(settings.MAIL_ROOT.path())) as store:
            if broken := refusal(run_checks(store)):
                raise broken
            changed = _update_or_repair(store, rebuild, progress)
    except Exception as error:
        problem = log.explain(error)
        with suppress(OSError):
            lines = map(one_line, (problem.code, problem.message, problem.hint))
            Path(failure_path()).write_text("\n".join(lines), encoding="utf-8")
        raise problem from error
    for failure in Path(settings.home()).glob("sync.failed.*"):
        failure.unlink()
    return changed


def in_background() -> None:
    """What a launcher starts."""
    try:
        sync(wait=False)
    except Exception as error:  # noqa: BLE001 - nobody is watching, so it goes to the log
        log.explain(error)


def _update_or_repair(store: Store, rebuild: bool, progress: Progress) -> int:
    try:
        with (storage.replacement if rebuild else storage.writable)(index_path()) as db:
            return update_messages(db, store, progress)
    except MailspurError as error:
        if error.code != "damaged_index":
            raise
    storage.remove(index_path())  # Only now, with the store known to be readable.
    with storage.writable(index_path()) as db:
        return update_messages(db, store, progress)


def _merge_some() -> bool:
    """The lock is let go between steps, so that new mail need not wait."""
    with disk.lock("write"), storage.writable(index_path()) as db:
        return segments.merge_some(db)


def _compact(*, force: bool) -> None:
    if os.path.exists(index_path()):
        with storage.writable(index_path()) as db:
            if force or compaction.is_due(db):
                compaction.compact(db)
