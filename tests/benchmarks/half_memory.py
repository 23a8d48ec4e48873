"""Queries written from memory of real mail. Is the conversation on Alfred's first screen?

Each line of queries/english.tsv holds a message's place in `corpus.ham()`, a style and a query. The
queries are model-labelled: models wrote them from a reading of each message, and saw neither the
index nor any result. Weights may be tuned on the even lines, and are reported on the odd ones.
"""

import os
import random
import shutil
import statistics
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from mailspur.index.lookups import conversation_of
from mailspur.index.reader import Index
from mailspur.search.answer import FIRST_SCREEN
from mailspur.search.find import find_messages
from tests.benchmarks import corpus, french
from tests.support.mac import Mac

_DEPTH = 20


def queries(language):
    lines = Path(__file__).with_name("queries").joinpath(f"{language}.tsv").read_text().splitlines()
    return [(int(number), style, text) for number, style, text in (x.split("\t") for x in lines)]


def report():
    index_of(corpus.ham(), "english")
    measure("English, held out", queries("english")[1::2])
    measure("English, tuned on", queries("english")[::2])
    index_of(french.documents(), "french")
    measure("French, never tuned on", queries("french"))


def index_of(sources, name):
    """Each message once, in its real thread, with the threads spread over fourteen years."""
    shutil.rmtree(corpus.FOLDER / name, ignore_errors=True)
    mac = Mac(corpus.FOLDER / name).with_one_account()
    with closing(mac.store):
        for number, references in enumerate(corpus.references_among(sources)):
            thread = random.Random(references[0] if references else f"{number}@bench.example")
            date = int(time.time()) - 86_400 * 30 - thread.randrange(corpus.YEARS) + number * 600
            mail = corpus.to_mail(sources[number], date, number)
            mac.store.add(replace(mail, references=references), mac.inbox)
    assert mac.spawn("sync").status == 0
    os.environ["MAILSPUR_HOME"] = str(mac.home)


def measure(title, labelled):
    ranks, empty = defaultdict(list), 0
    for number, style, text in labelled:
        answer = find_messages(text, limit=_DEPTH, fold_threads=True)
        (target,) = find_messages(f"id:{number}@bench.example", limit=1).hits
        with Index() as index:
            conversation = conversation_of(index, target.message.seq)
        rows = [hit.message for hit in answer.hits + answer.near]
        rank = next((n for n, row in enumerate(rows, start=1) if row.seq in conversation), None)
        empty += not rows
        for group in ("all", style):
            ranks[group].append(rank or float("inf"))
    print(f"{title}: {len(labelled)} queries, {empty / len(labelled):.1%} of answers empty")
    for group, found in ranks.items():
        on_screen = statistics.mean(rank <= FIRST_SCREEN for rank in found)
        reciprocal = statistics.mean(1 / rank for rank in found)
        print(
            f"  {group} ({len(found)}): {on_screen:.1%} in the first nine rows, MRR {reciprocal:.3f}"
        )
