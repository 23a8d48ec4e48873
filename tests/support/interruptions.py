"""One command, run many times, with something else happening at a different moment of each run."""

import json
import shutil
import subprocess
import sys

from tests.support.mac import OBEYING_PERMISSIONS, ROOT, Result, wait_until


def interruptions(mac, code, *arguments, points=10):
    """Run a command again and again from the same start, with `code` run at points all over it."""
    command = [sys.executable, "-m", "tests.support.interrupt", code, *map(str, arguments)]
    runner = subprocess.Popen(
        [*OBEYING_PERMISSIONS, *command],
        cwd=ROOT,
        env=mac.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )

    def run(step):
        for folder, start in starts.items():
            shutil.rmtree(folder)
            shutil.copytree(start, folder)
        print(step, file=runner.stdin, flush=True)
        result = Result(*json.loads(runner.stdout.readline()))
        wait_until(lambda: not mac.is_syncing())  # Forked workers share the locks until they end.
        return result

    kept = {mac.home: mac.folder / "start", mac.guarded: mac.folder / "guarded start"}
    starts = {folder: shutil.copytree(folder, to) for folder, to in kept.items() if folder.exists()}
    with runner:
        steps = int(run(0).err.split()[-1])
        moments = {max(1, steps * point // (points + 1)) for point in range(1, points + 1)}
        for step in sorted(moments):
            yield run(step)


def another_command(*arguments):
    """Code for `interruptions` that runs a command to its end in another process."""
    command = [sys.executable, "-m", "mailspur", *arguments]
    return f"import subprocess; subprocess.run({command!r}, capture_output=True)"
