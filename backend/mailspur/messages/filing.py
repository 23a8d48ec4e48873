"""Marking, flagging and moving messages, in one call to Mail, and seeing that each was done.

Marking and flagging take every copy of a message, and archiving every copy in an Inbox. A move
takes one: the most prominent of those that the selection allows.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox, Message
from mailspur.messages import destinations, in_mail
from mailspur.messages.in_mail import Located, Step
from mailspur.messages.selection import Selection, require_few_enough
from mailspur.model import FlagColor, Role
from mailspur.search.listed import Listed, Verb
from mailspur.text import display

# Mail's database shows a change within two seconds; a move may wait on the server.
SECONDS_FOR_MOVE = 10
_SECONDS_FOR_STATE = 3
_SECONDS_BETWEEN_LOOKS = 0.25
_NO_FLAG = -1  # Mail's flag index for a message that has none.


@dataclass
class Filed:
    """What came of a change, for each message by its id."""

    summary: str = ""
    done: list[str] = field(default_factory=list)
    failed: dict[str, MailspurError] = field(default_factory=dict)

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

    def sum_up(self, opening: str, ending: str) -> Filed:
        total = len(self.done) + len(self.failed)
        how_many = display.count(total, "message")
        if self.failed:
            how_many = f"{len(self.done):,} of {how_many}"
        self.summary = f"{opening} {how_many} {ending}" if self.done else "Nothing was done."
        return self


def mark(selection: Selection, *, read: bool) -> Filed:
    verb = Verb.READ if read else Verb.UNREAD
    filed, where = _set(selection, verb, "mark", verb, lambda message: message.unread != read)
    return filed.sum_up("Marked", f"as {verb} {where}")


def flag(selection: Selection, color: str | None) -> Filed:
    number = str(FlagColor(color).number if color else _NO_FLAG)
    filed, where = _set(selection, Verb.FLAG, "flag", number, lambda message: message.flag == color)
    if color:
        return filed.sum_up("Flagged", f"{color} {where}")
    return filed.sum_up("Cleared the flag of", where)


def move(selection: Selection, mailbox: str | int) -> Filed:
    """To a mailbox given by its role, words of its name and account, or its key."""
    filed = Filed()
    taken = _take(selection, Verb.MOVE, filed)
    accounts = {box.account_id for each in taken for box in each.sources}

    def plan(index: Index, each: _Taken) -> list[_Move]:
        sources = each.sources
        if isinstance(mailbox, str):
            destination = destinations.named(index, mailbox, sources)
        elif mailbox in index.mailboxes:
            destination = index.mailboxes[mailbox]
        else:
            hint = "Choose another mailbox."
            raise MailspurError("no_such_mailbox", "That mailbox is no longer in Mail.", hint)
        if destination.role is Role.TRASH and selection.is_of_conversations:
            sources = each.listed.sources(Verb.TRASH, each.located.mailboxes)
        in_account = [box for box in sources if box.account_id == destination.account_id]
        # A row lists the mailboxes of its own accounts without saying that any message would cross.
        if sources and not in_account and selection.shown and destination.account_id in accounts:
            cause = f"A message stays in {sources[0]}, since that is another account."
            raise MailspurError("other_account", cause, "Move it by itself, from Show Thread.")
        if not sources or (selection.is_of_conversations and destination in in_account[:1]):
            return []
        return [_Move(each.located, (in_account or sources)[0], destination)]

    return _move_all(taken, plan, filed)


def archive(selection: Selection) -> Filed:
    def plan(index: Index, each: _Taken) -> list[_Move]:
        located, moves = each.located, []
        # A message that was named is archived from wherever it is.
        for source in each.sources or each.listed.sources(Verb.MOVE, located.mailboxes)[:1]:
            copy = located.copy_in(source)
            assert copy
            if copy.folder.role is not Role.ALL:
                moves.append(_Move(located, source, _archive_for(index, source)))
            elif source.role is Role.INBOX:
                moves.append(_Move(located, source, copy.folder))
            else:  # On Gmail, all that is not in the Inbox is archived, and it keeps its labels.
                raise _already_in(copy.folder)
        return moves

    filed = Filed()
    return _move_all(_take(selection, Verb.ARCHIVE, filed), plan, filed)


def trash(selection: Selection) -> Filed:
    """An ordinary move: Mail's `delete` erases if the account keeps no deleted messages."""

    def plan(index: Index, each: _Taken) -> list[_Move]:
        if not each.sources:
            cause = "The message is already in the Trash."
            raise MailspurError("already_there", cause, "Only Mail deletes for good.")
        source = each.sources[0]
        return [_Move(each.located, source, destinations.with_role(index, Role.TRASH, source))]

    filed = Filed()
    return _move_all(_take(selection, Verb.TRASH, filed), plan, filed)


