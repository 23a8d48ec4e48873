"""Mail's store as a whole: its database and its files, read together as copies of messages."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from mailspur.applemail import access, envelope, layout
from mailspur.applemail.envelope import EnvelopeRow, EnvelopeRows
from mailspur.applemail.mailboxes import StoreMailbox, read_accounts, read_mailboxes
from mailspur.model import Person
from mailspur.system.hashes import digest
from mailspur.text.display import one_line

EARLIEST_DATE = 473_385_600  # 1985. Anything older is an unset clock.
_LATEST_DATE = 7_258_118_400  # 2200.
ID_LENGTH = 16
_TIMESTAMP_RESOLUTION = 0.02
_FLAG_COLOR_SHIFT = 39
_FLAG_COLOR_MASK = 0b111
_CC, _BCC = 1, 2  # Values of `recipients.type`.
_LARGEST_CHECKSUMMED = 1_000_000


@dataclass
class Outline:
    """What comparing a copy with the index takes.

    A scan makes one for every row, and keeps many. Whole copies would take a tenth more time and
    nearly twice the memory. The digests tell a sync how much work a copy needs.
    """

    row: int
    id: str
    date: int
    mailboxes: tuple[StoreMailbox, ...]  # The folder that holds the file, then its Gmail labels.
    mailboxes_digest: int
    unread: bool
    flag: int | None  # A colour's number.
    listing: int  # A digest of all else that Mail's database says of it.
    file: str
    file_stamp: str  # Changes when the file is written, and not when it is renamed.
    parts_stamp: str  # The same for the parts that are kept beside a partial file.

    @property
    def discarded(self) -> bool:
        return any(mailbox.role.is_discarded for mailbox in self.mailboxes)

    def signature(self) -> int:
        """Changes when anything about the copy does."""
        place = f"{self.row} {self.mailboxes_digest} {self.unread} {self.flag}"
        return digest(f"{place} {self.listing} {self.file_stamp} {self.parts_stamp}")

    def source(self) -> int:
        """Changes when the text may have, but not with a row number, a mailbox or a flag."""
        return digest(f"{self.listing} {self.file_stamp} {self.parts_stamp}")

    def read_checksum(self) -> int | None:
        """Like `source`, but it also outlasts a rewriting of the file that keeps the message.

        Mail rewrites files just to change the flags in the property list at their end.
        None for a file that is missing, large or irregular.
        """
        try:
            with open(self.file, "rb") as file:
                count = file.readline(_LARGEST_CHECKSUMMED)
                length = int(count)
                if not 0 <= length <= _LARGEST_CHECKSUMMED:
                    return None
                message = file.read(length)
                if file.read(len(layout.TRAILER)) != layout.TRAILER:
                    return None
        except (OSError, ValueError):
            return None
        kind = f"{self.file.endswith(layout.PARTIAL)} {self.parts_stamp}"
        return digest(f"{self.listing} {kind} {count!r} {zlib.crc32(message)}")


@dataclass
class Copy(Outline):
    """One copy of a message: a row of Mail's database and, if it was downloaded, its file."""

    id_hash: int
    message_id: str
    subject: str
    sender: Person
    to: tuple[Person, ...]
    cc: tuple[Person, ...]
    bcc: tuple[Person, ...]
    attachments: list[tuple[str, str]]  # The part and name of each, downloaded or not.
    received: int
    size: int
    from_a_list: bool
    automated: bool
    conversation: int
    checksum: int | None = None  # What `read_checksum` gave before the file was parsed.


class FileLocation(NamedTuple):
    """Where a message's file is, or would be."""

    data_folder: str
    row: int

    def has_file(self) -> bool:
        file, _, _ = layout.find_file(self.data_folder, self.row)
        return bool(file)


@dataclass(frozen=True)
class Block:
    """A range of rows, which a sync compares with the index as one."""

    number: int
    fingerprint: int
    copies: list[Outline] | None  # Not read if the fingerprint was already known.


