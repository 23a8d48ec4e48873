"""Facts about a few messages or files: their copies, their conversations, what ranks them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mailspur.index.conversations import MEMBERS, TIED_TO, Member, Standing
from mailspur.index.matching import Scope
from mailspur.index.reader import Index, is_restricted, remembered
from mailspur.index.records import File, Mailbox, Message, StoredCopy, prominence
from mailspur.index.schema import FILE_SHIFT

_DATED_FILES = f"attachments CROSS JOIN messages m ON seq = file >> {FILE_SHIFT}"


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
    """Its text is folded, with single spaces, and one at each end."""

    date: int
    topic: str  # The subject, without "Re:" and its like.
    sender: str
    filenames: str
    length: int  # Of its own words.
    has_own_text: bool
    is_bulk: bool
    is_newsletter: bool


def features(index: Index, seqs: Iterable[int]) -> dict[int, Features]:
    query = """
        SELECT seq, date, ' ' || topic || ' ', ' ' || sender_words || ' ',
            ' ' || file_words || ' ', length, has_own_text, is_bulk, is_newsletter
        FROM messages JOIN details USING (seq) WHERE seq IN
    """
    return index.records(query, seqs, lambda row: Features._make(row[1:]))


# Conversations, across mailboxes and accounts.


class Claimant(NamedTuple):
    """Enough of a match to tell whether the row of its conversation should open it."""

    seq: int
    id: str
    date: int
    is_discarded: bool
    is_draft: bool
    is_automatic: bool
    has_own_text: bool
    has_files: bool
    sender: str  # Folded.


def claimants(index: Index, seqs: Iterable[int]) -> dict[int, Claimant]:
    query = """
        SELECT seq, id, date, discarded, is_draft, is_automatic, has_own_text, has_files,
            sender_words
        FROM messages JOIN details USING (seq) WHERE seq IN
    """
    return index.records(query, seqs, Claimant._make)


def standings(index: Index, conversations: Iterable[int]) -> dict[int, Standing]:
    """Of those that have several messages."""
    query = "SELECT * FROM conversations WHERE conversation IN"
    return index.records(query, conversations, lambda row: Standing._make(row[1:]))


def members(index: Index, conversation: int) -> list[Member]:
    return list(map(Member._make, index.rows(MEMBERS, (conversation,))))


class Lot(NamedTuple):
    """Messages of one conversation that are in the same mailboxes, and all read or all unread."""

    mailboxes: list[Mailbox]
    unread: bool
    size: int
    latest: int  # A date.
    seqs: str  # With commas between. Only an action has a use for them.


@remembered
def lots(index: Index, seq: int, bounds: str) -> list[Lot]:
    """The conversation of this message, as far as it passes `matching.bounds_of`."""
    query = f"""
        SELECT place, unread, count(*), max(date), group_concat(seq) FROM messages m
        WHERE conversation = (SELECT conversation FROM messages WHERE seq = ?) AND +({bounds})
        GROUP BY place, unread
    """
    return [Lot(index.mailboxes_at(place), *rest) for place, *rest in index.rows(query, (seq,))]


def conversation_of(index: Index, seq: int) -> list[int]:
    """Its messages."""
    if is_restricted():  # All that ties some of them may be a message that is hidden.
        return index.column(TIED_TO, (seq,))
    query = """SELECT other.seq FROM messages own JOIN messages other USING (conversation)
        WHERE own.seq = ?"""
    return index.column(query, (seq,))


def with_message_id(index: Index, message_id: str) -> list[int]:
    from mailspur.index.entry import link_digest  # `hashlib` is slow to import.

    return index.column("SELECT seq FROM links WHERE link = ? AND own", (link_digest(message_id),))


# Files with the same content, under any name. One that has not been read is like no other.


class Appearance(NamedTuple):
    """A file in one message."""

    key: int
    date: int


@remembered
def first_appearance(index: Index, digest: bytes, scope: Scope) -> Appearance:
    # Keys follow dates to within the furthest shift, so only the lowest need a look.
    query = f"""
        SELECT file, date FROM {_copies_in(scope)}
        AND file < (SELECT file FROM {_copies_in(scope)} ORDER BY file LIMIT 1) + ?2
        ORDER BY date, file LIMIT 1
    """
    (first,) = index.rows(query, (digest, (index.state.furthest_shift + 1) << FILE_SHIFT))
    return Appearance(*first)


@remembered
def count_copies(index: Index, digest: bytes, scope: Scope) -> int:
    return int(index.column(f"SELECT count(*) FROM {_copies_in(scope)}", (digest,))[0])


def keys_of_copies(index: Index, file: File) -> list[int]:
    """Oldest first, its own included. Empty for a file that has not been read."""
    query = f"SELECT file FROM {_copies_in(Scope.ALL)} ORDER BY date, file"
    return index.column(query, (file.digest,))


def _copies_in(scope: Scope) -> str:
    return f"{_DATED_FILES} WHERE digest = ?1 AND {scope.value}"
