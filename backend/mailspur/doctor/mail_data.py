"""Probes of the access to Mail's store, of the guard, of the store, and of the index made of it."""

from __future__ import annotations

from pathlib import Path

from mailspur import settings
from mailspur.applemail import access, layout
from mailspur.applemail.checks import Check, Verdict, run_checks
from mailspur.applemail.store import Store
from mailspur.doctor import report
from mailspur.doctor.findings import Caution, Finding, Probing, needs_a_mac, not_tested
from mailspur.doctor.runtime import run_like_a_sync
from mailspur.errors import MailspurError, NoAccessError, NoIndexError, NoStoreError, Notice
from mailspur.index.reader import Index
from mailspur.sync import guarding
from mailspur.sync.freshness import Freshness
from mailspur.sync.status import Counts
from mailspur.system import places
from mailspur.system.places import IndexState
from mailspur.text.display import count

_BACKUPS = "Time Machine"
_READ_THE_STORE = """
from pathlib import Path
from mailspur import settings
from mailspur.applemail import access, layout
root = Path(settings.MAIL_ROOT.path())
try:
    (layout.live_folder(root) / access.DATABASE).open("rb").close()
except PermissionError:
    print("denied")
"""


def disk_access() -> Probing:
    try:
        _require_access()
    except NoStoreError:
        raise not_tested("There is no store to read.") from None
    yield f"{settings.MAIL_ROOT.path()} can be read"


def access_in_background() -> Probing:
    try:
        _require_access()
    except MailspurError:
        raise not_tested("Mail’s files must first be readable.") from None
    if run_like_a_sync(_READ_THE_STORE) == "denied":
        app = settings.responsible_app()
        raise NoAccessError(
            "Mail’s files cannot be read in the background, where they are indexed.",
            f"Turn {app} off and on again in System Settings ▸ Privacy & Security ▸ "
            "Full Disk Access, then quit it and open it again.",
        )
    yield "a process started like a sync can read Mail’s files"


def _require_access() -> None:
    root = settings.MAIL_ROOT.path()
    try:
        database = layout.live_folder(Path(root)) / access.DATABASE
    except OSError as error:
        raise access.explain(error) from error
    access.require(root, str(database))


def guard() -> Probing:
    """Whether macOS really keeps other programs, and Time Machine, out of the guarded folder."""
    if places.state() is IndexState.OPEN:
        yield "not used for the index, which you keep open: any program that you run can read it"
        return
    if not places.has_disk_access():
        raise not_tested("Mail’s files must first be readable.")
    places.make_guarded_folder()
    verified = guarding.verify()

    if verified.is_out_of_backups:
        yield Finding.passed(_BACKUPS, "the guarded folder is left out of backups")
    elif verified.is_out_of_backups is None:
        yield Finding.problem(_BACKUPS, needs_a_mac())
    else:
        yield Finding.problem(_BACKUPS, guarding.in_backups())

    if verified.is_closed is False:
        raise guarding.not_guarded()
    if places.state() is not IndexState.GUARDED:
        raise Caution("stale", guarding.summary(), "")
    if verified.is_closed is None:
        hint = f"An app without Full Disk Access must be unable to open {places.guarded_folder()}."
        raise Caution("not_tested", "Not verified.", hint)
    yield f"a program without Full Disk Access could not read in {places.guarded_folder()}"


def store() -> Probing:
    try:
        with Store(settings.MAIL_ROOT.path()) as opened:
            with opened.database.snapshot() as connection:
                query = "SELECT count(*) FROM messages"
                (messages,) = opened.envelope.select(connection, query).fetchone()
            accounts = len({mailbox.account_id for mailbox in opened.mailboxes.values()})
            yield report.of_store(opened, accounts=accounts, messages=messages)
            yield from map(_finding_of, run_checks(opened))
    except NoAccessError:
        raise not_tested("It needs Full Disk Access.") from None
    yield f"{opened.folder.name} lists {count(messages, 'message')} in {count(accounts, 'account')}"


def _finding_of(check: Check) -> Finding:
    if check.status is Verdict.OK:
        return Finding.passed(check.name, check.detail)
    if check.status is Verdict.WARN:
        problem = Notice("check_warned", f"{check.detail}.", "This does not stop indexing.")
    else:
        problem = Notice("check_failed", f"{check.detail}. This stops indexing.", "")
    return Finding.problem(check.name, problem, check.status)


def index() -> Probing:
    try:
        with Index() as opened:
            counts = Counts(opened)
            yield report.of_index(counts)
            notices = Freshness(opened, refresh=False).notices()
    except NoAccessError as error:
        raise Caution.of(error) from None
    except NoIndexError as error:
        if cause := Freshness(None, refresh=False).problem:
            raise Caution(cause.code, f"{error.message} {cause.message}", cause.hint) from None
        raise Caution.of(error) from None
    if notices:
        raise Caution.of(notices[0])
    yield f"up to date, with {count(counts.state.messages, 'message')}"
