"""Mail's store as a whole: its database and its files, read together as copies of messages."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from mailspur.applemail import access, envelope, layout
from mailspur.applemail.accounts import read_accounts
from mailspur.applemail.database import ForeignDatabase
from mailspur.applemail.mailboxes import DISCARDED_ROLES, Mailbox, read_mailboxes
from mailspur.display import one_line
from mailspur.lean import stamp
from mailspur.people import Person

EARLIEST_DATE = 473_385_600  # 1985. Anything older is an unset clock.
_TIMESTAMP_RESOLUTION = 0.02
_FLAG_COLOR_SHIFT = 39


class Copy(NamedTuple):
    """One stored copy of a message: a row of Mail's database and, if it was downloaded, its file."""

    row: int
    id: str
    id_hash: int
    message_id: str
    mailboxes: tuple[Mailbox, ...]  # The folder that holds the file, then its Gmail labels.
    subject: str
    sender: Person
    to: tuple[Person, ...]
    cc: tuple[Person, ...]
    bcc: tuple[Person, ...]
    attachments: tuple[tuple[str, str], ...]  # Part number and name.
    date: int
    size: int
    unread: bool
    flag: int | None  # A colour's number.
    bulk: bool
    conversation: int
    file: str
    stamps: tuple[str, ...]

    @property
    def discarded(self) -> bool:
        return any(mailbox.role in DISCARDED_ROLES for mailbox in self.mailboxes)

    def signature(self) -> int:
        """Changes when anything about the copy does."""
        return digest(self)


def digest(value: object, text: str = "") -> int:
    """A 64-bit digest of plain data and any long text, to tell later whether they have changed."""
    hashed = blake2b(f"{value!r}{text}".encode(), digest_size=8)
    return int.from_bytes(hashed.digest(), "big", signed=True)


def changed_at(path: str, seen_at: float) -> float | None:
    """When a file or folder last changed, to remember it as it was at `seen_at`. None if it is absent."""
    try:
        changed = os.stat(path).st_ctime
    except (FileNotFoundError, NotADirectoryError):
        return None
    # A change at that very moment or since may have been missed: answer what will never match again.
    return -seen_at if seen_at - _TIMESTAMP_RESOLUTION < changed <= time.time() else changed


