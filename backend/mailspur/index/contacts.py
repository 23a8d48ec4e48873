"""The people in the index."""

from __future__ import annotations

from mailspur.folding import words
from mailspur.index.reader import Index
from mailspur.index.schema import address_token
from mailspur.people import Person

_MOST_WORDS = 10


def matching(index: Index, typed: str, limit: int) -> list[Person]:
    """Those whose name or address has words that start so, the most written-to first."""
    starts = [f" {word}" for word in words(typed)[:_MOST_WORDS]]
    query = f"""
        SELECT address FROM people WHERE {" AND ".join(["instr(' ' || words, ?)"] * len(starts)) or 1}
        GROUP BY address ORDER BY sum(written_to) DESC, sum(messages) DESC, address LIMIT {limit}
    """
    return [person(index, address) for address in index.column(query, starts)]


def person(index: Index, address: str) -> Person:
    """With the name most often used."""
    query = "SELECT name FROM people WHERE address = ? ORDER BY written_as DESC, name = '', messages DESC LIMIT 1"
    return Person(("".join(index.column(query, (address,))), address))


def last_sender(index: Index, recipients: list[str]) -> Person | None:
    """Who the user was when last writing to the first of these that they have written to."""
    query = """
        SELECT sender_name, sender_address FROM message_text CROSS JOIN details ON seq = message_text.rowid
        WHERE message_text MATCH ? ORDER BY message_text.rowid DESC LIMIT 1
    """
    own = " OR ".join(map(address_token, index.own_addresses()))
    for address in recipients if own else ():
        for row in index.rows(query, (f"sender:({own}) AND {{direct copied blind}}:{address_token(address)}",)):
            return Person(row)
    return None
