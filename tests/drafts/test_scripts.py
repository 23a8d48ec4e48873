"""The scripts' own text, run against the stand-in for Mail."""

import re

import pytest

from mailspur.handoff import apps
from tests.support.applescript import SYNTAX_ERROR, ScriptError, compile_script
from tests.support.mail_app import DICTIONARIES, Desktop, System
from tests.support.mail_store import Mailboxes
from tests.support.store import mail

SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(apps.SCRIPTS.glob("*"))}


def run(name, desktop, *values, mailboxes=None):
    """What the script returns, or the number of its error."""
    script = compile_script(SOURCES[name], DICTIONARIES)
    try:
        return script(System(desktop, mailboxes or Mailboxes(None, desktop)), ["mailspur", *values])
    except ScriptError as error:
        return error.number


def kinds(desktop):
    return [window["kind"] for window in desktop.windows]


@pytest.mark.parametrize("name", SOURCES)
def test_a_script_compiles_and_each_error_it_raises_has_a_message(name):
    compile_script(SOURCES[name], DICTIONARIES)
    raised = {int(number) for number in re.findall(r"\bnumber (-?\d+)", SOURCES[name])}
    assert raised - {-1708} <= set(apps.failures())  # An unknown verb is a bug of ours.


@pytest.mark.parametrize(
    "line",
    [
        "frobnicate vMessage",
        "delete vMessage",
        "open vMesage",
        "open vMessage twice",
        "set red status of vMessage to true",
        "set subject to 1 +",
        'set vAll to every mailbox whose name is "x"',
        'keystroke "D"',
        "set vFound to my findMailbox(vPath)",
        "end if",
    ],
)
def test_nonsense_is_refused_even_where_it_would_not_run(line):
    with pytest.raises(ScriptError) as refusal:
        compile_script(SOURCES["message"].replace("open vMessage", line), DICTIONARIES)
    assert refusal.value.number == SYNTAX_ERROR


@pytest.mark.parametrize(
    ("verb", "message_id", "subject", "outcome"),
    [
        ("open", "a@x.example", "Autre", None),
        ("open", "", "Devis", None),
        ("open", "A@x.example", "Devis", 9001),
        ("open", "", "Autre", 9001),
        ("erase", "a@x.example", "Devis", -1708),
    ],
)
def test_only_the_expected_message_is_touched(mac, verb, message_id, subject, outcome):
    row = mac.store.add(mail(message_id="a@x.example"), mac.inbox)
    mac.store.commit()
    desktop = Desktop()
    values = [verb, str(row), mac.account.uuid, "INBOX", message_id, subject, "", ""]
    failures = run(
        "message", desktop, *values, mailboxes=Mailboxes(mac.folder / "Library", desktop)
    )
    assert failures.split()[:2] == ([str(row), str(outcome)] if outcome else [])
    assert (desktop.events, desktop.front) == (
        ([], "Terminal") if outcome else ([["open", row]], "Mail")
    )


@pytest.mark.parametrize(
    ("state", "windows", "outcome"),
    [
        ({"seconds_to_activate": 60}, [("Devis", "viewer")], 9002),
        ({"quirks": ["shows a sheet"]}, [("Devis", "viewer")], 9002),
        ({"quirks": ["focuses a panel"]}, [("Devis", "viewer")], 9002),
        ({"quirks": ["disables menus"]}, [("Devis", "viewer")], 9002),
        ({"quirks": ["ignores clicks"]}, [("Devis", "viewer")], 9002),
        ({"send_again": "Invia di nuovo"}, [("Devis", "viewer")], 9003),
        ({}, [], 9002),
        ({}, [("Autre", "viewer")], 9002),
        ({}, [("Devis", "viewer"), ("Devis", "viewer")], 9002),
        ({}, [("Devis", "compose")], 9008),
        ({"windows": [{"id": 1, "name": "Devis", "kind": "compose"}]}, [], 9008),
        ({"windows": [{"id": 1, "name": "Autre", "kind": "compose"}]}, [("Devis", "viewer")], 9002),
    ],
)
def test_in_doubt_nothing_is_clicked_or_closed(state, windows, outcome):
    desktop = Desktop(**state)
    for name, kind in windows:
        desktop.add_window(name, kind)
    before = kinds(desktop)
    assert run("send-again", desktop, "1", "Devis", "Send Again") == outcome
    assert (desktop.events, kinds(desktop)) == ([], before)


def test_a_viewer_behind_another_window_is_not_clicked():
    desktop = Desktop()
    desktop.add_window("Devis", "viewer")
    desktop.add_window("Devis", "viewer")
    assert run("send-again", desktop, "1 102", "Devis", "Send Again") == 9002
    assert desktop.events == []


def test_a_sender_whose_name_mail_rejects_keeps_its_address():
    desktop = Desktop(senders=["other@x.example", "jean@x.example"])
    run(
        "compose",
        desktop,
        "Dupont, Jean <jean@x.example>",
        "Devis",
        "",
        "from",
        "jean@x.example",
    )
    assert (desktop.outgoing["sender"], desktop.events, desktop.front) == (
        "jean@x.example",
        [],
        "Mail",
    )


def test_windows_starts_mail_and_permissions_does_not():
    desktop = Desktop(running=False)
    desktop.add_window("Devis", "viewer")
    assert (run("permissions", desktop), desktop.running) == (-600, False)
    assert (run("windows", desktop), desktop.running) == ("101 1", True)


def test_a_file_is_copied_as_a_file():
    desktop = Desktop()
    run("copy-file", desktop, "/a b.pdf")
    assert desktop.clipboard == "file /a b.pdf"
