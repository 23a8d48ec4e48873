"""How much of each account and mailbox the index holds, and why the rest is missing."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from mailspur.index.reader import Index, remembered
from mailspur.index.records import Mailbox, prominence
from mailspur.model import BodyState, FileState


@dataclass(frozen=True)
class AccountCoverage:
    name: str
    messages: int
    with_body: int
    without_body: dict[BodyState, int]

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "messages": self.messages,
            "with_body": self.with_body,
            "without_body": {state.value: count for state, count in self.without_body.items()},
        }


@dataclass(frozen=True)
class MailboxCounts:
    mailbox: Mailbox
    messages: int
    unread: int

    def to_json(self) -> dict[str, object]:
        return {**self.mailbox.to_json(), "messages": self.messages, "unread": self.unread}


def by_account(index: Index) -> list[AccountCoverage]:
    """A message that is in two accounts counts in both."""
    # By name and id, since two accounts may have the same name.
    states: defaultdict[tuple[str, str], Counter[BodyState]] = defaultdict(Counter)
    query = "SELECT place, body, count(*) FROM messages JOIN details USING (seq) GROUP BY 1, 2"
    for place, state, count in index.rows(query):
        accounts = {(box.account, box.account_id) for box in index.mailboxes_at(place)}
        for account in accounts:
            states[account][BodyState(state)] += count
    return [_coverage(name, counts) for (name, _), counts in sorted(states.items())]


def by_mailbox(index: Index) -> list[MailboxCounts]:
    """Of every mailbox. A message can be read in one of them, and unread in another."""
    messages: Counter[int] = Counter()
    unread: Counter[int] = Counter()
    query = """
        SELECT mailbox || ' ' || labels, count(DISTINCT id), count(DISTINCT iif(unread, id, NULL))
        FROM copies GROUP BY 1
    """
    for keys, in_all, unread_in_all in index.rows(query):
        for key in map(int, keys.split()):
            messages[key] += in_all
            unread[key] += unread_in_all
    listed = sorted(index.mailboxes.values(), key=lambda box: (box.account, prominence(box)))
    return [MailboxCounts(box, messages[box.key], unread[box.key]) for box in listed]


def attachment_states(index: Index) -> dict[FileState, int]:
    counts = index.rows("SELECT state, count(*) FROM attachments GROUP BY 1")
    return {FileState(state): count for state, count in counts}


@remembered
def unread_attachments(index: Index) -> dict[FileState, int]:
    """Those that were not read whole, by reason."""
    # Spelled out and not bound, so that SQLite can tell that a partial index applies.
    query = (
        f"SELECT state, count(*) FROM attachments WHERE state <> '{FileState.INDEXED}' GROUP BY 1"
    )
    return {FileState(state): count for state, count in index.rows(query)}


@remembered
def attachment_count(index: Index) -> int:
    (count,) = index.column("SELECT count(*) FROM attachments")
    return int(count)


def _coverage(name: str, counts: Counter[BodyState]) -> AccountCoverage:
    reasons = sorted(state for state in counts if state is not BodyState.INDEXED)
    return AccountCoverage(
        name=name,
        messages=sum(counts.values()),
        with_body=counts[BodyState.INDEXED],
        without_body={reason: counts[reason] for reason in reasons},
    )
