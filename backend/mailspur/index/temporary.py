"""TEMPORARY: use search.hits. What the records used to carry, until nothing reads it there."""

# mypy: ignore-errors
from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from mailspur.text import display

if TYPE_CHECKING:
    from mailspur.index.records import Message


class Thread(NamedTuple):
    size: int
    latest: Any
    to_answer: Any
    with_files: Any
    unread_ids: list[str]


def _hits():
    from mailspur.search import hits

    return hits


def _of_hit(name: str) -> Any:
    return property(
        lambda self: getattr(self._hit(), name),
        lambda self, value: setattr(self._hit(), name, value),
    )


class OldMessage:
    top_hit: bool = _of_hit("top_hit")
    excerpt: str = _of_hit("excerpt")
    excerpt_lead: int = _of_hit("excerpt_lead")
    matched_file: str = _of_hit("matched_file")
    preview: str = _of_hit("preview")
    unread_ids: list[str] = _of_hit("unread_ids")
    shortfall: Any = _of_hit("shortfall")
    latest: Message = _of_hit("latest")
    to_answer: Message = _of_hit("to_answer")
    with_files: Any = _of_hit("with_files")
    message: Any = _of_hit("message")
    title: str = property(lambda self: _hits().title_of(self))
    who: str = property(lambda self: _hits().who_of(self))

    def _hit(self):
        if "hit" not in vars(self):
            self.hit = _hits().Hit.of(self)
        return self.hit

    @property
    def thread(self) -> Thread | None:
        size = self._hit().thread_size
        parts = self.latest, self.to_answer, self.with_files, self.unread_ids
        return Thread(size, *parts) if size > 1 else None

    @thread.setter
    def thread(self, thread: Thread | None) -> None:
        self._hit().thread_size, self.latest, self.to_answer, self.with_files, self.unread_ids = (
            thread
        )

    @property
    def match_label(self) -> str:
        if self.latest.id == self.id:
            return ""
        sender = "" if self.who == self.latest.who else f"{self.who}, "
        return f"match: {sender}{display.when(self.date)}"

    @property
    def icon(self) -> str:
        icon = "unread" if self.unread_ids else "message"
        return icon + ("-flag" if self.flag else "") + ("-clip" if self.filenames else "")

    def to_json(self) -> dict[str, object]:
        return self._hit().to_json()


class OldFile:
    top_hit: bool = _of_hit("top_hit")
    shortfall: Any = _of_hit("shortfall")
    first_message: Any = _of_hit("first_message")
    who: str = _of_hit("who")
    copies_label: str = _of_hit("copies_label")
    history: bool = property(lambda self: self._hit().copies > 1)
    size_label: str = property(lambda self: _hits().size_label(self))
    kind: Any = property(lambda self: _hits().format_of(self.name).kind)

    def _hit(self):
        if "hit" not in vars(self):
            self.hit = _hits().FileHit.of(self)
        return self.hit

    def to_json(self) -> dict[str, object]:
        return self._hit().to_json()
