"""What a keystroke needs from `os`, `json` and `sqlite3`, taken from the C modules behind them.

Importing those three takes twice as long as starting Python. This is the only file that names
the private modules; code that no keystroke reaches uses the ordinary ones.
"""

from __future__ import annotations

import posix
import sys
from _json import encode_basestring_ascii, make_encoder
from _sqlite3 import connect
from posix import listdir, lstat, stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection, DatabaseError, OperationalError
    from typing import NoReturn
else:
    from _sqlite3 import Connection, DatabaseError, OperationalError

__all__ = [
    "Connection",
    "DatabaseError",
    "OperationalError",
    "connect",
    "getenv",
    "is_folder",
    "listdir",
    "lstat",
    "print_and_exit",
    "quote",
    "stamp",
    "stat",
    "to_json",
]

_UNRESERVED = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~@"


def getenv(name: str) -> str:
    return posix.environ.get(name.encode(), b"").decode("utf-8", "surrogateescape")


def stamp(path: str) -> str:
    """A value that changes whenever the file does. Empty if the file is missing or out of reach."""
    try:
        status = stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_mode}"


def is_folder(mode: int) -> bool:
    return mode & 0o170000 == 0o040000


def quote(text: str) -> str:
    """Percent-encode all but `@` and the unreserved characters."""
    data = text.encode("utf-8", "surrogateescape")
    return data.decode("latin-1").translate({byte: f"%{byte:02X}" for byte in data.translate(None, _UNRESERVED)})


def to_json(value: object) -> str:
    encode = make_encoder(None, str, encode_basestring_ascii, None, ":", ",", False, False, False)
    return "".join(encode(value, 0))


def print_and_exit(text: str) -> NoReturn:
    """Answer the launcher without the interpreter's shutdown, which it would have to wait for."""
    sys.stdout.write(text)
    sys.stdout.flush()
    posix._exit(0)
