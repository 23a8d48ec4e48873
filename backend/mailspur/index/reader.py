"""Opening the index, and looking messages and files up in it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from mailspur import settings
from mailspur.errors import MailspurError, NoIndexError, NoSuchMessageError
from mailspur.index import damage, migrations
from mailspur.index.connections import Connections
from mailspur.index.records import File, Mailbox, Message
from mailspur.index.schema import FILE_SHIFT, FORMAT
from mailspur.index.state import State
from mailspur.model import Role
from mailspur.system import cancellation, disk, places

_ROLE_ORDER = {role: position for position, role in enumerate(Role)}
_STEPS_BETWEEN_LOOKS = 20_000  # About a millisecond of SQLite's work.
_SEARCH_AGAIN = "Search again to get a current id."

_connections = Connections()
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


def require_known_format(version: int) -> None:
    if version > FORMAT:
        where = f" in {settings.launcher()}" if settings.launcher() else ""
        raise MailspurError(
            "newer_index",
            f"The index was written by a newer Mailspur (format {version}; this one reads "
            f"{FORMAT}).",
            f"Update Mailspur{where}. The index is untouched.",
        )


class Index:
    """One consistent, read-only view of the index, for use in a `with` statement.

    `cursor`, `rows` and `column` run SQL, and are for the modules of this package alone.
    """

    def __init__(self, *, every_account: bool = False) -> None:
        """`every_account` lifts an assistant's limit to some accounts, for Mailspur's own upkeep.

        What is then read must not be passed on to the assistant.
        """
        self._is_restricted = _is_restricted and not every_account

    def __enter__(self) -> Index:
        self._cursors: list[sqlite3.Cursor] = []
        self._places: dict[int, list[Mailbox]] = {}
        self._lease = None
        self._path = places.reachable_index()
        self._identity = disk.identity(self._path)
        try:
            self._lease = _connections.take(self._path)
            if not self._lease:
                raise no_index()
            self._db = self._lease.db
            self._db.set_progress_handler(cancellation.is_abandoned.get(), _STEPS_BETWEEN_LOOKS)
            self._begin()
        except (sqlite3.DatabaseError, MailspurError) as error:
            self.__exit__(None, error, None)
            raise
        return self

    def _begin(self) -> None:
        if migrations.is_outdated(migrations.format_of(self._db)):
            migrations.bring_up_to_date(self._path)
        self._db.execute("BEGIN")
        (version,) = self.column("PRAGMA user_version")
        require_known_format(version)
        self.state = State.from_rows(self.rows("SELECT * FROM state")) if version else State()
        if not self.state.database:
            raise no_index()
        if self._is_restricted:
            from mailspur.index.restriction import restrict  # No keystroke needs it.

            self.state = restrict(self._db, self.state, self._read_mailboxes())
        self.mailboxes = {mailbox.key: mailbox for mailbox in self._read_mailboxes()}

    def _read_mailboxes(self) -> list[Mailbox]:
        rows = self.records(f"SELECT {Mailbox.COLUMNS} FROM mailboxes")
        return [Mailbox.from_row(row) for row in rows]

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, sqlite3.DatabaseError):
            self._fail(error)
        elif self._lease:
            for cursor in self._cursors:
                cursor.close()  # One that was not read to its end would hold the transaction open.
            self._db.set_progress_handler(None, 0)
            self._db.rollback()
            _connections.give_back(self._lease)

    def _fail(self, error: sqlite3.DatabaseError) -> NoReturn:
        try:
            cancellation.stop_if_abandoned()
            if self._path != places.index_path():
                raise MailspurError("index_busy", "The index has just been moved.", "Try again.")
            explained = damage.explain(error, self._path, self._identity)
        finally:
            if self._lease:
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

    def records(self, query: str) -> list[sqlite3.Row]:
        """Rows whose values are reached by the names of their columns."""
        cursor = self._db.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(query).fetchall()

    def messages(self, seqs: Sequence[int]) -> list[Message]:
        """In the order asked for."""
        query = f"""
            SELECT {Message.COLUMNS}, place FROM messages JOIN details USING (seq)
            WHERE seq IN ({listed(seqs)})
        """
        found = {
            row["seq"]: Message.from_row(row, self.mailboxes_at(row["place"]), self.state.own)
            for row in self.records(query)
        }
        return [found[seq] for seq in seqs]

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
        query = f"SELECT {File.COLUMNS} FROM attachments WHERE file IN ({listed(keys)})"
        rows = {row["file"]: row for row in self.records(query)}
        messages = self.messages([key >> FILE_SHIFT for key in keys])
        return [File.from_row(rows[key], message) for key, message in zip(keys, messages)]

    def files_of(self, message: Message) -> list[File]:
        return self.files(file_keys(message))

    def file(self, id: str) -> File:
        for file in self.files_of(self.message(id.partition(File.SEPARATOR)[0])):
            if file.id == id.strip():
                return file
        cause = f"No attachment has the id “{id}”; it may have been deleted."
        raise MailspurError("no_such_attachment", cause, _SEARCH_AGAIN)

    def mailboxes_at(self, place: int) -> list[Mailbox]:
        if place not in self._places:
            keys = self.column("SELECT mailbox FROM places WHERE place = ?", (place,))
            self._places[place] = sorted([self.mailboxes[key] for key in keys], key=prominence)
        return self._places[place]

    def copies_in(self, mailbox: Mailbox) -> int:
        return int(self.column("SELECT count(*) FROM copies WHERE mailbox = ?", (mailbox.key,))[0])


def file_keys(message: Message) -> range:
    first = message.seq << FILE_SHIFT
    return range(first, first + len(message.filenames))


def prominence(mailbox: Mailbox) -> tuple[int, str, str]:
    """Sorts first the mailbox that best says where a message is."""
    return _ROLE_ORDER[mailbox.role], mailbox.account, mailbox.name


def listed(numbers: Iterable[int]) -> str:
    """Our own integers as an SQL list, which unlike bound values has no limit of length."""
    return ",".join(map(str, numbers))
