"""What the workflow's Run Scripts do. What they return goes to the Text View or a notification."""

from __future__ import annotations

import json
import os

from mailspur.drafts import folder
from mailspur.errors import Notice
from mailspur.frontends.alfred.drafts import PATH_SEPARATOR
from mailspur.lean import getenv
from mailspur.tasks import compose, deliver
from mailspur.tasks.perform import perform
from mailspur.tasks.read import read


def run(command: str, target: str, arguments: list[str]) -> str:
    files = getenv("files").split(PATH_SEPARATOR)
    if command == "choose-recipients":
        return _pass_on_files(arguments)
    if command == "read":
        return str(read(target))
    if command == "new-draft":
        return _open(*compose.new_draft(files, to="".join(arguments), reply_to=target))
    if command == "attach":
        return _open(*compose.attach(target, files))
    if command == "open-draft":
        return _open(folder.load(target), [])
    if command == "discard":
        return compose.discard(target)
    return perform(command, target, "".join(arguments))


def _open(stored: folder.Stored, notices: list[Notice]) -> str:
    return " ".join(f"{notice.message} {notice.hint}" for notice in [*deliver.open_draft(stored), *notices])


def _pass_on_files(arguments: list[str]) -> str:
    """Move the selected files from the argument, which the next screen needs for its query, to a variable."""
    # A hotkey may join them with tabs.
    paths = [path for each in arguments for path in ([each] if os.path.lexists(each) else each.split("\t"))]
    files = PATH_SEPARATOR.join(os.path.normpath(path) for path in paths if path.startswith("/"))
    return json.dumps(
        {"alfredworkflow": {"arg": "", "variables": {"command": "recipients", "target": "", "files": files}}}
    )
