"""The checks of the guarded folder, with the real `tmutil` and macOS's private call."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")


def test_a_folder_in_a_made_up_home_is_excluded_and_found_to_be_unguarded(mac):
    mac.with_default_folders().sync()
    assert [each["code"] for each in mac.json("index-access")["notices"]] == ["not_guarded"]
    assert subprocess.check_output(["tmutil", "isexcluded", mac.guarded]).startswith(b"[Excluded]")
