"""Marking, flagging and moving messages: which copies go where, and what to tell the user.

Marking and flagging take every copy of a message, and archiving those in an Inbox. A move takes
that of one mailbox: the most prominent of those that the selection allows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox, Message, StoredCopy
from mailspur.messages import destinations
from mailspur.messages.in_mail import Located, Step
from mailspur.messages.selection import Selection, Taken
from mailspur.messages.verifying import Change, perform
from mailspur.model import FlagColor, Role
from mailspur.search.listed import Verb
from mailspur.text import display

SECONDS_FOR_MOVE = 10  # It may wait on the server.
_SECONDS_FOR_STATE = 3
_NO_FLAG = -1  # Mail's flag index for a message that has none.

_Route = tuple[Mailbox, Mailbox]  # From, and to.


@dataclass
class Filed:
    """What came of a change, for each message by its id."""

    summary: str
    done: list[str]
    failed: dict[str, MailspurError]

    @classmethod
    def of(cls, sentence: str, changes: list[Change], refused: dict[str, MailspurError]) -> Filed:
        """In the sentence, `{}` stands for how many messages were done.

        Mail was not asked about those that were `refused`.
        """
        failed = dict(refused)
        made = {change.id: change for change in changes if not change.failure}
        for change in changes:
            if error := change.failure:
                failed[change.id] = _in_part(error, made[change.id]) if change.id in made else error
        done = [id for id in made if id not in failed]
        how_many = display.count(len(done) + len(failed), "message")
        if failed:
            how_many = f"{len(done):,} of {how_many}"
        summary = sentence.replace("{}", how_many, 1) if made else "No change shows in Mail."
        return cls(summary, done, failed)

    @property
    def failure(self) -> MailspurError | None:
        """For the whole. If all failed in one way, as one message does, it is theirs."""
        errors = list(self.failed.values())
        if not errors:
            return None
        if not self.done and len({error.code for error in errors}) == 1:
            return errors[0]
        return MailspurError("some_failed", f"{self.summary} {errors[0].message}", errors[0].hint)

    def to_json(self) -> dict[str, object]:
        failed = [{"id": id, **error.to_json()} for id, error in self.failed.items()]
        return {"summary": self.summary, "done": self.done, "failed": failed}


def _in_part(error: MailspurError, made: Change) -> MailspurError:
    cause = f"Only the copy in {made.step.mailbox} was done. {error.message}"
    return MailspurError(error.code, cause, error.hint)


# Marks and flags


def mark(selection: Selection, *, read: bool) -> Filed:
    verb = Verb.READ if read else Verb.UNREAD
    opening = f"Marked {{}} as {verb}"
    return _set(selection, verb, "", lambda message: message.unread != read, opening)


def flag(selection: Selection, color: str | None) -> Filed:
    number = str(FlagColor(color).number if color else _NO_FLAG)
    opening = f"Flagged {{}} {color}" if color else "Cleared the flag of {}"
    return _set(selection, Verb.FLAG, number, lambda message: message.flag == color, opening)


def _set(
    selection: Selection, verb: Verb, value: str, holds: Callable[[Message], bool], opening: str
) -> Filed:
    taken, failed = selection.take(verb)
    changes = [
        Change(Step(each.message, copy, copy.folder, (value, "")), lambda now: holds(now.message))
        for each in taken
        for copy in each.located.copies
    ]
    perform(verb, changes, _SECONDS_FOR_STATE)
    made = [change for change in changes if not change.failure]
    sentence = f"{opening} in {_names(change.step.copy.mailboxes[0] for change in made)}."
    if not all(change.is_shown for change in made):
        sentence += " Mail accepted this, but its database does not show it yet."
    return Filed.of(sentence, changes, failed)


# Moves


def archive(selection: Selection) -> Filed:
    def routes(index: Index, each: Taken) -> list[_Route]:
        sources = each.sources
        if not sources and selection.is_by_id:  # It is then archived from wherever it is.
            sources = each.listed.sources(Verb.MOVE, each.located.mailboxes)[:1]
        return [(source, _archive_for(index, each.located, source)) for source in sources]

    return _move_all(*selection.take(Verb.ARCHIVE), routes)


def move(selection: Selection, mailbox: str | int) -> Filed:
    """To a mailbox given by its role, words of its name and account, or its key."""
    taken, failed = selection.take(Verb.MOVE)
    accounts = {source.account_id for each in taken for source in each.sources}

    def routes(index: Index, each: Taken) -> list[_Route]:
        destination = destinations.named(index, mailbox, each.sources)
        sources = each.sources
        if selection.is_of_conversations:
            sources = _still_to_move(each, destination)
        own = [source for source in sources if source.account_id == destination.account_id]
        would_cross = sources and not own
        # A row lists the mailboxes of its own accounts without saying that a message would cross.
        if would_cross and selection.shown and destination.account_id in accounts:
            cause = f"A message stays in {sources[0]}, since that is another account."
            raise MailspurError("other_account", cause, "Move it by itself, from Show Thread.")
        return [(source, destination) for source in (own or sources)[:1]]

    return _move_all(taken, failed, routes)


def trash(selection: Selection) -> Filed:
    """An ordinary move: Mail's `delete` erases if the account keeps no deleted messages."""

    def routes(index: Index, each: Taken) -> list[_Route]:
        if not each.sources:
            cause = "The message is already in the Trash."
            raise MailspurError("already_there", cause, "Only Mail deletes for good.")
        first_by_account = {source.account_id: source for source in reversed(each.sources)}
        sources = first_by_account.values() if each.listed.within else each.sources[:1]
        return [(source, destinations.with_role(index, Role.TRASH, source)) for source in sources]

    return _move_all(*selection.take(Verb.TRASH), routes)


