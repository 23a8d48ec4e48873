"""Keeping drafts: writing, reading back, filing and discarding. Changes are made under the `drafts` lock."""

from __future__ import annotations

import hashlib
import os
import time
from pathlib import Path
from typing import NamedTuple

from mailspur import disk, settings
from mailspur.drafts import eml
from mailspur.drafts.listing import Summary, drafts_folder, facts_of
from mailspur.errors import MailspurError


class Stored(NamedTuple):
    """A draft as read in one go, so that its digest is of exactly this content."""

    path: Path
    draft: eml.Draft
    digest: str
    size: int

    @property
    def summary(self) -> Summary:
        return Summary(str(self.path), facts_of(self.draft, self.size))

    def to_json(self) -> dict[str, object]:
        return {**self.summary.to_json(), "body": self.draft.body, "digest": self.digest}


def add(draft: eml.Draft) -> Stored:
    folder = Path(drafts_folder()).absolute()
    for abandoned in folder.glob(f"{disk.UNFINISHED}*"):  # By a writer that was killed: we hold the lock.
        abandoned.unlink()
    name = f"{time.strftime('%Y-%m-%d')} {draft.subject[:60] or 'Draft'}.eml"
    return _read(disk.create(folder, name, eml.to_bytes(draft)))


def rewrite(stored: Stored) -> Stored:
    disk.replace(stored.path, eml.to_bytes(stored.draft))
    return _read(stored.path)


def load(name: str) -> Stored:
    return _read(find(name))


def find(name: str) -> Path:
    """A waiting draft, by its path or file name. No other file can be reached this way."""
    folder = Path(drafts_folder()).absolute()
    path = Path(settings.expand_home(name)) if "/" in name else folder / name
    if path.suffix != ".eml" or path.parent.resolve() != folder.resolve() or not os.path.isfile(path):
        raise MailspurError("no_such_draft", f"“{name}” is not a waiting draft.", "`mailspur draft list` shows them.")
    return folder / path.name


def file_as_sent(path: Path) -> Path:
    sent = path.parent / "sent"
    sent.mkdir(exist_ok=True)
    return disk.move(path, sent, path.name)


def _read(path: Path) -> Stored:
    data = path.read_bytes()
    return Stored(path, eml.from_bytes(data), hashlib.sha256(data).hexdigest(), len(data))
