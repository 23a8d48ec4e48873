"""When nothing matches, the nearest spelling that does."""

from __future__ import annotations

from mailspur.folding import words
from mailspur.index.reader import Index
from mailspur.search.answer import Proposal
from mailspur.search.compiler import Corpus, Plan
from mailspur.search.meaning import Meaning
from mailspur.search.parser import Parsed, Term
from mailspur.search.prefixes import LAST_CHARACTER

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_LENGTHS = range(4, 25)
_MOST_UNKNOWN_WORDS = 2
_COMMON = 50  # Counting stops here.
_TRIED = 4


def suggest(index: Index, parsed: Parsed, corpus: Corpus) -> list[Proposal]:
    unknown = [term for term in parsed.terms if _is_unknown_word(index, corpus, term)]
    if not 0 < len(unknown) <= _MOST_UNKNOWN_WORDS:
        return []
    queries = [parsed.text]
    for term in reversed(unknown):  # From the end, so that earlier positions stay true.
        spellings = _spellings(index, corpus, words(term.value)[0])[:_TRIED]
        end = term.start + len(term.value)
        queries = [query[: term.start] + word + query[end:] for query in queries for word in spellings]
    # Running it keeps out the words of deleted mail, which stay in the full-text table for a while.
    for query in queries:
        if next(Plan(Meaning(Parsed(query), index, corpus.size), index, corpus).walk(), None) is not None:
            return [Proposal("spelling", query, f"Did you mean “{query.strip()}”?", "Search for that instead")]
    return []


def _is_unknown_word(index: Index, corpus: Corpus, term: Term) -> bool:
    tokens = words(term.value)
    if term.quoted or (term.operator and not term.operator.columns) or len(tokens) != 1:
        return False
    word = tokens[0]
    if not word.isalpha() or len(word) not in _LENGTHS:
        return False
    query = f"SELECT 1 FROM {corpus.text}_instances WHERE term BETWEEN ? AND ? LIMIT 1"
    return not index.rows(query, (word, word + LAST_CHARACTER * term.typing))


def _spellings(index: Index, corpus: Corpus, word: str) -> list[str]:
    """Known words one slip away, commonest first; failing those, two slips away with the same start."""
    near = _one_slip_from(word)
    counts = {spelling: _count(index, corpus, spelling) for spelling in near}
    if not any(counts.values()) and len(word) > 6:
        counts = dict(_two_slips_from(index, corpus, word, near))
    return sorted([spelling for spelling in counts if counts[spelling]], key=lambda each: (-counts[each], each))


def _two_slips_from(index: Index, corpus: Corpus, word: str, near: set[str]) -> list[tuple[str, int]]:
    query = f"""
        SELECT term, doc FROM {corpus.text}_terms
        WHERE term >= ?1 AND term < ?1 || '{{' AND abs(length(term) - ?2) <= 2
    """
    letters = set(word)
    similar = [row for row in index.rows(query, (word[:3], len(word))) if len(letters ^ set(row[0])) <= 3]
    return [(term, count) for term, count in similar if not near.isdisjoint(_one_slip_from(term))]


def _one_slip_from(word: str) -> set[str]:
    slips = set()
    for position in range(len(word) + 1):
        head, tail = word[:position], word[position:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in _LETTERS for rest in (tail, tail[1:])}
    return slips - {word}


def _count(index: Index, corpus: Corpus, word: str) -> int:
    query = f"SELECT count(*) FROM (SELECT 1 FROM {corpus.text} WHERE {corpus.text} MATCH ? LIMIT {_COMMON})"
    return int(index.rows(query, (f'"{word}"',))[0][0])
