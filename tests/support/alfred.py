"""Stands in for Alfred: runs a workflow's own scripts and follows its connections."""

import atexit
import json
import os
import plistlib
import re
import signal
import subprocess
import sys
import time
import unicodedata
from contextlib import suppress
from pathlib import Path

from tests.support.mac import OBEYING_PERMISSIONS

_running = []


@atexit.register
def quit_every_alfred():
    while _running:
        _running.pop().quit()


class Alfred:
    def __init__(self, folder, env, **configured):
        self.folder = folder
        self.plist = plistlib.loads((folder / "info.plist").read_bytes())
        self.objects = {each["uid"]: each for each in self.plist["objects"]}
        defaults = {
            each["variable"]: each["config"]["default"]
            for each in self.plist["userconfigurationconfig"]
        }
        self.env = {
            name: str(int(value)) if isinstance(value, bool) else value
            for name, value in defaults.items()
        }
        self.env |= {
            "alfred_workflow_cache": f"{env['HOME']}/Caches/Workflow Data",
            "MAILSPUR_PYTHON": sys.executable,
        }
        self.env |= env | configured
        self.notifications, self.clipboard, self.text = [], None, None
        self.filter, self.query, self.variables, self.output = None, "", {}, {}
        _running.append(self)

    def with_python_found(self):
        """As after any earlier use, which spares starting a Python only to examine it."""
        cache = Path(self.env["alfred_workflow_cache"])
        cache.mkdir(parents=True, exist_ok=True)
        (cache / "python").write_text(f"{sys.executable}\n{sys.executable}\n")
        return self

    @property
    def socket(self):
        mail = Path(self.env["HOME"], "Library/Mail")
        folder = mail / "Mailspur.noindex" if mail.exists() else self.env["alfred_workflow_cache"]
        return Path(folder, "resident/socket")

    def residents(self):
        """The ids of the resident processes that this Alfred started, ready yet or not."""
        folder = re.sub(r"[^A-Za-z0-9/_-]+", "[^/]+", self.env["alfred_workflow_cache"])
        folder += "/resident"
        found = subprocess.run(["pgrep", "-f", f"resident socket {folder}$"], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    def quit(self):
        """End its resident processes, which would otherwise wait for an hour."""
        for pid in self.residents():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    @property
    def items(self):
        return self.output["items"]

    @property
    def titles(self):
        return [item["title"] for item in self.items]

    def keyword(self, typed):
        """Open Alfred and type a keyword and a query."""
        keyword, _, query = typed.partition(" ")
        self.variables = {}
        self.filter = self.script_filter(keyword)
        return self.type(query)

    def script_filter(self, keyword):
        (found,) = [
            each
            for each in self.objects.values()
            if self._expand(each["config"].get("keyword", "?")) == keyword
        ]
        return found

    def type(self, query):
        """Replace the query of the list that is showing."""
        self.query = query
        self.output = json.loads(self._script(self.filter, [unicodedata.normalize("NFD", query)]))
        self.variables |= self.output.get("variables", {})
        assert self.items, "Alfred would show an empty list"
        assert all(item["title"] for item in self.items)
        icons = [item["icon"]["path"] for item in self.items if "type" not in item["icon"]]
        assert all((self.folder / icon).exists() for icon in icons)
        return self

    def settle(self):
        """Follow reruns until there are none."""
        deadline = time.monotonic() + 60
        while "rerun" in self.output:
            assert 0.1 <= self.output["rerun"] <= 5
            assert time.monotonic() < deadline, self.output
            time.sleep(0.05)
            self.type(self.query)
        return self

    def item(self, title=""):
        """The first row whose title contains `title`."""
        found = [item for item in self.items if title in item["title"]]
        assert found, self.titles
        return found[0]

    def tab(self, title=""):
        return self.type(self.item(title)["autocomplete"])

    def enter(self, title="", mod=None):
        item = self.item(title)
        if mod:
            # Whether an empty `arg` overrides the row's is undocumented, so assume not.
            changes = item["mods"][mod]
            item = {**item, **changes, "arg": changes.get("arg") or item["arg"]}
        if not item.get("valid", True):
            return self if mod else self.tab(title)
        assert all(isinstance(value, str) for value in item.get("variables", {}).values())
        self.variables |= item.get("variables", {})
        source, self.filter = self.filter, None
        self._follow(source, [item["arg"]])
        return self

    def enter_in_text_view(self):
        self._follow(self._text_view, [self.text])

    def trigger(self, kind, *arguments, name=None):
        """Start from a Universal Action, a hotkey or the fallback search."""
        self.variables = {}
        (source,) = [
            each
            for each in self.objects.values()
            if each["type"].endswith(f"trigger.{kind}") and each["config"].get("name") == name
        ]
        self._follow(source, [str(argument) for argument in arguments])
        return self

    def command(self, each, arguments):
        config = each["config"]
        assert (config["type"], config["scriptargtype"]) == (11, 1)
        return ["zsh", "--no-rcs", "-c", config["script"], "script", *arguments]

    def _follow(self, source, arguments, output=None):
        for connection in self.plist["connections"].get(source["uid"], []):
            if connection.get("sourceoutputuid") == output:
                self._arrive(self.objects[connection["destinationuid"]], arguments)

    def _arrive(self, each, arguments):
        kind, config, text = (
            each["type"].removeprefix("alfred.workflow."),
            each["config"],
            "\t".join(arguments),
        )
        if kind == "input.scriptfilter":
            self.filter = each
            self.type(text)
        elif kind == "utility.conditional":
            taken = [
                c["uid"]
                for c in config["conditions"]
                if self._expand(c["inputstring"]) == c["matchstring"]
            ]
            assert taken, "the row leads nowhere"
            self._follow(each, arguments, taken[0])
        elif kind == "action.script":
            printed = self._script(each, arguments)
            if printed.startswith('{"alfredworkflow"'):
                passed = json.loads(printed)["alfredworkflow"]
                self.variables |= passed["variables"]
                printed = passed["arg"]
            self._follow(each, [printed])
        elif kind == "output.callexternaltrigger":
            assert config["passinputasargument"] and config["passvariables"]
            (to,) = [
                o
                for o in self.objects.values()
                if o["config"].get("triggerid") == config["externaltriggerid"]
            ]
            self._follow(to, arguments)
        elif kind == "output.notification":
            self.notifications += [text] if text else []
        elif kind == "output.clipboard":
            self.clipboard = text
        elif kind == "userinterface.text":
            assert (config["inputtype"], config["behaviour"]) == (0, 0)
            self.text, self._text_view = text, each
        else:
            assert kind == "utility.hidealfred"
            self._follow(each, arguments)

    def _script(self, each, arguments):
        done = subprocess.run(
            [*OBEYING_PERMISSIONS, *self.command(each, arguments)],
            cwd=self.folder,
            env=self.env | self.variables,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def _expand(self, text):
        return re.sub(
            r"\{var:(\w+)\}", lambda match: (self.env | self.variables).get(match[1], ""), text
        )
