"""`make bench`. Name some benchmarks to run only those: `make bench ARGS="scale keystrokes --size 500000"`."""

import argparse
import os
import platform
import sqlite3

from tests.benchmarks import extraction, keystrokes, peers, ranking, scale

ON_A_STORE = {"scale": scale, "keystrokes": keystrokes, "peers": peers}
ALONE = {"ranking": ranking, "extraction": extraction}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join([*ON_A_STORE, *ALONE]))
    parser.add_argument("--size", type=int, default=50_000)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
    for name in options.names or ["scale", "keystrokes", *ALONE]:
        ALONE[name].report() if name in ALONE else ON_A_STORE[name].report(keystrokes.Bench(options.size))
