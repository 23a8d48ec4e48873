"""Runs the command line, and does something else just before its Nth step on disk.

`python -m tests.support.interrupt N PYTHON ARGUMENT...`. With an N of 0, the last line of stderr counts the steps.
"""

import os
import signal
import sys

from mailspur.frontends.cli import main

_STEPS = {"execute", "executemany", "executescript", "backup", "rollback", "fsync", "rename", "replace", "unlink"}
_STEPS |= {"write", "open", "close"}

if __name__ == "__main__":
    moment, code, *arguments = sys.argv[1:]
    steps = 0

    def watch(frame, event, function):
        global steps
        if event != "c_call" or function.__name__ not in _STEPS or isinstance(function.__self__, (str, bytes)):
            return
        if frame.f_globals["__name__"].startswith(("mailspur.", "pathlib")):
            steps += 1
            if steps == int(moment):
                exec(code, {"os": os, "signal": signal})

    sys.setprofile(watch)
    try:
        main(arguments)
    finally:
        sys.setprofile(None)
        print(steps, file=sys.stderr)
