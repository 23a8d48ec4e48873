"""What a search gives back, for any front end to draw."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mailspur.errors import Notice
    from mailspur.index.records import File, Message
    from mailspur.search.meaning import Match

JSON_VERSION = 1


class Proposal:
    """A query to try instead. `kind` is operator, person, mailbox, account, spelling or anywhere."""

    def __init__(self, kind: str, query: str, title: str, detail: str) -> None:
        self.kind = kind
        self.query = query
        self.title = title
        self.detail = detail

    def to_json(self) -> dict[str, str]:
        return {"kind": self.kind, "query": self.query, "title": self.title, "detail": self.detail}


class Answer:
    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.files: list[File] = []
        self.more = False
        self.completions: list[Proposal] = []
        self.completions_first = False  # An operator awaits its value, so the results do not reflect it yet.
        self.accounts: list[str] = []
        self.suggestions: list[Proposal] = []
        self.notices: list[Notice] = []
        self.coverage: dict[str, object] = {}
        self.syncing = False
        self.explanation = ""
        self.dates: list[str] = []
        self.sought: list[Match] = []

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "results": [result.to_json() for result in self.messages or self.files],
            "more": self.more,
            "coverage": self.coverage,
            "notices": [notice.to_json() for notice in self.notices],
            "completions": [completion.to_json() for completion in self.completions],
            "suggestions": [suggestion.to_json() for suggestion in self.suggestions],
        }
