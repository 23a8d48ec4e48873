"""Which messages a change is for: some by their ids, their conversations, or what a row showed."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from mailspur.errors import MailspurError
from mailspur.index import lookups
from mailspur.index.matching import Scope, bounds_of
from mailspur.index.reader import Index
from mailspur.index.records import Message
from mailspur.messages import destinations
from mailspur.query import tree
from mailspur.query.parser import parse
from mailspur.search.listed import Listed, Shown, Verb
from mailspur.search.resolve import resolve

MOST_AT_ONCE = 1000


@dataclass(frozen=True)
class Selection:
    ids: Sequence[str]
    conversation: bool = False  # Each id stands for its conversation.
    source: str = ""  # The name of the mailbox whose copies are meant.
    shown: Shown | None = None  # In place of those two, for a launcher's row.

    @classmethod
    def of_row(cls, id: str, shown: str) -> Selection:
        """`shown` is that of the row's `Listed`."""
        return cls([id], shown=Shown(*json.loads(shown)) if shown else None)

    @property
    def is_of_conversations(self) -> bool:
        return self.conversation or bool(self.shown and self.shown.until is not None)

    def messages(self, index: Index, id: str, verb: Verb) -> tuple[list[Message], Listed]:
        """Those that one of its ids stands for, and what says where each is to be taken from."""
        message = index.message(id)
        bounds: list[tree.Node] = []
        within: frozenset[int] = frozenset()
        scope = Scope.DISCARDED if message.mailboxes[0].role.is_discarded else Scope.KEPT
        if self.shown:
            query = resolve(parse(self.shown.query, self.shown.account), index)
            bounds, within, scope = [*tree.clauses(query.tree)], query.mailboxes, query.scope
            if self.shown.until is not None:
                bounds.append(tree.During("shown", end=self.shown.until + 1))
        elif self.source:
            within, scope = self._source_keys(index, message), Scope.ALL
            bounds = [tree.InMailboxes(self.source, sorted(within))]

        members = lookups.conversation_of(index, message.seq) if self.is_of_conversations else []
        if len(members) < 2:
            return [message], Listed.alone(message, within)
        bounds.append(tree.AmongMessages("its conversation", members))
        listed = Listed(lookups.lots(index, message.seq, bounds_of(bounds, scope)), False, within)
        seqs = sorted(int(seq) for lot in listed.taken(verb) for seq in lot.seqs.split(","))
        if not seqs:
            cause = f"This conversation has no message to {_PURPOSES[verb]}."
            hint = "Your own sent mail and drafts stay where they are, unless chosen themselves."
            raise MailspurError("nothing_to_change", cause, hint)
        return index.messages(seqs), listed

    def _source_keys(self, index: Index, message: Message) -> frozenset[int]:
        """A conversation can be in the Inbox of several accounts."""
        if self.conversation and (
            found := destinations.called(index.mailboxes.values(), self.source)
        ):
            return frozenset(mailbox.key for mailbox in found)
        return frozenset([destinations.holding(message.mailboxes, self.source).key])


_PURPOSES = {
    Verb.ARCHIVE: "take out of an Inbox",
    Verb.READ: "mark as read",
    Verb.UNREAD: "mark as unread",
    Verb.TRASH: "move to the Trash",
    Verb.MOVE: "move",
    Verb.FLAG: "flag",
}


def require_few_enough(count: int) -> None:
    if count > MOST_AT_ONCE:
        cause = f"Nothing was done: that is {count:,} messages, and the most is {MOST_AT_ONCE:,}."
        raise MailspurError("too_many_messages", cause, "Take fewer at a time.")
