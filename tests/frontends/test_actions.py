"""The table of actions, and what each launcher may ask of a resident process."""

import json
from pathlib import Path

import pytest

from mailspur.errors import Notice
from mailspur.launcher import actions, alfred, raycast
from mailspur.launcher.actions import Kind
from mailspur.launcher.actions.on_file_sets import ATTACH_ALL
from mailspur.launcher.request import NeedsOwnProcessError, Request
from mailspur.launcher.rows import notice_row

ICONS = Path(__file__).parents[2] / "icons/png"
PERFORMED = (Kind.RUN, Kind.CHOOSE, Kind.READ, Kind.PICK_FILES)


@pytest.mark.parametrize("action", actions.ALL, ids=lambda action: action.name)
def test_an_action_has_its_own_name_and_what_its_kind_needs(action):
    assert actions.named(action.name) is action
    assert (ICONS / f"{action.icon}.png").exists()
    assert (action.run is not None) == (action.kind in PERFORMED)
    asks = action.kind in (Kind.CHOOSE, Kind.CHOOSE_TO_COPY) or action is ATTACH_ALL
    assert (action.options is not None) == asks


@pytest.mark.parametrize(
    ("code", "title"),
    [("check_failed", "Sync Anyway"), ("sudden_loss", "Sync Anyway"), ("sync_died", "Open Log")],
)
def test_a_notice_has_its_remedy(code, title):
    assert notice_row(Notice(code, "", "")).remedy.action.title == title


@pytest.mark.parametrize("arguments", [["nap"], ["perform", "nap", "", ""]])
def test_an_unknown_name_is_an_error(arguments):
    assert json.loads(raycast.respond(Request(arguments)))["error"]["code"] == "bad_request"


@pytest.mark.parametrize(
    ("front_end", "arguments"),
    [
        (alfred, ["run", "trash", ""]),
        (alfred, ["screen", "drafts", "~/"]),
        (alfred, ["screen", "pass-on", ""]),
        (alfred, ["screen", "reply-with-file", ""]),
        (raycast, ["perform", "trash", "0", ""]),
        (raycast, ["read", "read-file", "0-1", ""]),
        (raycast, ["copy-of", "0-1"]),
        (raycast, ["draft-form", ""]),
    ],
)
def test_a_resident_process_neither_acts_nor_looks_at_the_disk(front_end, arguments):
    with pytest.raises(NeedsOwnProcessError):
        front_end.respond(Request(arguments, is_resident=True))
