"""What the ranking needs from the index: old matches worth a look, and each one's features."""

from __future__ import annotations

from collections.abc import Iterable

from mailspur.index.fulltext import Corpus, expression
from mailspur.index.matching import Plan
from mailspur.index.reader import Index, listed
from mailspur.query.scoring import Features
from mailspur.query.tree import Match, Node


def features(index: Index, seqs: Iterable[int]) -> dict[int, Features]:
    query = f"""
        SELECT seq, date, topic, sender_words, file_words, length, is_bulk
        FROM messages JOIN details USING (seq) WHERE seq IN ({listed(seqs)})
    """
    return {
        seq: Features(date, topic, sender, filenames, body_length, is_bulk)
        for seq, date, topic, sender, filenames, body_length, is_bulk in index.rows(query)
    }


def in_headers(plan: Plan, words: Node, limit: int, *, sender_only: bool = False) -> list[int]:
    """The newest with the words in their subject, sender or file names. Only dates filter them."""
    newest = _newest(plan, "rowid", limit)
    query = f"SELECT rowid FROM header_text WHERE header_text MATCH ? {newest}"
    sought = f"sender:{expression(words)}" if sender_only else expression(words)
    return plan.index.column(query, (sought,))


def with_topic(plan: Plan, topic: str, limit: int) -> list[int]:
    """The newest whose whole subject this is. Only dates filter them."""
    query = f"SELECT seq FROM details WHERE topic = ? {_newest(plan, 'seq', limit)}"
    return plan.index.column(query, (topic,))


def files_holding(index: Index, match: Match, keys: list[int]) -> set[int]:
    """Those of these files that have the words in their name or their text."""
    return _among(index, "file_text", f"{{documents filenames}}:({expression(match)})", keys)


def said_in_reply(index: Index, words: Node, seqs: list[int]) -> set[int]:
    """Those of these messages that are replies, and have the words outside their quotations."""
    return _among(index, "reply_text", expression(words), seqs)


def in_files(index: Index, words: Node, seqs: list[int]) -> set[int]:
    return _among(index, "message_text", f"{{documents filenames}}:({expression(words)})", seqs)


def only_in_body(index: Index, words: Node, seqs: list[int]) -> set[int]:
    sought = expression(words)
    return _among(index, "message_text", f"body:({sought}) NOT - body:({sought})", seqs)


def frequency(index: Index, corpus: Corpus, words: Node, *, up_to: int) -> int:
    """How many messages or files have these words, those in Trash and deleted ones included."""
    table = corpus.text_table
    query = f"SELECT count(*) FROM (SELECT 1 FROM {table} WHERE {table} MATCH ? LIMIT {up_to})"
    return int(index.column(query, (expression(words),))[0])


def holding(index: Index, corpus: Corpus, words: Node, keys: list[int]) -> set[int]:
    """Those of these messages or files that have the words. For a few: each is sought by itself."""
    table = corpus.text_table
    query = f"SELECT rowid FROM {table} WHERE {table} MATCH ? AND rowid IN ({listed(keys)})"
    return set(index.column(query, (expression(words),)))


def bulk_among(index: Index, seqs: Iterable[int]) -> set[int]:
    return set(index.column(f"SELECT seq FROM messages WHERE seq IN ({listed(seqs)}) AND is_bulk"))


def _among(index: Index, table: str, sought: str, keys: list[int]) -> set[int]:
    if not keys:
        return set()
    query = f"""
        SELECT rowid FROM {table} WHERE {table} MATCH ?
        AND rowid BETWEEN {min(keys)} AND {max(keys)} AND +rowid IN ({listed(keys)})
    """
    return set(index.column(query, (sought,)))


def _newest(plan: Plan, key: str, limit: int) -> str:
    dates = f"{key} BETWEEN {plan.first_key} AND {plan.last_key}"
    return f"AND {dates} ORDER BY {key} DESC LIMIT {limit}"
