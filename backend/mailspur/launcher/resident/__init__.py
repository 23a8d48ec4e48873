"""A process that answers many requests, so that a keystroke need not start Python.

It is disposable. Whenever it fails to answer, for whatever reason, the launcher runs the same
request as a process of its own. So it never repairs itself: in any doubt, it ends.
"""

from __future__ import annotations

from pathlib import Path

from mailspur import settings
from mailspur.errors import MailspurError
from mailspur.launcher.resident import over_socket, over_stdio, process
from mailspur.sync import background
from mailspur.system import locks, log


def main(argv: list[str]) -> None:
    """`socket FOLDER` serves Alfred, and `stdio` serves Raycast.

    FOLDER is for the socket of a process that has no disk access.
    """
    try:
        if settings.STAY_READY.seconds() == 0 or process.lacks_disk_access():
            return
    except MailspurError as error:
        log.write(f"{error.message} {error.hint}")
        return
    if background.was_removed():  # Starting would make the data folder again.
        return
    with locks.enrolled():
        if argv[0] == "socket":
            over_socket.serve(Path(argv[1]))
        elif argv[0] == "stdio":
            over_stdio.serve()
        else:
            raise ValueError(f"There is no way to serve over {argv[0]}.")
