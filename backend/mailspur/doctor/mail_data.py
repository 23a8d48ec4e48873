"""Mail's store, and the index that is made of it."""

from __future__ import annotations

from pathlib import Path

from mailspur import settings
from mailspur.applemail import access, layout
from mailspur.applemail.checks import Check, Verdict, run_checks
from mailspur.applemail.store import Store
from mailspur.doctor import facts
from mailspur.doctor.diagnosis import IF_REBUILDING, Caution, Diagnosis, not_tested
from mailspur.errors import NoAccessError, NoIndexError, NoStoreError, Notice
from mailspur.index.reader import Index
from mailspur.sync.freshness import Freshness
from mailspur.text.display import count


def require_access() -> None:
    root = settings.MAIL_ROOT.path()
    try:
        database = layout.live_folder(Path(root)) / access.DATABASE
    except OSError as error:
        raise access.explain(error) from error
    access.require(root, str(database))


def disk_access(_: Diagnosis) -> str:
    try:
        require_access()
    except NoStoreError:
        raise not_tested("There is no store to read.") from None
    return f"{settings.MAIL_ROOT.path()} can be read"


def store(found: Diagnosis) -> str:
    try:
        with Store(settings.MAIL_ROOT.path()) as opened:
            known = found.facts.store = facts.of_store(opened)
            checks = run_checks(opened)
    except NoAccessError:
        raise not_tested("It needs Full Disk Access.") from None
    for check in checks:
        if check.status is Verdict.OK:
            found.add_pass(check.name, check.detail)
        else:
            found.add_problem(check.name, check.status, _problem_of(check))
    contents = f"{count(known.messages, 'message')} in {count(known.accounts, 'account')}"
    return f"{opened.folder.name} lists {contents}"


def index(found: Diagnosis) -> str:
    try:
        with Index() as opened:
            known = found.facts.index = facts.of_index(opened)
            notices = Freshness(opened, refresh=False).notices()
    except NoAccessError as error:
        raise Caution(error.code, error.message, error.hint) from None
    except NoIndexError as error:
        cause = Freshness(None, refresh=False).problem
        if cause:
            raise Caution(cause.code, f"{error.message} {cause.message}", cause.hint) from None
        notices = [error]
    if notices:
        raise Caution(notices[0].code, notices[0].message, notices[0].hint)
    return f"up to date, with {count(known.messages, 'message')}"


def _problem_of(check: Check) -> Notice:
    if check.status is Verdict.FAIL:
        return Notice("check_failed", f"{check.detail}. This stops indexing.", IF_REBUILDING)
    return Notice("check_warned", f"{check.detail}.", "This does not stop indexing.")
