"""Queries written from memory of real mail. Is the conversation on Alfred's first screen?

Each line of a file in queries/ holds a message's place in its corpus, a style and a query. The
queries are model-labelled: models wrote them from a reading of each message, and saw neither the
index nor any result. Weights may be tuned on the first line and every second one after it, and are
reported on the others. A file that ends in _tuning.tsv has more to tune on, written in the same way
from the first 700 characters of the messages that come next in the shuffled corpus.

Each line of queries/near_rows.tsv holds a corpus, a query, the place of a message that was shown as
a near match, and whether it looks `related` or `unrelated`. That is model-labelled too, from its
sender, its subject, its opening and the text around the typed words. Rows that have no label yet
are listed beside each store, in build/bench/half-memory.
"""

import os
import random
import re
import shutil
import statistics
import time
import zipfile
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from mailspur.search.answer import FIRST_SCREEN
from tests.benchmarks import corpus, enron, french, rgaa
from tests.support.alfred import Alfred
from tests.support.mac import Mac
from workflow.pack import pack_alfred

CORPORA = {
    "large": enron.messages,
    "french_mail": rgaa.threaded,
    "english": corpus.ham,
    "french": french.documents,
}
_NEVER_TUNED_ON = {"french"}
_WITH_MORE_FOR_TUNING = {"large", "french_mail"}
_PREFIXES = re.compile(r"(?i)^(?:(?:re|fwd?)\s*:\s*)*")
_MONTH = 30 * 86_400


def _lines(name):
    path = Path(__file__).with_name("queries") / f"{name}.tsv"
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def queries(name):
    return [(int(number), style, text) for number, style, text in _lines(name)]


def report():
    for name, sources in CORPORA.items():
        mac = mac_with(sources(), name)
        with zipfile.ZipFile(pack_alfred()) as archive:
            archive.extractall(workflow := mac.folder / "workflow")
        alfred = Alfred(workflow, mac.env).keyword("mail ").settle()
        print(f"{name}, {len(sources()):,} messages")
        if name in _NEVER_TUNED_ON:
            measure("held out", name, queries(name), mac, alfred)
        else:
            measure("held out", name, queries(name)[1::2], mac, alfred)
            more = queries(f"{name}_tuning") if name in _WITH_MORE_FOR_TUNING else []
            measure("tuned on", name, queries(name)[::2] + more, mac, alfred)
        alfred.quit()


def mac_with(sources, name):
    """Each message once, in its thread, with the threads spread over fourteen years."""
    folder = corpus.FOLDER / "half-memory" / name
    shutil.rmtree(folder, ignore_errors=True)
    mac = Mac(folder).with_one_account()
    cited = corpus.references_among(sources)
    with closing(mac.store):
        for number, references in enumerate(cited if any(cited) else _cited_by_subject(sources)):
            thread = random.Random(references[0] if references else corpus.message_id(number))
            date = int(time.time()) - _MONTH - thread.randrange(corpus.YEARS) + number * 60
            mail = corpus.to_mail(sources[number], date, number)
            mac.store.add(replace(mail, references=references), mac.inbox)
    assert mac.spawn("sync").status == 0
    os.environ["MAILSPUR_HOME"] = str(mac.home)
    return mac


def _cited_by_subject(sources):
    """For mail that has lost its References: a reply goes with its subject of the last month."""
    threads = {}  # By subject: the first message, and the date of the latest.
    for number, source in enumerate(sources):
        topic = _PREFIXES.sub("", source.subject)
        first, latest = threads.get(topic, (number, 0))
        if not topic or topic == source.subject or source.date - latest > _MONTH:
            first = number
        threads[topic] = first, source.date
        yield [] if first == number else [corpus.message_id(first)]


def measure(half, name, labelled, mac, alfred):
    """Every row counts, a notice or a suggestion too."""
    verdicts = {tuple(row): verdict for *row, verdict in _lines("near_rows")}
    ranks, near_rows, to_label = defaultdict(list), Counter(), []
    for number, style, text in labelled:
        target = mac.one(f"id:{corpus.message_id(number)}")
        conversation = {each["id"] for each in mac.json("thread", target["id"])["results"]}
        rows = alfred.keyword(f"mail {text}").items
        rank = next((n for n, row in enumerate(rows, 1) if row["uid"] in conversation), None)
        for group in ("all", style):
            ranks[group].append(rank or float("inf"))
        for row in rows[:FIRST_SCREEN]:
            if "≈" in row["subtitle"]:
                place = re.search(r"%3C([0-9]+)", row["text"]["copy"])[1]
                near_rows[verdicts.get((name, text, place), "unlabelled")] += 1
                if (name, text, place) not in verdicts:
                    to_label.append(f"{name}\t{text}\t{place}\n")
    (mac.folder / f"unlabelled, {half}.tsv").write_text("".join(to_label), "utf-8")
    for group, found in ranks.items():
        on_screen = statistics.mean(rank <= FIRST_SCREEN for rank in found)
        first = statistics.mean(rank == 1 for rank in found)
        reciprocal = statistics.mean(1 / rank for rank in found)
        print(
            f"  {half}, {group} ({len(found)}): {on_screen:.1%} in the first nine rows,"
            f" {first:.1%} in the first, MRR {reciprocal:.3f}"
        )
    print(f"  {half}, near rows: {', '.join(f'{n} {what}' for what, n in near_rows.items())}")
