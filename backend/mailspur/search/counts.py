"""Answers that read no message: how many match, what each mailbox holds, and who someone is."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from mailspur import people
from mailspur.errors import MailspurError, Notice
from mailspur.index import contacts, coverage
from mailspur.index.fulltext import MESSAGES
from mailspur.index.matching import QueryPlan, Scope, Tallied
from mailspur.index.reader import Index
from mailspur.model import TextEnum
from mailspur.query.parser import parse
from mailspur.search.resolve import ResolvedQuery, resolve
from mailspur.sync.freshness import Freshness
from mailspur.text.folding import words

Item = TypeVar("Item")


class By(TextEnum):
    SENDER = "sender"
    DOMAIN = "domain"
    MONTH = "month"
    YEAR = "year"
    ACCOUNT = "account"
    MAILBOX = "mailbox"


_PERIODS = {By.MONTH: "%Y-%m", By.YEAR: "%Y"}


@dataclass(frozen=True)
class Count:
    key: str
    count: int
    name: str = ""  # Of a sender.

    def to_json(self) -> dict[str, object]:
        return {"key": self.key, "count": self.count} | ({"name": self.name} if self.name else {})


@dataclass
class Listing(Generic[Item]):
    """With what the index may lack, since a count is only as whole as the index."""

    items: Sequence[Item]
    notices: list[Notice]
    coverage: dict[str, object]
    facts: dict[str, object] = field(default_factory=dict)

    @classmethod
    def of(cls, index: Index, items: Sequence[Item], **facts: object) -> Listing[Item]:
        freshness = Freshness(index, refresh=False)
        return cls(items, freshness.notices(), freshness.coverage(), facts)

    def to_json(self, name: str, offset: int = 0, limit: int | None = None) -> dict[str, object]:
        end = len(self.items) if limit is None else offset + limit
        page = {name: self.items[offset:end], "more": len(self.items) > end}
        return {**self.facts, **page, "coverage": self.coverage, "notices": self.notices}


def count(typed: str, by: By | None = None) -> Listing[Count]:
    """Periods are in order, and other groups have the largest first."""
    with Index() as index:
        query = resolve(parse(typed, finished=True), index)
        if query.unsearchable:
            cause = f"“{query.unsearchable}” holds no word to search for."
            raise MailspurError("no_words", cause, "Only letters and digits are indexed.")
        total, counts = _counts(index, query, by)
        keys = sorted(counts)
        if by not in _PERIODS:
            keys.sort(key=counts.__getitem__, reverse=True)
        groups = [
            Count(key, counts[key], contacts.person(index, key).name if by is By.SENDER else "")
            for key in keys
        ]
        return Listing.of(index, groups, total=total, explanation=query.explanation)


def mailboxes() -> Listing[coverage.MailboxCounts]:
    with Index() as index:
        return Listing.of(index, coverage.by_mailbox(index))


def look_up(typed: str, most: int) -> Listing[people.Correspondent]:
    """With nothing typed, those whom the user writes to most."""
    with Index() as index:
        is_only_symbols = typed.strip() and not words(typed)
        return Listing.of(index, [] if is_only_symbols else people.look_up(index, typed, most))


def _counts(index: Index, query: ResolvedQuery, by: By | None) -> tuple[int, Counter[str]]:
    """The total, and the count of each group. A message in two mailboxes is in two groups."""
    plan = QueryPlan(index, MESSAGES, query.tree, query.scope)
    counts: Counter[str] = Counter()
    if by in _PERIODS:
        tally = plan.tally(Tallied.DATE)
        for date, number in tally.items():
            counts[time.strftime(_PERIODS[by], time.localtime(date))] += number
    elif by in (By.SENDER, By.DOMAIN):
        tally = plan.tally(Tallied.SENDER)
        for address, number in tally.items():
            counts[address if by is By.SENDER else address.rpartition("@")[2]] += number
    else:
        tally = plan.tally(Tallied.PLACE)
        if by:
            for place, number in tally.items():
                counts.update(dict.fromkeys(_names_at(index, query, place, by), number))
    return sum(tally.values()), counts


def _names_at(index: Index, query: ResolvedQuery, place: int, by: By) -> list[str]:
    """Of the mailboxes or accounts that hold a match, less those that the query leaves out."""
    named = query.mailboxes
    boxes = [box for box in index.mailboxes_at(place) if not named or box.key in named]
    if query.scope is Scope.KEPT:
        boxes = [box for box in boxes if not box.role.is_discarded] or boxes
    return [box.account if by is By.ACCOUNT else str(box) for box in boxes]
