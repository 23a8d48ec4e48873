"""A whole sync, step by step: messages, compaction, attachments, and what only macOS can read."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from mailspur import settings
from mailspur.applemail import access
from mailspur.applemail.checks import refusal, run_checks
from mailspur.applemail.store import Store
from mailspur.documents import formats
from mailspur.errors import DamagedIndexError, MailspurError
from mailspur.index import storage
from mailspur.index.reader import Index
from mailspur.index.writer import open_writer
from mailspur.sync import background, caches, entries, guarding
from mailspur.sync.attachment_pass import read_attachments
from mailspur.sync.changes import Changes
from mailspur.sync.mac_pass import read_with_macos
from mailspur.sync.message_pass import Progress, give_head_start, no_progress, update_messages
from mailspur.sync.refusals import Overruled
from mailspur.system import locks, log, places


@dataclass(frozen=True)
class Sync:
    """One sync, as it was asked for. `maintenance.chores.sync` makes and runs it."""

    rebuild: bool
    compact: bool  # Even if no compaction is due.
    force: bool
    wait: bool  # For another sync that is reading attachments. Otherwise they are left to it.
    progress: Progress
    # Called under the write lock, once the message pass has ended or failed.
    after_messages: Callable[[], None]

    def run(self) -> int:
        """Returns, once all is done, how many messages were new, changed or gone.

        A failure is raised, and also kept for searches to show.
        """
        with background.sign_of_life():
            try:
                with locks.enrolled():
                    return self._every_pass()
            except Exception as error:
                problem = log.explain(error)
                background.report_end(_fingerprint(), failure=problem)
                raise problem from error

    def _every_pass(self) -> int:
        try:
            changed = self._message_pass()
            work_remains = read_attachments(self.progress, wait=self.wait)
        except DamagedIndexError:
            # Met after the message pass began, by this sync or by a search. That pass repairs it.
            changed = self._message_pass()
            work_remains = read_attachments(self.progress, wait=self.wait)
        # The index is now up to date, however long macOS takes and however that ends.
        background.report_end(_fingerprint(), work_remains=work_remains)
        with log.carrying_on():
            read_with_macos(self.progress)
        return changed

    def _message_pass(self) -> int:
        with locks.hold("write"):
            try:
                changed = sync_messages(
                    rebuild=self.rebuild, force=self.force, progress=self.progress
                )
            except MailspurError:
                with suppress(MailspurError):  # It needs no store, so it is still done.
                    self._tidy_up()
                raise
            self._tidy_up()
        return changed

    def _tidy_up(self) -> None:
        compact_index(only_if_due=not self.compact)
        self.after_messages()


def sync_messages(
    *, rebuild: bool = False, force: bool = False, progress: Progress = no_progress
) -> int:
    """The message pass alone, which replaces a damaged index. The caller holds the write lock."""
    # A damaged index cannot be moved. `_follow` meets the same damage, and it is replaced here.
    with suppress(DamagedIndexError):
        guarding.settle()
    with log.carrying_on():
        caches.clear_misplaced()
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
    with log.carrying_on():
        caches.clear_deleted()
    return changed


def compact_index(*, only_if_due: bool) -> None:
    """It needs no access to Mail. The caller holds the write lock."""
    if places.has_index() and not places.obstacle():
        with open_writer() as index:
            if not only_if_due or index.upkeep.compaction_is_due():
                index.upkeep.compact()


def _follow(store: Store, *, rebuild: bool, force: bool, progress: Progress) -> int:
    """Make the index, or a new one in its place, follow the store, unless that must be refused."""
    checks = run_checks(store)
    if not store.envelope.is_readable:
        (schema,) = checks
        cause = f"Mail’s store is not as expected ({schema.name}): {schema.detail}."
        raise MailspurError(
            "check_failed", cause, "No message can be read. The index is left as it was."
        )
    # Unless this is a rebuild, `old` and `index` are the same.
    with open_writer() as old, old.replacement() if rebuild else nullcontext(old) as index:
        overruled = Overruled.load(old)
        overruled.judge_checks(checks, force=force)
        index.note_readers(
            message_reader=entries.READER_VERSION, file_reader=formats.READER_VERSION
        )
        head_start = give_head_start(index, store)
        changes = Changes(old)
        changes.scan(store)
        overruled.judge_loss(old, store, changes, force=force)
        background.report_store_accepted()
        overruled.save(index)
        if rebuild:  # The old index was compared only to notice a sudden loss.
            changes = Changes(index)
            changes.scan(store)
        return head_start + update_messages(index, store, changes, progress)


def _fingerprint() -> str:
    """Of Mail's store, as a search would take it now."""
    database = ""
    with suppress(MailspurError), Index() as index:
        database = index.state.database
    return access.fingerprint(settings.MAIL_ROOT.path(), database)
