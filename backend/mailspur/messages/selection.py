"""Which messages a change is for: some by their ids, their conversations, or what a row showed."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from mailspur.errors import MailspurError
from mailspur.index import lookups
from mailspur.index.matching import Scope, bounds_of
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox, Message
from mailspur.messages import destinations, in_mail
from mailspur.messages.in_mail import Located
from mailspur.query import tree
from mailspur.query.parser import parse
from mailspur.search.listed import Listed, Shown, Verb
from mailspur.search.resolve import resolve

MOST_AT_ONCE = 1000

_Failures = dict[str, MailspurError]


@dataclass(frozen=True)
class Taken:
    located: Located
    listed: Listed
    sources: list[Mailbox]  # Those that it may be taken out of.

    @property
    def message(self) -> Message:
        return self.located.message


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
    def is_by_id(self) -> bool:
        return not self.conversation and not self.shown

    @property
    def is_of_conversations(self) -> bool:
        return self.conversation or bool(self.shown and not self.shown.is_alone)

    def take(self, verb: Verb) -> tuple[list[Taken], _Failures]:
        """The messages as Mail has them now, and what stands in the way of the others."""
        _require_few_enough(len(self.ids))
        before, failed = self._choose(verb)
        _require_few_enough(len(before))
        present = in_mail.locate(before)
        # That has synced if Mail had moved any, and so some may have left the list.
        chosen, failed_since = self._choose(verb)
        taken = []
        for id, (message, _) in before.items():
            if id not in present:
                failed[id] = in_mail.gone(message)
            elif id in chosen:
                located, listed = present[id], chosen[id][1]
                taken.append(Taken(located, listed, listed.sources(verb, located.mailboxes)))
        return taken, failed_since | failed

    def messages(self, index: Index, id: str, verb: Verb) -> tuple[list[Message], Listed]:
        """Those that one of its ids stands for, and what says where each is to be taken from."""
        message = index.message(id)
        if self.shown:
            listed = _as_shown(index, message, self.shown, verb)
        elif self.conversation:
            listed = self._whole(index, message, verb)
        else:
            named = [destinations.holding(message.mailboxes, self.source)] if self.source else []
            return [message], Listed.alone(message, frozenset(box.key for box in named))
        seqs = sorted(int(seq) for lot in listed.taken(verb) for seq in lot.seqs.split(","))
        if not seqs and verb is not Verb.READ:
            cause = f"This conversation has no message to {verb}."
            hint = "Archive takes only from an Inbox, and your own sent mail stays in Sent."
            raise MailspurError("nothing_to_change", cause, hint)
        return index.messages(seqs) or [message], listed

    def _choose(self, verb: Verb) -> tuple[dict[str, tuple[Message, Listed]], _Failures]:
        chosen, failed = {}, {}
        with Index() as index:
            for id in self.ids:
                try:
                    messages, listed = self.messages(index, id, verb)
                except MailspurError as error:
                    failed[id] = error
                else:
                    chosen.update({message.id: (message, listed) for message in messages})
        return chosen, failed

    def _whole(self, index: Index, message: Message, verb: Verb) -> Listed:
        if self.source:
            # A conversation can be in the Inbox of several accounts.
            keys = [box.key for box in destinations.called(index.mailboxes.values(), self.source)]
            if not keys:
                raise destinations.none_called(self.source, "holds this message")
            within = tree.InMailboxes(self.source, keys)
            return Listed(_lots(index, message, [within], Scope.ALL), within=frozenset(keys))
        is_brought_back = verb is Verb.MOVE and message.mailboxes[0].role.is_discarded
        return Listed(_lots(index, message, [], Scope.DISCARDED if is_brought_back else Scope.KEPT))


def _as_shown(index: Index, message: Message, shown: Shown, verb: Verb) -> Listed:
    query = resolve(parse(shown.query, shown.account), index)
    if shown.is_alone:
        listed = Listed.alone(message, query.mailboxes)
        has_changed = verb is not Verb.READ and not listed.taken(verb)
    else:
        bounds = [*tree.clauses(query.tree), tree.During("shown", end=shown.latest + 1)]
        listed = Listed(_lots(index, message, bounds, query.scope), within=query.mailboxes)
        has_changed = not 0 < listed.size <= shown.size  # Mail can come late, under an old date.
    if has_changed:
        cause = "Nothing was done: this has changed since its row was shown."
        raise MailspurError("set_changed", cause, "Look at it, and ask again.")
    return listed


def _lots(
    index: Index, message: Message, bounds: list[tree.Node], scope: Scope
) -> list[lookups.Lot]:
    # For an assistant that is kept to some accounts, these may be fewer than the index ties.
    members = tree.AmongMessages("its conversation", lookups.conversation_of(index, message.seq))
    return lookups.lots(index, message.seq, bounds_of([*bounds, members], scope))


def _require_few_enough(count: int) -> None:
    if count > MOST_AT_ONCE:
        cause = f"Nothing was done: that is {count:,} messages, and the most is {MOST_AT_ONCE:,}."
        raise MailspurError("too_many_messages", cause, "Take fewer at a time.")
