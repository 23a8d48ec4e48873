"""What one sync costs. `probe.py` says how it is counted."""

import compileall
import json
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

# A small process in between: on Linux a child's peak memory starts from its parent's.
_SMALL_PARENT = ["sh", "-c", '"$@"; exit $?', "sh"]


class Cost(NamedTuple):
    seconds: float
    writer: float  # Processor seconds of the process that scans the store and writes the index.
    workers: float
    peak: int
    by_calls: int
    to_disk: int
    index: int  # Its size afterwards.

    @property
    def processor(self):
        return self.writer + self.workers

    @property
    def written(self):
        return max(self.by_calls, self.to_disk)

    def __str__(self):
        written = "not counted on this system"
        if self.written:
            written = (
                f"{self.written / 1e6:,.0f} MB, {self.written / self.index:.1f} times the index "
                f"({self.by_calls / 1e6:,.0f} MB by write calls, {self.to_disk / 1e6:,.0f} to disk)"
            )
        return (
            f"{self.seconds:.1f} s, index {self.index / 1e6:,.0f} MB\n"
            f"  processor time {self.processor:.1f} s, of which the writer {self.writer:.1f} s\n"
            f"  written: {written}\n"
            f"  peak memory of any one process: {self.peak / 1e6:.0f} MB"
        )


def of_sync(bench, *options, workflow=None, **env):
    """Python is started as `launch.sh` starts it, with its bytecode cached."""
    workflow = workflow or bench.alfred.folder
    compileall.compile_dir(workflow, quiet=2)
    report = bench.folder / "cost.json"
    python = [sys.executable, "-I", "-S", "-X", "utf8"]
    probe = [Path(__file__).with_name("probe.py"), report, workflow / "main.py"]
    command = [*_SMALL_PARENT, *python, *map(str, probe), "cli", "sync", "--json", *options]
    seconds, output = bench.run(command, **env)
    assert "error" not in json.loads(output), output
    home = Path(env.get("MAILSPUR_HOME", bench.guarded))
    index = sum(path.stat().st_size for path in home.glob("index.sqlite*"))
    return Cost(seconds, **json.loads(report.read_text()), index=index)


def total(costs):
    added = Cost(*map(sum, zip(*costs)))
    return added._replace(peak=max(cost.peak for cost in costs), index=costs[-1].index)


@cache
def first_build(bench):
    """It is made once in a run, for all the figures that need it."""
    bench.remove_index()
    return of_sync(bench)
