"""Known-item search: someone remembers one or two words of a message. How far down is it?"""

import os
import random
import re
import shutil
import sqlite3
import statistics
import time
from collections import Counter, defaultdict
from contextlib import closing

from mailspur.search.find import find_messages
from mailspur.text.folding import words
from mailspur.text.markup import visible_text
from tests.benchmarks import corpus
from tests.support.mac import Mac

# The weights in `search/ranking.py` may be tuned on this seed, and are reported on the other.
TUNING_SEED, HELD_OUT_SEED = 1, 2
_QUERIES = 1500
_DEPTH = 40
_FIELDS = {"subject": 0.45, "sender": 0.25, "body": 0.30}
_AGES = {"under 1 year": 1, "1 to 5 years": 5, "older": 99}
_YEAR = 365 * 86_400


def report(seed=HELD_OUT_SEED):
    chance = random.Random(seed)
    shutil.rmtree(corpus.FOLDER / "ranking", ignore_errors=True)
    mac = Mac(corpus.FOLDER / "ranking").with_one_account()
    now = int(time.time())
    # Each message once: copies would make the target one of many identical ones.
    mails = [
        corpus.to_mail(source, now - chance.randrange(corpus.YEARS), n)
        for n, source in enumerate(corpus.ham())
    ]
    mac.receive(*mails)
    fields = [_fields(source) for source in corpus.ham()]
    frequency = Counter(
        word for each in fields for word in {word for field in each.values() for word in field}
    )
    ranks = defaultdict(lambda: defaultdict(list))
    with closing(_bm25_table(fields)) as bm25:
        # People look for recent mail more than old, and for personal mail more than bulk.
        weights = [
            (now - mail.date + _YEAR / 4) ** -0.7 * (0.3 if mail.bulk else 1) for mail in mails
        ]
        for target in chance.choices(range(len(mails)), weights, k=_QUERIES):
            typed = _remember(chance, fields[target], frequency)
            found = {
                "Mailspur": _search(mac, typed, "best"),
                "date order": _search(mac, typed, "date"),
                "BM25": [
                    row
                    for (row,) in bm25.execute(
                        f"SELECT rowid FROM t(?) ORDER BY rank LIMIT {_DEPTH}", (typed,)
                    )
                ],
            }
            age = next(
                name for name, years in _AGES.items() if now - mails[target].date < years * _YEAR
            )
            for method, rows in found.items():
                for group in (age, "all"):
                    ranks[group][method].append(
                        1 / (rows.index(target) + 1) if target in rows else 0
                    )
    print(f"Mean reciprocal rank, {len(mails):,} messages:")
    for group in (*_AGES, "all"):
        scores = ", ".join(
            f"{method} {statistics.mean(values):.3f}" for method, values in ranks[group].items()
        )
        print(f"  {group} ({len(ranks[group]['BM25'])} queries): {scores}")


def _fields(source):
    body = visible_text(source.body) if source.subtype == "html" else source.body
    return {"subject": words(source.subject), "sender": words(source.sender), "body": words(body)}


def _remember(chance, fields, frequency):
    """One or two words, each from a field drawn by its weight, and rare words sooner than common ones."""
    memorable = {
        name: [word for word in field if re.fullmatch("[a-z]{3,20}", word)]
        for name, field in fields.items()
    }
    names = [name for name in _FIELDS if memorable[name]]
    typed = []
    for name in chance.choices(names, [_FIELDS[name] for name in names], k=chance.choice((1, 2))):
        typed += chance.choices(
            memorable[name], [frequency[word] ** -0.5 for word in memorable[name]]
        )
    return " ".join(dict.fromkeys(typed))


def _search(mac, typed, sort):
    os.environ["MAILSPUR_HOME"] = str(mac.home)
    answer = find_messages(f"{typed} ", limit=_DEPTH, sort=sort)
    return [int(hit.message.message_id.partition("@")[0]) for hit in answer.hits]


def _bm25_table(fields):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5(subject, sender, body)")
    rows = [(number, *map(" ".join, each.values())) for number, each in enumerate(fields)]
    db.executemany("INSERT INTO t (rowid, subject, sender, body) VALUES (?, ?, ?, ?)", rows)
    return db
