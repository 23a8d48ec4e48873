"""What an action is."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mailspur.errors import MailspurError, Notice
from mailspur.index.records import File, Message
from mailspur.launcher.request import Request
from mailspur.model import TextEnum
from mailspur.search.mailbox_names import starts_words
from mailspur.text.folding import words


class Kind(TextEnum):
    """What a launcher does when the action is chosen. Only a new kind needs code in a launcher."""

    RUN = "run"  # Has the backend perform it.
    COPY = "copy"  # Puts its value on the clipboard.
    CHOOSE = "choose"  # Lists its options, then performs it with the chosen one as its value.
    CHOOSE_TO_COPY = "choose-to-copy"  # Lists its options, and copies the chosen one's value.
    READ = "read"  # Shows the text that performing it gives.
    THREAD = "thread"  # Lists the conversation.
    SEARCH = "search"  # Searches for its value.
    REPLY = "reply"  # Asks for files to answer with.
    REPLY_ALL = "reply-all"  # The same, to answer everyone.
    DRAFT = "draft"  # Starts a draft with the attachment.
    CONFIRM = "confirm"  # Lists what it would do, and the rows that do it.
    CHECK = "check"  # Makes its list once, since that is slow, and then shows it.
    PREFERENCES = "preferences"  # Opens the launcher's preferences for Mailspur.
    # Raycast alone has these.
    PICK_FILES = "pick-files"  # Asks for files, then performs it with them.
    SYNTAX = "syntax"  # Replaces the query with `?`.


@dataclass
class Job:
    """What an action is performed with."""

    target: str  # The id of a message or an attachment, or the path of a draft.
    value: str = ""  # The action's own value, or what the user chose or typed.
    query: str = ""  # The search that found the target.
    files: Sequence[str] = ()
    form: Mapping[str, str] = field(default_factory=dict)  # The other fields of a new draft.


@dataclass
class Outcome:
    """What to tell the user. It is empty when a window has come up, which is answer enough."""

    summary: str = ""
    notices: Sequence[Notice] = ()


@dataclass
class Option:
    value: str
    title: str
    detail: str = ""
    finder: Callable[[str], bool] | None = None  # In place of a search of its title and detail.

    def is_found_by(self, typed: str) -> bool:
        if self.finder:
            return self.finder(typed)
        return starts_words(words(typed), words(f"{self.title} {self.detail}"))


@dataclass(eq=False)
class Action:
    name: str
    title: str
    icon: str
    kind: Kind = Kind.RUN
    alfred: str = ""  # The modifier held with Return.
    raycast: str = ""  # The shortcut.
    note: str = ""  # What to know before choosing it.
    question: str = ""  # Raycast asks this first.
    # On the row of a conversation: the message that it takes, if not the one that the row opens.
    takes: Callable[[Message], Message] | None = None
    # Its value for a message, an attachment or a draft; None where it does not apply.
    value: Callable[[Any], str | None] = lambda _: ""
    run: Callable[[Job], Outcome] | None = None
    # To choose from: the options for a target, and whether the index alone reveals them.
    options: Callable[[str], list[Option]] | None = None
    options_are_indexed: bool = False
    without_options: str = "There is nothing to choose from"
    # For READ, optionally: a target's text in pieces, each with whether a query matches it.
    marked_text: Callable[[str, str], list[tuple[str, bool]]] | None = None
    after_reading: str = "open"  # For READ: the action that Return performs in Alfred's Text View.
    # Its text or options come from one message's own text, which a resident process may show.
    is_text_preview: bool = False

    def target_in(self, result: Message | File) -> Message | File:
        return self.takes(result) if self.takes and isinstance(result, Message) else result

    def perform(self, job: Job) -> Outcome:
        if self.run is None:
            raise unknown("action to perform", self.name)
        return self.run(job)

    def options_matching(self, request: Request, target: str, typed: str) -> list[Option]:
        if self.options is None:
            raise unknown("action with options", self.name)
        if not (self.options_are_indexed or self.is_text_preview):
            request.require_own_process()
        options = self.options(target)
        if not options:
            raise MailspurError("no_options", f"{self.without_options}.", "Go back with Escape.")
        return [option for option in options if option.is_found_by(typed)]


def silently(function: Callable[[Job], object]) -> Callable[[Job], Outcome]:
    """For what brings up a window, and so has nothing to report."""

    def run(job: Job) -> Outcome:
        function(job)
        return Outcome()

    return run


def only_if(applies: Callable[[Any], object]) -> Callable[[Any], str | None]:
    """The `value` of an action that needs none, and does not apply to everything."""
    return lambda subject: "" if applies(subject) else None


def unknown(what: str, name: str) -> MailspurError:
    return MailspurError("bad_request", f"Mailspur has no {what} named “{name}”.", "Search again.")
