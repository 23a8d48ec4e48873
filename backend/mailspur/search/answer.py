"""What a search gives back, for any front end to draw."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import ClassVar, Generic, TypeVar
from urllib.parse import quote, unquote

from mailspur import JSON_VERSION
from mailspur.errors import KnownError, Notice
from mailspur.model import TextEnum
from mailspur.people import Correspondent
from mailspur.query.tree import Match
from mailspur.search.hits import FileHit, Hit
from mailspur.text import display

Found = TypeVar("Found", Hit, FileHit)

FIRST_SCREEN = 9  # The rows that a launcher shows without scrolling.
MOST_COUNTED = 1000
# A set of more files or more bytes is saved only once the user has agreed to it.
_MANY_FILES = 50
_MANY_BYTES = 100_000_000


@dataclass(frozen=True)
class Paging:
    """Which of the matches are asked for."""

    offset: int
    limit: int
    is_counted: bool = True  # Counting every match can take as long as finding a page of them.

    @property
    def end(self) -> int:
        return self.offset + self.limit

    @property
    def wanted(self) -> int:
        """How many to put in order: at least a first screen, and one to tell if there are more."""
        return max(self.end, FIRST_SCREEN) + 1

    def of(self, keys: list[int]) -> list[int]:
        return keys[self.offset : self.end]

    def room_for_near(self, exact: int) -> int:
        """Near matches are only on a first screen, after so many exact ones."""
        return 0 if self.offset else max(0, min(FIRST_SCREEN, self.limit) - exact)


class ProposalKind(TextEnum):
    OPERATOR = "operator"
    PERSON = "person"
    MAILBOX = "mailbox"
    ACCOUNT = "account"
    SPELLING = "spelling"
    ANYWHERE = "anywhere"


@dataclass
class Proposal:
    """A query to try instead."""

    kind: ProposalKind
    query: str
    title: str
    detail: str

    def to_json(self) -> dict[str, str]:
        return asdict(self)


@dataclass(frozen=True)
class EveryMatch:
    """All the files that match a search exactly, as the target of an action."""

    _PREFIX: ClassVar = "every-match:"

    query: str
    account: str = ""
    mark: str = ""  # That of the `Extent` that the user was shown, if any was.

    @property
    def id(self) -> str:
        return f"{self._PREFIX}{self.mark}:{quote(self.account, safe='')}:{self.query}"

    @classmethod
    def named_by(cls, target: str) -> EveryMatch | None:
        """None for the id of a message or a file."""
        if not target.startswith(cls._PREFIX):
            return None
        mark, _, search = target.removeprefix(cls._PREFIX).partition(":")
        account, _, query = search.partition(":")
        return cls(query, unquote(account), mark)


@dataclass(frozen=True)
class Extent:
    """How much a set of files comes to."""

    count: int
    size: int
    mark: str  # Tells it from any other set, even one with the same figures.
    is_partial: bool = False  # Counting stopped before the end.

    @classmethod
    def of(cls, sizes: Mapping[bytes | int, int], *, is_partial: bool = False) -> Extent:
        """`sizes` are by a file's digest, or by its key until it has been read."""
        mark = sum(zlib.crc32(repr(file).encode()) for file in sizes.items())
        return cls(len(sizes), sum(sizes.values()), f"{mark:x}", is_partial)

    @property
    def is_large(self) -> bool:
        return self.count > _MANY_FILES or self.size > _MANY_BYTES

    def __str__(self) -> str:
        amount = f"{display.count(self.count, 'file')}, {display.size(self.size)}"
        return f"at least {amount}" if self.is_partial else amount


class SetChangedError(KnownError):
    """A search no longer matches the files that were shown."""

    code = "set_changed"

    def __init__(self, now: Extent) -> None:
        cause = f"Nothing was done: the matches are not those shown, and come to {now}."
        super().__init__(cause, "Look at them, and ask again.")


@dataclass
class Answer(Generic[Found]):
    hits: list[Found] = field(default_factory=list)
    near: list[Found] = field(default_factory=list)
    total: int = 0  # Of exact matches, counted up to MOST_COUNTED.
    extent: Extent | None = None  # Of the files that `total` counts, if they can be acted on.
    more: bool = False
    on_first_screen: int = 0  # So many of `hits` come before `near`, if not all.
    is_by_date: bool = True  # Only top hits have been lifted above a newer one.
    completions: list[Proposal] = field(default_factory=list)
    completions_first: bool = False  # An operator awaits its value, which the results ignore.
    accounts: list[str] = field(default_factory=list)
    mailboxes: frozenset[int] = frozenset()  # The keys of those that the query is kept to.
    people: list[Correspondent] = field(default_factory=list)  # Those whose name was typed.
    suggestions: list[Proposal] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    coverage: dict[str, object] = field(default_factory=dict)
    syncing: bool = False  # Asking again soon may give another answer.
    explanation: str = ""
    dates: list[str] = field(default_factory=list)  # How each doubtful date was read.
    sought: list[Match] = field(default_factory=list)
    stand_ins: list[Match] = field(default_factory=list)  # What near matches may have instead.

    @property
    def rows(self) -> list[Found]:
        """The exact and the near matches, in the order in which they are shown."""
        leading: int = self.on_first_screen or len(self.hits)
        return self.hits[:leading] + self.near + self.hits[leading:]

    @property
    def total_label(self) -> str:
        noun = "match" if self.total == 1 else "matches"
        return f"{self.total:,}{' or more' if self.total == MOST_COUNTED else ''} {noun}"

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "results": [hit.to_json() for hit in self.hits],
            "near": [hit.to_json() for hit in self.near],
            "total": self.total,
            "more": self.more,
            "coverage": self.coverage,
            "notices": [notice.to_json() for notice in self.notices],
            "completions": [completion.to_json() for completion in self.completions],
            "suggestions": [suggestion.to_json() for suggestion in self.suggestions],
        }
