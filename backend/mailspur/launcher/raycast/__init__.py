"""What the Raycast extension asks for. The two ship together, so this protocol is not public."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable

from mailspur.launcher import actions, rows
from mailspur.launcher.raycast import drafts, reading, search, upkeep
from mailspur.launcher.raycast.replies import Reply, notice_json
from mailspur.launcher.request import NeedsOwnProcessError, Request
from mailspur.system.cancellation import AbandonedError
from mailspur.system.log import explain

# These show only what the index and the cache reveal, so a resident process may answer them.
_RESIDENT_REQUESTS = search.RESIDENT | reading.RESIDENT
_OTHER_REQUESTS = search.OTHERS | reading.OTHERS | drafts.OTHERS | upkeep.OTHERS


def main(argv: list[str]) -> None:
    sys.stdout.write(respond(Request(argv)))


def respond(request: Request) -> str:
    """The JSON reply to `NAME ARGUMENT...`, whatever goes wrong."""
    try:
        name, *arguments = request.arguments
        reply = _handler(request, name)(request, *arguments)
    except (NeedsOwnProcessError, AbandonedError):
        raise
    except Exception as error:  # noqa: BLE001 - the edge of the program
        reply = {"error": notice_json(rows.notice_row(explain(error)))}
    return json.dumps(reply)


def _handler(request: Request, name: str) -> Callable[..., Reply]:
    if name in _RESIDENT_REQUESTS:
        return _RESIDENT_REQUESTS[name]
    request.require_own_process()
    if name not in _OTHER_REQUESTS:
        raise actions.unknown("request", name)
    return _OTHER_REQUESTS[name]
