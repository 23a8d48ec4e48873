"""Serving Alfred on a Unix socket. The client is workflow/client.zsh.

A connection carries one request, as fields that each end with NUL:

    COUNT  KEY  SIGNATURE  NAME=VALUE...  --  ARGUMENT...

COUNT is the number of fields after it. KEY proves that the client can read behind macOS's guard
itself, so that this process lends it nothing. SIGNATURE stands for the client's settings, and is
only compared with that of the client that started this process. The reply is the output's length
in bytes, as eight digits, and then the output. An empty one declines the request. A request without
arguments asks whether the process is well.
"""

from __future__ import annotations

import fcntl
import hmac
import os
import select
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mailspur import settings
from mailspur.launcher.resident import process
from mailspur.launcher.resident.process import Resident
from mailspur.launcher.screen import Reach
from mailspur.system import disk, locks, places

_SOCKET = "socket"
_KEY = "key"
_KEY_BYTES = 16
_END = b"\0"
_LENGTH_DIGITS = 8
_MAX_REQUEST_BYTES = 8192
_PATIENCE_SECONDS = 2
_MOST_CLIENTS = 32  # At once. A crowd would otherwise use up the process's 256 descriptors.


def serve(unguarded: Path) -> None:
    """Become Alfred's one resident process, unless it already has one that is well."""
    with suppress(PermissionError):  # Raised if the process already leads a group.
        os.setsid()  # Alfred ends a keystroke's processes at the next keystroke.
    folder = _folder(unguarded)
    if folder != unguarded:
        places.make_guarded_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    # In the data folder, so that it still names the process after the cache has been emptied.
    with Path(settings.make_home(), "resident.lock").open("a+") as lock:
        with locks.hold("resident-start"):
            if _is_served(folder):
                return
            _take_over(lock)
            key = os.urandom(_KEY_BYTES).hex().encode()
            disk.replace(folder / _KEY, key)
            listener = _listen(folder)
            # Any program can read a key outside the guard, and must not see the user's files.
            resident = Resident("alfred", Reach.INDEX if folder == unguarded else Reach.DISK)
        # The syntax help reads nothing, but imports what the next keystroke will need.
        resident.answer(lambda: False, ["screen", "mail", "?"], {})
        vacancies = threading.Semaphore(_MOST_CLIENTS)
        while True:
            vacancies.acquire()
            connection, _ = listener.accept()
            # Access has come since the key was put where any program can read it.
            if folder == unguarded and places.has_disk_access():
                process.end()
            threading.Thread(
                target=_converse, args=(connection, key, resident, vacancies), daemon=True
            ).start()


def _folder(unguarded: Path) -> Path:
    """Where the socket and its key go: behind the guard, unless this process has no disk access.

    If only the key were guarded, a stranger could replace the socket, and be sent the key.
    """
    if places.has_disk_access():
        return Path(places.guarded_folder(), places.SOCKET_FOLDER)
    return unguarded


def _is_served(folder: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(_PATIENCE_SECONDS)
        try:
            with _inside(folder):
                probe.connect(_SOCKET)
            key = (folder / _KEY).read_bytes()
            probe.sendall(_END.join([b"3", key, os.fsencode(_signature()), b"--", b""]))
            return probe.recv(_LENGTH_DIGITS).isdigit()
        except OSError:
            return False


def _take_over(lock: IO[str]) -> None:
    """The resident process holds this lock for life, and keeps its process id in the file."""
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:  # Its holder is alive, but hung or out of reach.
        lock.seek(0)
        with suppress(ProcessLookupError):
            os.kill(int(lock.read()), signal.SIGKILL)
        fcntl.flock(lock, fcntl.LOCK_EX)
    lock.truncate(0)
    print(os.getpid(), file=lock, flush=True)


def _listen(folder: Path) -> socket.socket:
    (folder / _SOCKET).unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    with _inside(folder):
        listener.bind(_SOCKET)
    (folder / _SOCKET).chmod(0o600)
    listener.listen()
    return listener


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """A socket's address is limited to 104 bytes, too few for a full path in Alfred's cache."""
    previous = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(previous)


def _converse(
    connection: socket.socket, key: bytes, resident: Resident, vacancies: threading.Semaphore
) -> None:
    # The client may be killed at any point, and may be some other program that talks nonsense.
    try:
        with connection, suppress(OSError, ValueError):
            offered, *fields = _receive(connection)
            if hmac.compare_digest(offered, key):
                _reply(connection, list(map(os.fsdecode, fields)), resident)
                resident.end_if_code_has_changed()
    finally:
        vacancies.release()


def _reply(connection: socket.socket, request: list[str], resident: Resident) -> None:
    signature, *fields = request
    divide = fields.index("--")
    variables = dict(field.split("=", 1) for field in fields[:divide])
    arguments = fields[divide + 1 :]
    if signature != _signature():
        process.end()
    if arguments:
        output = resident.answer(lambda: _has_hung_up(connection), arguments, variables)
    else:
        resident.end_if_outdated()
        output = ""
    data = os.fsencode(output)
    connection.sendall(b"%0*d" % (_LENGTH_DIGITS, len(data)) + data)


def _receive(connection: socket.socket) -> list[bytes]:
    connection.settimeout(_PATIENCE_SECONDS)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    received = b""
    while len(received) < _MAX_REQUEST_BYTES and time.monotonic() < deadline:
        if not (chunk := connection.recv(_MAX_REQUEST_BYTES)):
            break
        received += chunk
        fields = received.split(_END)[:-1]
        if fields and len(fields) > int(fields[0]):
            return fields[1:]
    raise ValueError("The request is incomplete, too long or too slow.")


def _has_hung_up(connection: socket.socket) -> bool:
    """A client sends nothing after its request, so all that is left to read is the end."""
    readable, _, _ = select.select([connection], [], [], 0)
    return bool(readable)


def _signature() -> str:
    return os.environ["MAILSPUR_LAUNCHER_SIGNATURE"]