def changed_at(path: str, seen_at: float) -> float | None:
    """When a path last changed, to remember it as it was at `seen_at`. None if absent."""
    try:
        changed = os.stat(path).st_ctime
    except PermissionError:
        raise
    except OSError:
        return None
    # A change at that very moment or since may have been missed. No file has a negative time, so
    # remembering one makes the next sync look again.
    if seen_at - _TIMESTAMP_RESOLUTION < changed <= time.time():
        return -seen_at
    return changed


class Store:
    def __init__(self, root: str) -> None:
        self.root = root
        self._labelled: dict[tuple[int, ...], tuple[tuple[StoreMailbox, ...], int]] = {}
        try:
            self.folder = layout.live_folder(Path(root).absolute())
            self.database = access.ForeignDatabase(self.folder / access.DATABASE)
            # Taken before any read, so that a change made during one is seen as a change.
            self.fingerprint = access.fingerprint(root, str(self.database.path))
            with self.database.snapshot() as connection:
                self.envelope = envelope.Envelope(connection)
                query = "SELECT ROWID, CAST(coalesce(url, '') AS TEXT) FROM mailboxes"
                self.urls = dict(connection.execute(query)) if self.envelope.is_readable else {}
            self.accounts = read_accounts(Path(root))
            self.mailboxes = read_mailboxes(self.folder, self.urls, self.accounts)
        except OSError as error:
            raise access.explain(error) from error

    def __enter__(self) -> Store:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.database.close()
        # Disk access can be withdrawn between any two reads.
        if isinstance(error, PermissionError) and str(error.filename).startswith(str(self.folder)):
            raise access.explain(error) from error

    def require_access(self) -> None:
        # The probe opens and closes the file, which would drop SQLite's locks on it.
        self.database.close()
        access.require(self.root, str(self.database.path))

    def addresses_by_account(self) -> dict[str, tuple[str, ...]]:
        in_use = {mailbox.account_id for mailbox in self.mailboxes.values()} & self.accounts.keys()
        return {uuid: self.accounts[uuid].addresses for uuid in in_use}

    def newest_rows(self, limit: int) -> list[int]:
        with self.database.snapshot() as connection:
            return self.envelope.newest(connection, limit)

    def abandoned(self, locations: list[FileLocation]) -> list[FileLocation]:
        """Those that still hold a message's file, though Mail's database lists none there."""
        with self.database.snapshot() as connection:
            holders = envelope.holders(connection, [location.row for location in locations])
        listed = {
            FileLocation(self.mailboxes[box].data_folder, row)
            for row, box in holders.items()
            if box in self.mailboxes
        }
        return [each for each in locations if each not in listed and each.has_file()]

    def copies(self, rows: list[int]) -> list[Copy]:
        """In the order of their rows."""
        with self.database.snapshot() as connection:
            found = self.envelope.rows(connection, envelope.among(rows))
        return [self._copy(row, found) for row in found.messages if row.mailbox in self.mailboxes]

    def outlines(self, rows: Iterable[int]) -> Iterator[Outline]:
        """In the order of their rows."""
        in_order = sorted(set(rows))
        for start in range(0, len(in_order), layout.ROWS_PER_BLOCK):
            which = envelope.among(in_order[start : start + layout.ROWS_PER_BLOCK])
            with self.database.snapshot() as connection:
                found = self.envelope.rows(connection, which)
            yield from self._outlines(found)

    def blocks(self, known: dict[int, int]) -> Iterator[Block]:
        """Those that have rows, in order. `known` has the fingerprints of an earlier look."""
        with self.database.snapshot() as connection:
            numbers = envelope.blocks(connection)
        mailboxes = digest(self.mailboxes)
        for number in numbers:
            with self.database.snapshot() as connection:
                holders, summary = self.envelope.summarize(connection, number)
                fingerprint = digest((mailboxes, summary, self._folder_times(holders, number)))
                rows = None
                if fingerprint != known.get(number):
                    rows = self.envelope.rows(connection, envelope.in_block(number))
            yield Block(number, fingerprint, self._outlines(rows) if rows else None)

    def _folder_times(self, mailbox_rows: list[int], block: int) -> list[float | None]:
        """When the folders that hold a block's files last changed, as a download makes them do."""
        return [
            changed_at(f"{layout.block_folder(mailbox.data_folder, block)}/{name}", time.time())
            for mailbox in map(self.mailboxes.get, mailbox_rows)
            if mailbox and mailbox.data_folder
            for name in ("Messages", "Attachments")
        ]

    def _outlines(self, rows: EnvelopeRows) -> list[Outline]:
        return [self._outline(row, rows) for row in rows.messages if row.mailbox in self.mailboxes]

    def _outline(self, row: EnvelopeRow, rows: EnvelopeRows) -> Outline:
        mailboxes, mailboxes_digest = self._with_labels(row.mailbox, rows.labels.get(row.row, []))
        file, file_stamp, parts_stamp = layout.find_file(mailboxes[0].data_folder, row.row)
        listing = row.listing(), rows.recipients.get(row.row), rows.attachments.get(row.row)
        return Outline(
            row=row.row,
            id=_identity(row),
            date=_date(row),
            mailboxes=mailboxes,
            mailboxes_digest=mailboxes_digest,
            unread=not row.read,
            flag=(row.flags >> _FLAG_COLOR_SHIFT & _FLAG_COLOR_MASK) if row.flagged else None,
            listing=digest(listing),
            file=file,
            file_stamp=file_stamp,
            parts_stamp=parts_stamp,
        )

    def _with_labels(self, folder: int, labels: list[int]) -> tuple[tuple[StoreMailbox, ...], int]:
        """A folder followed by its labels, and their digest. Many copies share the same."""
        key = (folder, *labels)
        if key not in self._labelled:
            known = {self.mailboxes.get(label) for label in labels if label != folder}
            mailboxes = (self.mailboxes[folder], *sorted(filter(None, known)))
            self._labelled[key] = mailboxes, digest(mailboxes)
        return self._labelled[key]

    def _copy(self, row: EnvelopeRow, rows: EnvelopeRows) -> Copy:
        to, cc, bcc = [], [], []
        for field, name, address in rows.recipients.get(row.row, []):
            if field == _CC:
                cc.append(_person(name, address))
            elif field == _BCC:
                bcc.append(_person(name, address))
            else:
                to.append(_person(name, address))
        attachments = [(part, one_line(name)) for part, name in rows.attachments.get(row.row, [])]
        return Copy(
            **vars(self._outline(row, rows)),
            id_hash=row.id_hash,
            message_id=one_line(row.message_id).removeprefix("<").removesuffix(">"),
            subject=one_line(row.subject),
            sender=_person(row.sender_name, row.sender_address),
            to=tuple(to),
            cc=tuple(cc),
            bcc=tuple(bcc),
            attachments=attachments,
            received=row.date_received,
            size=row.size,
            from_a_list=bool(row.from_a_list),
            automated=bool(row.automated),
            conversation=row.conversation,
        )


@lru_cache(maxsize=20_000)
def _person(name: str, address: str) -> Person:
    return Person(one_line(name), one_line(address).lower())


def _identity(row: EnvelopeRow) -> str:
    """An id made of fields that survive a move, a late download and a renumbering."""
    # With no Message-ID, the database tells two alerts sent in the same second apart only by their
    # size.
    mark = row.id_hash or f"size {row.size}"
    sender = _person(row.sender_name, row.sender_address)
    fields = f"{mark}\n{sender.address}\n{row.date_sent}\n{one_line(row.subject)}"
    return blake2b(fields.encode(), digest_size=ID_LENGTH // 2).hexdigest()


def _date(row: EnvelopeRow) -> int:
    """The earlier plausible date: a migration resets `date_received`, and clocks run ahead."""
    for date in sorted((row.date_sent, row.date_received)):
        if EARLIEST_DATE <= date < _LATEST_DATE:
            return date
    return 0
