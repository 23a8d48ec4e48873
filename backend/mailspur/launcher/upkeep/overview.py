"""The status, and the actions of upkeep. Drawing it starts no sync and makes no folder."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from mailspur import settings
from mailspur.errors import DamagedIndexError, MailspurError, NoIndexError, Notice
from mailspur.index.coverage import WHY_UNREAD, AccountCoverage, attachment_states, by_account
from mailspur.index.reader import Index
from mailspur.index.state import State
from mailspur.launcher.actions import UPKEEP
from mailspur.launcher.actions.upkeep import INDEX_ACCESS
from mailspur.launcher.upkeep import lines
from mailspur.launcher.upkeep.lines import Line, Page
from mailspur.model import BodyState, FileState
from mailspur.sync import background, guarding
from mailspur.sync.freshness import Freshness
from mailspur.system import guard_checks, places
from mailspur.system.log import explain
from mailspur.text import display
from mailspur.upkeep import belongings

_STATUS = "Status"
_ACTIONS = "Upkeep"
_DETAILS = "Status in Detail"

_WHY_NO_BODY = {
    BodyState.NOT_DOWNLOADED: "not downloaded by Mail",
    BodyState.TRUNCATED: "only partly downloaded",
    BodyState.TOO_LARGE: "too large",
    BodyState.TOO_COMPLEX: "too complex",
    BodyState.DAMAGED: "damaged",
    BodyState.UNREADABLE: "unreadable",
    BodyState.ENCRYPTED: "encrypted",
}

Reason = TypeVar("Reason", BodyState, FileState)


def page() -> Page:
    syncing = background.is_syncing()
    details: list[Line] = []
    try:
        with Index() as index:
            headline = _headline(index.state, syncing=syncing)
            details = [*_accounts(by_account(index)), _attachments(attachment_states(index))]
            status = [headline, *_notices(index, syncing=syncing)]
    except Exception as failure:  # noqa: BLE001 - the actions are needed most when all else fails
        status = _without_index(explain(failure), syncing=syncing)
    status += [lines.of_notice(notice, _STATUS) for notice in guard_checks.last_notices()]
    notes = {INDEX_ACCESS: guarding.summary()}
    actions = [lines.of_action(each, _ACTIONS, detail=notes.get(each, "")) for each in UPKEEP]
    return Page([*status, _sizes(), *actions, *details], syncing)


def _headline(state: State, *, syncing: bool) -> Line:
    title = f"{display.count(state.messages, 'message')}, {state.with_body:,} with their text"
    if syncing:
        detail = "Updating now…"
    elif state.synced_at:
        detail = f"Last updated: {display.when(state.synced_at)}"
    else:
        detail = "Not complete yet"
    return Line("headline", _STATUS, title, detail, "progress" if syncing else "message")


def _without_index(problem: Notice, *, syncing: bool) -> list[Line]:
    if not isinstance(problem, (NoIndexError, DamagedIndexError)):
        return [lines.of_notice(problem, _STATUS)]
    if syncing:
        problem = Notice("indexing", "Building the index…", "Newest mail comes first.")
    elif isinstance(problem, DamagedIndexError):  # Its own hint is for a search, which rebuilds.
        problem = Notice(problem.code, problem.message, "Your mail is not affected.")
    listed = [lines.of_notice(problem, _STATUS)]
    if obstacle := Freshness(None, refresh=False).problem:
        listed.append(lines.of_notice(obstacle, _STATUS))
    return listed


def _notices(index: Index, *, syncing: bool) -> list[Line]:
    try:
        notices = Freshness(index, refresh=False).notices()
    except MailspurError as error:  # A bad setting, which need not hide the counts.
        notices = [error]
    if syncing:
        notices = [notice for notice in notices if notice.code != "stale"]
    return [lines.of_notice(notice, _STATUS) for notice in notices]


def _accounts(accounts: list[AccountCoverage]) -> list[Line]:
    listed = []
    for position, account in enumerate(accounts):
        messages = display.count(account.messages, "message")
        title = f"{account.name}: {messages}, {account.with_body:,} with their text"
        reasons = _reasons(account.without_body, _WHY_NO_BODY)
        detail = f"Text missing or partial: {reasons}" if reasons else "Nothing is missing"
        listed.append(Line(f"account {position}", _DETAILS, title, detail, "account"))
    return listed


def _attachments(states: dict[FileState, int]) -> Line:
    attachments = display.count(sum(states.values()), "attachment")
    title = f"{attachments}, {states.get(FileState.INDEXED, 0):,} with their text"
    reasons = _reasons(states, WHY_UNREAD)
    detail = f"Not read in full: {reasons}" if reasons else "Nothing is missing"
    if FileState.WAITING in states and not settings.INDEX_ATTACHMENTS.is_on():
        detail += f". {settings.INDEX_ATTACHMENTS.called()} is off."
    return Line("attachments", _DETAILS, title, detail, "attach")


def _reasons(counts: Mapping[Reason, int], wording: Mapping[Reason, str]) -> str:
    return ", ".join(
        f"{counts[state]:,} {why}" for state, why in wording.items() if state in counts
    )


def _sizes() -> Line:
    try:
        found = belongings.find()
    except OSError as error:
        return lines.of_notice(explain(error), _STATUS)
    sizes = {
        "Index": belongings.size(found.index),
        "Cache": belongings.size(found.cache),
        "Drafts": belongings.size(found.drafts),
        "Log and state": belongings.size(found.state),
    }
    parts = {name: display.size(size) for name, size in sizes.items()}
    if places.obstacle() and places.has_index():
        parts["Index"] = "out of reach"
    detail = " · ".join(f"{name} {size}" for name, size in parts.items())
    return Line("sizes", _STATUS, f"{display.size(sum(sizes.values()))} on disk", detail, "save")
