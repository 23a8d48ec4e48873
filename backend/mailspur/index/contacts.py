"""The people in the index."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mailspur.index.reader import Index, listed
from mailspur.index.schema import address_token
from mailspur.model import Person
from mailspur.text.folding import words

_MOST_WORDS = 10


def matching(index: Index, typed: str, limit: int) -> list[Person]:
    """Those whose name or address has words that start so, the most written-to first."""
    starts = [f" {word}" for word in words(typed)[:_MOST_WORDS]]
    conditions = ["instr(' ' || words, ?)" for _ in starts]
    query = f"""
        SELECT address FROM people WHERE {" AND ".join(conditions) or 1}
        GROUP BY address ORDER BY sum(written_to) DESC, sum(messages) DESC, address LIMIT {limit}
    """
    return [person(index, address) for address in index.column(query, starts)]


def names_holding(index: Index, phrase: Sequence[str]) -> list[str]:
    """The names that have these folded words in a row, in themselves or in their address."""
    query = "SELECT DISTINCT name FROM people WHERE instr(' ' || words || ' ', ?)"
    return index.column(query, (f" {' '.join(phrase)} ",))


def written_to_among(index: Index, seqs: Iterable[int]) -> set[int]:
    """Those of these messages that come from someone whom the user has written to."""
    query = f"""
        SELECT seq FROM details WHERE seq IN ({listed(seqs)})
        AND EXISTS (SELECT 1 FROM people WHERE address = sender_address AND written_to)
    """
    return set(index.column(query))


def is_known(index: Index, address: str) -> bool:
    return bool(index.rows("SELECT 1 FROM people WHERE address = ? LIMIT 1", (address,)))


def person(index: Index, address: str) -> Person:
    """With the name most often used."""
    query = """
        SELECT name FROM people WHERE address = ?
        ORDER BY written_as DESC, name = '', messages DESC LIMIT 1
    """
    names = index.column(query, (address,))
    return Person(names[0] if names else "", address)


def senders_of_sent_mail(index: Index) -> list[str]:
    return index.column("SELECT address FROM people WHERE written_as")


def last_sender(index: Index, own_addresses: list[str], recipients: list[str]) -> Person | None:
    """Who the user was when last writing to the first of these that they have written to."""
    query = """
        SELECT sender_name, sender_address
        FROM message_text CROSS JOIN details ON seq = message_text.rowid
        WHERE message_text MATCH ? ORDER BY message_text.rowid DESC LIMIT 1
    """
    own = " OR ".join(map(address_token, own_addresses))
    if not own:
        return None
    for recipient in recipients:
        sought = f"sender:({own}) AND {{direct copied blind}}:{address_token(recipient)}"
        for name, address in index.rows(query, (sought,)):
            return Person(name, address)
    return None
