"""However many keystrokes find the index stale at the same moment, one sync is started."""

import multiprocessing
import threading
import time

import pytest

from mailspur.sync import background
from tests.support.mac import wait_until

FORKING = multiprocessing.get_context("fork")


@pytest.mark.parametrize("Caller", [threading.Thread, FORKING.Process])
@pytest.mark.parametrize("ask", [background.request_sync, background.request_tidying])
def test_a_dozen_requests_at_once_start_one_process(tmp_path, monkeypatch, Caller, ask):
    starts = tmp_path / "starts"
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\necho started >> "{starts}"\n')
    python.chmod(0o755)
    monkeypatch.setenv("MAILSPUR_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("sys.executable", str(python))
    sign_of_life = background.sign_of_life

    def slow_sign_of_life():
        time.sleep(0.05)  # Between the decision to start and the record of it.
        return sign_of_life()

    monkeypatch.setattr(background, "sign_of_life", slow_sign_of_life)
    together = FORKING.Barrier(12)

    def keystroke():
        together.wait()
        ask()

    callers = [Caller(target=keystroke) for _ in range(12)]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    wait_until(lambda: not background.is_syncing())
    assert starts.read_text() == "started\n"
