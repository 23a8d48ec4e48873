"""Facts about a few messages or files: their copies, their conversations, what ranks them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mailspur.index.matching import Scope
from mailspur.index.reader import Index, listed
from mailspur.index.records import File, Message, StoredCopy, is_draft_in, prominence
from mailspur.index.schema import FILE_SHIFT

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
_DATED_FILES = f"attachments CROSS JOIN messages m ON seq = file >> {FILE_SHIFT}"
_FILES_AT_A_TIME = 32


def stored_copies(index: Index, message: Message) -> list[StoredCopy]:
    """The copy in the Inbox first, one in the Trash last."""
    copies = []
    query = "SELECT row, mailbox, labels FROM copies WHERE id = ?"
    for row, folder_key, label_keys in index.rows(query, (message.id,)):
        folder = index.mailboxes[folder_key]
        labels = [index.mailboxes[int(key)] for key in label_keys.split()]
        copies.append(StoredCopy(row, folder, sorted([folder, *labels], key=prominence)))
    return sorted(copies, key=lambda copy: (prominence(copy.mailboxes[0]), copy.row))


# What ranks a message.


class Features(NamedTuple):
    """Its text is folded, with single spaces."""

    date: int
    topic: str  # The subject, without "Re:" and its like.
    sender: str
    filenames: str
    body_length: int
    is_bulk: bool


def features(index: Index, seqs: Iterable[int]) -> dict[int, Features]:
    query = f"""
        SELECT seq, date, topic, sender_words, file_words, length, is_bulk
        FROM messages JOIN details USING (seq) WHERE seq IN ({listed(seqs)})
    """
    return {row[0]: Features._make(row[1:]) for row in index.rows(query)}


def bulk_among(index: Index, seqs: Iterable[int]) -> set[int]:
    return set(index.column(f"SELECT seq FROM messages WHERE seq IN ({listed(seqs)}) AND is_bulk"))


# Conversations, across mailboxes and accounts.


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
    from mailspur.index.entry import link_digest  # `hashlib` is slow to import.

    return index.column("SELECT seq FROM links WHERE link = ? AND own", (link_digest(message_id),))


# Files with the same content, under any name. One that has not been read is like no other.


class Appearance(NamedTuple):
    """A file in one message."""

    key: int
    date: int
    likeness: bytes | int  # What identical files share: the digest or, failing that, the key.


def appearances(index: Index, keys: Iterable[int]) -> Iterator[Appearance]:
    """In the same order. They are looked up a few at a time, so that a caller can stop early."""
    keys = iter(keys)
    while some := list(islice(keys, _FILES_AT_A_TIME)):
        query = f"""
            SELECT file, date, coalesce(digest, file) FROM {_DATED_FILES}
            WHERE file IN ({listed(some)})
        """
        found = {key: Appearance(key, date, likeness) for key, date, likeness in index.rows(query)}
        yield from (found[key] for key in some)


def first_appearance(index: Index, digest: bytes, scope: Scope) -> Appearance:
    # Keys follow dates to within the furthest shift, so only the lowest need a look.
    query = f"""
        SELECT file, date, digest FROM {_copies_in(scope)}
        AND file < (SELECT file FROM {_copies_in(scope)} ORDER BY file LIMIT 1) + ?2
        ORDER BY date, file LIMIT 1
    """
    (first,) = index.rows(query, (digest, (index.state.furthest_shift + 1) << FILE_SHIFT))
    return Appearance(*first)


def count_copies(index: Index, digest: bytes, scope: Scope) -> int:
    return int(index.column(f"SELECT count(*) FROM {_copies_in(scope)}", (digest,))[0])


def keys_of_copies(index: Index, file: File) -> list[int]:
    """Oldest first, its own included. Empty for a file that has not been read."""
    query = f"SELECT file FROM {_copies_in(Scope.ALL)} ORDER BY date, file"
    return index.column(query, (file.digest,))


def _copies_in(scope: Scope) -> str:
    return f"{_DATED_FILES} WHERE digest = ?1 AND {scope.value}"
