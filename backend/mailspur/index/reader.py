"""Opening the index, and looking messages and files up in it."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

from mailspur import settings
from mailspur.errors import MailspurError, NoIndexError, NoSuchMessageError
from mailspur.index import migrations, storage
from mailspur.index.records import File, Mailbox, Message, prominence
from mailspur.index.schema import FIELD_SEPARATOR, FILE_SHIFT, files_of_seq, json_list
from mailspur.index.slices import Slice, read_slices
from mailspur.index.state import State
from mailspur.index.turns import define_turns
from mailspur.model import BodyState, FileState, FlagColor, Person, Role
from mailspur.system import disk, pacing, places

_STEPS_BETWEEN_LOOKS = 20_000  # About a millisecond of SQLite's work.
_MOST_REMEMBERED = 1000  # Results of one function.
_MOST_RECORDS = 5000  # Of one kind.
_SEARCH_AGAIN = "Search again to get a current id."

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record")


@dataclass
class _Connection:
    db: sqlite3.Connection
    stamp: str  # Of the file, when it was opened.
    # What searches have read. It holds until something is written, which changes the version.
    memory: dict[Hashable, dict[Any, Any]] = field(default_factory=dict)
    version: object = None


class _Connections:
    """Those that a resident process keeps between requests."""

    def __init__(self) -> None:
        self.most_idle = 0
        self._idle: list[_Connection] = []
        self._lock = threading.Lock()

    def take(self, path: str, stamp: str) -> _Connection:
        with self._lock:
            while self._idle:
                connection = self._idle.pop()
                if connection.stamp == stamp:
                    return connection
                connection.db.close()
        if not stamp:
            raise no_index()
        storage.require_ours(path)
        db = storage.connect(path)
        define_turns(db)
        return _Connection(db, stamp)

    def give_back(self, connection: _Connection) -> None:
        with self._lock:
            if len(self._idle) < self.most_idle:
                self._idle.append(connection)
                return
        connection.db.close()


_connections = _Connections()
_is_restricted = False


def keep_connections() -> None:
    """For a process that answers many requests: opening the index costs as much as a search."""
    _connections.most_idle = 2


def keep_to_assistants_accounts() -> None:
    """For the rest of this process. The syncs that it starts are others, and index everything."""
    global _is_restricted
    _is_restricted = bool(settings.MCP_ACCOUNTS.text())


def is_restricted() -> bool:
    return _is_restricted


def no_index() -> NoIndexError:
    refresh = settings.how_to(row="Refresh", command="sync")
    return NoIndexError("There is no index yet.", f"{refresh} to build it.")


def remembered(function: Function, most: int = _MOST_REMEMBERED) -> Function:
    """For what depends only on the index and the other arguments. Callers must not change it.

    One keystroke asks much what the one before it did.
    """

    @wraps(function)
    def recall(index: Index, *arguments: Hashable) -> Any:
        known = index.memory_of(function, most)
        if arguments not in known:
            known[arguments] = function(index, *arguments)
        return known[arguments]

    return cast(Function, recall)


class Index:
    """One consistent, read-only view of the index, for use in a `with` statement.

    `cursor`, `rows` and `column` run SQL, and are for the modules of this package alone.
    """

    def __init__(self, *, every_account: bool = False) -> None:
        """`every_account` lifts an assistant's limit to some accounts, for Mailspur's own chores.

        What is then read must not be passed on to the assistant.
        """
        self._is_restricted = _is_restricted and not every_account

    def __enter__(self) -> Index:
        self._cursors: list[sqlite3.Cursor] = []
        self._is_open = False
        self._path = places.reachable_index()
        self._identity = disk.identity(self._path)
        try:
            self._connection = _connections.take(self._path, disk.stamp(self._path))
            self._db = self._connection.db
            self._is_open = True
            self._db.set_progress_handler(pacing.is_abandoned.get(), _STEPS_BETWEEN_LOOKS)
            self._begin()
        except (sqlite3.DatabaseError, MailspurError) as error:
            self.__exit__(None, error, None)
            raise
        return self

    def _begin(self) -> None:
        if migrations.is_outdated(migrations.format_of(self._db)):
            storage.bring_up_to_date(self._path)
        self._db.execute("BEGIN")
        (version,) = self.column("PRAGMA user_version")
        storage.require_known_format(version)
        self._forget_if_changed()
        self.state = self._read_state() if version else State()
        if not self.state.database:
            raise no_index()
        self.slices = self._read_slices()
        if self._is_restricted:
            from mailspur.index.restriction import restrict  # No keystroke needs it.

            self.state = restrict(self._db, self.state, self._read_mailboxes("main"), self.slices)
        visible = self._read_mailboxes("temp" if self._is_restricted else "main")
        self.mailboxes = {mailbox.key: mailbox for mailbox in visible}

    def _forget_if_changed(self) -> None:
        version = self.column("PRAGMA data_version"), self._is_restricted
        if version != self._connection.version:
            self._connection.memory, self._connection.version = {}, version

    def memory_of(self, what: Hashable, most: int) -> dict[Any, Any]:
        """It starts again once it has more than `most` entries."""
        memory = self._connection.memory
        if what not in memory or len(memory[what]) > most:
            memory[what] = {}
        return memory[what]

    @remembered
    def _read_state(self) -> State:
        return State.from_rows(self.rows("SELECT * FROM state"))

    @remembered
    def _read_slices(self) -> list[Slice]:
        return read_slices(self._db)

    @remembered
    def _read_mailboxes(self, schema: str) -> list[Mailbox]:
        query = f"SELECT * FROM {schema}.mailboxes"
        return [
            Mailbox(key, account_id, account, path, name, Role(role), data_folder)
            for key, account_id, account, path, name, role, data_folder in self.rows(query)
        ]

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, sqlite3.DatabaseError):
            self._fail(error)
        elif self._is_open:
            for cursor in self._cursors:
                cursor.close()  # One that was not read to its end would hold the transaction open.
            self._db.set_progress_handler(None, 0)
            self._db.rollback()
            _connections.give_back(self._connection)

    def _fail(self, error: sqlite3.DatabaseError) -> NoReturn:
        try:
            pacing.stop_if_abandoned()
            if self._path != places.index_path():
                raise MailspurError("index_busy", "The index has just been moved.", "Try again.")
            explained = storage.explain_error(error, self._path, self._identity)
        finally:
            if self._is_open:
                self._db.close()
        if explained is error:
            raise error
        raise explained from error

    def cursor(self, query: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        """For reading only as many rows as turn out to be needed."""
        cursor = self._db.execute(query, values)
        self._cursors.append(cursor)
        return cursor

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def column(self, query: str, values: Sequence[object] | dict[str, object] = ()) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]

    @remembered
    def remembered_rows(self, query: str, *values: object) -> list[Any]:
        return self.rows(query, values)

    def records(
        self, query: str, keys: Iterable[int], make: Callable[[Any], Record]
    ) -> dict[int, Record]:
        """What `make` makes of the row that each key has, if any. They are `remembered`.

        The query ends with `IN`, and its first column is the key.
        """
        known, keys = self.memory_of(query, _MOST_RECORDS), list(keys)
        if unknown := [key for key in keys if key not in known]:
            cursor = self._db.cursor()
            cursor.row_factory = sqlite3.Row
            rows = cursor.execute(f"{query} {json_list('?')}", (json.dumps(unknown),)).fetchall()
            known |= dict.fromkeys(unknown) | {row[0]: make(row) for row in rows}
        return {key: known[key] for key in keys if known[key] is not None}

    def messages(self, seqs: Sequence[int]) -> list[Message]:
        """In the order asked for."""
        query = """
            SELECT seq, id, message_id, subject, sender_name, sender_address, recipients,
                filenames, date, unread, flag, sent, body, place
            FROM messages JOIN details USING (seq) WHERE seq IN
        """
        found = self.records(query, seqs, self._message_in)
        return [found[seq] for seq in seqs]

    def _message_in(self, row: sqlite3.Row) -> Message:
        return Message(
            seq=row["seq"],
            id=row["id"],
            message_id=row["message_id"],
            subject=row["subject"],
            sender=Person(row["sender_name"], row["sender_address"]),
            packed_recipients=row["recipients"],
            filenames=row["filenames"].split(FIELD_SEPARATOR) if row["filenames"] else [],
            date=row["date"],
            unread=bool(row["unread"]),
            flag=None if row["flag"] is None else FlagColor.numbered(row["flag"]),
            sent=bool(row["sent"]) and row["sender_address"] in self.state.own,
            body_state=BodyState(row["body"]),
            mailboxes=self.mailboxes_at(row["place"]),
        )

    def message(self, id: str) -> Message:
        query = "SELECT seq FROM details WHERE id = ?"
        seqs = self.column(query, (id.strip().lower(),)) if id.isascii() else []
        if not seqs:
            cause = f"No message has the id “{id}”; it may have been deleted."
            raise NoSuchMessageError(cause, _SEARCH_AGAIN)
        return self.messages(seqs)[0]

    def sent_since(self, date: int) -> list[Message]:
        in_sent = self.column("SELECT seq FROM details WHERE seq >= ? AND sent", (date,))
        return [message for message in self.messages(in_sent) if message.sent]

    def shares_message_id(self, message: Message) -> bool:
        """Whether a different message has the same Message-ID, so that a link could open either."""
        query = """
            SELECT 1 FROM details own JOIN details other USING (id_hash)
            WHERE own.seq = ?1 AND other.seq <> ?1 LIMIT 1
        """
        return bool(self.rows(query, (message.seq,)))

    def files(self, keys: Sequence[int]) -> list[File]:
        """In the order asked for."""
        query = f"""
            SELECT file, part, name, size, state, digest FROM attachments
            WHERE file IN ({listed(keys)})
        """
        messages = dict(zip(keys, self.messages([key >> FILE_SHIFT for key in keys])))
        found = {
            key: File(key, part, name, size, FileState(state), messages[key], digest)
            for key, part, name, size, state, digest in self.rows(query)
        }
        return [found[key] for key in keys]

    def files_of(self, message: Message) -> list[File]:
        """By its id, since its `seq` may have changed after it was looked up."""
        query = f"""SELECT file FROM details CROSS JOIN attachments
            WHERE id = ? AND {files_of_seq("seq")} ORDER BY file"""
        return self.files(self.column(query, (message.id,)))

    def file(self, id: str) -> File:
        for file in self.files_of(self.message(id.partition(File.SEPARATOR)[0])):
            if file.id == id.strip():
                return file
        cause = f"No attachment has the id “{id}”; it may have been deleted."
        raise MailspurError("no_such_attachment", cause, _SEARCH_AGAIN)

    @remembered
    def mailboxes_at(self, place: int) -> list[Mailbox]:
        keys = self.column("SELECT mailbox FROM places WHERE place = ?", (place,))
        return sorted([self.mailboxes[key] for key in keys], key=prominence)

    def copies_in(self, mailbox: Mailbox) -> int:
        return int(self.column("SELECT count(*) FROM copies WHERE mailbox = ?", (mailbox.key,))[0])


def listed(numbers: Iterable[int]) -> str:
    """Our own integers as an SQL list, which unlike bound values has no limit of length."""
    return ",".join(map(str, numbers))
