"""Runs the command line, and does something else just before its Nth step on disk.

`python -m tests.support.interrupt PYTHON ARGUMENT...` reads an N from each line of its input, and
answers with a line of JSON: the status, stdout and stderr of that run. The last line of stderr
counts the steps. Each run and its workers are forked, so that imports are paid for once.
"""

import json
import multiprocessing
import os
import signal
import sys
from tempfile import TemporaryFile

import mailspur.documents.pdf
import mailspur.sync.attachment_pass
import mailspur.sync.run  # noqa: F401
import tests.support.full_priority  # noqa: F401
from mailspur.cli import main
from mailspur.index import upkeep

_DATABASE_STEPS = {"execute", "executemany", "executescript", "backup", "rollback"}
_FILE_STEPS = {"open", "write", "fsync", "close", "rename", "replace", "unlink"}
_STEPS = _DATABASE_STEPS | _FILE_STEPS
_FORKING = multiprocessing.get_context("fork")


def run(moment, code, arguments, out, err):
    steps = 0

    def watch(frame, event, function):
        nonlocal steps
        if (
            event != "c_call"
            or function.__name__ not in _STEPS
            or isinstance(function.__self__, (str, bytes))
        ):
            return
        if frame.f_globals["__name__"].startswith(("mailspur.", "pathlib")):
            steps += 1
            if steps == moment:
                exec(code, {"os": os, "signal": signal})

    os.dup2(out.fileno(), sys.stdout.fileno())
    os.dup2(err.fileno(), sys.stderr.fileno())
    os.register_at_fork(after_in_child=lambda: sys.setprofile(None))  # Workers are left alone.
    sys.setprofile(watch)
    try:
        main(arguments)
    finally:
        sys.setprofile(None)
        print(steps, file=sys.stderr)


if __name__ == "__main__":
    code, *arguments = sys.argv[1:]
    upkeep.NEWEST_SLICE = int(os.getenv("NEWEST_SLICE", upkeep.NEWEST_SLICE))
    if sys.platform != "darwin":  # Apple's SQLite can crash in the fork of a process that used it.
        multiprocessing.get_context = lambda method: _FORKING
    for line in sys.stdin:
        with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
            process = _FORKING.Process(target=run, args=(int(line), code, arguments, out, err))
            process.start()
            process.join()
            out.seek(0)
            err.seek(0)
            print(json.dumps([process.exitcode, out.read(), err.read()]), flush=True)
