"""Worker processes that are held to limits of time and memory, and end with their parent."""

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
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from mailspur.system.pacing import lower_priority

Key = TypeVar("Key")
Job = TypeVar("Job")
Result = TypeVar("Result")

_OUT_OF_MEMORY = 99
_OUT_OF_TIME = -signal.SIGPROF


class WorkerStopped(Exception):
    """The job ended its worker: by passing a limit, or else by a crash."""

    def __init__(self, *, over_limit: bool) -> None:
        super().__init__("The worker passed a limit." if over_limit else "The worker crashed.")
        self.over_limit = over_limit


@dataclass(frozen=True)
class _Terms:
    """What a worker runs, and within what limits for each job."""

    function: Callable[[Any], object]
    seconds: float  # Of processor time, so that a busy or sleeping Mac uses none up.
    memory: int | None
    low_priority: bool


class Pool(Generic[Job, Result]):
    """Runs `function` in other processes, which start on demand, and again after one is stopped."""

    def __init__(
        self,
        function: Callable[[Job], Result],
        processes: int,
        *,
        seconds: float,
        memory: int | None = None,
        low_priority: bool = False,
    ) -> None:
        terms = _Terms(function, seconds, memory, low_priority)
        self._workers = [_Worker(terms) for _ in range(processes)]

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
            result = worker.result()
            start(worker)
            yield key, result

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    def __init__(self, terms: _Terms) -> None:
        self._terms = terms
        self._process: multiprocessing.process.BaseProcess | None = None

    def submit(self, job: object) -> None:
        self._is_first_job = self._process is None
        if self._is_first_job:
            self._start()
        self._job = job
        with suppress(ConnectionError):  # It has died, which `result` deals with.
            self._pipe.send(job)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end, sys.pycache_prefix), daemon=True)
        process.start()
        far_end.close()
        self._process = process
        try:
            self._pipe.send(self._terms)
            self._pipe.recv()  # So that a worker that cannot start is not blamed on its first job.
        except (EOFError, ConnectionError):
            raise RuntimeError(
                f"A worker process ended with status {self.close()} as it started."
            ) from None

    def result(self, *, retry: bool = True) -> Any:
        """Wait for the submitted job. What it raised is raised here."""
        try:
            outcome = self._pipe.recv()
        except (EOFError, ConnectionError):
            status = self.close()
            # Earlier jobs may have left the memory full, and a kill may be no fault of the job.
            is_to_blame = status == _OUT_OF_TIME or (
                status == _OUT_OF_MEMORY and self._is_first_job
            )
            if is_to_blame or not retry:
                return WorkerStopped(over_limit=status in (_OUT_OF_TIME, _OUT_OF_MEMORY))
            self.submit(self._job)
            return self.result(retry=False)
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


def _serve(pipe: Connection, pycache_prefix: str | None) -> None:
    sys.pycache_prefix = pycache_prefix  # Not passed on by `multiprocessing`.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Control-C is the parent's to report.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    try:
        terms: _Terms = pipe.recv()  # This imports the function's module.
        if terms.low_priority:
            lower_priority()
        pipe.send("ready")
        threading.Thread(target=_watch, args=(terms.memory,), daemon=True).start()
        if terms.memory and sys.platform == "linux":
            _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
            with suppress(ValueError):  # A lower limit is already in force.
                resource.setrlimit(resource.RLIMIT_DATA, (terms.memory, ceiling))
        while True:
            pipe.send(_run(terms, pipe.recv()))
    except (EOFError, ConnectionError):
        return
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)


def _run(terms: _Terms, job: object) -> object:
    # No Python code runs during one long C call, not even `_watch`. This timer needs none: when the
    # job has used its processor time, the kernel ends the process.
    signal.setitimer(signal.ITIMER_PROF, terms.seconds)
    try:
        return terms.function(job)
    except MemoryError:
        raise
    except Exception as error:  # noqa: BLE001 - raised again in the parent
        return error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _watch(memory: int | None) -> None:
    # Not `os.getppid()`, which names another process if the parent has already died.
    parent = multiprocessing.parent_process()
    # macOS accepts limits on memory without enforcing them, so the worker watches its own peak.
    try:
        while parent and parent.is_alive():
            if memory and peak_memory() > memory:
                os._exit(_OUT_OF_MEMORY)
            time.sleep(0.02)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    os._exit(1)


def peak_memory() -> int:
    """The most that this process has held, in bytes."""
    if sys.platform == "linux":  # There, `ru_maxrss` starts at the parent's peak.
        with open("/proc/self/status", "rb") as status:
            return int(status.read().partition(b"VmHWM:")[2].split()[0]) * 1024
    else:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
