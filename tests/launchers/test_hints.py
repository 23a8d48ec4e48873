"""Someone in a launcher may have no terminal, so no message there names a command."""

from pathlib import Path

import pytest

from mailspur import settings
from tests.support.alfred import Alfred
from tests.support.store import mail


@pytest.mark.parametrize(
    ("launcher", "hint"),
    [
        ("Alfred", "Choose Refresh in “mail >” to build it."),
        ("Raycast", "Choose Refresh in Manage Mailspur to build it."),
        (settings.ASSISTANT, "Run `mailspur sync` to build it."),
    ],
)
def test_each_front_end_is_told_its_own_way(mac, launcher, hint):
    mac.env["MAILSPUR_LAUNCHER"] = launcher
    assert mac.error("status")["hint"] == hint


def test_a_notification_names_the_row_under_the_chosen_keyword(workflow, mac):
    mac.receive(mail(message_id=""))
    mac.script_answers("message", error=-2741)
    alfred = Alfred(workflow, mac.env, mail_keyword="courrier").keyword("courrier").enter()
    assert "Choose Check This Mac in “courrier >”" in alfred.notifications[0]
    assert "Run `mailspur doctor`" in mac.error("open", mac.one("")["id"])["hint"]


def test_a_draft_that_has_gone_names_no_command(workflow, mac):
    draft = mac.json("draft new", "--no-open", __file__)["draft"]["path"]
    alfred = Alfred(workflow, mac.env).keyword("draft")
    Path(draft).unlink()
    assert alfred.enter().notifications[0].endswith("Open the list of drafts again.")
    assert "`mailspur draft list`" in mac.error("draft discard", draft)["hint"]
