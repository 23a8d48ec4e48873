"""`make bench`. Name some benchmarks to run only those: `make bench ARGS="keystrokes --size 500000"`."""

import argparse
import os
import platform
import sqlite3

from tests.benchmarks import extraction, keystrokes, ranking

BENCHMARKS = {
    "keystrokes": lambda size: keystrokes.report(keystrokes.Bench(size)),
    "ranking": lambda _: ranking.report(),
    "extraction": lambda _: extraction.report(),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
    parser.add_argument("--size", type=int, default=50_000)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
    for name in options.names or BENCHMARKS:
        BENCHMARKS[name](options.size)
