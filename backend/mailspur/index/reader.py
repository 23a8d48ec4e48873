"""Opening the index, and looking things up in it."""

from __future__ import annotations

from mailspur import lean, settings
from mailspur.errors import MailspurError
from mailspur.index.records import File, Mailbox, Message
from mailspur.index.schema import FILE_SHIFT, FORMAT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

# The mailbox that best says where a message is comes first.
_ROLE_ORDER = {"inbox": 0, "": 1, "sent": 2, "drafts": 3, "archive": 4, "all": 5, "junk": 6, "trash": 7}
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "fts5 file format", "vtable constructor", "decode")


def index_path() -> str:
    return f"{settings.home()}/index.sqlite"


def no_index() -> MailspurError:
    return MailspurError("no_index", "There is no index yet.", "Run `mailspur sync` to build it.")


def require_known_format(version: int) -> None:
    if version > FORMAT:
        raise MailspurError(
            "newer_index",
            f"The index was written by a newer Mailspur (format {version}; this one reads {FORMAT}).",
            f"Update Mailspur{' in ' + settings.launcher() if settings.launcher() else ''}. The index is untouched.",
        )


def explain(error: lean.DatabaseError) -> Exception:
    """What to raise for one of SQLite's errors. Those that are bugs stay as they are."""
    text = str(error)
    if type(error) is lean.DatabaseError or any(sign in text for sign in _SIGNS_OF_DAMAGE):
        return MailspurError(
            "damaged_index", f"The index is damaged ({text}).", "It is being rebuilt from Mail’s files."
        )
    if "no such module" in text:
        return MailspurError(
            "no_fts5", "This Python’s SQLite lacks full-text search.", "Set MAILSPUR_PYTHON to another Python."
        )
    if any(sign in text for sign in ("disk", "unable to open", "readonly", "locked")):
        return MailspurError(
            "disk_error",
            f"The index cannot be used: {text}.",
            f"Free some disk space, and check that {settings.home()} is writable.",
        )
    return error


class Index:
    """One consistent, read-only view of the index, for use in a `with` statement."""

    def __enter__(self) -> Index:
        path = index_path()
        if not lean.stamp(path):
            raise no_index()
        self._connection: lean.Connection | None = None
        try:
            # Apple's SQLite cannot open a WAL database with `mode=ro` while its log is absent.
            self._connection = lean.connect(f"file:{lean.quote(path)}?mode=rw", isolation_level=None, uri=True)
            # Few pages are read twice, and a small cache spares a short-lived process the cost of fresh memory.
            self._connection.executescript("PRAGMA query_only = ON; PRAGMA cache_size = 32; BEGIN")
            version = self.rows("PRAGMA user_version")[0][0]
            require_known_format(version)
            self.state: dict[str, Any] = dict(self.rows("SELECT * FROM state")) if version else {}
            if "database" not in self.state:
                raise no_index()
            self.mailboxes = {row[0]: Mailbox(row) for row in self.rows("SELECT * FROM mailboxes")}
        except (lean.DatabaseError, MailspurError) as error:
            self.__exit__(None, error, None)
            raise
        self._places: dict[int, list[Mailbox]] = {}
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._connection:
            self._connection.close()
        if isinstance(error, lean.DatabaseError):
            explained = explain(error)
            if isinstance(explained, MailspurError) and explained.code == "damaged_index":
                from mailspur.index.freshness import request_repair

                request_repair()
            raise explained

    def cursor(self, query: str, values: Sequence[object] = ()) -> Any:
        assert self._connection
        return self._connection.execute(query, values)

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        rows: list[Any] = self.cursor(query, values).fetchall()
        return rows

    def column(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.cursor(query, values)]

    def messages(self, seqs: list[int]) -> list[Message]:
        """In the order asked for."""
        query = f"SELECT {Message.COLUMNS} FROM messages JOIN details USING (seq) WHERE seq IN ({listed(seqs)})"
        found = {row[0]: Message(row, self.mailboxes_at(row[-1])) for row in self.rows(query)}
        return [found[seq] for seq in seqs]

    def message(self, id: str) -> Message:
        seqs = self.column("SELECT seq FROM details WHERE id = ?", (id.strip().lower(),)) if id.isascii() else []
        if not seqs:
            raise _not_found("message", id)
        return self.messages(seqs)[0]

    def files(self, keys: list[int]) -> list[File]:
        """In the order asked for."""
        rows = {
            row[0]: row for row in self.rows(f"SELECT {File.COLUMNS} FROM attachments WHERE file IN ({listed(keys)})")
        }
        messages = self.messages([key >> FILE_SHIFT for key in keys])
        return [File(rows[key], message) for key, message in zip(keys, messages)]

    def files_of(self, message: Message) -> list[File]:
        return self.files(file_keys(message))

    def file(self, id: str) -> File:
        for file in self.files_of(self.message(id.partition(File.SEPARATOR)[0])):
            if file.id == id.strip():
                return file
        raise _not_found("attachment", id)

    def mailboxes_at(self, place: int) -> list[Mailbox]:
        if place not in self._places:
            keys = self.column("SELECT mailbox FROM places WHERE place = ?", (place,))
            self._places[place] = sorted([self.mailboxes[key] for key in keys], key=prominence)
        return self._places[place]

    def own_addresses(self) -> list[str]:
        """Those of the accounts, and any that has sent the mail in a Sent mailbox."""
        senders = self.column("SELECT address FROM people WHERE written_as")
        return sorted({*self.state["own_addresses"].split(), *senders})


def _not_found(what: str, id: str) -> MailspurError:
    message = f"No {what} has the id “{id}”; it may have been deleted."
    return MailspurError(f"no_such_{what}", message, "Search again to get a current id.")


def file_keys(message: Message) -> list[int]:
    return [(message.seq << FILE_SHIFT) + position for position in range(len(message.filenames))]


def prominence(mailbox: Mailbox) -> tuple[int, str, str]:
    return _ROLE_ORDER[mailbox.role], mailbox.account, mailbox.name


def listed(numbers: list[int]) -> str:
    """Our own integers as an SQL list, which unlike bound values has no limit of length."""
    return ",".join(map(str, numbers))
