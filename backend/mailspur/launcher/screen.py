"""What both launchers speak of: a request, and a screen of rows that offer actions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from importlib import import_module
from typing import Any

from mailspur.errors import Notice
from mailspur.model import TextEnum
from mailspur.system.pacing import AbandonedError

# Seconds before a screen is asked for again.
SOON = 0.1
WHILE_SYNCING = 0.5


class Effect(TextEnum):
    """What a launcher does when an action is chosen. Only a new effect needs code in a launcher."""

    RUN = "run"  # Has the action performed, and tells the `Outcome`.
    CHANGE = "change"  # The same, and then the list that it was chosen from is back.
    READ = "read"  # Shows the `Text` that the action gives.
    SCREEN = "screen"  # Shows its `Screen`, and asks again at each keystroke.
    LIST = "list"  # Shows its `Screen`, whose rows typing only narrows.
    SLOW_LIST = "slow-list"  # The same, but it takes seconds, and so is made only once.
    COPY = "copy"  # Puts the offer's value on the clipboard.
    SHOW = "show"  # Shows the offer's value as text.
    SET_QUERY = "set-query"  # Replaces what is typed with the offer's query.
    PREFERENCES = "preferences"  # Opens the launcher's preferences for Mailspur.
    DATA = "data"  # No row offers it. A launcher asks for it, to fill in a part of its own.


PERFORMS = (Effect.RUN, Effect.CHANGE)
SHOWS_A_SCREEN = (Effect.SCREEN, Effect.LIST, Effect.SLOW_LIST)


class Reach(IntEnum):
    """How far an action goes, and how far a process may."""

    INDEX = 1  # It shows what a search shows: the index, the cache and a message's own text.
    DISK = 2  # It also looks at the user's files and drafts.
    ANYTHING = 3  # It acts, reads an attachment or takes long. No resident process does that.


class NeedsOwnProcessError(AbandonedError):
    """A resident process declines a request. The launcher runs it as a process of its own."""


@dataclass
class Request:
    """What an action is asked with, however the request arrived."""

    target: str = ""
    value: str = ""
    query: str = ""  # What is typed or, for a text to read, the search that found the target.
    account: str = ""  # The one that a search is kept to.
    offset: int = 0
    limit: int = 0
    is_first: bool = False  # No search has been answered since the launcher was opened.
    # How often it has been asked again with nothing typed, which leaves time for slow things.
    pauses: int = 0
    has_room: bool = False  # The launcher has sections, a pane beside the list, and forms.
    reach: Reach = Reach.ANYTHING  # That of this process.

    def require(self, reach: Reach) -> None:
        if reach > self.reach:
            raise NeedsOwnProcessError


@dataclass(eq=False)
class Action:
    name: str
    title: str
    icon: str
    effect: Effect
    # As "module:function", within this package. It is imported only when the action is asked for,
    # since importing them all would triple the start of a process.
    function: str = ""
    reach: Reach = Reach.ANYTHING
    alfred: str = ""  # The modifiers held with Return.
    raycast: str = ""  # The shortcut.
    note: str = ""  # What to know before choosing it.
    question: str = ""  # A launcher that can asks this first.
    after_reading: str = "open"  # For READ: the action that opens the original.
    # The name of the action that it is another way to do. It is then one step further in the list.
    variant_of: str = ""
    # On the row of a conversation: the id that it takes, if not that of the row.
    takes: Callable[[Any], str] | None = None
    # For what a row stands for: the offer's value, or None if the action does not apply.
    value: Callable[[Any], str | None] | None = None
    # For the same: what is typed already, on the screen that it leads to.
    query: Callable[[Any], str] | None = None
    # For the same: a title that says more than the usual one, if it has any.
    own_title: Callable[[Any], str] | None = None

    def answer(self, request: Request) -> Any:
        """An `Outcome`, a `Text` or a `Screen`, as its effect says."""
        request.require(self.reach)
        return self.load()(request)

    def load(self) -> Any:
        module, _, function = self.function.partition(":")
        return getattr(import_module(f"mailspur.launcher.{module}"), function)


@dataclass
class Offer:
    """An action, as one row offers it."""

    action: Action
    target: str = ""  # The id of a message or an attachment, or the path of a draft.
    value: str = ""  # Whatever else the action needs.
    query: str = ""  # What is typed already, on the screen that it leads to.
    own_title: str = ""

    @property
    def title(self) -> str:
        return self.own_title or self.action.title


class RowKind(TextEnum):
    ITEM = "item"
    PROPOSAL = "proposal"  # A query to try instead.
    NOTICE = "notice"  # It tells something, and Return is for the remedy.


@dataclass
class Row:
    id: str  # The same each time that the screen is drawn, so that the selection stays on it.
    title: str
    icon: str
    facts: Sequence[str] = ()  # The most telling first, since a launcher cuts a long line.
    offers: list[Offer] = field(default_factory=list)  # The first is what Return does.
    kind: RowKind = RowKind.ITEM
    section: str = ""
    # What rows like it offer, and it does not. Their keys must do nothing.
    withheld: list[Action] = field(default_factory=list)
    completion: str = ""  # The query that Tab gives.
    fields: dict[str, str] = field(default_factory=dict)  # For the pane, under the row's text.
    preview: str = ""  # The path that Quick Look shows.
    can_be_copied: bool = False  # It is a received file, whose copy would be its preview.
    can_be_dragged: bool = False  # Its preview is the file itself, which other apps may be given.
    file_type: str = ""  # If it is a file, macOS's name for its type.
    link: str = ""  # To a message in Mail.
    copied: str = ""  # What copying the row gives, if not what it says.

    @property
    def subtitle(self) -> str:
        return " · ".join(self.facts)

    def offer_each(self, actions: Iterable[Action], subject: object) -> None:
        """Offer those that apply to what the row stands for."""
        for action in actions:
            value = action.value(subject) if action.value else ""
            if value is None:
                self.withheld.append(action)
                continue
            target = action.takes(subject) if action.takes else self.id
            query = action.query(subject) if action.query else ""
            title = action.own_title(subject) if action.own_title else ""
            self.offers.append(Offer(action, target, value, query, title))

    def packed_offers(self) -> list[str | list[str]]:
        """For JSON. A keystroke sends hundreds, so the usual one is only a name."""
        return [
            [offer.action.name, offer.target, offer.value, offer.query, offer.own_title]
            if offer.target != self.id or offer.value or offer.query or offer.own_title
            else offer.action.name
            for offer in self.offers
        ]


@dataclass
class Screen:
    rows: list[Row] = field(default_factory=list)
    again_after: float = 0  # Seconds. Without any, it stays as it is until the next keystroke.
    is_question: bool = False  # Once a row's action is performed, the screen before it is back.
    kept: str = ""  # The value of the next keystroke's request, if it is to change.
    form: dict[str, object] | None = None  # In place of rows, for a launcher that has forms.

    # Of a search.
    is_search: bool = False
    has_more: bool = False
    total: str = ""  # How many match. Empty until they have been counted.
    dates: Sequence[str] = ()  # How each doubtful date was read.
    accounts: Sequence[str] = ()
    on_every_match: Sequence[Offer] = ()  # The row of each exact match has these offers too.


@dataclass
class Outcome:
    """What to tell the user. It is empty when a window has come up, which is answer enough."""

    summary: str = ""
    notices: Sequence[Notice] = ()


@dataclass
class Text:
    pieces: Sequence[tuple[str, bool]]  # Each with whether the query matches it.
    is_table: bool = False  # It has a line for each row, and a tab between cells.

    @classmethod
    def plain(cls, text: str) -> Text:
        return cls([(text, False)])
