"""Queries typed letter by letter into the built workflow, as whole processes, against an empty interpreter."""

import json
import os
import random
import re
import shutil
import statistics
import sys
import time
import zipfile
from collections import defaultdict

from tests.benchmarks import corpus
from tests.support.alfred import Alfred
from workflow.pack import pack_alfred

WORST_CASES = {
    "one letter": "t",
    "common phrase": '"of the"',
    "filter that nothing passes": "the is:flagged",
    "filters that nothing passes together": "the in:sent account:home",
    "negation alone": "-the",
}
_OPERATORS = ["is:unread", "in:inbox", "has:attachment", "date:2019", "newer_than:2y", "account:work", "-linux"]


class Bench:
    """The workflow, installed on a Mac with `size` messages."""

    def __init__(self, size):
        self.size = size
        self.folder = corpus.store(size)
        self.home = self.folder / "home"
        workflow = self.folder / "user workflow"
        shutil.rmtree(workflow, ignore_errors=True)
        with zipfile.ZipFile(pack_alfred()) as archive:
            archive.extractall(workflow)
        env = {"HOME": str(self.folder), "PATH": os.environ["PATH"], "MAILSPUR_HOME": str(self.home)}
        self.alfred = Alfred(workflow, env)
        self._filter = next(o for o in self.alfred.objects.values() if "mail_keyword" in o["config"].get("keyword", ""))
        self.empty = ["zsh", "--no-rcs", "-c", 'exec "$1" -I -S -c ""', "script", sys.executable]

    def keystroke(self, query):
        return self.alfred.command(self._filter, [query])

    def cli(self, *arguments):
        return ["zsh", "--no-rcs", "./launch.sh", "cli", *arguments]

    def run(self, command, **env):
        """Seconds from start to exit, and the output."""
        # Not `subprocess`: forking this large process would add to both sides, and flatter the ratio.
        os.chdir(self.alfred.folder)
        read_end, write_end = os.pipe()
        streams = [(os.POSIX_SPAWN_DUP2, write_end, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
        program = shutil.which(command[0])
        start = time.perf_counter()
        child = os.posix_spawn(program, command, self.alfred.env | env, file_actions=streams)
        os.close(write_end)
        with open(read_end, "rb") as pipe:
            output = pipe.read()
        os.waitpid(child, 0)
        seconds = time.perf_counter() - start
        os.chdir(corpus.FOLDER.parents[1])
        return seconds, output

    def sync(self):
        seconds, output = self.run(self.cli("sync", "--json"))
        assert "error" not in json.loads(output), output
        return seconds

    def race(self, queries, rivals=()):
        """Times by program. Every query goes to each, in a random order, so that all see the same machine."""
        programs = {"empty": lambda _: self.empty, "mailspur": self.keystroke, **dict(rivals)}
        self.run(self.keystroke("warm up from:a date:2020 zzzzzz"))
        times, chance = defaultdict(list), random.Random(0)
        for query in queries:
            for name, command in chance.sample(list(programs.items()), len(programs)):
                seconds, output = self.run(command(query))
                times[name].append(seconds)
                assert name != "mailspur" or b"warning.png" not in output, (query, output)
        return times


def replay(count, *, operators):
    """Each prefix of `count` queries of two or three words taken from the mail."""
    chance = random.Random(count)
    for number in range(count):
        source = chance.choice([source for source in corpus.ham() if source.subtype == "plain"])
        words = re.findall(r"\b[a-z]{3,12}\b", f"{source.subject} {source.body[:400]}".lower())
        typed = chance.sample(words, min(len(words), chance.choice((2, 3))))
        if operators and number % 3 == 0:
            sender = re.search(r"[a-z]+", source.sender.lower())[0]
            typed[-1] = chance.choice([*_OPERATORS, f"from:{sender}", f"with:{sender}", f"subject:{typed[-1]}"])
        query = " ".join(typed)
        yield from (query[:length] for length in range(1, len(query) + 1))


def percentiles(times):
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def report(bench):
    bench.sync()
    times = bench.race(replay(60, operators=True))
    (empty, empty_95), (ours, ours_95) = percentiles(times["empty"]), percentiles(times["mailspur"])
    print(f"Empty interpreter: p50 {empty * 1e3:.1f} ms, p95 {empty_95 * 1e3:.1f} ms")
    print(f"Keystroke ({len(times['empty'])}, with operators): p50 {ours * 1e3:.1f} ms, p95 {ours_95 * 1e3:.1f} ms")
    print(f"  over the empty interpreter’s median: p50 {ours / empty:.2f}×, p95 {ours_95 / empty:.2f}×")
    print(f"  p95 over the empty interpreter’s p95: {ours_95 / empty_95:.2f}×")
    for name, query in WORST_CASES.items():
        times = bench.race([query] * 15)
        print(f"  {name} ({query}): {statistics.median(times['mailspur']) / statistics.median(times['empty']):.1f}×")
