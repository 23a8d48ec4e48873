"""Someone in a launcher may have no terminal, so no message there names a command."""

import ast
import re
from pathlib import Path

import pytest

from mailspur import settings
from mailspur.cli import mailspur
from tests.support.alfred import Alfred
from tests.support.store import mail

ROOT = Path(__file__).parents[2]
NEVER_IN_A_LAUNCHER = {"cli", "mcp", "demo"}
NO_LAUNCHER_HAS_IT = settings.ALLOW_SEND
COMMAND = re.compile(
    rf"mailspur ({'|'.join(mailspur.commands)})\b|`mailspur|\b[Rr]un `|Terminal|\b(pip|brew) install"
    r"|\w --[a-z]{2}|\bMAILSPUR_\w+(=| to )"
)


def texts_for_everyone(node):
    """Its strings, less docstrings and those in a function that asks which launcher it is in."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.keyword) and node.arg in ("command", "listed_by"):
        return
    if isinstance(node, ast.FunctionDef) and re.search(r"launcher\(\)", ast.unparse(node)):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from texts_for_everyone(child)


def commands_named_in(source):
    texts = set(texts_for_everyone(ast.parse(source))) - {NO_LAUNCHER_HAS_IT.description}
    return [text for text in texts if COMMAND.search(text)]


def test_the_backend_names_a_command_only_after_asking_where_it_runs():
    assert commands_named_in('def f(): return Notice("a", "b", f"Run `mailspur sync` {x}.")')
    backend = ROOT / "backend/mailspur"
    named = {
        str(path): commands
        for path in backend.rglob("*.py")
        if not NEVER_IN_A_LAUNCHER & set(path.relative_to(backend).parts)
        and (commands := commands_named_in(path.read_text(encoding="utf-8")))
    }
    assert named == {}


def test_the_launchers_own_texts_name_no_command():
    paths = [*ROOT.glob("workflow/raycast/src/**/*.ts*"), ROOT / "workflow/alfred/about.md"]
    assert [path for path in paths if COMMAND.search(path.read_text(encoding="utf-8"))] == []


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
