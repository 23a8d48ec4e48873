"""Conversations, across mailboxes and accounts."""

from __future__ import annotations

from mailspur.index.reader import Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Messages are tied by a link they share, unless it is the own Message-ID of both: unrelated mail can share that.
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


def thread_of(index: Index, seq: int) -> list[int]:
    return index.column(_THREAD, (seq,))


def first_of_each(index: Index, seqs: Iterator[int], sizes: dict[int, int]) -> Iterator[int]:
    """One message for each thread. `sizes` is given the length of its thread."""
    seen: set[int] = set()
    for seq in seqs:
        if seq not in seen:
            seen.update(thread := thread_of(index, seq))
            sizes[seq] = len(thread)
            yield seq