def _archive_for(index: Index, located: Located, source: Mailbox) -> Mailbox:
    folder = located.copies_in(source)[0].folder
    if folder.role is Role.ALL and source.role is not Role.INBOX:
        raise _already_in(folder)  # Gmail has archived it, and it keeps its labels.
    # Gmail's Spam and Trash are outside All Mail.
    roles = {box.role for box in index.mailboxes.values() if box.account_id == source.account_id}
    is_all_mail = folder.role is Role.ALL or (Role.ALL in roles and Role.ARCHIVE not in roles)
    return destinations.with_role(index, Role.ALL if is_all_mail else Role.ARCHIVE, source)


def _still_to_move(each: Taken, destination: Mailbox) -> list[Mailbox]:
    """The sources of one message of a conversation, part of which may be there already."""
    sources = each.sources
    if destination.role is Role.TRASH:
        sources = each.listed.sources(Verb.TRASH, each.located.mailboxes)
    if each.located.copies_in(destination):
        inboxes = [box for box in sources if box.role is Role.INBOX and box != destination]
        return [box for box in inboxes if box.account_id == destination.account_id]
    return sources


def _move_all(
    taken: list[Taken],
    failed: dict[str, MailspurError],
    routes_of: Callable[[Index, Taken], list[_Route]],
) -> Filed:
    routes: dict[Change, _Route] = {}
    with Index() as index:
        for each in taken:
            try:
                for route in routes_of(index, each):
                    routes |= dict.fromkeys(_moves(each.located, *route), route)
            except MailspurError as error:
                failed[each.message.id] = error
    if not routes and not failed:
        cause = "Nothing was moved: all that could be is there already."
        raise MailspurError("already_there", cause, "Choose another mailbox.")

    perform(Verb.MOVE, list(routes), SECONDS_FOR_MOVE)
    for change, (_, destination) in routes.items():
        if not change.failure and not change.is_shown:
            change.failure = _unfinished(destination, change.seen)
    made = {change: route for change, route in routes.items() if not change.failure}
    sources = [source for source, _ in made.values()]
    arrivals = [destination for _, destination in made.values()]
    sentence = f"Moved {{}} from {_names(sources)} to {_names(arrivals)}."
    copies = [copy for change in made if change.seen for copy in change.seen.copies]
    if left := [copy.mailboxes[0] for copy in copies if not any(map(copy.is_in, arrivals))]:
        sentence += f" Another copy stays in {_names(left)}."
    return Filed.of(sentence, list(routes), failed)


def _moves(located: Located, source: Mailbox, destination: Mailbox) -> list[Change]:
    """One for each copy in the source, which may have the same message twice."""
    if source.key == destination.key:
        raise _already_in(destination)

    def move_of(copy: StoredCopy) -> Change:
        def shows(now: Located) -> bool:
            stays = any(each.row == copy.row for each in now.copies_in(source))
            # A Gmail message stays in All Mail under any label.
            return bool(now.copies_in(destination)) and (source.role is Role.ALL or not stays)

        # The Trash takes a Gmail message from under every label.
        found_in = copy.folder if destination.role is Role.TRASH else source
        values = destination.account_id, destination.path
        return Change(Step(located.message, copy, found_in, values), shows)

    return [*map(move_of, located.copies_in(source))]


def _already_in(mailbox: Mailbox) -> MailspurError:
    cause = f"The message is already in {mailbox}."
    return MailspurError("already_there", cause, "Choose another mailbox.")


def _unfinished(to: Mailbox, now: Located | None) -> MailspurError:
    """On Gmail, Mail can report a move and do nothing."""
    if now is None:
        cause = f"Mail was asked to move the message to {to}, but that could not be verified."
        return MailspurError("move_unverified", cause, "Look in Mail before trying again.")
    cause = f"Mail did not complete the move to {to}: the message is in {_names(now.mailboxes)}."
    hint = "Move it in Mail. Gmail often ignores a scripted move."
    return MailspurError("move_failed", cause, hint)


def _names(mailboxes: Iterable[Mailbox]) -> str:
    return " and ".join(dict.fromkeys(map(str, mailboxes)))
