"""The list of drafts. Each is parsed once and then remembered, so a keystroke can afford it."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass
from stat import S_ISDIR
from typing import Any

from mailspur import settings
from mailspur.drafts import sizes
from mailspur.drafts.draft import Draft
from mailspur.drafts.reading import checked_size, read_draft, unreadable
from mailspur.errors import MailspurError, Notice
from mailspur.model import Person
from mailspur.system import memo, places
from mailspur.system.disk import stamp
from mailspur.text import display
from mailspur.text.quotations import without_quotations

# Folders inside that of the drafts.
SENT, DISCARDED = "sent", "discarded"
# Beside them, the ids of the messages that have been matched with a draft, one a line.
SPENT = ".mailspur-spent-messages"


@dataclass(frozen=True)
class FileSummary:
    name: str
    size: int
    digest: str  # In hexadecimal.


@dataclass(frozen=True)
class Summary:
    """A draft without its text and the bytes of its files."""

    path: str
    subject: str
    sender: Person | None
    recipients: dict[str, list[Person]]  # By field: to, cc and bcc.
    attachments: list[FileSummary]
    has_text: bool  # Beyond what it quotes.
    date: int
    size: int

    @classmethod
    def of(cls, path: str, draft: Draft, size: int) -> Summary:
        return cls(
            path=path,
            subject=draft.subject,
            sender=draft.sender,
            recipients=draft.recipients,
            attachments=[
                FileSummary(file.name, len(file.data), file.digest) for file in draft.attachments
            ],
            has_text=bool(without_quotations(draft.body).strip()),
            date=draft.date,
            size=size,
        )

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Summary:
        """The reverse of `dataclasses.asdict`."""
        return cls(
            path=saved["path"],
            subject=saved["subject"],
            sender=Person(**saved["sender"]) if saved["sender"] else None,
            recipients={
                field: [Person(**person) for person in people]
                for field, people in saved["recipients"].items()
            },
            attachments=[FileSummary(**file) for file in saved["attachments"]],
            has_text=saved["has_text"],
            date=saved["date"],
            size=saved["size"],
        )

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    def describe(self) -> str:
        people = ", ".join(
            [person.label for people in self.recipients.values() for person in people]
        )
        files = f"{display.count(len(self.attachments), 'file')}, {display.size(self.size)}"
        addressed = f"To {people}" if people else "No recipient yet"
        return f"{addressed} · {display.when(self.date)} · {files}"

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "subject": self.subject,
            "from": self.sender.to_json() if self.sender else None,
            **{
                field: [person.to_json() for person in people]
                for field, people in self.recipients.items()
            },
            "attachments": [{"name": file.name, "size": file.size} for file in self.attachments],
            "date": display.iso(self.date),
            "size": self.size,
            "notices": [notice.to_json() for notice in sizes.warnings(self.size)],
        }


@dataclass(frozen=True)
class Listing:
    """The drafts in a folder, newest first, and a notice for each entry that could not be read."""

    drafts: list[Summary]
    notices: list[Notice]


@dataclass(frozen=True)
class _Parsed:
    summary: Summary
    stamp: str  # Of the file. The summary holds for as long as this does.


def drafts_folder() -> str:
    return f"{settings.home()}/drafts"


def waiting(*, parse_up_to: int | None = None) -> Listing:
    """With `parse_up_to`, a draft of more bytes than that is left out unless it is remembered."""
    return _list(drafts_folder(), parse_up_to)


def discarded(*, parse_up_to: int | None = None) -> Listing:
    return _list(f"{drafts_folder()}/{DISCARDED}", parse_up_to)


def filed(*, parse_up_to: int | None = None) -> Listing:
    return _list(f"{drafts_folder()}/{SENT}", parse_up_to)


def chosen(*, only_discarded: bool, only_sent: bool) -> Listing:
    if only_discarded and only_sent:
        message = "Discarded drafts and sent ones are listed apart."
        raise MailspurError("bad_request", message, "Ask for one or the other.")
    if only_discarded:
        return discarded()
    return filed() if only_sent else waiting()


def has_any(subfolder: str) -> bool:
    """Without parsing one, which a keystroke could not afford for a folder of large drafts."""
    try:
        return any(name.endswith(".eml") for name in os.listdir(f"{drafts_folder()}/{subfolder}"))
    except OSError:
        return False


def remembered_summary(path: str) -> Summary | None:
    parsed = _recall(_memo_name(os.path.dirname(path))).get(path)
    return parsed.summary if parsed and parsed.stamp == stamp(path) else None


def remember(summary: Summary) -> None:
    """Spare the next list, and the next sync, the parsing of a draft just written or moved."""
    memo_name = _memo_name(os.path.dirname(summary.path))
    parsed = _recall(memo_name)
    parsed[summary.path] = _Parsed(summary, stamp(summary.path))
    _remember(memo_name, parsed)


def _memo_name(folder: str) -> str:
    return os.path.basename(folder)


def _recall(memo_name: str) -> dict[str, _Parsed]:
    """By path."""
    try:
        return {
            path: _Parsed(Summary.from_dict(saved["summary"]), saved["stamp"])
            for path, saved in (memo.recall(memo_name) or {}).items()
        }
    except KeyError:  # It was remembered with other fields.
        return {}


def _remember(memo_name: str, parsed: dict[str, _Parsed]) -> None:
    # With the guard out of reach the memo would go outside it, and a reply's subject is the mail's.
    if not places.obstacle():
        memo.remember(memo_name, {path: asdict(each) for path, each in parsed.items()})


def _list(folder: str, parse_up_to: int | None) -> Listing:
    try:
        names = sorted(os.listdir(folder))
    except FileNotFoundError:
        return Listing([], [])
    except OSError as error:
        return Listing([], [unreadable(folder, error.strerror or "")])
    memo_name = _memo_name(folder)
    remembered = _recall(memo_name)
    current = {}
    notices: list[Notice] = []
    for name in names:
        path = f"{folder}/{name}"
        try:
            if name in (SENT, DISCARDED) and not S_ISDIR(os.stat(path).st_mode):
                notices.append(unreadable(path, "it should be a folder"))
            if name.endswith(".eml") and not name.startswith("."):
                size = checked_size(path)
                file_stamp = stamp(path)
                if path in remembered and remembered[path].stamp == file_stamp:
                    current[path] = remembered[path]
                elif parse_up_to is None or size <= parse_up_to:
                    draft, data = read_draft(path)
                    current[path] = _Parsed(Summary.of(path, draft, len(data)), file_stamp)
        except FileNotFoundError:
            continue  # Filed or discarded just now.
        except OSError as error:
            notices.append(unreadable(path, error.strerror or ""))
        except MailspurError as error:
            notices.append(error)
    if current != remembered:
        _remember(memo_name, current)
    drafts = [parsed.summary for parsed in current.values()]
    return Listing(sorted(drafts, key=lambda draft: draft.date, reverse=True), notices)
