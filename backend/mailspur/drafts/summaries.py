"""What a list shows of a draft. It is remembered, since a keystroke cannot afford to parse one."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mailspur.drafts.attaching import size_warnings
from mailspur.model import Person
from mailspur.system import memo, places
from mailspur.text import display


@dataclass(frozen=True)
class FileSummary:
    name: str
    size: int
    digest: str  # The one that the index keeps of an attachment, in hexadecimal.


@dataclass(frozen=True)
class Summary:
    """A draft without its text and the bytes of its files."""

    path: str
    stamp: str  # Of the file. The summary holds for as long as this does.
    size: int
    date: int
    subject: str
    sender: Person | None
    recipients: dict[str, list[Person]]  # By field: to, cc and bcc.
    attachments: list[FileSummary]
    has_text: bool  # Beyond what it quotes.

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    @property
    def everyone(self) -> list[Person]:
        return [person for people in self.recipients.values() for person in people]

    def describe(self) -> str:
        people = ", ".join(person.label for person in self.everyone)
        addressed = f"To {people}" if people else "No recipient yet"
        files = f"{display.count(len(self.attachments), 'file')}, {display.size(self.size)}"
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
            "notices": [notice.to_json() for notice in size_warnings(self.size)],
        }


def recall(folder: Path) -> dict[str, Summary]:
    """By path, those last remembered of a folder. Their files may have changed since."""
    try:
        return {path: _revive(saved) for path, saved in (memo.recall(folder.name) or {}).items()}
    except (KeyError, TypeError):  # They were remembered with other fields.
        return {}


def remember(folder: Path, by_path: dict[str, Summary]) -> None:
    # With the guard out of reach the memo would go outside it, and a reply's subject is the mail's.
    if not places.obstacle():
        memo.remember(folder.name, {path: asdict(each) for path, each in by_path.items()})


def remember_another(summary: Summary) -> None:
    """Spare the next list, and the next sync, the parsing of a draft just written or moved."""
    folder = Path(summary.path).parent
    remember(folder, recall(folder) | {summary.path: summary})


def _revive(saved: dict[str, Any]) -> Summary:
    """The reverse of `asdict`."""
    records: dict[str, Any] = {
        "sender": Person(**saved["sender"]) if saved["sender"] else None,
        "recipients": {
            field: [Person(**person) for person in people]
            for field, people in saved["recipients"].items()
        },
        "attachments": [FileSummary(**file) for file in saved["attachments"]],
    }
    return Summary(**(saved | records))
