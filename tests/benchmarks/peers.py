"""notmuch, mu and apple-mail-mcp, run as their users would, on the same messages as Mailspur."""

import json
import os
import re
import shutil
import subprocess
import sys
from typing import NamedTuple

from mailspur.launcher.alfred import PAGE
from tests.benchmarks import corpus, costs
from tests.benchmarks.keystrokes import percentiles, replay

NAMES = ("notmuch", "mu", "apple-mail-mcp")
_APPLE_MAIL_MCP = "apple-mail-mcp==0.5.0"
_ROWS = str(PAGE)


class _Build(NamedTuple):
    seconds: float
    processor: float
    index: int


def report(bench):
    missing = [program for program in ("notmuch", "mu") if not shutil.which(program)]
    if missing:
        sys.exit(f"Install {' and '.join(missing)} first (Debian: notmuch, maildir-utils).")
    with bench.scratch() as home:  # They read no attachment.
        ours = costs.of_sync(bench, MAILSPUR_HOME=str(home), MAILSPUR_INDEX_ATTACHMENTS="0")
    print(f"First build of the messages alone: {ours}")
    builds = {"mailspur": _Build(ours.seconds, ours.processor, ours.index)}
    for name in NAMES:
        record = bench.folder / f"{name}.json"
        if name in bench.options.peers:
            record.unlink(missing_ok=True)
            record.write_text(json.dumps(_build(bench, name)))
        elif record.exists():
            print(f"The build of {name} is from an earlier run.")
        if record.exists():
            builds[name] = _Build(*json.loads(record.read_text()))
    bench.sync()
    _print_builds(builds)
    _print_keystrokes(bench, builds)


def _build(bench, name):
    maildir, index = _maildir(bench.folder), bench.folder / f".{name}"
    shutil.rmtree(index, ignore_errors=True)
    index.mkdir()
    if name == "notmuch":
        settings = f"[database]\npath={index}\nmail_root={maildir}\n"
        (bench.folder / ".notmuch-config").write_text(settings)
        command = ["notmuch", "new"]
    elif name == "mu":
        bench.run(["mu", "init", f"--muhome={index}", f"--maildir={maildir}"])
        command = ["mu", "index", f"--muhome={index}"]
    else:
        command = [_apple_mail_mcp(), "index"]
    before = _processor_time_of_children()
    seconds, output = bench.run(command)
    processor = _processor_time_of_children() - before
    counts = output.decode().replace(",", "")
    assert re.search(rf"\b{bench.size}\b", counts), f"{name} missed messages: {output}"
    return _Build(seconds, processor, sum(path.stat().st_size for path in index.rglob("*")))


def _processor_time_of_children():
    times = os.times()
    return times.children_user + times.children_system


def _print_builds(builds):
    print(f"{'Messages alone':16}{'build s':>9}{'processor s':>13}{'index MB':>10}")
    for name, build in builds.items():
        print(f"{name:16}{build.seconds:9.1f}{build.processor:13.1f}{build.index / 1e6:10.0f}")
    ours = builds["mailspur"]
    seconds, fastest = min((builds[name].seconds, name) for name in NAMES if name in builds)
    print(f"First build: {seconds / ours.seconds:.2f} times as fast as the fastest, {fastest}")
    if "mu" in builds:
        print(f"Index of the messages: {ours.index / builds['mu'].index:.0%} of mu's")


def _print_keystrokes(bench, builds):
    mu_home = f"--muhome={bench.folder / '.mu'}"

    def started(*command):
        """Through the shell, as Alfred would start it, with the last word as a prefix."""
        return lambda query: [
            "zsh",
            "--no-rcs",
            "-c",
            'exec "$@"',
            "script",
            *command,
            *_with_wildcard(query),
        ]

    rivals = {
        "notmuch": started("notmuch", "search", "--format=json", f"--limit={_ROWS}"),
        "mu": started(
            "mu", "find", mu_home, "--format=json", "-n", _ROWS, "--sortfield=date", "--reverse"
        ),
    }
    rivals = {name: command for name, command in rivals.items() if name in builds}
    if not rivals:
        return

    def timed(command):
        return lambda query: bench.run(command(query))[0]

    queries = list(replay(bench.options.queries // 2, operators=False))
    bench.warm_up()
    timers = {name: timed(command) for name, command in rivals.items()}
    times = bench.race(queries, {"mailspur": bench.type, **timers})
    for name, command in rivals.items():
        rows = json.loads(bench.run(command("linu"))[1], strict=False)
        assert len(rows) == PAGE, f"{name} does not fill a page for the start of a common word"

    empty, _ = percentiles(times["empty"])
    print(f"{len(queries)} keystrokes; empty interpreter p50 {empty * 1e3:.1f} ms")
    print(f"{'':16}{'p50 ms':>9}{'p95 ms':>9}")
    for name in ("mailspur", *rivals):
        p50, p95 = percentiles(times[name])
        print(f"{name:16}{p50 * 1e3:9.1f}{p95 * 1e3:9.1f}")
    p50, p95 = percentiles(times["mailspur"])
    rivals_p50, rivals_p95 = zip(*(percentiles(times[name]) for name in rivals))
    print(
        f"Against the faster of {' and '.join(rivals)}: {min(rivals_p50) / p50:.1f} times as fast at p50, "
        f"{min(rivals_p95) / p95:.1f} at p95"
    )


def _with_wildcard(query):
    return (query if query.endswith(" ") else f"{query}*").split()


def _maildir(folder):
    maildir = folder / "maildir"
    if not (maildir / "new").exists():
        (maildir / "cur").mkdir(parents=True, exist_ok=True)
        for path in (folder / "Library/Mail").rglob("*.emlx"):
            count, _, rest = path.read_bytes().partition(b"\n")
            (maildir / "cur" / f"{path.name.partition('.')[0]}.bench:2,S").write_bytes(
                rest[: int(count)]
            )
        for name in ("tmp", "new"):
            (maildir / name).mkdir(exist_ok=True)
    return maildir


def _apple_mail_mcp():
    environment = corpus.FOLDER / "peer"
    if not (environment / "bin/apple-mail-mcp").exists():
        subprocess.run(
            ["python3", "-m", "venv", environment], check=True
        )  # It needs Python 3.11 or later.
        subprocess.run([environment / "bin/pip", "install", "--quiet", _APPLE_MAIL_MCP], check=True)
    return str(environment / "bin/apple-mail-mcp")
