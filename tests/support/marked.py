"""Mail whose every word is marked, and a search for those words wherever a stranger can look."""

import os
from pathlib import Path

from mailspur.demo.papers import pdf
from tests.support.store import APRIL_2023, DAY, mail

MARK = "zqx"
_SPELLINGS = [MARK.encode(), MARK.encode("utf-16-le"), MARK.encode().hex().encode()]
SCAN = ("zqxscan.jpg", b"\xff\xd8 zqxpixels")


def marked_mail(number, *more_files):
    return mail(
        f"zqxsubject{number}",
        f"Your zqxcode{number} is 482{number}17. https://zqxbank.example/{number}",
        sender=f"Zqxname <zqxsender{number}@zqxbank.example>",
        date=APRIL_2023 + number * DAY,
        files=[
            (f"zqxnote{number}.txt", f"zqxtext{number}".encode()),
            (f"zqxpaper{number}.pdf", pdf(f"zqxprint{number}")),
            *more_files,
        ],
    )


def holders(folder, word=None):
    """The files with a marked word in their name or content."""
    spellings = [word.encode()] if word else _SPELLINGS
    found = []
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            held = os.fsencode(path.relative_to(folder))
            try:
                held += os.readlink(path).encode() if path.is_symlink() else path.read_bytes()
            except OSError:  # A socket, or gone since it was listed.
                continue
            if any(spelling in held.lower() for spelling in spellings):
                found.append(path)
    return found


def leaks(mac):
    """The holders outside the guard, but for what stands in for Mail and macOS."""
    stand_ins = ["Library/Mail", "Library/Accounts", "readers", "calls.jsonl", "desktop.json"]
    stand_ins += ["start", "guarded start"]  # Kept by `interruptions`.
    return sorted(
        path
        for path in holders(mac.folder)
        if not any(path.is_relative_to(mac.folder / name) for name in stand_ins)
    )
