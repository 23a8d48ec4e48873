"""Choosing up to three top hits.

A message scores by how likely someone looking for it would have typed these words: people mostly
remember a word of the subject or a name, and a word says more the fewer others stand beside it.
Scores are ratios of likelihood, so they multiply.
"""

from __future__ import annotations

import time

from mailspur.index.reader import Index, listed
from mailspur.search.compiler import Plan, expression
from mailspur.search.meaning import Match
from mailspur.search.parser import Group, Node

TOP_HITS = 3
RECENT_CANDIDATES = 40
_HEADER_CANDIDATES = 50
_EXACT_CANDIDATES = 10

_SUBJECT = 0.5
_FILENAME = 0.3
_SENDER = 0.2
_BODY = 2.0  # For each character of the body, where the others are for each word.
_SHORTEST_BODY = 500
_HALF_TYPED = 0.5
_EXACT_SUBJECT = 12.0
_FROM_THAT_PERSON = 100.0
_BULK = 0.15
_AGE_EXPONENT = -0.45
_AGE_OFFSET = 30 * 86_400

Features = tuple[int, int, str, str, str, int, int]


def top_hits(index: Index, plan: Plan, sought: list[Match], recent: list[int]) -> list[int]:
    """The best matches, given the newest ones. Empty if date order puts the same ones first."""
    terms = [match for match in sought if match.columns in ("", "subject")]
    if not any(match.is_telling for match in terms) or len(recent) < 2:
        return []
    typed = " ".join([token for match in terms for token in match.tokens])
    candidates = recent[:RECENT_CANDIDATES]
    if len(recent) > RECENT_CANDIDATES:
        candidates += _older_candidates(index, plan, typed)
    query = f"""
        SELECT seq, date, topic, sender_words, file_words, length, bulk
        FROM messages JOIN details USING (seq) WHERE seq IN ({listed(candidates)})
    """
    now = time.time()
    phrases = [(f" {' '.join(match.tokens)}", match.prefix) for match in terms]
    scores = {row[0]: _score(row, phrases, typed, now) for row in index.rows(query)}
    best = sorted(dict.fromkeys(candidates), key=scores.__getitem__, reverse=True)[:TOP_HITS]
    return [] if best == recent[:TOP_HITS] else best


def _score(features: Features, phrases: list[tuple[str, bool]], typed: str, now: float) -> float:
    _, date, topic, sender, files, length, bulk = features
    fields = [(f" {sender} ", _SENDER), (f" {topic} ", _SUBJECT / (topic.count(" ") + 1))]
    if files:
        fields.append((f" {files} ", _FILENAME / (files.count(" ") + 1)))
    score: float = (max(0, now - date) + _AGE_OFFSET) ** _AGE_EXPONENT
    if not bulk and all(f"{phrase} " in fields[0][0] for phrase, _ in phrases):
        return score * _FROM_THAT_PERSON  # Whatever they wrote about: for a name, the latest comes first.
    for phrase, prefix in phrases:
        likelihood = _BODY / max(length, _SHORTEST_BODY)
        for text, weight in fields:
            if phrase in text:
                likelihood += weight if f"{phrase} " in text else weight * _HALF_TYPED * prefix
        score *= likelihood
    return score * (_EXACT_SUBJECT if topic == typed else 1) * (_BULK if bulk else 1)


def _older_candidates(index: Index, plan: Plan, typed: str) -> list[int]:
    """Matches of any age with the words in their headers, or as their whole subject."""
    in_headers = [clause for clause in plan.text if _fits_headers(clause)]
    if not in_headers:
        return []
    words = expression(Group("AND", in_headers))
    newest = f"AND rowid BETWEEN {plan.first} AND {plan.last} ORDER BY rowid DESC LIMIT"
    query = f"SELECT rowid FROM header_text WHERE header_text MATCH ? {newest}"
    found = index.column(f"{query} {_HEADER_CANDIDATES}", (words,))
    proven = len(in_headers) == len(plan.text)
    if len(found) < _HEADER_CANDIDATES:
        return list(plan.walk(found, skip_text=proven))
    found += index.column(f"{query} {TOP_HITS}", (f"sender:{words}",))
    exact = index.column(f"SELECT seq FROM details WHERE topic = ? {newest} {_EXACT_CANDIDATES}", (typed,))
    return [*plan.walk(found, skip_text=proven), *plan.walk(exact)]


def _fits_headers(node: Node) -> bool:
    """Whether a match of this in the header table is sure to be a match of it in the whole message."""
    if isinstance(node, Group):
        return node.kind != "NOT" and all(map(_fits_headers, node.children))
    return isinstance(node, Match) and node.columns in ("", "subject", "sender", "filenames")
