"""The limits on worker processes."""

import signal
import subprocess
import sys
import time
from contextlib import closing

from mailspur.system.workers import Pool, WorkerStopped
from tests.support.store import mail

KEPT = []


def work_for(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return signal.getitimer(signal.ITIMER_PROF)[0]


def keep(size):
    KEPT.append(b"x" * size)
    time.sleep(0.1)
    return size


def results(pool, jobs):
    with closing(pool):
        return [result for _, result in pool.map(enumerate(jobs))]


def test_an_orphan_in_one_long_c_call_is_ended():
    program = """
import os, re, time
from functools import partial
from mailspur.system.workers import Pool

def jobs():
    yield 1, "a" * 34  # Many minutes of backtracking, with the interpreter locked.
    time.sleep(0.3)
    os._exit(0)

list(Pool(partial(re.match, "(a+)+b"), 2, seconds=1).map(jobs()))
"""
    # The worker inherits the pipe, so the output ends only when it does.
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=30).returncode
        == 0
    )


def test_a_worker_orphaned_before_it_first_looks_for_its_parent_is_ended(tmp_path):
    program = """
import os, time
from multiprocessing.connection import Connection
from mailspur.system.workers import Pool

def jobs():
    yield 1, 60
    os._exit(0)

if __name__ == "__main__":
    list(Pool(time.sleep, 2, seconds=60).map(jobs()))
else:  # The worker is held up just after it says that it is ready.
    send = Connection.send
    Connection.send = lambda *arguments: (send(*arguments), time.sleep(0.3))
"""
    (script := tmp_path / "parent.py").write_text(program)
    # The worker inherits the output, so a worker that slept its minute would time this out.
    assert subprocess.run([sys.executable, script], capture_output=True, timeout=20).returncode == 0


def test_waiting_uses_none_of_a_jobs_time():
    assert results(Pool(time.sleep, 1, seconds=0.1), [0.4]) == [None]


def test_each_job_has_the_whole_of_its_time():
    first, second = results(Pool(work_for, 1, seconds=60), [0.3, 0])
    assert first < 59.8 < second


def test_a_job_is_blamed_for_its_own_memory_only():
    first, second, greedy, last = results(
        Pool(keep, 1, seconds=60, memory=170_000_000), [80_000_000, 90_000_000, 200_000_000, 1]
    )
    assert (first, second, last) == (80_000_000, 90_000_000, 1)
    assert isinstance(greedy, WorkerStopped) and greedy.over_limit


def test_a_worker_is_not_charged_with_its_parents_memory():
    ballast = b"x" * 200_000_000
    assert results(Pool(keep, 1, seconds=60, memory=170_000_000), [1]) == [1]
    del ballast


def test_a_message_that_ends_its_worker_spoils_only_itself(mac, tmp_path):
    program = """
import os
from mailspur.cli import main
from mailspur.sync import entries, message_pass

def read_content(path, read=entries.read_content):
    content = read(path)
    if content.body() == "fatal":
        os._exit(1)
    return content

entries.read_content = read_content
message_pass.BATCH_SIZE = 4
if __name__ == "__main__":
    main()
"""
    (script := tmp_path / "sync.py").write_text(program)
    for number in range(6):
        mac.store.add(mail(f"N{number}", "fatal" if number == 3 else "ardoises"), mac.inbox)
    mac.store.commit()
    # So few are read with no worker, until that has ended a sync.
    syncs = [subprocess.run([sys.executable, script, "sync"], env=mac.env) for _ in range(2)]
    assert [sync.returncode for sync in syncs] == [1, 0]
    assert (len(mac.search("ardoises")), mac.subjects("N3")) == (5, ["N3"])
    assert mac.json("status")["accounts"][0]["without_body"] == {"damaged": 1}