def _archive_for(index: Index, source: Mailbox) -> Mailbox:
    """Gmail's Spam and Trash are outside All Mail, which is its archive."""
    roles = {box.role for box in index.mailboxes.values() if box.account_id == source.account_id}
    role = Role.ALL if Role.ALL in roles and Role.ARCHIVE not in roles else Role.ARCHIVE
    return destinations.with_role(index, role, source)


# The messages


@dataclass(frozen=True)
class _Taken:
    located: Located
    listed: Listed
    sources: list[Mailbox]


def _take(selection: Selection, verb: Verb, filed: Filed) -> list[_Taken]:
    """Those that Mail has. The others are noted as failed."""
    require_few_enough(len(selection.ids))
    chosen: dict[str, tuple[Message, Listed]] = {}
    with Index() as index:
        for id in selection.ids:
            try:
                messages, listed = selection.messages(index, id, verb)
            except MailspurError as error:
                filed.failed[id] = error
            else:
                chosen |= {message.id: (message, listed) for message in messages}
    require_few_enough(len(chosen))
    present, taken = in_mail.locate(chosen), []
    for id, (message, listed) in chosen.items():
        if located := present.get(id):
            taken.append(_Taken(located, listed, listed.sources(verb, located.mailboxes)))
        else:
            filed.failed[id] = in_mail.gone(message)
    return taken


# Marks and flags


def _set(
    selection: Selection, verb: Verb, command: str, value: str, holds: Callable[[Message], bool]
) -> tuple[Filed, str]:
    """With the end of a sentence: where it was done, and whether that shows yet."""
    filed = Filed()
    steps = [
        Step(each.located.message, copy, copy.folder, (value, ""))
        for each in _take(selection, verb, filed)
        for copy in each.located.copies
    ]
    unshown = _perform(command, steps, lambda now: holds(now.message), _SECONDS_FOR_STATE, filed)
    filed.done += unshown
    where = _names(step.copy.mailboxes[0] for step in steps if step.message.id in filed.done)
    caveat = " Mail accepted this, but its database does not show it yet." if unshown else ""
    return filed, f"in {where}.{caveat}"


# Moves


@dataclass(frozen=True)
class _Move:
    located: Located
    source: Mailbox
    destination: Mailbox

    @property
    def step(self) -> Step:
        copy = self.located.copy_in(self.source)
        assert copy
        # The Trash takes a Gmail message from under every label.
        mailbox = copy.folder if self.destination.role is Role.TRASH else self.source
        values = self.destination.account_id, self.destination.path
        return Step(self.located.message, copy, mailbox, values)

    def shows_in(self, now: Located) -> bool:
        if not now.copy_in(self.destination):
            return False
        if self.source.role is Role.ALL:  # A Gmail message stays in All Mail under any label.
            return True
        row, key = self.step.copy.row, self.source.key
        return not any(box.key == key for c in now.copies if c.row == row for box in c.mailboxes)


