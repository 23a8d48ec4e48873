"""Who wrote last in a conversation: `is:unanswered` and `is:awaiting`.

It is worked out when asked, since it depends on who the user is, and a sync may revise that.
"""

from __future__ import annotations

import sqlite3
from functools import lru_cache

from mailspur.index.records import unpack_recipients
from mailspur.query.tree import Trait

_NEITHER = ""


def _is_a_turn(message: str) -> str:
    """What is in Sent counts even if it reads like a mailing: the user wrote it."""
    return f"""(NOT {message}.is_draft AND ({message}.is_from_a_person OR (
        NOT {message}.is_bulk AND NOT {message}.is_automatic
        AND (SELECT sent FROM details own WHERE own.seq = {message}.seq)
    )))"""


# A condition on the message `m`. Its values are the user's addresses, a line each, and the trait.
HAS_TURN = f"""({_is_a_turn("m")} AND (
    SELECT turn_after(?, sender_address, recipients, sent, said.is_bulk, said.discarded) AS turn
    FROM messages said CROSS JOIN details USING (seq)
    WHERE said.conversation = m.conversation AND {_is_a_turn("said")}
    AND turn NOT NULL ORDER BY said.seq DESC LIMIT 1
) IS ?)"""


def define_turns(db: sqlite3.Connection) -> None:
    db.create_function("turn_after", 6, _turn_after, deterministic=True)


@lru_cache(maxsize=1000)  # Each message of a conversation asks of the same last one.
def _turn_after(
    user: str, sender: str, recipients: str, is_sent: bool, is_on_a_list: bool, is_discarded: bool
) -> str | None:
    """How a conversation stands after this message. None if the message leaves it as it was."""
    own = set(user.splitlines())
    people = unpack_recipients(recipients)
    own_fields = {field for field, person in people if person.address in own}
    if sender in own:
        is_to_others = any(person.address not in own for _, person in people)
        if is_discarded:  # It may be an abandoned draft.
            return None
        if is_to_others:
            return Trait.AWAITING.value
        # A note to oneself is in Sent. A web form only borrows the address.
        return None if is_sent else Trait.UNANSWERED.value
    may_be_by_alias = bool(people) and not own_fields and not is_on_a_list
    is_to_user = "to" in own_fields or may_be_by_alias
    return Trait.UNANSWERED.value if is_to_user and not is_discarded else _NEITHER
