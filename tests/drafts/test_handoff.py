import json
import os
import pty
import re
from pathlib import Path

import pytest

from mailspur.handoff.system import SCRIPTS


@pytest.fixture
def draft(mac):
    (file := mac.folder / "Devis n°4.pdf").write_bytes(b"%PDF")
    fields = ["--to", "a@x.example", "--bcc", "b@x.example", "--subject", '-"Devis"', "--body", "Bonjour"]
    return mac.json("draft new", "--no-open", *fields, file)["draft"]


def test_edit_opens_the_file_then_clicks_send_again(mac, draft):
    mac.script_answers("windows", out="12 34")
    assert mac.json("draft open", draft["path"])["notices"] == []
    assert mac.calls("open") == [["-a", "Mail", draft["path"]]]
    assert mac.script_calls() == [["windows"], ["send-again", "12 34", "Send Again", "Renvoyer", "Erneut senden"]]


@pytest.mark.parametrize(
    ("script", "number", "remedy"),
    [
        ("windows", -1743, "Automation"),
        ("windows", -600, "Open Mail"),
        ("send-again", -1719, "Accessibility"),
        ("send-again", -25211, "Accessibility"),
        ("send-again", -1712, "in time"),
        ("send-again", 9002, "compose windows"),
        ("send-again", 9003, "doctor --menu"),
        ("send-again", -10000, "Restart Mail"),
    ],
)
def test_on_any_doubt_the_viewer_stays_and_the_menu_item_is_named(mac, draft, script, number, remedy):
    mac.env["MAILSPUR_SEND_AGAIN"] = "Invia di nuovo"
    mac.script_answers(script, error=number, text="Erreur (-128) dans Mail")
    (notice,) = mac.json("draft open", draft["path"])["notices"]
    assert "Message ▸ Invia di nuovo" in notice["message"]
    assert remedy in notice["hint"]
    assert len(mac.calls("open")) == 1


def test_the_title_of_send_is_refused(mac, draft):
    mac.env["MAILSPUR_SEND_AGAIN"] = "Envoyer"
    assert mac.error("draft open", draft["path"])["code"] == "bad_setting"
    assert mac.script_calls() == []


def test_review_only_opens_and_a_failure_keeps_the_draft(mac):
    mac.env["MAILSPUR_HANDOFF"] = "review"
    mac.script_answers("open", error=1)
    assert mac.error("draft new")["code"] == "open_failed"
    assert (len(mac.json("draft list")["drafts"]), mac.script_calls()) == (1, [])


def test_compose_passes_every_field_as_an_argument(mac, draft):
    mac.env["MAILSPUR_HANDOFF"] = "compose"
    mac.json("draft open", draft["path"])
    ((*values, file),) = mac.script_calls()
    assert values == ["compose", "show", "", '-"Devis"', "Bonjour", "to", "a@x.example", "bcc", "b@x.example", "file"]
    assert (Path(file).name, Path(file).read_bytes()) == ("Devis n°4.pdf", b"%PDF")


def test_sending_needs_the_setting_and_the_digest_of_what_was_shown(mac, draft):
    path = draft["path"]
    assert mac.error("draft send", path, "--confirm", draft["digest"])["code"] == "sending_disabled"
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    preview = mac.run("draft", "send", path)
    assert all(text in preview.out for text in ("Bcc: b@x.example", "Devis n°4.pdf", "Bonjour", "quotation"))
    assert (preview.status, preview.err.split()[-1]) == (1, draft["digest"])

    changed = mac.json("draft attach", path, __file__)["draft"]
    assert mac.error("draft send", path, "--confirm", draft["digest"])["code"] == "draft_changed"
    assert mac.script_calls() == []

    sent = mac.json("draft send", path, "--confirm", changed["digest"])["draft"]
    assert Path(sent["path"]).parent.name == "sent"
    assert mac.error("draft send", sent["path"], "--confirm", changed["digest"])["code"] == "no_such_draft"
    assert [call[:2] for call in mac.script_calls()] == [["compose", "send"]]


@pytest.mark.parametrize(("answer", "sends"), [(b"y\n", 1), (b"\n", 0)])
def test_a_terminal_asks(mac, draft, answer, sends):
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    assert "Bcc: b@x.example" in mac.spawn("draft", "send", draft["path"], stdin=terminal, stdout=terminal).err
    assert len(mac.script_calls()) == sends


@pytest.mark.parametrize(("number", "code"), [(-1712, "timeout"), (9004, "attachment_failed")])
def test_a_failed_send_is_not_retried_and_not_filed(mac, draft, number, code):
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    mac.script_answers("compose", error=number)
    assert mac.error("draft send", draft["path"], "--confirm", draft["digest"])["code"] == code
    assert (len(mac.script_calls()), Path(draft["path"]).exists()) == (1, True)


@pytest.mark.parametrize("script", sorted(SCRIPTS.glob("*")), ids=lambda script: script.stem)
def test_scripts_avoid_what_is_known_to_go_wrong(script):
    code = re.sub(r'"[^"]*"|--.*', "", script.read_text(encoding="utf-8"))
    assert not re.search(r"\b(whose|keystroke|key code|do shell script|run script)\b", code)
    assert all(
        re.fullmatch(r"v[A-Z]\w*", name) for name in re.findall(r"\b(?:set|repeat with) (\w+) (?:to|in|from)\b", code)
    )
    lines = [line.strip() for line in code.splitlines()]
    for block, opening in {"if": r"if .* then", "repeat": "repeat.*", "timeout": "with timeout.*"}.items():
        assert sum(bool(re.fullmatch(opening, line)) for line in lines) == lines.count(f"end {block}")


def test_doctor(mac):
    mac.script_answers("permissions", out="Fichier > Fermer\nMessage > Renvoyer")
    report = mac.json("doctor", "--menu")
    checks = {check["name"]: (check["status"], check["detail"]) for check in report["checks"]}
    assert checks["Send Again"] == ("ok", "Message > Renvoyer")
    assert (checks["SQLite"][0], checks["index"][0], len(report["menu"])) == ("ok", "warn", 2)
    with mac.without_disk_access():
        assert "Full Disk Access" in json.loads(mac.spawn("doctor", "--json").out)["error"]["message"]
