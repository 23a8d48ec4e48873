"""The disk's own priority, which only macOS has."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")

DISK_POLICY_AFTER = """
import ctypes, sys
from mailspur.sync import background
background.give_way("messages", 0, int(sys.argv[1]))
print(ctypes.CDLL(None).getiopolicy_np(0, 0))
"""
UTILITY = 4


@pytest.mark.parametrize(("messages", "gives_way"), [(10, False), (5000, True)])
def test_only_a_long_sync_gives_way_on_the_disk(messages, gives_way):
    policy = subprocess.check_output([sys.executable, "-c", DISK_POLICY_AFTER, str(messages)])
    assert (int(policy) == UTILITY) == gives_way
