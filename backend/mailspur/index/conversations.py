"""Each message's conversation, and how that stands. Both are settled when messages are written.

A conversation is named by the lowest `seq` in it, so like a `seq` its name holds in one `Index`
alone. A message by itself is a conversation too, but has no row in the table `conversations`.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from mailspur.index.schema import json_list

# Messages are tied by a link that they share. A link that is the Message-ID of both does not
# count, since unrelated mail can share that.
TIED_TO = """
    WITH RECURSIVE reached(link, own) AS (
        SELECT link, own FROM links WHERE seq = ?1
        UNION
        SELECT other.link, other.own FROM reached
        CROSS JOIN links tie ON tie.link = reached.link AND NOT (tie.own AND reached.own)
        CROSS JOIN links other ON other.seq = tie.seq
    )
    SELECT seq FROM reached CROSS JOIN links USING (link) WHERE NOT (links.own AND reached.own)
    UNION SELECT ?1
"""
MEMBERS = """
    SELECT date, id, seq, discarded, is_automatic, is_draft
    FROM messages CROSS JOIN details USING (seq) WHERE conversation = ?
"""


class Member(NamedTuple):
    """Enough of a message to tell how its conversation stands."""

    date: int
    id: str
    seq: int
    is_discarded: bool
    is_automatic: bool
    is_draft: bool


class Standing(NamedTuple):
    """A row of the table `conversations`, after its name."""

    last: int  # The highest `seq`.
    size: int
    latest: int  # It is no unsent draft, unless all are.
    to_answer: int  # The latest that is no bounce or out-of-office answer either.

    @classmethod
    def of(cls, members: list[Member], found: Iterable[int] = ()) -> Standing:
        """What was thrown away, an abandoned draft too, counts only if a search has `found` it."""
        found = set(found)
        kept = [each for each in members if not each.is_discarded or each.seq in found] or members
        said = [each for each in kept if not each.is_draft] or kept
        by_people = [each for each in said if not each.is_automatic] or said
        return cls(
            last=max(each.seq for each in members),
            size=len(members),
            latest=min(said, key=_newest_first).seq,
            to_answer=min(by_people, key=_newest_first).seq,
        )


def _newest_first(member: Member) -> tuple[int, str]:
    """As a search lists them. Unlike `seq`, the id breaks a tie in the same way in every build."""
    return -member.date, member.id


class ConversationChanges:
    """What one transaction does to conversations. `save` works it out once for each."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._added: dict[int, Iterable[tuple[int, bool]]] = {}  # With their links.
        self._broken: set[int] = set()  # One that has lost a message may fall into several.
        self._changed: set[int] = set()

    def add(self, seq: int, links: Iterable[tuple[int, bool]] = ()) -> None:
        """Each link is a `ThreadLink`."""
        self._added[seq] = tuple(links)

    def remove(self, seq: int) -> None:
        """Before its row of `messages` goes."""
        query = "SELECT conversation FROM messages WHERE seq = ?"
        self._broken.update(self._db.execute(query, (seq,)).fetchone())
        self._added.pop(seq, None)
        self._db.execute("DELETE FROM links WHERE seq = ?", (seq,))

    def change(self, conversation: int) -> None:
        """One of its messages has other flags or mailboxes."""
        self._changed.add(conversation)

    def save(self) -> None:
        # In order, or each would have a page of a large index written out.
        links = sorted(
            (link, seq, own) for seq, own_links in self._added.items() for link, own in own_links
        )
        self._db.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
        query = f"SELECT seq FROM messages WHERE conversation IN {json_list('?')}"
        left = [seq for (seq,) in self._db.execute(query, (json.dumps([*self._broken]),))]
        self._changed |= self._broken
        grouped: set[int] = set()
        for seq in [*left, *self._added]:
            if seq not in grouped:
                grouped.update(self._group(seq))
        for conversation in sorted(self._changed):
            self._restate(conversation)

    def _group(self, seq: int) -> list[int]:
        """Put the messages that are tied to this one in one conversation, and return them."""
        tied = [member for (member,) in self._db.execute(TIED_TO, (seq,))]
        name, members = min(tied), json.dumps(tied)
        strays = f"WHERE seq IN {json_list('?2')} AND conversation <> ?1"
        absorbed = f"conversation IN (SELECT conversation FROM messages {strays})"
        self._db.execute(f"DELETE FROM conversations WHERE {absorbed}", (name, members))
        self._db.execute(f"UPDATE messages SET conversation = ?1 {strays}", (name, members))
        self._changed.add(name)
        return tied

    def _restate(self, conversation: int) -> None:
        members = list(map(Member._make, self._db.execute(MEMBERS, (conversation,))))
        if len(members) > 1:
            query = "INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?)"
            self._db.execute(query, (conversation, *Standing.of(members)))
        else:
            self._db.execute("DELETE FROM conversations WHERE conversation = ?", (conversation,))


def settle_all(db: sqlite3.Connection) -> None:
    """For an index that has just been migrated."""
    changes = ConversationChanges(db)
    for (seq,) in db.execute("SELECT seq FROM messages"):
        changes.add(seq)
    changes.save()
