"""Conversations, across mailboxes and accounts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mailspur.index.reader import Index, listed
from mailspur.index.records import is_draft_in

# Messages are tied by a link that they share. A link that is the Message-ID of both does not
# count, since unrelated mail can share that.
_THREAD = """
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


class Member(NamedTuple):
    """Enough of a message to tell which of its conversation a row stands for."""

    seq: int
    id: str
    date: int
    unread: bool
    is_discarded: bool
    has_files: bool
    is_reply: bool
    is_automatic: bool
    is_draft: bool


def members(index: Index, seqs: Iterable[int]) -> dict[int, Member]:
    query = f"""
        SELECT seq, id, date, unread, discarded, has_files, is_reply, is_automatic, place
        FROM messages JOIN details USING (seq) WHERE seq IN ({listed(seqs)})
    """
    rows = index.rows(query)
    places = {place for *_, place in rows}
    is_draft = {place: is_draft_in(index.mailboxes_at(place)) for place in places}
    return {row[0]: Member._make((*row, is_draft[place])) for *row, place in rows}


def thread_of(index: Index, seq: int) -> list[int]:
    return index.column(_THREAD, (seq,))


def in_conversations(index: Index, seqs: Iterable[int]) -> set[int]:
    """Those of these messages that are not alone in their thread. Far quicker than `thread_of`."""
    query = f"""
        SELECT own.seq FROM links own WHERE own.seq IN ({listed(seqs)})
        AND EXISTS (SELECT 1 FROM links other WHERE other.link = own.link AND other.seq <> own.seq)
    """
    return set(index.column(query))


def with_message_id(index: Index, message_id: str) -> list[int]:
    # Imported here because it brings in the records of Mail's store, and few searches need it.
    from mailspur.index.digests import link_digest

    return index.column("SELECT seq FROM links WHERE link = ? AND own", (link_digest(message_id),))
