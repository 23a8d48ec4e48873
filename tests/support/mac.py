"""A Mac in a folder: a home, Mail's store, and stand-ins for `osascript`, `open` and `security`."""

import fcntl
import io
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from mailspur import settings
from mailspur.cli import main
from mailspur.index.writer import open_writer
from mailspur.system import locks, places
from tests.support.mail_app import Desktop
from tests.support.store import Store, index_contents

ROOT = Path(__file__).parents[2]
# Goes before a command. Root would otherwise read what `chmod` forbids.
OBEYING_PERMISSIONS = []
if os.geteuid() == 0:
    OBEYING_PERMISSIONS = ["/usr/bin/setpriv", "--bounding-set=-dac_override,-dac_read_search"]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Mac:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "Application Support/Mailspur"
        self.index = self.home / "index.sqlite"
        self.guarded = folder / "Library/Mail/Mailspur.noindex"
        self.bin = folder / "bin"
        self.bin.mkdir(parents=True)
        for program in ("osascript", "open", "security"):
            fake = Path(__file__).with_name("fake.py")
            script = f'#!/bin/sh\nexec "{sys.executable}" "{fake}" {program} "$@"\n'
            (self.bin / program).write_text(script)
            (self.bin / program).chmod(0o755)
        self.env = {
            "HOME": str(folder),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "MAILSPUR_HOME": str(self.home),
            "TZ": "Europe/Paris",
            "PYTHONUTF8": "1",
        }

    @cached_property
    def store(self):
        return Store(self.folder / "Library")

    @property
    def state(self):
        """The folder of `places.state_file`."""
        return self.home / places.OWN_FOLDER

    @property
    def private(self):
        """The folder of `places.private_file`."""
        with mock.patch.dict(os.environ, self.env, clear=True):
            return places.private_file("")

    def with_default_folders(self):
        """As a user has it, and so with the index behind the guard."""
        del self.env["MAILSPUR_HOME"]
        with mock.patch.dict(os.environ, self.env, clear=True):
            self.home, self.cache = Path(settings.home()), Path(settings.cache())
        self.index = self.guarded / "index.sqlite"
        return self

    def with_one_account(self):
        self.account = self.store.add_account("Work", "camille@atelier.example")
        self.inbox = self.store.add_mailbox(self.account, "INBOX")
        self.sent = self.store.add_mailbox(self.account, "Sent", "sent")
        self.trash = self.store.add_mailbox(self.account, "Trash", "trash")
        self.archive = self.store.add_mailbox(self.account, "Chantiers/Rénovations")
        return self

    def receive(self, *mails, **options):
        """Put mail in the Inbox, and sync."""
        rows = [self.store.add(mail, self.inbox, **options) for mail in mails]
        self.sync()
        return rows

    # The command line

    def run(self, *arguments, stdin=""):
        """In this process, which is several times quicker than `spawn`."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with (
            mock.patch.dict(os.environ, self.env, clear=True),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            time.tzset()
            try:
                with mock.patch.object(sys, "stdin", io.StringIO(stdin)):
                    main([str(argument) for argument in arguments])
            except SystemExit as end:
                status = end.code or 0
        return Result(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def start(self, *arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*OBEYING_PERMISSIONS, sys.executable, "-m", "mailspur", *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, encoding="utf-8", **{**streams, **options})

    def spawn(self, *arguments, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate()
        return Result(process.returncode, out, err)

    def json(self, command, *arguments):
        result = self.run(*command.split(), "--json", *arguments)
        assert result.status == 0, result
        return json.loads(result.out)

    def error(self, command, *arguments):
        result = self.run(*command.split(), "--json", *arguments)
        assert result.status != 0, result
        return json.loads(result.out)["error"]

    def sync(self, *options):
        self.store.commit()
        return self.json("sync", *options)

    def sync_killed_after(self, batches, batch_size=500):
        """A sync that is killed as soon as it has committed so many batches of messages."""
        self.store.commit()
        command = [sys.executable, "-m", "tests.support.short_sync", str(batches), str(batch_size)]
        return subprocess.run(command, cwd=ROOT, env=self.env, capture_output=True)

    def search(self, query="", *options):
        return self.json("search", "--limit", 1000, *options, "--", query)["results"]

    def subjects(self, query="", *options):
        return [message["subject"] for message in self.search(query, *options)]

    def one(self, query):
        (message,) = self.search(query)
        return message

    def assert_equals_fresh_build(self):
        fresh = self.folder / "fresh"
        shutil.rmtree(fresh, ignore_errors=True)
        with mock.patch.dict(self.env, MAILSPUR_HOME=str(fresh)):
            self.json("sync")
        assert index_contents(self.index) == index_contents(fresh / "index.sqlite")

    # The rest of the Mac

    def calls(self, program):
        """The arguments of each call so far."""
        log = self.folder / "calls.jsonl"
        calls = map(json.loads, log.read_text().splitlines()) if log.exists() else ()
        return [arguments for name, *arguments in calls if name == program]

    def script_calls(self):
        """The name of each script run so far, and the values it was given."""
        return [[Path(path).stem, *values] for path, _, *values in self.calls("osascript")]

    @property
    def desktop(self):
        """Mail's windows, and what scripts have made it do."""
        file = self.folder / "desktop.json"
        return Desktop(**json.loads(file.read_text())) if file.exists() else Desktop()

    def arrange_desktop(self, **changes):
        (self.folder / "desktop.json").write_text(json.dumps({**vars(self.desktop), **changes}))

    def script_answers(self, name, *, out="", error=None, text="Mail got an error"):
        stderr = f"12:34: execution error: {text} ({error})" if error else ""
        (self.folder / f"answer-{name}.json").write_text(json.dumps([out, stderr]))

    @contextmanager
    def without_disk_access(self):
        """Takes effect in real processes only."""
        self.store.root.chmod(0)
        try:
            yield
        finally:
            self.store.root.chmod(0o755)

    @contextmanager
    def holding(self, lock):
        with mock.patch.dict(os.environ, self.env, clear=True):
            path = locks.file_of(lock)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextmanager
    def writer(self):
        with mock.patch.dict(os.environ, self.env, clear=True), open_writer() as index:
            yield index

    def is_syncing(self):
        return self.is_locked("sync.lock")

    def is_locked(self, name):
        with open(self.home / name, "a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def let_time_pass(self):
        """Enough for a keystroke to be allowed to start another sync."""
        (self.home / "sync.requested").unlink(missing_ok=True)