class Store:
    def __init__(self, root: str) -> None:
        try:
            self.root = root
            self.folder = layout.live_folder(Path(root).absolute())
            self.database = ForeignDatabase(self.folder / access.DATABASE)
            # Taken before any read, so that a change made during one is seen as a change.
            self.fingerprint = access.fingerprint(root, str(self.database.path))
            with self.database.snapshot() as connection:
                self.envelope = envelope.Envelope(connection)
                query = "SELECT ROWID, CAST(url AS TEXT) FROM mailboxes"
                self.urls = {} if self.envelope.missing else dict(connection.execute(query))
            self.accounts = read_accounts(Path(root))
            self.mailboxes = read_mailboxes(self.folder, self.urls, self.accounts)
        except OSError as error:
            raise access.explain(error) from error

    def close(self) -> None:
        self.database.close()

    def require_access(self) -> None:
        self.close()  # The probe opens and closes the file, which would drop SQLite's locks on it.
        access.require(self.root, str(self.database.path))

    def own_addresses(self) -> set[str]:
        in_use = {mailbox.account_id for mailbox in self.mailboxes.values()} & self.accounts.keys()
        return {address for uuid in in_use for address in self.accounts[uuid].addresses}

    def newest_rows(self, limit: int) -> list[int]:
        with self.database.snapshot() as connection:
            return envelope.newest(connection, limit)

    def copies(self, rows: list[int]) -> list[Copy]:
        with self.database.snapshot() as connection:
            return self._with_files(self.envelope.rows(connection, envelope.among(rows)))

    def blocks(self, known: dict[int, int]) -> Iterator[tuple[int, int, list[Copy] | None]]:
        """Each block of rows with its fingerprint and, unless that is the `known` one, its copies."""
        with self.database.snapshot() as connection:
            numbers = envelope.blocks(connection)
        mailboxes = digest(self.mailboxes)
        for number in numbers:
            with self.database.snapshot() as connection:
                holders, summary = self.envelope.summarize(connection, number)
                folders = [
                    changed_at(f"{layout.block_folder(mailbox.data_folder, number)}/{name}", time.time())
                    for mailbox in map(self.mailboxes.get, holders)
                    if mailbox and mailbox.data_folder
                    for name in ("Messages", "Attachments")
                ]
                fingerprint = digest((mailboxes, summary, folders))
                copies = None
                if fingerprint != known.get(number):
                    copies = self._with_files(self.envelope.rows(connection, envelope.in_block(number)))
            yield number, fingerprint, copies

    def _with_files(self, rows: envelope.Rows) -> list[Copy]:
        return [self._copy(row, rows) for row in rows.messages if row.mailbox in self.mailboxes]

    def _copy(self, row: envelope.Row, rows: envelope.Rows) -> Copy:
        labels = {self.mailboxes.get(label) for (label,) in rows.labels[row.row] if label != row.mailbox}
        recipients: tuple[list[Person], ...] = ([], [], [])
        for kind, name, address in rows.recipients[row.row]:
            recipients[kind if kind in (1, 2) else 0].append(_person(name, address))
        subject = one_line(row.subject)
        sender = _person(row.sender_name, row.sender_address)
        file, stamps = _find_file(self.mailboxes[row.mailbox].data_folder, row.row)
        return Copy(
            row=row.row,
            id=_identity(row, sender, subject),
            id_hash=row.id_hash,
            message_id=one_line(row.message_id).removeprefix("<").removesuffix(">"),
            mailboxes=(self.mailboxes[row.mailbox], *sorted(filter(None, labels))),
            subject=subject,
            sender=sender,
            to=tuple(recipients[0]),
            cc=tuple(recipients[1]),
            bcc=tuple(recipients[2]),
            attachments=tuple([(part, one_line(name)) for part, name in rows.attachments[row.row]]),
            date=_date(row),
            size=row.size,
            unread=not row.read,
            flag=(row.flags >> _FLAG_COLOR_SHIFT & 7) if row.flagged else None,
            bulk=bool(row.bulk),
            conversation=row.conversation,
            file=file,
            stamps=stamps,
        )


def _find_file(data_folder: str, row: int) -> tuple[str, tuple[str, ...]]:
    """A row's file, if it was downloaded, and stamps that change with it and with what lies beside it."""
    stem = layout.message_stem(data_folder, row)
    for suffix in layout.MESSAGE_SUFFIXES if data_folder else ():
        try:
            status = os.stat(stem + suffix)
        except FileNotFoundError:
            continue
        beside = stamp(layout.attachments_folder(stem)) if suffix == layout.PARTIAL else ""
        return stem + suffix, (f"{status.st_size}:{status.st_mtime_ns}", beside)
    return "", ()


@lru_cache(maxsize=20_000)
def _person(name: str, address: str) -> Person:
    return Person((one_line(name), one_line(address).lower()))


def _identity(row: envelope.Row, sender: Person, subject: str) -> str:
    """An id made of fields that survive a move, a late download and a renumbering."""
    # With no Message-ID, two alerts sent in the same second can be told apart only by their size.
    fields = f"{row.id_hash or f'size {row.size}'}\n{sender.address}\n{row.date_sent}\n{subject}"
    return blake2b(fields.encode(), digest_size=8).hexdigest()


def _date(row: envelope.Row) -> int:
    """The earlier plausible date: a migration resets `date_received`, and senders' clocks run ahead."""
    return min([date for date in (row.date_sent, row.date_received) if date >= EARLIEST_DATE], default=0)
