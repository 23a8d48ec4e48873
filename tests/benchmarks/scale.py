"""Building the index, through the built workflow."""

import json
import os
import subprocess
import sys
import time
import zipfile

from tests.benchmarks import corpus, costs
from workflow.pack import ROOT


def report_build(bench):
    build = costs.first_build(bench)
    print(f"First build: {build}")
    _print_growth(bench, build)
    if bench.options.against:
        _print_against(bench, build, bench.options.against)


def _print_growth(bench, build):
    """Against the last build of each smaller store."""
    (bench.folder / "build.json").write_text(json.dumps(build._asdict()))
    for path in sorted(bench.folder.parent.glob("*/build.json")):
        size = int(path.parent.name)
        if size < bench.size:
            smaller = costs.Cost(**json.loads(path.read_text()))
            print(
                f"  against {size:,} messages, in an earlier run: "
                f"{build.seconds / smaller.seconds:.1f} times as long, "
                f"an index {build.index / smaller.index:.1f} times as large"
            )


def _print_against(bench, build, commit):
    workflow = _workflow_of(commit)
    with bench.scratch() as home:
        old = costs.of_sync(bench, workflow=workflow, MAILSPUR_HOME=str(home))
    print(f"First build by {commit}: {old}")
    print(f"Against {commit}: the writer takes {build.writer / old.writer:.2f} of its time")
    if old.written:
        print(f"  and {build.written / old.written:.2f} of its bytes are written")


def _workflow_of(commit):
    """As that commit packs it, with its own libraries."""
    digest = subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()
    source = corpus.FOLDER / "commits" / digest
    if not (source / "installed").exists():
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", digest], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
        subprocess.run(
            [sys.executable, "-m", "workflow.pack", "alfred"],
            cwd=source,
            env=os.environ | {"PYTHONPATH": str(source / "backend")},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        with zipfile.ZipFile(source / "dist/Mailspur.alfredworkflow") as bundle:
            bundle.extractall(source / "installed")
    return source / "installed"


def report_first_results(bench):
    """In a workflow that has just been installed, so with no bytecode cached."""
    bench.install()
    with bench.scratch() as home:
        start = time.perf_counter()
        while True:
            _, output = bench.run(bench.keystroke(""), MAILSPUR_HOME=str(home))
            if any("arg" in item for item in json.loads(output)["items"]):
                break
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        bench.stop()  # The build has gone on in the background.
    print(f"First results: {seconds:.1f} s after the first keystroke")
