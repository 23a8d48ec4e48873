"""What the index covers, and whether Mail's store lets it be built.

The launchers, the command line and the public report all tell the status in these words.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from mailspur import settings
from mailspur.applemail.checks import Check, run_checks
from mailspur.applemail.store import Store
from mailspur.errors import BadSettingError, DamagedIndexError, MailspurError, NoIndexError, Notice
from mailspur.index.coverage import attachment_states, by_account
from mailspur.index.reader import Index
from mailspur.index.schema import FORMAT
from mailspur.model import WHY_UNREAD, BodyState, FileState
from mailspur.sync import background
from mailspur.sync.freshness import Freshness
from mailspur.system import log, places
from mailspur.text import display

_WHY_NO_BODY = {
    BodyState.NOT_DOWNLOADED: "not downloaded by Mail",
    BodyState.TRUNCATED: "only partly downloaded",
    BodyState.TOO_LARGE: "too large",
    BodyState.TOO_COMPLEX: "too complex",
    BodyState.DAMAGED: "damaged",
    BodyState.UNREADABLE: "unreadable",
    BodyState.ENCRYPTED: "encrypted",
}
_NOTHING_MISSING = "Nothing is missing"

_Reason = TypeVar("_Reason", BodyState, FileState)


class Fact(NamedTuple):
    title: str
    detail: str

    def __str__(self) -> str:
        return f"{self.title}. {self.detail}"


class Counts:
    """How much of the mail an index holds. Only the facts about accounts have any name in them."""

    def __init__(self, index: Index) -> None:
        self.state = index.state
        self.accounts = by_account(index)
        self.attachments = attachment_states(index)
        self.index_bytes = os.path.getsize(places.index_path())

    def headline(self, *, syncing: bool = False) -> Fact:
        if syncing:
            detail = "Updating now…"
        elif self.state.synced_at:
            detail = f"Last updated: {display.when(self.state.synced_at)}"
        else:
            detail = "Not complete yet"
        return Fact(with_text(self.state.messages, self.state.with_body), detail)

    def of_messages(self) -> Fact:
        """A message that lacks its text in two accounts is said to lack it twice."""
        missing = sum((Counter(each.without_body) for each in self.accounts), Counter[BodyState]())
        return Fact(self.headline().title, _missing_text(missing))

    def of_accounts(self) -> list[Fact]:
        return [
            Fact(
                f"{account.name}: {with_text(account.messages, account.with_body)}",
                _missing_text(account.without_body),
            )
            for account in self.accounts
        ]

    def of_attachments(self) -> Fact:
        counts = self.attachments
        title = with_text(sum(counts.values()), counts.get(FileState.INDEXED, 0), "attachment")
        reasons = _reasons(counts, WHY_UNREAD)
        detail = f"Not read in full: {reasons}" if reasons else _NOTHING_MISSING
        with suppress(BadSettingError):  # A notice says so.
            if FileState.WAITING in counts and not settings.INDEX_ATTACHMENTS.is_on():
                detail += f". {settings.INDEX_ATTACHMENTS.called()} is off."
        return Fact(title, detail)


@dataclass(frozen=True)
class Status:
    counts: Counts
    coverage: dict[str, object]
    notices: list[Notice]

    def to_json(self) -> dict[str, object]:
        return {
            "coverage": self.coverage,
            "notices": [notice.to_json() for notice in self.notices],
            "accounts": [account.to_json() for account in self.counts.accounts],
            "attachments": {state.value: n for state, n in self.counts.attachments.items()},
            "index": {
                "path": places.index_path(),
                "access": places.index_access(),
                "bytes": self.counts.index_bytes,
                "format": FORMAT,
            },
        }


def status() -> Status:
    with Index() as index:
        freshness = Freshness(index, refresh=False)
        return Status(Counts(index), freshness.coverage(), freshness.notices())


@dataclass(frozen=True)
class Overview:
    counts: Counts | None  # None if the index cannot be read. A notice then says why.
    notices: list[Notice]
    syncing: bool


def overview() -> Overview:
    """The status for when all else fails. It raises nothing, starts no sync and makes no folder."""
    syncing, counts = background.is_syncing(), None
    try:
        with Index() as index:
            counts = Counts(index)
            notices = Freshness(index, refresh=False).notices()
    except (NoIndexError, DamagedIndexError) as error:
        counts, notices = None, _without_index(error, syncing=syncing)
    except Exception as error:  # noqa: BLE001 - even a bad setting need not hide the counts
        notices = [log.explain(error)]
    if syncing:
        notices = [notice for notice in notices if notice.code != "stale"]
    return Overview(counts, notices, syncing)


def _without_index(problem: Notice, *, syncing: bool) -> list[Notice]:
    if syncing:
        problem = Notice("indexing", "Building the index…", "Newest mail comes first.")
    elif isinstance(problem, DamagedIndexError):  # Its own hint is for a search, which rebuilds.
        problem = Notice(problem.code, problem.message, "Your mail is not affected.")
    obstacle = Freshness(None, refresh=False).problem
    return [problem, obstacle] if obstacle else [problem]


def with_text(total: int, read: int, noun: str = "message") -> str:
    return f"{display.count(total, noun)}, {read:,} with their text"


def _missing_text(counts: Mapping[BodyState, int]) -> str:
    reasons = _reasons(counts, _WHY_NO_BODY)
    return f"Text missing or partial: {reasons}" if reasons else _NOTHING_MISSING


def _reasons(counts: Mapping[_Reason, int], wording: Mapping[_Reason, str]) -> str:
    return ", ".join(
        f"{counts[state]:,} {why}" for state, why in wording.items() if state in counts
    )


def obstacle_to_building() -> MailspurError | None:
    """Why no index could be built now, if Mail's store is out of reach."""
    try:
        with Store(settings.MAIL_ROOT.path()):
            return None
    except Exception as error:  # noqa: BLE001 - a store that trips us must not block a removal
        return log.explain(error)


def check_store() -> list[Check]:
    with Store(settings.MAIL_ROOT.path()) as store:
        return run_checks(store)
