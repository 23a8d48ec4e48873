"""A store that repeats a small corpus would stop meeting new words. Real mail never does.

Heaps' law says that N words of text hold K × N^β distinct ones. K and β are fitted on the real
corpus, and made-up words keep a store on that curve.
"""

import math
import random
import sqlite3
import statistics
from collections import Counter
from contextlib import closing
from functools import cache
from typing import NamedTuple

from mailspur.index.slices import read_slices
from mailspur.text.folding import words
from mailspur.text.markup import visible_text
from tests.benchmarks import corpus

# The law does not hold for the first few thousand words.
_FIT_FROM = 10_000
_STEP = 1.1
# Each new word brings two more uses of earlier ones, drawn by how often they have been used. That
# leaves 60% of them used once (Simon's model), near the share in real text.
_REUSES = 2


class Curve(NamedTuple):
    k: float
    beta: float

    def distinct(self, read):
        return self.k * read**self.beta


class Fit(NamedTuple):
    curve: Curve
    counts: Counter


def readable(body, subtype):
    return visible_text(body) if subtype == "html" else body


@cache
def fit():
    """Least squares on the logarithms, over the subjects and bodies in a shuffled order."""
    counts, read, next_point = Counter(), 0, _FIT_FROM
    xs, ys = [], []
    for source in random.Random(0).sample(corpus.ham(), len(corpus.ham())):
        found = words(f"{source.subject} {readable(source.body, source.subtype)}")
        counts.update(found)
        read += len(found)
        if read >= next_point:
            xs.append(math.log(read))
            ys.append(math.log(len(counts)))
            next_point = read * _STEP
    mean_x, mean_y = statistics.mean(xs), statistics.mean(ys)
    covariance = sum((x - mean_x) * (y - mean_y) for x, y in zip(xs, ys))
    beta = covariance / sum((x - mean_x) ** 2 for x in xs)
    return Fit(Curve(math.exp(mean_y - beta * mean_x), beta), counts)


class Vocabulary:
    """The words of a store as it is written."""

    def __init__(self, chance):
        self._chance = chance
        self._curve, counts = fit()
        self._rare = [word for word, count in counts.items() if count == 1 and len(word) > 3]
        self._seen = set()
        self._read = 0
        self._lengths = {}
        self._uses = []

    def words_to_add(self, *texts):
        """What a message made of `texts` must also hold for the store to stay on the curve."""
        for text in texts:
            if text not in self._lengths:
                found = words(text)
                self._seen.update(found)
                self._lengths[text] = len(found)
            self._read += self._lengths[text]
        added = []
        while len(self._seen) < self._curve.distinct(self._read):
            self._uses.append(self._new_word())
            self._uses += self._chance.choices(self._uses, k=_REUSES)
            added += self._uses[-1 - _REUSES :]
            self._read += 1 + _REUSES
        return " ".join(added)

    def _new_word(self):
        """The start of one real rare word and the end of another: prefixes keep their skew."""
        while True:
            first, second = self._chance.choices(self._rare, k=2)
            word = first[: max(3, len(first) // 2)] + second[len(second) // 2 :]
            if word not in self._seen:
                self._seen.add(word)
                return word


def report(bench):
    """The store's words are counted in its index, not by what wrote it."""
    curve, counts = fit()
    print(f"Heaps' law on the real corpus: {curve.k:.2f} × words^{curve.beta:.3f}")
    _print_against(curve, "Real corpus", counts)
    bench.sync()
    uses = Counter()
    with closing(sqlite3.connect(bench.index)) as db:
        for each in read_slices(db):
            table = each.table("message_text")
            db.execute(f"CREATE VIRTUAL TABLE temp.of_{table} USING fts5vocab(main, {table}, col)")
            query = (
                f"SELECT term, sum(cnt) FROM of_{table} WHERE col IN ('subject', 'body') GROUP BY 1"
            )
            uses.update(dict(db.execute(query)))
    _print_against(curve, "Subjects and bodies of the store", uses)


def _print_against(curve, name, counts):
    read, distinct = sum(counts.values()), len(counts)
    once = sum(count == 1 for count in counts.values()) / distinct
    print(
        f"{name}: {read:,} words, {distinct:,} distinct, "
        f"{distinct / curve.distinct(read):.2f} times the curve; {once:.0%} are used once"
    )
