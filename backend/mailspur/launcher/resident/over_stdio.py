"""Serving Raycast as its child. The client is workflow/raycast/src/api/resident.ts.

Each line is a JSON object. `{"id", "arguments"}` asks, and `{"id"}` alone abandons that request.
`{"id", "output"}` replies, in any order. An empty output declines the request.
"""

from __future__ import annotations

import json
import sys
import threading

from mailspur.launcher.resident import process
from mailspur.launcher.resident.process import Resident
from mailspur.launcher.screen import Reach


def serve() -> None:
    # Unlike a socket's, its only client is the app whose permissions it has.
    resident = Resident("raycast", Reach.DISK)
    wanted: set[int] = set()
    writing = threading.Lock()

    def reply(id: int, arguments: list[str]) -> None:
        output = resident.answer(lambda: id not in wanted, arguments)
        wanted.discard(id)
        with writing:
            print(json.dumps({"id": id, "output": output}), flush=True)
        resident.end_if_code_has_changed()

    for line in sys.stdin:
        request = json.loads(line)
        if "arguments" in request:
            wanted.add(request["id"])
            threading.Thread(
                target=reply, args=(request["id"], request["arguments"]), daemon=True
            ).start()
        else:
            wanted.discard(request["id"])
    process.end()
