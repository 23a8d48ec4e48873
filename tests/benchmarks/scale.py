"""Building and updating the index, through the built workflow."""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time

from tests.support.store import Store, mail

_MESSAGES_ONLY = {"MAILSPUR_INDEX_ATTACHMENTS": "0"}
# A small process in between: on Linux a child's peak starts from that of the process that started it.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))"""


def build(bench):
    """Seconds for a first build of the messages, and the peak memory of any one process."""
    shutil.rmtree(bench.home, ignore_errors=True)
    return _measured_sync(bench, **_MESSAGES_ONLY)


def index_bytes(bench):
    return sum(path.stat().st_size for path in bench.home.glob("index.sqlite*"))


def report(bench):
    print(f"First results: {_first_results(bench):.1f} s after the first keystroke")
    seconds, peak = build(bench)
    print(f"First build: {seconds:.1f} s, peak {peak / 1e6:.0f} MB, index {index_bytes(bench) / 1e6:.0f} MB")
    seconds, peak = _measured_sync(bench)
    print(f"Then the attachments: {seconds:.1f} s, peak {peak / 1e6:.0f} MB, index {index_bytes(bench) / 1e6:.0f} MB")

    store, rows, empty, syncs = Store(bench.folder / "Library"), [], [], []
    inbox = store.box(2)
    try:
        for _ in range(9):
            rows.append(store.add(mail(date=int(time.time())), inbox))
            store.commit()
            time.sleep(0.1)
            empty += [bench.run(bench.empty)[0] for _ in range(5)]
            syncs.append(bench.sync())
    finally:
        for row in rows:
            store.remove(row, inbox)
        store.close()
    seconds = statistics.median(syncs)
    print(f"One new message: {seconds:.2f} s, {seconds / statistics.median(empty):.0f}× the empty interpreter")
    seconds, peak = _measured_sync(bench, "--compact")
    print(f"Compaction: {seconds:.1f} s, peak {peak / 1e6:.0f} MB, index {index_bytes(bench) / 1e6:.0f} MB")


def _measured_sync(bench, *options, **env):
    seconds, peak = bench.run([sys.executable, "-S", "-c", _PEAK, *bench.cli("sync", *options)], **env)
    return seconds, int(peak)


def _first_results(bench):
    """In a workflow that has just been installed, so with no bytecode cached."""
    shutil.rmtree(bench.home, ignore_errors=True)
    start = time.perf_counter()
    while not any("arg" in item for item in json.loads(bench.run(bench.keystroke(""), **_MESSAGES_ONLY)[1])["items"]):
        time.sleep(0.1)
    seconds = time.perf_counter() - start
    # The build goes on in the background, and is measured separately.
    subprocess.run(["pkill", "-f", f"in_background.*{re.escape(bench.folder.name)}/user workflow"], check=False)
    time.sleep(1)
    return seconds
