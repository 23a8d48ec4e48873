"""Keeping drafts: writing, reading back, filing, discarding and restoring.

Changes are made under the `drafts` lock.
"""

from __future__ import annotations

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mailspur import settings
from mailspur.drafts import DAYS_RESTORABLE, eml, listing
from mailspur.drafts.draft import AttachedFile, Draft
from mailspur.drafts.listing import (
    DISCARDED,
    SENT,
    SPENT,
    Summary,
    drafts_folder,
)
from mailspur.drafts.reading import is_our_draft, read_draft, unreadable
from mailspur.drafts.visibility import is_visible
from mailspur.errors import MailspurError
from mailspur.system import disk


@dataclass(frozen=True)
class Stored:
    """A draft as read in one go, so that its digest is of exactly this content."""

    path: Path
    draft: Draft
    digest: str
    size: int

    @property
    def summary(self) -> Summary:
        return Summary.of(str(self.path), self.draft, self.size)

    def to_json(self) -> dict[str, object]:
        return {**self.summary.to_json(), "body": self.draft.body, "digest": self.digest}


def add(draft: Draft) -> Stored:
    # We hold the lock, so any unfinished file was left by a writer that was killed.
    for abandoned in _folder().glob(f"{disk.UNFINISHED}*"):
        with suppress(OSError):
            abandoned.unlink()
    name = f"{time.strftime('%Y-%m-%d')} {draft.subject[:60] or 'Draft'}.eml"
    return _read_back(disk.create(_folder(), name, eml.to_bytes(draft), durable=True))


def add_files(stored: Stored, files: list[AttachedFile], *, subject: str) -> Stored:
    """Every other part stays byte for byte. So does every header, unless Mailspur wrote the draft.

    One of its own gets this subject, and is dated again.
    """
    headers = {}
    if is_our_draft(stored.path):
        headers = eml.fresh_headers()
        if subject != stored.draft.subject:
            headers |= eml.subject_header(subject)
    try:
        data = eml.with_files(stored.path.read_bytes(), files, headers)
        _require_whole(eml.from_bytes(data), stored.draft, files)
    except ValueError as error:
        raise MailspurError(
            "cannot_attach",
            f"No file can be added to “{stored.path.name}”: {error}.",
            "Open it in Mail, and add the file there. The draft is unchanged.",
        ) from error
    disk.replace(stored.path, data, durable=True)
    return _read_back(stored.path)


def load(name: str) -> Stored:
    return _read(find(name))


def load_any(name: str) -> Stored:
    """To look at: a draft that waits, or one that can be restored."""
    return _read(_entry(name, _folder()) or _put_away(name) or find(name))


def find(name: str) -> Path:
    """A waiting draft, by its path or file name. No other file can be reached this way."""
    if path := _entry(name, _folder()):
        return path
    raise _no_such_draft(name, "waiting", listed_by="`mailspur draft list` shows them.")


def file_as_sent(path: Path) -> Path:
    filed = _move_into(SENT, path)
    spend(_mark_of_proof(filed))
    return filed


def discard(path: Path) -> Path:
    return _move_into(DISCARDED, path)


def restore(name: str) -> Path:
    """Make a discarded or filed draft wait again. It is named by its path, or its file name."""
    if path := _put_away(name):
        return _move(path, _folder())
    raise _no_such_draft(
        name, "discarded or sent", listed_by="`mailspur draft list --discarded` or --sent has them."
    )


def spent_messages() -> set[str]:
    try:
        return set((_folder() / SPENT).read_text(errors="replace").split())
    except FileNotFoundError:
        return set()


def spend(message_id: str) -> None:
    """These will file no other draft, nor the same one once it is restored."""
    lines = [f"{id}\n" for id in sorted({*spent_messages(), message_id})]
    disk.replace(_folder() / SPENT, "".join(lines).encode())


def delete_expired() -> None:
    """Delete the drafts that Mailspur wrote, and that were discarded or filed too long ago."""
    proved = spent_messages()
    # One with no proof on record was filed on a guess, and may never have been sent.
    filed = [path for path in _our_drafts_in(SENT) if _mark_of_proof(path) in proved]
    oldest_kept = time.time() - DAYS_RESTORABLE * 86_400
    for path in filed + _our_drafts_in(DISCARDED):
        with suppress(OSError):  # Its list names an entry that stays.
            if path.stat().st_mtime < oldest_kept:
                path.unlink()
    # Listing the folders drops the deleted drafts' subjects and recipients from the cache.
    listing.filed(parse_up_to=0)
    listing.discarded(parse_up_to=0)


def _mark_of_proof(filed: Path) -> str:
    """It is listed with the spent messages. A digest, since the name tells the subject."""
    return hashlib.sha256(os.fsencode(filed.name)).hexdigest()


def _our_drafts_in(subfolder: str) -> list[Path]:
    folder = _folder() / subfolder
    if folder.is_symlink():
        return []  # What it leads to is not ours to delete.
    return list(filter(is_our_draft, folder.glob("*.eml")))


def _require_whole(changed: Draft, before: Draft, added: list[AttachedFile]) -> None:
    """In a malformed file, readers may not find a part where it was put."""
    expected = [file.data for file in before.attachments + added]
    if changed.body != before.body or [file.data for file in changed.attachments] != expected:
        raise ValueError("it is malformed")


def _put_away(name: str) -> Path | None:
    found = [path for place in (DISCARDED, SENT) if (path := _entry(name, _folder() / place))]
    if len(found) > 1:
        message = f"A discarded draft and a sent one are both named “{name}”."
        raise MailspurError("ambiguous_draft", message, "Give its whole path.")
    return found[0] if found else None


def _no_such_draft(name: str, state: str, *, listed_by: str) -> MailspurError:
    hint = "Open the list of drafts again." if settings.in_launcher() else listed_by
    return MailspurError("no_such_draft", f"“{name}” is not a {state} draft.", hint)


def _folder() -> Path:
    return Path(drafts_folder())


def _entry(name: str, folder: Path) -> Path | None:
    given = Path(settings.expand_home(name)) if "/" in name else folder / name
    path = folder / given.name
    if path.suffix != ".eml" or not os.path.isfile(path) or os.path.islink(path):
        return None
    is_in_folder = os.path.isdir(given.parent) and folder.samefile(given.parent)
    return path if is_in_folder and is_visible(path) else None


def _move_into(subfolder: str, path: Path) -> Path:
    folder = path.parent / subfolder
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except FileExistsError:
        raise unreadable(str(folder), "it should be a folder") from None
    return _move(path, folder)


def _move(path: Path, folder: Path) -> Path:
    summary = listing.remembered_summary(str(path))
    os.utime(path)  # Its days are counted from now, and only a later message can file it.
    moved = disk.move(path, folder, path.name)
    if summary:
        listing.remember(replace(summary, path=str(moved)))
    return moved


def _read(path: Path) -> Stored:
    try:
        draft, data = read_draft(str(path))
    except OSError as error:
        raise unreadable(str(path), error.strerror or "") from error
    return Stored(path, draft, hashlib.sha256(data).hexdigest(), len(data))


def _read_back(path: Path) -> Stored:
    stored = _read(path)
    listing.remember(stored.summary)
    return stored
