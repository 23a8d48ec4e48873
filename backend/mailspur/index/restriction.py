"""Making the index look as if the Mac had only some of its accounts.

SQLite looks for a name among the temporary views first. So a view that is named after a table, and
has only the rows of those accounts, binds every query without its knowing.
"""

from __future__ import annotations

import json
import re
import sqlite3
from collections import defaultdict
from dataclasses import replace
from unicodedata import combining, normalize

from mailspur import settings
from mailspur.index.records import Mailbox
from mailspur.index.schema import (
    ADDRESS_MARK,
    FIELD_SEPARATOR,
    FILE_SHIFT,
    RECORD_SEPARATOR,
    TEXT_TABLES,
)
from mailspur.index.slices import Slice
from mailspur.index.state import State
from mailspur.model import BodyState, Role, plain_address

_SEPARATORS = re.compile("[,:]")
_QUOTES = "\"'“”„‘’«»"
_EXPECTED = "accounts’ whole names or addresses, with commas between them"
_VAGUE_DOUBT = "Mail’s store was not as expected."  # The details may be of any account.

# What the allowed mailboxes alone say of a message, which may be in others too.
_ALLOWED_PLACES = f"""
    INSERT INTO allowed_places
    SELECT place, max(role = '{Role.SENT}'), min(role IN ('{Role.TRASH}', '{Role.JUNK}'))
    FROM main.places JOIN mailboxes USING (mailbox) GROUP BY place
"""
_IS_DISCARDED = "discarded OR (SELECT is_discarded FROM allowed_places WHERE key = place)"
_IS_UNREAD = """unread AND EXISTS (
    SELECT 1 FROM main.details CROSS JOIN copies USING (id)
    WHERE details.seq = stored.seq AND copies.unread
)"""
_IS_SENT = """sent AND (
    SELECT is_sent FROM main.messages CROSS JOIN allowed_places ON key = place
    WHERE messages.seq = stored.seq
)"""
# Only the copy in Sent knows the blind recipients, who come last.
_FIRST_BLIND = f"'{RECORD_SEPARATOR}bcc{FIELD_SEPARATOR}'"
_RECIPIENTS = f"""iif(
    sent AND NOT ({_IS_SENT}),
    substr(recipients, 1, instr(recipients || {_FIRST_BLIND}, {_FIRST_BLIND}) - 1),
    recipients
)"""

# The table `people` adds up all accounts, so a person is counted again when a query reaches them.
_WITH_ADDRESS = f"""
    FROM main.{{text}} CROSS JOIN details ON seq = {{text}}.rowid
    WHERE {{text}} MATCH '{ADDRESS_MARK}' || hex(address)
"""
_IS_FROM = "sender_address = address AND sender_name = name"
_IS_TO = f"""instr(
    recipients || '{RECORD_SEPARATOR}',
    '{FIELD_SEPARATOR}' || name || '{FIELD_SEPARATOR}' || address || '{RECORD_SEPARATOR}'
) > 0"""
_IS_FROM_USER = "sent AND sender_address IN own_addresses"

# The last that was worked out. It takes a pass over the messages, and holds until the next sync.
_states: dict[tuple[State, frozenset[Mailbox]], State] = {}


def restrict(
    db: sqlite3.Connection, state: State, mailboxes: list[Mailbox], slices: list[Slice]
) -> State:
    """Hide the other accounts until the transaction ends. Returns the state of what is left."""
    allowed = _allowed_mailboxes(mailboxes, state)
    db.execute("PRAGMA query_only = OFF")  # It forbids what is temporary too.
    try:
        _shadow_mail(db, allowed)
        for each in slices:
            _shadow_words(db, each)
        _shadow_people(db, slices)
        narrowed = _states.get((state, allowed)) or _narrowed(db, state, allowed)
        _states.clear()
        _states[state, allowed] = narrowed
        own = json.dumps(sorted(narrowed.own))
        db.execute("INSERT INTO own_addresses SELECT value FROM json_each(?)", (own,))
    finally:
        db.execute("PRAGMA query_only = ON")
    return narrowed


def _allowed_mailboxes(mailboxes: list[Mailbox], state: State) -> frozenset[Mailbox]:
    """Unlike `account:` in a search, it never guesses: each name must be an account's, whole."""
    by_name: defaultdict[tuple[str, ...], set[Mailbox]] = defaultdict(set)
    addresses = state.addresses_by_owner
    for mailbox in mailboxes:
        for name in (mailbox.account, *addresses.get(mailbox.account_id, [])):
            by_name[_pieces(name)].add(mailbox)

    allowed: set[Mailbox] = set()
    typed = _pieces(settings.MCP_ACCOUNTS.text())
    while typed:
        # The longest is meant, since a name that holds a separator takes several pieces.
        fitting = [pieces for pieces in by_name if typed[: len(pieces)] == pieces]
        if fitting:
            longest = max(fitting, key=len)
            allowed |= by_name[longest]
            typed = typed[len(longest) :]
        elif not typed[0]:  # A stray separator.
            typed = typed[1:]
        else:
            raise settings.MCP_ACCOUNTS.invalid(_EXPECTED)
    if not allowed:
        raise settings.MCP_ACCOUNTS.invalid(_EXPECTED)
    return frozenset(allowed)


