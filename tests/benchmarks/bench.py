"""The built workflow on a large store, and how its processes are timed."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

from mailspur import settings
from tests.benchmarks import corpus, stores
from tests.support.alfred import Alfred
from tests.support.mac import wait_until
from workflow.pack import pack_alfred


class Bench:
    """The workflow, installed on a Mac with `options.size` messages."""

    def __init__(self, options):
        self.options = options
        self.size = options.size
        self.folder = stores.store(self.size, is_plain=options.plain)
        self.guarded = self.folder / "Library/Mail/Mailspur.noindex"
        self.index = self.guarded / "index.sqlite"
        self.empty = ["zsh", "--no-rcs", "-c", 'exec "$1" -I -S -c ""', "script", sys.executable]
        self.install()

    def install(self):
        workflow = self.folder / "user workflow"
        shutil.rmtree(workflow, ignore_errors=True)
        with zipfile.ZipFile(pack_alfred()) as archive:
            archive.extractall(workflow)
        env = {"HOME": str(self.folder), "PATH": os.environ["PATH"]}
        self.alfred = Alfred(workflow, env)
        with mock.patch.dict(os.environ, env, clear=True):
            self.home = settings.home()
        # With it go the launcher's notes on syncs that an earlier run stopped.
        shutil.rmtree(self.alfred.env["alfred_workflow_cache"], ignore_errors=True)

    def remove_index(self):
        for folder in (self.home, self.guarded):
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def scratch(self):
        """An empty folder on the store's disk."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder)

    def background_syncs(self):
        """The ids of those that this copy of the workflow started."""
        pattern = f"in_background.*{re.escape(str(self.alfred.folder))}/"
        found = subprocess.run(["pgrep", "-f", pattern], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    def stop(self):
        """End what keystrokes have left running."""
        self.alfred.quit()
        self.alfred.socket.unlink(missing_ok=True)
        for pid in self.background_syncs():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not self.background_syncs())

    def keystroke(self, query, keyword="mail"):
        return self.alfred.command(self.alfred.script_filter(keyword), [query])

    def cli(self, *arguments):
        return ["zsh", "--no-rcs", "./launch.sh", "cli", *arguments]

    def run(self, command, **env):
        """Seconds from start to exit, and the output."""
        # Not `subprocess`: forking this large process would add to both sides of a ratio.
        os.chdir(self.alfred.folder)
        read_end, write_end = os.pipe()
        streams = [
            (os.POSIX_SPAWN_DUP2, write_end, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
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

    def sync(self, *options, **env):
        seconds, output = self.run(self.cli("sync", "--json", *options), **env)
        assert "error" not in json.loads(output), output
        return seconds

    def type(self, query, keyword="mail", **env):
        """Seconds for one keystroke in Alfred."""
        seconds, output = self.run(self.keystroke(query, keyword), **env)
        items = json.loads(output)["items"]
        warnings = [item["title"] for item in items if "warning" in item["icon"]["path"]]
        assert items and warnings in ([], ["There are too many files to look at all."]), warnings
        return seconds

    def whole_answer(self, query, keyword="mail", *, pauses=2):
        """Seconds of work for a keystroke and the reruns that it asks for, without the pauses."""
        total, variables = 0, {}
        for _ in range(1 + pauses):
            seconds, output = self.run(self.keystroke(query, keyword), **variables)
            total += seconds
            screen = json.loads(output)
            if "rerun" not in screen:
                break
            variables = screen["variables"]
        return total

    def first_keystroke(self, query):
        self.alfred.quit()
        self.alfred.socket.unlink(missing_ok=True)
        seconds = self.type(query)
        self.warm_up()  # Or its start would slow whatever is timed next.
        return seconds

    def warm_up(self):
        self.type("warm")
        wait_until(self.alfred.socket.exists)
        for keyword in ("mail", "mailfile", "draft"):
            self.whole_answer("the", keyword)
            self.type("warm up from:a date:2020 zzzzzz", keyword)
        wait_until(lambda: len(self.alfred.residents()) == 1)

    @contextmanager
    def raycast(self):
        """Yields a function that times a search on the child's stdio. Node's share is left out."""
        command = ["sh", self.alfred.folder / "launch.sh", "resident", "stdio"]
        env = self.alfred.env | {"MAILSPUR_LAUNCHER": "Raycast"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=env, text=True, **pipes) as child:

            def search(query):
                start = time.perf_counter()
                request = {"id": 1, "arguments": raycast_search(query)}
                print(json.dumps(request), file=child.stdin, flush=True)
                reply = json.loads(json.loads(child.stdout.readline())["output"])
                assert "error" not in reply, (query, reply)
                return time.perf_counter() - start

            search("warm up from:a date:2020 zzzzzz")
            yield search

    @contextmanager
    def assistant(self):
        """Yields a function that times the MCP server's `search`, with its excerpts."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-m", "mailspur", "mcp"]
        env = self.alfred.env | {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}
        with subprocess.Popen(command, env=env, text=True, **pipes) as server:

            def send(method, **message):
                print(
                    json.dumps({"jsonrpc": "2.0", "method": method, **message}), file=server.stdin
                )
                server.stdin.flush()

            def search(query):
                start = time.perf_counter()
                send("tools/call", id=1, params={"name": "search", "arguments": {"query": query}})
                reply = server.stdout.readline()
                seconds = time.perf_counter() - start
                assert not json.loads(reply)["result"]["isError"], (query, reply)
                return seconds

            client = {"capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
            send("initialize", id=0, params={"protocolVersion": "2025-06-18", **client})
            server.stdout.readline()
            send("notifications/initialized")
            search("the warm zzzzzz")
            yield search

    def race(self, queries, timers):
        """Times by name. Each query goes to each timer in a random order: all see one machine."""
        timers = {"empty": lambda _: self.run(self.empty)[0], **timers}
        times, chance = defaultdict(list), random.Random(0)
        for query in queries:
            for name, timer in chance.sample(list(timers.items()), len(timers)):
                times[name].append(timer(query))
        return times


def raycast_search(query):
    return ["screen", "mail", json.dumps({"query": query, "limit": 30})]
