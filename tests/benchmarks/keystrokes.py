"""Queries typed letter by letter into the built workflow, against an empty interpreter."""

import importlib.util
import itertools
import random
import re
import shutil
import statistics
import subprocess
from functools import partial

from tests.benchmarks import corpus, french, half_memory, stores
from tests.benchmarks.bench import raycast_search

_NEVER_RESIDENT = {"MAILSPUR_STAY_READY": "0"}
WORST_CASES = {
    "one letter": "t",
    "common phrase": '"of the"',
    "filter that nothing passes": "the is:flagged",
    "filters that nothing passes together": "the in:sent account:home",
    "negation alone": "-the",
}
_OPERATORS = [
    "is:unread",
    "in:inbox",
    "has:attachment",
    "date:2019",
    "newer_than:2y",
    "account:work",
    "-linux",
]


def replay(count, *, operators):
    """Each prefix of `count` queries of two or three words taken from the mail."""
    chance = random.Random(count)
    english = [source for source in corpus.ham() if source.subtype == "plain"]
    in_french = chance.sample(range(count), round(count * stores.FRENCH))
    for number in range(count):
        source = chance.choice(french.documents() if number in in_french else english)
        text = f"{source.subject} {source.body[:400]}".lower()
        words = re.findall(r"\b[a-zà-öù-ÿœ]{3,12}\b", text)
        typed = chance.sample(words, min(len(words), chance.choice((2, 3))))
        if operators and number % 3 == 0:
            sender = re.search(r"[a-z]+", source.sender.lower())[0]
            typed[-1] = chance.choice(
                [*_OPERATORS, f"from:{sender}", f"with:{sender}", f"subject:{typed[-1]}"]
            )
        query = " ".join(typed)
        yield from (query[:length] for length in range(1, len(query) + 1))


def half_remembered(count):
    """Each prefix of queries written from memory, many of which need near matches."""
    in_french = round(count * stores.FRENCH)
    english = half_memory.queries("english")[: count - in_french]
    for _, _, query in english + half_memory.queries("french")[:in_french]:
        yield from (query[:length] for length in range(1, len(query) + 1))


def percentiles(times):
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def _keystrokes(bench):
    count = bench.options.queries
    return [*replay(count, operators=True), *half_remembered(count // 3)]


def report(bench):
    stores.write_documents(bench.folder)
    bench.sync()
    bench.warm_up()
    queries = _keystrokes(bench)
    print(f"{len(queries)} keystrokes; × is over the empty interpreter’s median")
    with bench.raycast() as raycast:
        warm = {
            "Alfred mail": bench.type,
            "Alfred mailfile": partial(bench.type, keyword="mailfile"),
            "Alfred draft": partial(bench.type, keyword="draft"),
            "Raycast": raycast,
        }
        # One at a time, or each would find what another had just read.
        for name, timer in warm.items():
            _print_ratios(bench.race(queries, {name: timer}))

    sample = queries[:: len(queries) // bench.options.queries]
    # With the Quick Look copies of an earlier run, `mailfile` would have none to make.
    shutil.rmtree(bench.guarded / "files", ignore_errors=True)
    whole = {
        "With the excerpts in sight": partial(bench.whole_answer, pauses=1),
        "With all excerpts": bench.whole_answer,
        "With copies, mailfile": partial(bench.whole_answer, keyword="mailfile"),
    }
    for name, timer in whole.items():
        bench.sync()
        _print_ratios(bench.race(sample, {name: timer}))

    def unremembered(query):
        """A sync makes the resident process forget what it has read."""
        bench.sync()
        return bench.type(query)

    _print_ratios(bench.race(sample, {"The first after a sync": unremembered}))
    for name, query in WORST_CASES.items():
        _print_ratios(bench.race([query] * 9, {f"{name} ({query})": unremembered}))
    _print_ratios(bench.race(sample, {"First keystroke": bench.first_keystroke}))

    def raycast_alone(query):
        return bench.run(["sh", "./launch.sh", "raycast", *raycast_search(query)])[0]

    alone = {
        "Fallback, mail": partial(bench.type, **_NEVER_RESIDENT),
        "Fallback, mailfile": partial(bench.type, keyword="mailfile", **_NEVER_RESIDENT),
        "Fallback, Raycast": raycast_alone,
        "Fallback, draft": partial(bench.type, keyword="draft", **_NEVER_RESIDENT),
    }
    _print_ratios(bench.race(sample, alone))


def report_assistant(bench):
    """It asks whole queries, each once."""
    if not importlib.util.find_spec("mcp"):
        print("An assistant’s search needs Python 3.10 or later.")
        return
    bench.sync()
    typed = _keystrokes(bench)
    whole = [query for query, after in zip(typed, [*typed[1:], ""]) if not after.startswith(query)]
    with bench.assistant() as search:
        _print_ratios(bench.race(whole, {"An assistant’s search": search}))


def report_memory(bench, keystrokes=10_000):
    bench.sync()
    bench.warm_up()
    (resident,) = bench.alfred.residents()
    queries = itertools.cycle(replay(keystrokes // 10, operators=True))
    for number, query in enumerate(itertools.islice(queries, keystrokes)):
        keyword = "mailfile" if number % 4 == 0 else "mail"
        if query.endswith(" "):  # A pause, which brings the rerun.
            bench.whole_answer(query, keyword)
        else:
            bench.type(query, keyword)
    assert bench.alfred.residents() == [resident], "it was replaced on the way"
    kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(resident)]))
    print(f"Resident process after {keystrokes:,} keystrokes: {kilobytes * 1024 / 1e6:.0f} MB")


def _print_ratios(times):
    empty = statistics.median(times.pop("empty"))
    for name, seconds in sorted(times.items()):
        p50, p95 = percentiles(seconds)
        print(
            f"{name}: p50 {p50 / empty:.2f}×, p95 {p95 / empty:.2f}× "
            f"({p50 * 1e3:.1f} and {p95 * 1e3:.1f} ms; empty {empty * 1e3:.1f} ms)"
        )
