"""What every command has in common."""

import json
import sys

from mailspur.cli import mailspur
from tests.support.store import mail


def test_the_demo_leaves_the_users_data_alone(mac):
    shown = mac.spawn("demo")
    assert "Votre attestation de vigilance" in shown.out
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


def test_a_search_loads_neither_the_sync_nor_the_document_readers(mac):
    mac.receive(mail())
    mac.env["PYTHONPROFILEIMPORTTIME"] = "1"
    lines = mac.spawn("search", "devis").err.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "mailspur.search.find" in imported
    assert not imported & {"mailspur.sync.run", "multiprocessing"}
