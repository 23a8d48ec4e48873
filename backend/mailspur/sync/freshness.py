"""Whether the index is behind Mail, why, and starting the sync that catches up.

This runs at every keystroke, so only `catch_up` waits, and nothing that reads mail is imported.
"""

from __future__ import annotations

import time

from mailspur import settings
from mailspur.applemail import access
from mailspur.errors import MailspurError, NoStoreError, Notice
from mailspur.index import backlog
from mailspur.index.coverage import attachment_count
from mailspur.index.reader import Index, is_restricted
from mailspur.index.state import State
from mailspur.sync import background
from mailspur.system import pacing
from mailspur.text import display

# A sync is due after this long even if Mail's database is unchanged: a body can be downloaded
# without a write to it, and tidying falls due with time alone.
_SECONDS_TRUSTED = 600
_SECONDS_WITHOUT_TIDYING = 24 * 3600
_MEANWHILE = "You can search meanwhile."
_SECONDS_BETWEEN_LOOKS = 0.02
_FEW_ATTACHMENTS = 20

CHECKING = "checking"  # The code of the notice that the newest mail may be missing.


class Freshness:
    """How an index stands, or the lack of one. With `refresh`, a sync that is due is started."""

    problem: Notice | None  # What keeps a sync from working.
    stale: bool  # Whether Mail may hold something that the index does not.
    syncing: bool  # Whether a launcher should ask again soon, for a better answer.

    def __init__(self, index: Index | None, *, refresh: bool) -> None:
        self._state = index.state if index else State()
        self._unread_attachments = 0
        self._all_attachments = 0
        if index and settings.INDEX_ATTACHMENTS.is_on():
            self._unread_attachments = backlog.waiting_attachments(index)
            if self._unread_attachments:  # Counting them all is slower, and only a notice needs it.
                self._all_attachments = attachment_count(index)

        root = settings.MAIL_ROOT.path()
        fingerprint = access.fingerprint(root, self._state.database)
        attempts = background.last_attempts(fingerprint)
        # Tried now and not remembered, since each launcher has its own permission.
        no_access = _access_problem(root, self._state.database)
        self.problem = no_access or attempts.failure
        if is_restricted() and attempts.failure and not no_access:
            self.problem = without_details(attempts.failure)
        self._mail_has_changed = fingerprint != self._state.fingerprint
        is_behind = self._mail_has_changed or self._state.remaining > 0
        self.stale = is_behind or self.problem is not None
        self._sync_is_writing = background.is_writing()
        self._sync_is_running = self._sync_is_writing or background.is_syncing()

        self.syncing = False
        if refresh and not no_access:
            self._refresh(attempts, fingerprint)
        elif refresh and index and _needs_tidying(index):
            background.request_tidying()

    def notices(self) -> list[Notice]:
        notices = [self._about_messages(), self._about_attachments(), self._about_doubt()]
        return [notice for notice in notices if notice]

    def coverage(self) -> dict[str, object]:
        synced_at = self._state.synced_at
        return {
            "messages": self._state.messages,
            "with_body": self._state.with_body,
            "synced_at": display.iso(synced_at) if synced_at else None,
            "stale": self.stale,
        }

    def _refresh(self, attempts: background.Attempts, fingerprint: str) -> None:
        if not self._sync_is_due():
            self.syncing = self._sync_is_running and self._unread_attachments > 0
            return
        started = background.request_sync(pause=attempts.pause(fingerprint))
        # A sync that is held back only because the last was so recent counts as running, since
        # the launcher's rerun will start it within seconds.
        if started or not attempts.are_futile:
            self._sync_is_running = True
        self.syncing = self._sync_is_running

    def _sync_is_due(self) -> bool:
        is_recent = 0 <= time.time() - self._state.synced_at < _SECONDS_TRUSTED
        attachments_are_left = self._unread_attachments > 0 and not self._sync_is_running
        return self.stale or not is_recent or attachments_are_left

    def _about_messages(self) -> Notice | None:
        state = self._state
        if self.problem and state.messages:
            message = f"Results are stale ({self._how_stale()}). {self.problem.message}"
            return Notice(self.problem.code, message, self.problem.hint)
        if self.problem:
            return self.problem
        if self._mail_has_changed and _is_short(state) and (self.syncing or self._sync_is_writing):
            hint = "The newest may be missing from these results for a moment."
            return Notice(CHECKING, "Checking for new mail…", hint)
        if state.remaining and not self._sync_is_running:
            message = f"The index is stale: its last sync was interrupted ({self._progress()})."
            return Notice("stale", message, _how_to_sync())
        if self.stale and not state.remaining and not self.syncing:
            message = "The index is stale: Mail has more than it holds."
            return Notice("stale", message, _how_to_sync())
        if not state.synced_at:
            message = f"Indexing your mail: {self._progress()}…"
            return Notice("indexing", message, f"Newest first. {_MEANWHILE}")
        if state.remaining:
            return Notice("indexing", f"Updating the index: {self._progress()}…", _MEANWHILE)
        return None

    def _how_stale(self) -> str:
        synced_at = self._state.synced_at
        age = f"from {display.when(synced_at)}" if synced_at else "incomplete"
        return f"{age}, {self._progress()}" if self._state.remaining else age

    def _progress(self) -> str:
        state = self._state
        if is_restricted():  # What remains is not known by account.
            return f"{state.messages:,} messages so far"
        if state.synced_at:
            return f"{state.remaining:,} to go"
        if state.remaining:
            return f"{state.messages:,} of {state.messages + state.remaining:,} messages"
        return "starting"

    def _about_attachments(self) -> Notice | None:
        if not self._unread_attachments:
            return None
        done = self._all_attachments - self._unread_attachments
        progress = f"{done:,} of {self._all_attachments:,}"
        if self._sync_is_running and not self.problem:
            message = f"Still reading attachments: {progress} done…"
            hint = "Words inside the others may not be found yet."
        else:
            message = f"Only {progress} attachments have been read."
            hint = "The next sync that works reads the others." if self.problem else _how_to_sync()
        return Notice("reading_attachments", message, hint)

    def _about_doubt(self) -> Notice | None:
        if not self._state.doubt:
            return None
        hint = "You chose to sync anyway. This ends when Mail’s store is as expected again."
        return Notice("forced_sync", f"Results may be incomplete. {self._state.doubt}", hint)