def _move_all(
    taken: list[_Taken], plan: Callable[[Index, _Taken], list[_Move]], filed: Filed
) -> Filed:
    moves: dict[str, list[_Move]] = {}
    with Index() as index:
        for each in taken:
            try:
                planned = plan(index, each)
                if any(move.source.key == move.destination.key for move in planned):
                    raise _already_in(planned[0].destination)
            except MailspurError as error:
                filed.failed[each.located.message.id] = error
            else:
                moves[each.located.message.id] = planned
    if not any(moves.values()) and not filed.failed:
        cause = "All of this conversation that can be moved is there already."
        raise MailspurError("already_there", cause, "Choose another mailbox.")

    seen: dict[str, Located] = {}

    def has_moved(now: Located) -> bool:
        seen[now.message.id] = now
        return all(move.shows_in(now) for move in moves[now.message.id])

    steps = [move.step for planned in moves.values() for move in planned]
    for id in _perform("move", steps, has_moved, SECONDS_FOR_MOVE, filed):
        filed.failed[id] = _unfinished(moves[id][0], seen.get(id))
    made = [move for id in filed.done for move in moves[id]]
    arrived = {move.destination.key for move in made}
    ending = f"from {_names(m.source for m in made)} to {_names(m.destination for m in made)}."
    if others := [
        copy.mailboxes[0]
        for id in filed.done
        for copy in seen[id].copies
        if arrived.isdisjoint(box.key for box in copy.mailboxes)
    ]:
        ending += f" Another copy stays in {_names(others)}."
    return filed.sum_up("Moved", ending)


def _already_in(mailbox: Mailbox) -> MailspurError:
    cause = f"The message is already in {mailbox}."
    return MailspurError("already_there", cause, "Choose another mailbox.")


def _unfinished(move: _Move, now: Located | None) -> MailspurError:
    """On Gmail, Mail can report a move and do nothing."""
    to = move.destination
    if now is None:
        cause = f"Mail was asked to move the message to {to}, but that could not be verified."
        return MailspurError("move_unverified", cause, "Look in Mail before trying again.")
    cause = f"Mail did not complete the move to {to}: the message is in {_names(now.mailboxes)}."
    hint = "Move it in Mail. Gmail often ignores a scripted move."
    return MailspurError("move_failed", cause, hint)


# Whether Mail did it


def _perform(
    command: str, steps: list[Step], shows: Callable[[Located], bool], seconds: float, filed: Filed
) -> list[str]:
    """Notes what is done and what failed. Returns what Mail accepted, and does not show in time."""
    if not steps:
        return []
    ids = list(dict.fromkeys(step.message.id for step in steps))
    try:
        failures = in_mail.tell_mail(command, steps)
    except MailspurError as error:  # The script stopped, perhaps after some of the messages.
        shown = _wait_for(ids, shows, seconds=0) if len(ids) > 1 else []
        filed.done += shown
        filed.failed |= {id: error for id in ids if id not in shown}
        return []
    filed.failed |= {s.message.id: failures[s.copy.row] for s in steps if s.copy.row in failures}
    accepted = [id for id in ids if id not in filed.failed]
    filed.done += _wait_for(accepted, shows, seconds)
    return [id for id in accepted if id not in filed.done]


def _wait_for(ids: list[str], shows: Callable[[Located], bool], seconds: float) -> list[str]:
    """Sync until the index shows the change for all, or for no more in so many seconds."""
    shown: list[str] = []
    deadline = time.monotonic() + seconds
    while True:
        try:
            now = in_mail.after_a_sync(ids, deadline)
        except MailspurError:
            return shown
        before, shown = shown, [id for id in now if shows(now[id])]
        if len(shown) > len(before):
            deadline = time.monotonic() + seconds
        if len(shown) == len(ids) or time.monotonic() >= deadline:
            return shown
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _names(mailboxes: Iterable[Mailbox]) -> str:
    return " and ".join(dict.fromkeys(map(str, mailboxes)))
