"""The Alfred workflow's scripts.

Every row names, in its variables, a `route` (show a `screen`, `run` a command, `read` a message,
`check` this Mac, or `copy` or `show` its argument), a `command` and a `target`. The workflow's
graph only follows the route.
"""

from __future__ import annotations

import json
import os
import sys

from mailspur.errors import DamagedIndexError
from mailspur.launcher.actions import unknown
from mailspur.launcher.alfred import commands, items
from mailspur.launcher.request import NeedsOwnProcessError, Request
from mailspur.system.cancellation import AbandonedError
from mailspur.system.log import explain

# What one row hands to the next script. Alfred passes them in the environment.
VARIABLES = (
    "command",
    "target",
    "thread",
    "files",
    "plan",
    "form",
    "answered",
    "found_by",
    "checks",
)


def main(argv: list[str]) -> None:
    variables = {name: os.environ[name] for name in VARIABLES if name in os.environ}
    sys.stdout.write(respond(Request(argv, variables)))


def respond(request: Request) -> str:
    """The output for `screen NAME QUERY` or `run COMMAND ARGUMENT...`, whatever goes wrong."""
    is_screen = request.arguments[:1] == ["screen"]
    try:
        mode, name, *arguments = request.arguments
        if is_screen:
            # Imported here so that a search that fails to load is a row, like any other crash.
            from mailspur.launcher.alfred import screens

            screen = screens.draw(request, name, "".join(arguments))
            return json.dumps(screen, separators=(",", ":"), check_circular=False)
        if mode == "run":
            return commands.run(request, name, arguments)
        raise unknown("script", mode)
    except (NeedsOwnProcessError, AbandonedError):
        raise
    except Exception as failure:  # noqa: BLE001 - Alfred would show an empty list, and not why
        error = explain(failure)
        if not is_screen:
            return f"{error.message} {error.hint}"
        is_rebuilding = isinstance(error, DamagedIndexError)
        return json.dumps(items.screen([items.notice(error)], rerun=is_rebuilding))
