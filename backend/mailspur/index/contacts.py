"""The people in the index, and the mail exchanged with them. `people.py` draws the conclusions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mailspur.index.reader import Index, listed, remembered
from mailspur.index.records import Message
from mailspur.index.schema import address_token
from mailspur.model import Person, Role
from mailspur.text.folding import words

_MOST_WORDS = 10


def from_any(addresses: Iterable[str]) -> str:
    """A full-text query for the mail from these addresses."""
    return f"sender:{_any_of(addresses)}"


def to_any(addresses: Iterable[str]) -> str:
    return f"{{direct copied blind}}:{_any_of(addresses)}"


def _any_of(addresses: Iterable[str]) -> str:
    """With no address, an empty phrase, which matches nothing."""
    return "({})".format(" OR ".join(map(address_token, addresses)) or '""')


def most_written_to(index: Index, typed: str, limit: int) -> list[tuple[str, int]]:
    """The addresses that have, or whose name has, words that start so.

    With each is how often the user has written to it, which orders them.
    """
    starts = [f" {word}" for word in words(typed)[:_MOST_WORDS]]
    conditions = ["instr(' ' || words, ?)" for _ in starts]
    query = f"""
        SELECT address, sum(written_to) FROM people WHERE {" AND ".join(conditions) or 1}
        GROUP BY address ORDER BY sum(written_to) DESC, sum(messages) DESC, address LIMIT {limit}
    """
    return index.rows(query, starts)


def names_holding(index: Index, phrase: Sequence[str]) -> list[str]:
    """The names that have these folded words in a row, in themselves or in their address."""
    query = "SELECT DISTINCT name FROM people WHERE instr(' ' || words || ' ', ?)"
    return index.column(query, (f" {' '.join(phrase)} ",))


def is_known(index: Index, address: str) -> bool:
    return bool(index.rows("SELECT 1 FROM people WHERE address = ? LIMIT 1", (address,)))


def person(index: Index, address: str) -> Person:
    """With the name most often used."""
    query = "SELECT name FROM people WHERE address = ? ORDER BY name = '', messages DESC LIMIT 1"
    names = index.column(query, (address,))
    return Person(names[0] if names else "", address)


def signers(index: Index) -> list[str]:
    """The From of each message in Sent, the most frequent first."""
    query = """
        SELECT address FROM people WHERE written_as
        GROUP BY address ORDER BY sum(written_as) DESC, address
    """
    return index.column(query)


def last_sent(index: Index, address: str) -> Message | None:
    query = """
        SELECT seq FROM {text} CROSS JOIN details ON seq = {text}.rowid
        WHERE {text} MATCH ? AND sent
    """
    return _latest(index, "header_text", query, from_any([address]))


def has_written(index: Index, address: str) -> bool:
    query = "SELECT seq FROM {text} CROSS JOIN messages ON seq = {text}.rowid WHERE {text} MATCH ?"
    return bool(_latest(index, "header_text", query, from_any([address])))


def last_exchange(index: Index, address: str, *, bulk: bool) -> Message | None:
    """The latest message from this address, or from the user to it. Drafts and junk are none."""
    unsent_or_junk = [
        box.key for box in index.mailboxes.values() if box.role in (Role.DRAFTS, Role.JUNK)
    ]
    query = f"""
        SELECT seq FROM {{text}} CROSS JOIN messages ON seq = {{text}}.rowid
        WHERE {{text}} MATCH ? AND (? OR NOT is_bulk) AND NOT EXISTS (
            SELECT 1 FROM places
            WHERE places.place = messages.place AND mailbox IN ({listed(unsent_or_junk)})
        )
    """
    from_user = f"{to_any([address])} AND {from_any(index.state.own)}"
    return _latest(index, "message_text", query, f"{from_any([address])} OR ({from_user})", bulk)


@remembered
def _latest(index: Index, kind: str, query: str, *values: object) -> Message | None:
    """In the query, `{text}` stands for each slice's table of that kind."""
    query += " ORDER BY {text}.rowid DESC LIMIT 1"
    for each in index.slices:
        if seqs := index.column(query.format(text=each.table(kind)), values):
            return index.messages(seqs)[0]
    return None