def without_details(failure: Notice) -> MailspurError:
    """A sync reads every account, so its failure may count or name what an assistant cannot see."""
    refresh = settings.how_to(row="Refresh", command="sync")
    message = f"A sync has failed. Only the user may see why, so tell them: “{refresh}.”"
    return MailspurError(failure.code, message, failure.hint)


def catch_up(seconds: float, *, with_attachments: bool = False) -> None:
    """If Mail has changed, start a sync at once, and give it up to `seconds` to read the messages.

    Nobody waits for one that is long or has been failing. `Freshness` then says so.
    """
    root, state = settings.MAIL_ROOT.path(), _state()
    fingerprint = access.fingerprint(root, state.database)
    if fingerprint == state.fingerprint or _access_problem(root, state.database):
        return
    if background.last_attempts(fingerprint).are_futile:
        return

    deadline = time.monotonic() + seconds
    since_asked = {fingerprint}  # Mail may go on writing. Any of these is recent enough.
    while state.fingerprint not in since_asked:
        if not (_is_short(state) and _hurry_sync(state, seconds) and _pause_before(deadline)):
            return
        state = _state()
        since_asked.add(access.fingerprint(root, state.database))
    if with_attachments and settings.INDEX_ATTACHMENTS.is_on():
        while _is_reading_a_few_attachments() and _pause_before(deadline):
            pass


def _hurry_sync(state: State, seconds: float) -> bool:
    """Returns whether one is under way that is less than `seconds` old."""
    # Only a sync that has started since the last one ended holds this one back.
    pause = min(time.time() - state.synced_at, background.SECONDS_BETWEEN_SYNCS)
    if background.request_sync(pause=pause):
        return True
    return background.has_started_within(seconds) and background.is_syncing()


def _pause_before(deadline: float) -> bool:
    """One short step of a wait. Returns whether there is time for another."""
    pacing.stop_if_abandoned()
    time.sleep(_SECONDS_BETWEEN_LOOKS)
    return time.monotonic() < deadline


def _state() -> State:
    # An assistant may be kept to an account that only the next sync will find.
    with Index(every_account=True) as index:
        return index.state


def _is_short(state: State) -> bool:
    """Whether the sync that is due or under way is no first build, and has little left to read."""
    return bool(state.synced_at) and state.remaining <= background.LONG_WORK


def _is_reading_a_few_attachments() -> bool:
    return background.is_syncing() and 0 < backlog.waiting_attachments_now() <= _FEW_ATTACHMENTS


def _how_to_sync() -> str:
    return settings.how_to(row="Refresh", command="sync") + "."


def _needs_tidying(index: Index) -> bool:
    """Deleted mail must leave the index, and old files the cache, even with Mail out of reach."""
    if time.time() - index.state.synced_at > _SECONDS_WITHOUT_TIDYING:
        return True
    return backlog.compaction_is_overdue(index)


def _access_problem(root: str, database: str) -> Notice | None:
    try:
        access.require(root, database)
    except NoStoreError as error:
        # If the store is there without its database, Mail has moved that to a new folder, where a
        # sync will find it.
        return _access_problem(root, database="") if database else error
    except MailspurError as error:
        return error
    return None
