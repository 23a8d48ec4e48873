"""The built workflow as a file that Alfred must accept."""

import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.mac import Mac
from tests.support.store import mail
from workflow import raycast_manifest

SEEN = json.loads(Path(__file__).with_name("alfred_objects.json").read_text())
HEAVY = {"click", "email", "multiprocessing", "openpyxl", "playa", "plistlib", "subprocess"}


def assert_as_seen(values, kind):
    seen = {key.rstrip("?"): rule for key, rule in SEEN[kind].items()}
    assert {key for key in SEEN[kind] if not key.endswith("?")} <= values.keys() <= seen.keys(), (
        kind
    )
    for key, value in values.items():
        assert (
            value in seen[key] if isinstance(seen[key], list) else type(value).__name__ == seen[key]
        ), (kind, key)


def test_the_plist_has_only_what_published_workflows_have(workflow):
    plist = plistlib.loads((workflow / "info.plist").read_bytes())
    assert_as_seen(plist, "plist")
    uids = {each["uid"] for each in plist["objects"]}
    assert uids == plist["uidata"].keys()
    for each in plist["objects"]:
        assert_as_seen(
            each["config"], f"{each['type'].removeprefix('alfred.workflow.')} {each['version']}"
        )
        assert_as_seen(plist["uidata"][each["uid"]], "uidata")
        assert "{query}" not in each["config"].get("script", "")
        for condition in each["config"].get("conditions", []):
            assert_as_seen(condition, "condition")
    for source, connections in plist["connections"].items():
        for connection in connections:
            assert_as_seen(connection, "connection")
            assert {source, connection["destinationuid"]} <= uids
    for preference in plist["userconfigurationconfig"]:
        assert_as_seen(preference["config"], preference["type"])


def test_the_window_stays_open_after_a_universal_action_or_the_fallback(workflow):
    plist = plistlib.loads((workflow / "info.plist").read_bytes())
    triggers = [
        each for each in plist["objects"] if each["type"].endswith(("universalaction", "fallback"))
    ]
    assert [
        link["vitoclose"] for each in triggers for link in plist["connections"][each["uid"]]
    ] == [True] * 3


def test_it_holds_nothing_that_gatekeeper_blocks(workflow):
    assert (workflow / "icon.png").exists()
    assert not list(workflow.rglob("mcp*"))
    assert not [
        path
        for path in workflow.rglob("*")
        if path.suffix in (".so", ".dylib") or path.name == "prefs.plist"
    ]


def test_the_command_line_runs_from_the_bundle_alone(workflow, tmp_path):
    env = Mac(tmp_path).env | {"MAILSPUR_PYTHON": sys.executable}
    done = subprocess.run(
        ["sh", workflow / "launch.sh", "cli", "status", "--json"], env=env, capture_output=True
    )
    assert json.loads(done.stdout)["error"]["code"] == "no_index"


@pytest.mark.parametrize(
    "arguments",
    [
        ["alfred", "screen", "mail", query]
        for query in (
            "",
            "décompte",
            "from:dup",
            "devis date:2023 in:inbox -x",
            "atestation",
            "?",
            "in:nowhere",
        )
    ]
    + [
        ["alfred", "screen", "drafts", "/etc/passwd dup"],
        ["raycast", "screen", "mail", '{"query": "devis", "account": "Gmail", "limit": 30}'],
        ["alfred", "screen", "files", "devis"],
        ["alfred", "screen", "mail", "with:dupont"],
    ],
    ids=" ".join,
)
def test_a_keystroke_imports_nothing_heavy(workflow, demo, arguments):
    def imported(*arguments):
        command = [sys.executable, "-I", "-S", "-X", "importtime", *arguments]
        done = subprocess.run(command, env=demo.env, capture_output=True, text=True, check=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    modules = imported(workflow / "main.py", *arguments) - imported("-c", "")
    assert "mailspur.settings" in modules
    assert not modules & HEAVY


def test_apples_python_is_given_a_folder_for_its_bytecode(workflow, mac):
    python = mac.folder / "Library/Developer/CommandLineTools/usr/bin/python3"
    python.parent.mkdir(parents=True)
    python.symlink_to(sys.executable)
    mac.store.add(mail(), mac.inbox)
    mac.store.commit()
    alfred = Alfred(workflow, mac.env, MAILSPUR_PYTHON=str(python))
    assert alfred.keyword("mail").settle().titles == ["Devis"]
    bytecode = Path(alfred.env["alfred_workflow_cache"], "bytecode")
    # Of Python's own library, of a keystroke, and of a sync.
    for module in ("json/decoder", "search/find", "sync/message_pass"):
        assert list(bytecode.rglob(f"{module}.*.pyc"))


def test_both_launchers_have_the_same_preferences(workflow):
    raycast = json.loads(raycast_manifest.MANIFEST.read_text(encoding="utf-8"))["preferences"]
    assert raycast == raycast_manifest.preferences()
    alfred = plistlib.loads((workflow / "info.plist").read_bytes())["userconfigurationconfig"]
    assert [each["name"] for each in raycast] == [
        each["variable"] for each in alfred if each["variable"].isupper()
    ]
