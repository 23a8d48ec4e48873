"""A move of the index that is killed loses nothing, and the next sync leaves one index."""

import signal

import pytest

from tests.support.interruptions import interruptions
from tests.support.marked import holders, leaks, marked_mail
from tests.support.store import index_contents

KILL = "os.kill(os.getpid(), signal.SIGKILL)"


@pytest.mark.parametrize(
    ("start", "command"),
    [
        ("old", ["sync"]),
        ("open", ["index-access", "guarded"]),
        ("guarded", ["index-access", "open"]),
    ],
)
def test_killed_at_points_all_over_it(mac, start, command):
    mac.with_default_folders().receive(marked_mail(1), marked_mail(2))
    whole = index_contents(mac.index)
    mac.json("index-access", "guarded" if start == "guarded" else "open")
    if start == "old":
        (mac.home / "index.open").unlink()
    mac.store.close()
    mac.store.folder.rename(mac.store.root / "Gone")  # So that no loss is hidden by a rebuild.

    places_left = set()
    for killed in interruptions(mac, KILL, *command, points=30):
        assert killed.status == -signal.SIGKILL
        assert len(mac.subjects()) == 2
        assert mac.error("sync")["code"] == "no_store"
        place = mac.json("index-access")
        assert index_contents(place["path"]) == whole
        assert (leaks(mac) if place["access"] == "guarded" else holders(mac.guarded)) == []
        places_left.add(place["access"])
    assert places_left == ({"guarded"} if start == "old" else {"guarded", "open"})
