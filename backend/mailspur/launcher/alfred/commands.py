"""The workflow's Run Scripts. What they return goes to the Text View or to a notification."""

from __future__ import annotations

import json
import os

from mailspur.launcher.actions import Job, Kind, named
from mailspur.launcher.alfred import upkeep
from mailspur.launcher.deferred import picking
from mailspur.launcher.request import Request

# Between paths in one variable. A name can hold a tab or a line break, but no tidy path holds this.
PATH_SEPARATOR = "//"


def run(request: Request, command: str, arguments: list[str]) -> str:
    request.require_own_process()
    if command == "choose-recipients":
        return _pass_on_files(arguments)
    if named(command).kind is Kind.CHECK:
        return _for_next_screen(checks=upkeep.run_checks(command))
    files, left_out = picking.paths_of(chosen_files(request))
    job = Job(
        target=request.variables.get("target", ""),
        value="".join(arguments),
        query=request.variables.get("found_by", ""),
        files=files,
        form=json.loads(request.variables.get("form") or "{}"),
    )
    outcome = named(command).perform(job)
    notices = [f"{notice.message} {notice.hint}" for notice in [*outcome.notices, *left_out]]
    return " ".join(filter(None, [outcome.summary, *notices]))


def chosen_files(request: Request) -> list[str]:
    joined = request.variables.get("files", "")
    return joined.split(PATH_SEPARATOR) if joined else []


def _pass_on_files(arguments: list[str]) -> str:
    """Move the selected files to a variable: the next screen takes the argument as its query."""
    paths = []
    for argument in arguments:
        # A hotkey may join them with tabs.
        paths += [argument] if os.path.lexists(argument) else argument.split("\t")
    files = PATH_SEPARATOR.join(os.path.normpath(path) for path in paths if path.startswith("/"))
    return _for_next_screen(command="recipients", target="", files=files)


def _for_next_screen(**variables: str) -> str:
    return json.dumps({"alfredworkflow": {"arg": "", "variables": variables}})
