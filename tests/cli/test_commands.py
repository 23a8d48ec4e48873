"""What every command has in common."""

import json
import sys

import pytest

from mailspur.cli import mailspur
from tests.support.store import mail


def test_the_demo_leaves_the_users_data_alone(mac):
    shown = mac.spawn("demo")
    _, *steps, what_next = shown.out.split("\n\n")
    found = ["Votre attestation", "scan0042.pdf", "Décompte.xlsx", "≈", "Relance", "in all"]
    assert [sign in step for sign, step in zip(found, steps)] == [True] * len(found)
    assert what_next.startswith("Try next:")
    assert not mac.home.exists()
    assert (
        json.loads(mac.spawn("demo", "--json", "from:urssaf").out)["results"][0]["from"]["name"]
        == "Urssaf"
    )


def test_a_failure_is_a_cause_and_a_remedy(mac):
    assert mac.run("search", "x") == (
        1,
        "",
        "There is no index yet.\nRun `mailspur sync` to build it.\n",
    )
    assert mac.error("search", "--limit", "0")["code"] == "usage"
    mac.receive(mail())
    assert mac.error("open", "' OR 1 --\udcff")["code"] == "no_such_message"


def test_no_control_character_reaches_the_terminal(mac):
    mac.receive(mail("Devis \x1b[2J\x9b\u202e", raw=b"\ndevis \x1b]0;x\x07", message_id=""))
    assert "".join(mac.run("search", "devis").out.split("\n")).isprintable()


def test_every_command_is_loaded_under_its_own_name():
    assert [command.name for command in mailspur.commands.values()] == list(mailspur.commands)


def test_a_command_that_cannot_be_loaded_fails_like_any_other(mac, monkeypatch):
    monkeypatch.setitem(sys.modules, "mailspur.cli.trials", None)
    monkeypatch.delattr("mailspur.cli.trials", raising=False)
    assert mac.error("check")["hint"]


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"sqlite3"}),
        ("search devis", {"mailspur.sync.run", "multiprocessing"}),
        ("files devis", {"email", "subprocess"}),
        ("draft list", {"email", "subprocess"}),
        ("check", {"openpyxl"}),
    ],
)
def test_a_command_imports_nothing_slow_that_it_can_do_without(mac, command, unwanted):
    mac.receive(mail())
    mac.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = mac.spawn(*command.split())
    imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert done.status == 0
    assert "mailspur.cli" in imported
    assert not imported & unwanted
