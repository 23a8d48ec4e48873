"""Worker processes that can be held to a time and a memory limit, and that end with their parent."""

from __future__ import annotations

import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Job = TypeVar("Job")
Result = TypeVar("Result")

_OUT_OF_MEMORY = 99


class WorkerStopped(Exception):
    """The job ended its worker: by passing a limit, or else by a crash."""

    def __init__(self, *, over_limit: bool) -> None:
        super().__init__("The worker passed a limit." if over_limit else "The worker crashed.")
        self.over_limit = over_limit


class Pool(Generic[Job, Result]):
    """Runs `function` in other processes, which start on demand, and again after one is stopped."""

    def __init__(
        self,
        function: Callable[[Job], Result],
        processes: int,
        *,
        seconds: float | None = None,
        memory: int | None = None,
        low_priority: bool = False,
    ) -> None:
        self._workers = [_Worker(function, memory, low_priority) for _ in range(processes)]
        self._seconds = seconds

    def map(self, jobs: Iterator[tuple[Key, Job]]) -> Iterator[tuple[Key, Result | WorkerStopped]]:
        """Each job's key with its result, in order. Workers run one job ahead of the caller."""
        busy: deque[tuple[_Worker, Key]] = deque()

        def start(worker: _Worker) -> None:
            for key, job in islice(jobs, 1):
                worker.submit(job)
                busy.append((worker, key))

        for worker in self._workers:
            start(worker)
        while busy:
            worker, key = busy.popleft()
            result = worker.result(self._seconds)
            start(worker)
            yield key, result

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    def __init__(self, function: Callable[[Any], object], memory: int | None, low_priority: bool) -> None:
        self._setup = function, memory, low_priority
        self._process: multiprocessing.process.BaseProcess | None = None

    def submit(self, job: object) -> None:
        if self._process is None:
            self._start()
        self._job = job
        with suppress(ConnectionError):  # It has died, which `result` deals with.
            self._pipe.send(job)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end, *self._setup), daemon=True)
        process.start()
        far_end.close()
        self._process = process
        try:
            self._pipe.recv()  # So that a worker that cannot start is not blamed on its first job.
        except EOFError:
            raise RuntimeError(f"A worker process ended with status {self.close()} as it started.") from None

    def result(self, seconds: float | None, *, retry: bool = True) -> Any:
        """Wait for the submitted job. What it raised is raised here."""
        try:
            if not self._pipe.poll(seconds):
                self.close()
                return WorkerStopped(over_limit=True)
            outcome = self._pipe.recv()
        except (EOFError, ConnectionError):
            over_limit = self.close() == _OUT_OF_MEMORY
            if over_limit or not retry:
                return WorkerStopped(over_limit=over_limit)
            self.submit(self._job)  # It may have been killed through no fault of the job.
            return self.result(seconds, retry=False)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        process.join()
        self._pipe.close()
        return process.exitcode


def _serve(pipe: Connection, function: Callable[[Any], object], memory: int | None, low_priority: bool) -> None:
    if low_priority:
        os.nice(15)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Control-C is the parent's to report.
    try:
        pipe.send("ready")
        threading.Thread(target=_watch, args=(memory,), daemon=True).start()
        while True:
            job = pipe.recv()
            try:
                outcome = function(job)
            except Exception as error:  # noqa: BLE001 - raised again in the parent
                outcome = error
            pipe.send(outcome)
    except (EOFError, ConnectionError):
        return


def _watch(memory: int | None) -> None:
    # macOS accepts RLIMIT_AS without enforcing it, so the worker watches its own peak.
    parent = os.getppid()
    while os.getppid() == parent:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        if memory and peak > memory:
            os._exit(_OUT_OF_MEMORY)
        time.sleep(0.05)
    os._exit(1)
