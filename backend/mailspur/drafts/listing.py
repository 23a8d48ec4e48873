"""The drafts that wait, cheaply enough for a keystroke: a draft is parsed once, and then remembered."""

from __future__ import annotations

from mailspur import display, lean, memo, settings
from mailspur.drafts import sizes
from mailspur.people import Person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mailspur.drafts.eml import Draft


class Summary:
    """A draft without its text and the bytes of its files."""

    def __init__(self, path: str, facts: dict[str, Any]) -> None:
        self.path = path
        self.subject: str = facts["subject"]
        self.sender = Person(facts["sender"]) if facts["sender"] else None
        self.recipients = {field: list(map(Person, people)) for field, people in facts["recipients"].items()}
        self.attachments: list[tuple[str, int]] = facts["attachments"]
        self.date: int = facts["date"]
        self.size: int = facts["size"]

    @property
    def title(self) -> str:
        return self.subject or "(No subject)"

    def describe(self) -> str:
        people = ", ".join([person.label for people in self.recipients.values() for person in people])
        files = f"{display.count(len(self.attachments), 'file')}, {display.size(self.size)}"
        return f"{f'To {people}' if people else 'No recipient yet'} · {display.when(self.date)} · {files}"

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "subject": self.subject,
            "from": self.sender.to_json() if self.sender else None,
            **{field: [person.to_json() for person in people] for field, people in self.recipients.items()},
            "attachments": [{"name": name, "size": size} for name, size in self.attachments],
            "date": display.iso(self.date),
            "size": self.size,
            "notices": [notice.to_json() for notice in sizes.warnings(self.size)],
        }


def drafts_folder() -> str:
    return f"{settings.home()}/drafts"


def waiting() -> list[Summary]:
    """Newest first."""
    try:
        names = [name for name in lean.listdir(drafts_folder()) if name.endswith(".eml") and name[0] != "."]
    except FileNotFoundError:
        return []
    remembered = memo.recall("drafts") or {}
    current = {}
    for path in [f"{drafts_folder()}/{name}" for name in names]:
        key = path, lean.stamp(path)
        try:
            current[key] = remembered.get(key) or _read_facts(path)
        except FileNotFoundError:
            continue  # Filed or discarded just now.
    if current != remembered:
        memo.remember("drafts", current)
    return sorted([Summary(path, facts) for (path, _), facts in current.items()], key=lambda draft: -draft.date)


def facts_of(draft: Draft, size: int) -> dict[str, Any]:
    return {
        "subject": draft.subject,
        "sender": draft.sender and tuple(draft.sender),
        "recipients": {field: list(map(tuple, people)) for field, people in draft.recipients.items()},
        "attachments": [(name, len(data)) for name, data in draft.attachments],
        "date": draft.date,
        "size": size,
    }


def _read_facts(path: str) -> dict[str, Any]:
    from mailspur.drafts.eml import from_bytes

    with open(path, "rb") as file:
        data = file.read()
    return facts_of(from_bytes(data), len(data))
