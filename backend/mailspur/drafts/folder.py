"""The folder of drafts: listing them, reading one, and moving it from shelf to shelf.

People and other programs can leave anything there. Changes are made under the `drafts` lock.
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG

from mailspur import settings
from mailspur.drafts import DAYS_RESTORABLE, OUR_DOMAIN
from mailspur.drafts.attaching import MAX_ENCODED_BYTES
from mailspur.drafts.draft import StoredDraft, Summary
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import Index, is_restricted
from mailspur.model import TextEnum
from mailspur.system import disk, locks, memo, places
from mailspur.text import display

_OUR_MESSAGE_ID = re.compile(
    rf"^Message-ID:\s+<[^>]*@{re.escape(OUR_DOMAIN)}>".encode(), re.MULTILINE
)
_MOST_HEADER_BYTES = 256_000


class Shelf(TextEnum):
    """Where a draft is. Those that wait are at the top, the others in folders of these names."""

    WAITING = "waiting"
    SENT = "sent"
    DISCARDED = "discarded"

    @classmethod
    def chosen(cls, *, discarded: bool, sent: bool) -> Shelf:
        if discarded and sent:
            message = "Discarded drafts and sent ones are listed apart."
            raise MailspurError("bad_request", message, "Ask for one or the other.")
        if discarded:
            return cls.DISCARDED
        return cls.SENT if sent else cls.WAITING

    @property
    def path(self) -> Path:
        top = Path(settings.home(), "drafts")
        return top if self is Shelf.WAITING else top / self.value


PUT_AWAY = (Shelf.SENT, Shelf.DISCARDED)


@dataclass(frozen=True)
class Moved:
    """What to say of a draft that was discarded or restored, and where it is now."""

    summary: str
    path: Path

    def to_json(self) -> dict[str, object]:
        return {"summary": self.summary, "path": str(self.path)}


# Listing. Each summary is remembered, since a keystroke cannot afford to parse a draft.


def listed(shelf: Shelf = Shelf.WAITING) -> tuple[list[Summary], list[Notice]]:
    """The drafts, newest first, and a notice for each entry that could not be read."""
    drafts, notices = scan(shelf)
    if is_restricted():
        # An unreadable file could be any account's, and its name tells its subject.
        return [draft for draft in drafts if _is_visible(Path(draft.path))], []
    return drafts, notices


def scan(shelf: Shelf, parse_up_to: int = MAX_ENCODED_BYTES) -> tuple[list[Summary], list[Notice]]:
    """Those of every account. One of more bytes than that is left out unless it is remembered."""
    folder = shelf.path
    try:
        names = sorted(os.listdir(folder))
    except FileNotFoundError:
        return [], []
    except OSError as error:
        return [], [_unreadable(folder, error.strerror)]
    remembered = _recall(folder)
    current: dict[str, Summary] = {}
    notices: list[Notice] = []
    for name in names:
        path = folder / name
        try:
            if name in PUT_AWAY and not S_ISDIR(path.stat().st_mode):
                notices.append(_unreadable(path, "it should be a folder"))
            if name.endswith(".eml") and not name.startswith("."):
                size = _checked_size(path)
                known = remembered.get(str(path))
                if known and known.stamp == disk.stamp(path):
                    current[known.path] = known
                elif size <= parse_up_to:
                    current[str(path)] = _parse(path).summary
        except FileNotFoundError:
            continue  # Filed or discarded just now.
        except OSError as error:
            notices.append(_unreadable(path, error.strerror))
        except MailspurError as error:
            notices.append(error)
    if current != remembered:
        _remember(folder, current)
    return sorted(current.values(), key=lambda draft: draft.date, reverse=True), notices


def has_any(shelf: Shelf) -> bool:
    """Without parsing one, which a keystroke could not afford for a folder of large drafts."""
    try:
        return any(name.endswith(".eml") for name in os.listdir(shelf.path))
    except OSError:
        return False


def _recall(folder: Path) -> dict[str, Summary]:
    """By path, those last remembered of a folder. Their files may have changed since."""
    by_path = memo.recall(folder.name) or {}
    return {path: Summary.from_dict(saved) for path, saved in by_path.items()}


def _remember(folder: Path, by_path: dict[str, Summary]) -> None:
    # With the guard out of reach the memo would go outside it, and a reply's subject is the mail's.
    if not places.obstacle():
        memo.remember(folder.name, {path: asdict(each) for path, each in by_path.items()})


def _remember_another(summary: Summary) -> None:
    """Spare the next list, and the next sync, the parsing of a draft just written or moved."""
    folder = Path(summary.path).parent
    _remember(folder, _recall(folder) | {summary.path: summary})


# Finding and reading one. It is named by its path or its file name, and no other file is reached.


def load(name: str) -> StoredDraft:
    """A draft that waits."""
    return read(_waiting(name))


def load_any(name: str) -> StoredDraft:
    """To look at: a draft that waits, or one that can be restored."""
    return read(_entry(name, Shelf.WAITING) or _put_away(name) or _waiting(name))


def is_filed_as_sent(name: str) -> bool:
    """Whether a draft of this name waits no more, and is among the sent ones."""
    return not _entry(name, Shelf.WAITING) and bool(_entry(os.path.basename(name), Shelf.SENT))


def read(path: Path) -> StoredDraft:
    try:
        return _parse(path)
    except OSError as error:
        raise _unreadable(path, error.strerror) from error


def _waiting(name: str) -> Path:
    if path := _entry(name, Shelf.WAITING):
        return path
    raise _no_such_draft(name, "waiting", listed_by="`mailspur draft list` shows them.")


def _put_away(name: str) -> Path | None:
    found = [path for shelf in PUT_AWAY if (path := _entry(name, shelf))]
    if len(found) > 1:
        message = f"A discarded draft and a sent one are both named “{name}”."
        raise MailspurError("ambiguous_draft", message, "Give its whole path.")
    return found[0] if found else None


def _entry(name: str, shelf: Shelf) -> Path | None:
    given = Path(settings.expand_home(name)) if "/" in name else shelf.path / name
    path = shelf.path / given.name
    if path.suffix != ".eml" or not os.path.isfile(path) or os.path.islink(path):
        return None
    is_on_shelf = os.path.isdir(given.parent) and shelf.path.samefile(given.parent)
    return path if is_on_shelf and _is_visible(path) else None


def _is_visible(path: Path) -> bool:
    """An assistant that is kept to some accounts sees no draft from another, or that quotes one."""
    if not is_restricted():
        return True
    from mailspur.drafts.eml import reading
    from mailspur.index import lookups

    try:
        draft = reading.from_bytes(_header_bytes(path))
    except Exception:  # noqa: BLE001 - `email` fails in many ways, and then it could be anyone's
        return False
    with Index() as index:
        if draft.sender and index.state.hides(draft.sender.address):
            return False
        # Once the message answered is deleted, nothing tells which account it was in.
        return not draft.references or bool(lookups.with_message_id(index, draft.references[-1]))


def _parse(path: Path) -> StoredDraft:
    """A draft with no usable date takes that of its file."""
    from mailspur.drafts.eml import reading

    _checked_size(path)
    stamp = disk.stamp(path)  # Taken first, so that a change during the reading is noticed later.
    data = path.read_bytes()
    try:
        draft = reading.from_bytes(data)
    except Exception as error:  # `email` fails in many ways, and one file must spoil only itself.
        raise _unreadable(path, f"it is malformed ({error})") from error
    draft.date = draft.date or int(path.stat().st_mtime)
    return StoredDraft(path, stamp, data, draft)


def _checked_size(path: Path) -> int:
    """The size of a file that is safe to open. Raises for any other entry."""
    status = path.lstat()
    if S_ISLNK(status.st_mode):  # It could lead an assistant out of its allowed folders.
        raise _unreadable(path, "it is a link")
    if not S_ISREG(status.st_mode):  # Reading a pipe might never end.
        raise _unreadable(path, "it is not a regular file")
    if status.st_size > MAX_ENCODED_BYTES:
        raise _unreadable(path, f"it is over {display.size(MAX_ENCODED_BYTES)}")
    if str(path).encode("utf-8", "replace").decode() != str(path):
        raise _unreadable(path, "its name is not valid text")
    return status.st_size


def _header_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(_MOST_HEADER_BYTES)
    headers, _, _ = start.replace(b"\r\n", b"\n").partition(b"\n\n")
    return headers


# Writing and moving. Only `discard` and `restore` take the lock themselves.


def add(subject: str, data: bytes) -> StoredDraft:
    folder = Shelf.WAITING.path
    disk.remove_unfinished(folder)
    name = f"{time.strftime('%Y-%m-%d')} {subject[:60] or 'Draft'}.eml"
    return _read_back(disk.create(folder, name, data, durable=True))


def rewrite(path: Path, data: bytes) -> StoredDraft:
    disk.replace(path, data, durable=True)
    return _read_back(path)


def discard(name: str) -> Moved:
    with locks.hold("drafts"):
        path = _waiting(name)
        kept = _move(path, Shelf.DISCARDED)
        delete_expired()
    return Moved(f"Discarded “{path.stem}”. It can be restored for {DAYS_RESTORABLE} days.", kept)


def restore(name: str) -> Moved:
    with locks.hold("drafts"):
        if not (kept := _put_away(name)):
            raise _no_such_draft(
                name,
                "discarded or sent",
                listed_by="`mailspur draft list --discarded` or --sent has them.",
            )
        path = _move(kept, Shelf.WAITING)
    return Moved(f"Restored “{path.stem}”.", path)


def move_to_sent(path: Path) -> Path:
    filed = _move(path, Shelf.SENT)
    _keep_spent(spent_messages() - {_mark_of_proof(filed)})  # That of an earlier one of this name.
    return filed


def let_expire(filed: Path) -> None:
    """For a draft whose message is known to be in Sent. Any other may be the only copy."""
    spend(_mark_of_proof(filed))


def spent_file() -> Path:
    """Holds, one a line, the ids of messages matched with a draft and the digests of those sent."""
    return Shelf.WAITING.path / ".mailspur-spent-messages"


def spent_messages() -> set[str]:
    try:
        return set(spent_file().read_text(errors="replace").split())
    except FileNotFoundError:
        return set()


def spend(message_id: str) -> None:
    """It will file no other draft, nor the same one once that is restored."""
    _keep_spent({*spent_messages(), message_id})


def _keep_spent(ids: set[str]) -> None:
    disk.replace(spent_file(), "".join(f"{id}\n" for id in sorted(ids)).encode())


def _read_back(path: Path) -> StoredDraft:
    stored = read(path)
    _remember_another(stored.summary)
    return stored


def _move(path: Path, shelf: Shelf) -> Path:
    try:
        shelf.path.mkdir(mode=0o700, exist_ok=True)
    except FileExistsError:
        raise _unreadable(shelf.path, "it should be a folder") from None
    known = _recall(path.parent).get(str(path))
    stamp = disk.stamp(path)
    os.utime(path)  # Its days are counted from now, and only a later message can file it.
    moved = disk.move(path, shelf.path, path.name)
    if known and known.stamp == stamp:
        _remember_another(replace(known, path=str(moved), stamp=disk.stamp(moved)))
    return moved


# Deleting


def delete_expired() -> None:
    """Delete the drafts that Mailspur wrote, and that were discarded or filed too long ago."""
    proved = spent_messages()
    # One with no proof on record is not known to have a copy in Sent.
    filed = [path for path in our_drafts(Shelf.SENT) if _mark_of_proof(path) in proved]
    oldest_kept = time.time() - DAYS_RESTORABLE * 86_400
    for path in filed + our_drafts(Shelf.DISCARDED):
        with suppress(OSError):  # Its list names an entry that stays.
            if path.stat().st_mtime < oldest_kept:
                path.unlink()
    for shelf in PUT_AWAY:
        scan(shelf, parse_up_to=0)  # This drops their subjects and recipients from the cache.


def our_drafts(shelf: Shelf) -> list[Path]:
    """Those that Mailspur wrote, and so may delete."""
    if shelf in PUT_AWAY and shelf.path.is_symlink():
        return []  # What it leads to is not ours.
    return list(filter(is_our_draft, shelf.path.glob("*.eml")))


def is_our_draft(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    try:
        # Only its own headers count: someone else's message may quote one of ours.
        return bool(_OUR_MESSAGE_ID.search(_header_bytes(path)))
    except OSError:
        return False


def _mark_of_proof(filed: Path) -> str:
    """It is listed with the spent messages. A digest, since the name tells the subject."""
    return hashlib.sha256(os.fsencode(filed.name)).hexdigest()


def _no_such_draft(name: str, state: str, *, listed_by: str) -> MailspurError:
    hint = "Open the list of drafts again." if settings.in_launcher() else listed_by
    return MailspurError("no_such_draft", f"“{name}” is not a {state} draft.", hint)


def _unreadable(path: Path, reason: str | None) -> MailspurError:
    return MailspurError(
        "unreadable_draft",
        display.one_line(f"“{path.name}”, among the drafts, cannot be read: {reason}."),
        display.one_line(f"Repair it, or move it out of {path.parent}."),
    )
