"""Keystrokes while the first build and the attachment pass run behind them, and then at rest."""

import itertools
import sqlite3
import time
from collections import defaultdict
from contextlib import closing

from tests.benchmarks.keystrokes import percentiles, replay
from tests.support.mac import wait_until

_SECONDS_BETWEEN_KEYS = 0.1


def report(bench):
    """The build is the one that a first keystroke starts. It leaves a whole index behind."""
    queries = list(replay(bench.options.queries // 3, operators=True))
    bench.remove_index()
    bench.type("first")
    wait_until(bench.background_syncs)
    wait_until(lambda: b'"arg"' in bench.run(bench.keystroke(""))[1])
    bench.warm_up()
    times = defaultdict(list)
    for query in itertools.cycle(queries):
        phase = _phase(bench)
        if phase == "at rest" and len(times[phase]) >= len(queries):
            break
        time.sleep(_SECONDS_BETWEEN_KEYS)
        times[phase].append(bench.type(query))
    _, at_rest = percentiles(times["at rest"])
    for phase, seconds in times.items():
        p50, p95 = percentiles(seconds)
        print(
            f"Keystroke {phase}: p95 {p95 / at_rest:.2f} times that at rest "
            f"(p50 {p50 * 1e3:.1f} and p95 {p95 * 1e3:.1f} ms, of {len(seconds)} keystrokes)"
        )


def _phase(bench):
    if not bench.background_syncs():
        return "at rest"
    with closing(sqlite3.connect(bench.index)) as db:
        is_built = db.execute("SELECT 1 FROM state WHERE name = 'synced_at' AND value").fetchone()
    return "during the attachment pass" if is_built else "during the build"