def _pieces(text: str) -> tuple[str, ...]:
    """Signs are kept, which a search drops: they may be all that tells two accounts apart."""
    letters = normalize("NFD", text.casefold())
    plain = "".join(each for each in letters if not combining(each) and each not in _QUOTES)
    return tuple(" ".join(piece.split()) for piece in _SEPARATORS.split(plain))


def _shadow_mail(db: sqlite3.Connection, allowed: frozenset[Mailbox]) -> None:
    db.execute("CREATE TEMP TABLE allowed_mailboxes (key INTEGER PRIMARY KEY)")
    db.executemany("INSERT INTO allowed_mailboxes VALUES (?)", [(box.key,) for box in allowed])
    for table in ("mailboxes", "places", "copies"):
        _shadow(db, table, "+mailbox IN allowed_mailboxes")
    db.execute("CREATE TEMP TABLE allowed_places (key INTEGER PRIMARY KEY, is_sent, is_discarded)")
    db.execute(_ALLOWED_PLACES)
    # The plus keeps SQLite from starting with these conditions, and then having to sort.
    is_allowed = "+place IN (SELECT key FROM allowed_places)"
    _shadow(db, "messages", is_allowed, discarded=_IS_DISCARDED, unread=_IS_UNREAD)
    _shadow(db, "details", _is_allowed("stored.seq"), sent=_IS_SENT, recipients=_RECIPIENTS)
    _shadow(db, "links", _is_allowed("stored.seq"))
    _shadow(db, "conversations", "false")  # They add up all accounts, for launchers.
    _shadow(db, "attachments", _is_allowed(f"file >> {FILE_SHIFT}"))


def _shadow_words(db: sqlite3.Connection, slice: Slice) -> None:
    for kind, (_, shift) in TEXT_TABLES.items():
        table = slice.table(kind)
        # MATCH takes the hidden column that has the table's name.
        db.execute(
            f"""CREATE TEMP VIEW {table} AS SELECT rowid AS rowid, {table} FROM main.{table} stored
                WHERE {_is_allowed(f"stored.rowid >> {shift}")}"""
        )
        _shadow(db, f"{table}_instances", _is_allowed(f"doc >> {shift}"))
        db.execute(
            f"""CREATE TEMP VIEW {table}_terms AS
                SELECT term, count(DISTINCT doc) AS doc FROM {table}_instances GROUP BY term"""
        )


def _shadow_people(db: sqlite3.Connection, slices: list[Slice]) -> None:
    db.execute("CREATE TEMP TABLE own_addresses (own TEXT)")
    in_slices = [_WITH_ADDRESS.format(text=each.table("message_text")) for each in slices]

    def count(condition: str) -> str:
        return " + ".join(f"(SELECT count(*) {rows} AND {condition})" for rows in in_slices)

    _shadow(
        db,
        "people",
        " OR ".join(f"EXISTS (SELECT 1 {rows} AND ({_IS_FROM} OR {_IS_TO}))" for rows in in_slices),
        messages=f"{count(_IS_FROM)} + {count(_IS_TO)}",
        written_to=f"iif(written_to, {count(f'{_IS_FROM_USER} AND {_IS_TO}')}, 0)",
        written_as=f"iif(written_as, {count(f'sent AND {_IS_FROM}')}, 0)",
    )


def _shadow(db: sqlite3.Connection, table: str, condition: str, **changed: str) -> None:
    """In the condition and the changed columns, the real table is called `stored`."""
    names = [name for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})")]
    columns = ", ".join(f"{changed.get(name, name)} AS {name}" for name in names)
    rows = f"SELECT {columns} FROM main.{table} stored WHERE {condition}"
    db.execute(f"CREATE TEMP VIEW {table} AS {rows}")


def _is_allowed(seq: str) -> str:
    return f"EXISTS (SELECT 1 FROM messages WHERE messages.seq = {seq})"


def _narrowed(db: sqlite3.Connection, state: State, allowed: frozenset[Mailbox]) -> State:
    query = "SELECT count(*), count(*) FILTER (WHERE body = ?) FROM details"
    messages, with_body = db.execute(query, (BodyState.INDEXED,)).fetchone()
    ids = {mailbox.account_id for mailbox in allowed}
    accounts = {id: listed for id, listed in state.addresses_by_owner.items() if id in ids}
    own = _own_addresses(db, state, {each for listed in accounts.values() for each in listed})
    return replace(
        state,
        messages=messages,
        with_body=with_body,
        accounts="\n".join(" ".join([id, *listed]) for id, listed in accounts.items()),
        own_addresses="\n".join(sorted(own)),
        hidden_addresses=frozenset(map(plain_address, state.own)) - set(map(plain_address, own)),
        doubt=_VAGUE_DOUBT if state.doubt else "",
    )


def _own_addresses(db: sqlite3.Connection, state: State, listed: set[str]) -> set[str]:
    """Those of the allowed accounts, and those that sign their Sent mail and are no other's."""
    signers = db.execute("SELECT DISTINCT sender_address FROM details WHERE sent")
    plain = {plain_address(address) for (address,) in signers}
    for addresses in state.addresses_by_owner.values():
        plain -= set(map(plain_address, addresses))
    plain |= set(map(plain_address, listed))
    spellings = [address for address in state.own if plain_address(address) in plain]
    query = """
        SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM people WHERE address = value)
    """
    return listed | {address for (address,) in db.execute(query, (json.dumps(spellings),))}
