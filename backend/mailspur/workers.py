"""Worker processes that can be held to a time and a memory limit, and that end with their parent."""

from __future__ import annotations

import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_OUT_OF_MEMORY = 99


class WorkerStopped(Exception):
    """The job ended its worker: by passing a limit, or else by a crash."""

    def __init__(self, *, over_limit: bool) -> None:
        super().__init__("The worker passed a limit." if over_limit else "The worker crashed.")
        self.over_limit = over_limit


class Worker(Generic[Job, Result]):
    """Runs `function` on one job at a time. The process starts on demand, and again after it is stopped."""

    def __init__(self, function: Callable[[Job], Result], *, memory: int | None = None) -> None:
        self._function = function
        self._memory = memory
        self._process: multiprocessing.process.BaseProcess | None = None

    def submit(self, job: Job) -> None:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            arguments = (self._function, far_end, self._memory)
            self._process = context.Process(target=_serve, args=arguments, daemon=True)
            self._process.start()
            far_end.close()
        self._pipe.send(job)

    def result(self, seconds: float | None = None) -> Result:
        """Wait for the submitted job. What it raised is raised here."""
        try:
            if not self._pipe.poll(seconds):
                self.close()
                raise WorkerStopped(over_limit=True)
            outcome: Result | Exception = self._pipe.recv()
        except (EOFError, ConnectionError):
            raise WorkerStopped(over_limit=self.close() == _OUT_OF_MEMORY) from None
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


def _serve(function: Callable[[Any], object], pipe: Connection, memory: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Control-C is the parent's to report.
    threading.Thread(target=_watch, args=(memory,), daemon=True).start()
    try:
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
