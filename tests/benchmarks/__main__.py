"""`make bench`. Name benchmarks to run only those: `make bench ARGS="keystrokes --size 500000"`.

Those named together share one first build. `build`, `changes` and `rewrites` need that
build, and `busy` and `peers` make their own. The others use the index that is already there.
"""

import argparse
import os
import platform
import sqlite3
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks import (
    busy,
    days,
    extraction,
    half_memory,
    keystrokes,
    mass_changes,
    peers,
    ranking,
    scale,
    vocabulary,
)
from tests.benchmarks.bench import Bench

# They run in this order, so that those which build the index come before those which use it.
ON_A_STORE = {
    "first-results": scale.report_first_results,
    "build": scale.report_build,
    "peers": peers.report,
    "changes": mass_changes.report,
    "rewrites": partial(mass_changes.report, rewrite=True),
    "busy": busy.report,
    "vocabulary": vocabulary.report,
    "keystrokes": keystrokes.report,
    "memory": keystrokes.report_memory,
    "assistant": keystrokes.report_assistant,
    "new-message": days.report_new_message,
    "day": days.report_day,
    "old-mail": days.report_old_mail,
    "mac-readers": days.report_mac_readers,
}
ALONE = {
    "ranking": ranking.report,
    "half-memory": half_memory.report,
    "extraction": extraction.report,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join([*ON_A_STORE, *ALONE]))
    parser.add_argument("--size", type=int, default=50_000)
    parser.add_argument("--plain", action="store_true", help="A store of real mail, repeated.")
    parser.add_argument("--queries", type=int, default=60, help="How many are typed.")
    parser.add_argument("--against", metavar="COMMIT", help="Also time its first build.")
    parser.add_argument(
        "--peers",
        nargs="+",
        choices=peers.NAMES,
        default=peers.NAMES,
        help="Build only these. The others keep their last build, if they have one.",
    )
    parser.add_argument("--documents", type=Path, help="A folder of real files, for extraction.")
    options = parser.parse_args()
    known = {*ON_A_STORE, *ALONE}
    names = set(options.names) or known - {"peers"}
    if names - known:
        parser.error(f"no such benchmark: {', '.join(sorted(names - known))}")
    sys.stdout.reconfigure(line_buffering=True)
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    print(f"{versions}, {os.cpu_count()} cores")
    bench = Bench(options) if names & ON_A_STORE.keys() else None
    for name, report in ON_A_STORE.items():
        if name in names:
            try:
                report(bench)
            finally:
                bench.stop()
    for name, report in ALONE.items():
        if name == "extraction" and name in names and options.documents:
            extraction.report_documents(options.documents)
        elif name in names:
            report()
