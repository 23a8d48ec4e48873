"""How much of each account the index holds, and why the rest is missing."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from mailspur.index.reader import Index


class AccountCoverage(NamedTuple):
    name: str
    messages: int
    with_body: int
    without_body: dict[str, int]  # By reason.


def by_account(index: Index) -> list[AccountCoverage]:
    """A message that is in two accounts counts in both."""
    states: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    query = "SELECT place, body, count(*) FROM messages JOIN details USING (seq) GROUP BY 1, 2"
    for place, state, count in index.rows(query):
        for account in {(mailbox.account, mailbox.account_id) for mailbox in index.mailboxes_at(place)}:
            states[account][state] += count
    return [
        AccountCoverage(name, sum(counts.values()), counts.pop("indexed", 0), dict(sorted(counts.items())))
        for (name, _), counts in sorted(states.items())
    ]


def attachment_states(index: Index) -> dict[str, int]:
    return dict(index.rows("SELECT state, count(*) FROM attachments GROUP BY 1"))


def waiting_attachments() -> int:
    with Index() as index:
        return int(index.rows("SELECT count(*) FROM attachments WHERE state = 'waiting'")[0][0])
