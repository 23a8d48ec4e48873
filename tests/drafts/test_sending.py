"""A draft is sent only when that is allowed, as it was reviewed, and once."""

import os
import pty
from pathlib import Path

import pytest

from tests.support.drafting import new, write


@pytest.fixture
def draft(mac):
    people = ["--to", "a@x.example", "--bcc", "b@x.example"]
    file = write(mac, "Devis n°4.pdf", b"%PDF")
    return new(mac, *people, "--subject", '-"Devis"', "--body", "Bonjour", file)


@pytest.mark.parametrize(
    ("header", "lost"),
    [("Content-Type: text/html", "text/html"), ("Reply-To: r@x.example", "Reply-To")],
)
def test_a_draft_that_mail_would_rebuild_with_less_is_refused(mac, draft, header, lost):
    Path(draft["path"]).write_text(f"To: a@x.example\nSubject: Devis\n{header}\n\n<b>Oui</b>")
    mac.env |= {"MAILSPUR_ALLOW_SEND": "1", "MAILSPUR_HANDOFF": "compose"}
    for command in ("draft send", "draft open"):
        error = mac.error(command, draft["path"])
        assert (error["code"], lost in error["message"]) == ("draft_too_rich", True)
    assert mac.script_calls() == []


def test_sending_needs_the_setting_and_the_digest_of_what_was_shown(mac, draft):
    path = draft["path"]
    assert mac.error("draft send", path, "--confirm", draft["digest"])["code"] == "sending_disabled"
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    preview = mac.run("draft", "send", path)
    assert all(
        text in preview.out
        for text in ("Bcc: b@x.example", "Devis n°4.pdf", "Bonjour", "quotation")
    )
    assert (preview.status, preview.err.split()[-1]) == (1, draft["digest"])

    changed = mac.json("draft attach", path, __file__)["draft"]
    assert mac.error("draft send", path, "--confirm", draft["digest"])["code"] == "draft_changed"
    assert mac.script_calls() == []

    sent = mac.json("draft send", path, "--confirm", changed["digest"])["draft"]
    assert Path(sent["path"]).parent.name == "sent"
    assert (
        mac.error("draft send", sent["path"], "--confirm", changed["digest"])["code"]
        == "no_such_draft"
    )
    assert [call[:2] for call in mac.script_calls()] == [["compose", "send"]]


@pytest.mark.parametrize(("answer", "sends"), [(b"y\n", 1), (b"\n", 0)])
def test_a_terminal_asks(mac, draft, answer, sends):
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    assert (
        "Bcc: b@x.example"
        in mac.spawn("draft", "send", draft["path"], stdin=terminal, stdout=terminal).err
    )
    assert len(mac.script_calls()) == sends


@pytest.mark.parametrize(("number", "code"), [(-1712, "timeout"), (9004, "attachment_failed")])
def test_a_failed_send_is_not_retried_and_not_filed(mac, draft, number, code):
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    mac.script_answers("compose", error=number)
    assert mac.error("draft send", draft["path"], "--confirm", draft["digest"])["code"] == code
    assert (len(mac.script_calls()), Path(draft["path"]).exists()) == (1, True)


@pytest.mark.parametrize("options", [["--subject", "Devis"], ["--to", "a@x.example"]])
def test_a_draft_with_no_recipient_or_no_subject_is_not_sent(mac, options):
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    draft = new(mac, *options)
    error = mac.error("draft send", draft["path"], "--confirm", draft["digest"])
    assert (error["code"], mac.script_calls()) == ("incomplete_draft", [])
