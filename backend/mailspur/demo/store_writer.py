"""Made-up messages, written into a store the way Mail lays it out.

It shares no code with the reader, so that it can test it.
"""

from __future__ import annotations

import hashlib
import mimetypes
import plistlib
import re
import sqlite3
import unicodedata
import uuid
from contextlib import closing
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import default
from email.utils import formatdate, parseaddr
from pathlib import Path
from urllib.parse import quote

STORE_UUID = "5B1C7A52-0D0E-4F6B-9E43-7C1D2A9F8E10"
_ROLE_BITS = {
    "all": 0x400,
    "archive": 0x800,
    "drafts": 0x1000,
    "junk": 0x4000,
    "sent": 0x8000,
    "trash": 0x10000,
}
# Bits of `messages.flags`.
_USUAL_FLAGS = 1 << 33  # Of unknown meaning, and nearly always set.
_READ = 1
_FLAGGED = 1 << 4
_FLAG_COLOR_SHIFT = 39

_PREFIX = re.compile(r"(?:(?:Re|Fwd|Tr): )*")
_TRAILER = plistlib.dumps({"flags": _USUAL_FLAGS})
_RECOUNT = """
    UPDATE mailboxes SET total_count = CASE WHEN source IS NULL
        THEN (SELECT count(*) FROM messages WHERE mailbox = mailboxes.ROWID)
        ELSE (SELECT count(*) FROM labels WHERE mailbox_id = mailboxes.ROWID) END
"""


@dataclass
class Mail:
    subject: str
    sender: str
    to: list[str]
    date: int
    body: str = ""
    html: str = ""
    cc: list[str] = field(default_factory=list)
    bcc: list[str] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)
    message_id: str = field(default_factory=lambda: f"{uuid.uuid4()}@mail.example")
    references: list[str] = field(default_factory=list)
    bulk: bool = False
    raw: bytes | None = None  # The file's content, when it should not be made from the fields.

    def to_bytes(self, *, empty_attachments: bool = False) -> bytes:
        if self.raw is not None:
            return self.raw
        message = EmailMessage(default.clone(cte_type="7bit"))
        headers = {
            "From": self.sender,
            "To": ", ".join(self.to),
            "Cc": ", ".join(self.cc),
            "Subject": self.subject,
            "Date": formatdate(self.date),
            "Message-ID": self.message_id and f"<{self.message_id}>",
            "References": " ".join(f"<{reference}>" for reference in self.references),
        }
        for name, value in headers.items():
            if value:
                message[name] = value
        if self.html and not self.body:
            message.set_content(self.html, "html")
        else:
            message.set_content(self.body)
        if self.html and self.body:
            message.add_alternative(self.html, "html")
        for name, data in self.files:
            _attach(message, name, data, emptied=empty_attachments)
        return message.as_bytes(policy=message.policy.clone(max_line_length=998))


@dataclass(frozen=True)
class Account:
    uuid: str
    scheme: str


@dataclass(frozen=True)
class Box:
    row: int
    data: Path
    backing: Box | None  # For a Gmail label, the folder that holds its messages.


class StoreWriter:
    """A store under `library`, new or existing. Changes reach a reader at `commit`."""

    def __init__(self, library: Path) -> None:
        self.root = library / "Mail"
        self.folder = self.root / "V10"
        self.database = self.folder / "MailData/Envelope Index"
        self._accounts = library / "Accounts/Accounts4.sqlite"
        is_new = not self.database.exists()
        self.database.parent.mkdir(parents=True, exist_ok=True)
        self.db = sqlite3.connect(self.database)
        self.db.execute("PRAGMA synchronous = OFF")
        if is_new:
            self.db.executescript(Path(__file__).with_name("envelope.sql").read_text())
            info = {
                "LastUsedVersionDirectoryName": "V10",
                "VersionDirectoryIdentifiers": {"V10": STORE_UUID},
            }
            (self.root / "PersistenceInfo.plist").write_bytes(plistlib.dumps(info))

    def commit(self) -> None:
        self.db.execute(_RECOUNT)
        self.db.commit()

    def close(self) -> None:
        self.commit()
        self.db.close()

    def add_account(self, name: str, login: str = "", scheme: str = "imap") -> Account:
        """As for Google and iCloud, the name and login are on a parent row."""
        account = Account(str(uuid.uuid5(uuid.NAMESPACE_DNS, name + login)).upper(), scheme)
        (self.folder / account.uuid).mkdir()
        self._accounts.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(self._accounts)) as db, db:
            columns = (
                "Z_PK INTEGER PRIMARY KEY, ZIDENTIFIER, ZACCOUNTDESCRIPTION, ZUSERNAME, "
                "ZPARENTACCOUNT"
            )
            db.execute("PRAGMA synchronous = OFF")
            db.execute(f"CREATE TABLE IF NOT EXISTS ZACCOUNT ({columns})")
            insert = "INSERT INTO ZACCOUNT VALUES (NULL, ?, ?, ?, ?)"
            parent = db.execute(insert, (f"parent of {account.uuid}", name, login, None)).lastrowid
            db.execute(insert, (account.uuid, None, None, parent))
        return account

    def add_mailbox(
        self, account: Account, path: str, role: str = "", backing: Box | None = None
    ) -> Box:
        """A `role` is advertised as an IMAP server would."""
        path = unicodedata.normalize("NFD", path)
        url = f"{account.scheme}://{account.uuid}/{quote(path, safe='/()')}"
        row = self._insert("mailboxes", url=url, source=backing and backing.row)
        folder = self.folder.joinpath(account.uuid, *(f"{piece}.mbox" for piece in path.split("/")))
        folder.mkdir(parents=True, exist_ok=True)
        if role:
            self._advertise(account, path, role)
        return Box(row, folder / STORE_UUID / "Data", backing)

    def add(
        self,
        mail: Mail,
        *boxes: Box,
        read: bool = True,
        flag: int | None = None,
        file: str = "whole",
    ) -> int:
        """One stored copy, in a folder or under Gmail labels. See `write_file` for `file`."""
        folder = boxes[0].backing or boxes[0]
        prefix = _PREFIX.match(mail.subject)
        assert prefix
        id_hash = _hash(mail.message_id)
        row = self._insert(
            "messages",
            message_id=id_hash,
            global_message_id=self._global_row(id_hash, mail.message_id),
            sender=self._address(mail.sender) if mail.sender else None,
            subject_prefix=prefix[0] or None,
            subject=self._intern("subjects", subject=mail.subject[prefix.end() :]),
            date_sent=mail.date,
            date_received=mail.date + 5,
            mailbox=folder.row,
            flags=_flags(read, flag),
            read=read,
            flagged=flag is not None,
            size=_size(mail),
            conversation_id=_hash([*mail.references, mail.message_id][0]) % 2**31,
            unsubscribe_type=int(mail.bulk),
        )
        for kind, people in enumerate((mail.to, mail.cc, mail.bcc)):
            for position, person in enumerate(people):
                self._insert(
                    "recipients",
                    message=row,
                    address=self._address(person),
                    type=kind,
                    position=position,
                )
        for part, (name, _) in enumerate(mail.files, start=2):
            self._insert("attachments", message=row, attachment_id=str(part), name=name)
        for label in boxes:
            if label.backing:
                self._insert("labels", message_id=row, mailbox_id=label.row)
        self.write_file(mail, folder, row, file)
        return row

    def write_file(self, mail: Mail, folder: Box, row: int, file: str = "whole") -> Path:
        """`file` is whole, partial (attachments beside it), hollow (not downloaded) or none."""
        thousands = str(row // 1000) if row >= 1000 else ""
        shelf = folder.data.joinpath(*reversed(thousands))  # A folder for each digit.
        suffix = ".emlx" if file == "whole" else ".partial.emlx"
        path = shelf / "Messages" / f"{row}{suffix}"
        if file != "none":
            data = mail.to_bytes(empty_attachments=file != "whole")
            _write(path, b"%-10d\n%s%s" % (len(data), data, _TRAILER))
        if file == "partial":
            for part, (name, data) in enumerate(mail.files, start=2):
                _write(shelf / "Attachments" / str(row) / str(part) / name.replace("/", ":"), data)
        return path

    def _advertise(self, account: Account, path: str, role: str) -> None:
        cache = self.folder / account.uuid / ".mboxCache.plist"
        tree = plistlib.loads(cache.read_bytes())["mboxes"] if cache.exists() else {}
        node = {"IMAPMailboxChildren": tree}
        for piece in path.split("/"):
            node = node.setdefault("IMAPMailboxChildren", {}).setdefault(piece, {})
        node["IMAPMailboxAttributes"] = _ROLE_BITS[role] | 0x40
        cache.write_bytes(plistlib.dumps({"mboxes": tree}))

    def _global_row(self, id_hash: int, message_id: str) -> int:
        row = self._intern("message_global_data", message_id=id_hash)
        header = f"<{message_id}>" if message_id else None
        self.db.execute(
            "UPDATE message_global_data SET message_id_header = ? WHERE ROWID = ?", (header, row)
        )
        return row

    def _address(self, person: str) -> int:
        name, address = parseaddr(person)
        return self._intern("addresses", address=address, comment=name)

    def _intern(self, table: str, **values: object) -> int:
        condition = " AND ".join(f"{name} = :{name}" for name in values)
        query = f"SELECT ROWID FROM {table} WHERE {condition}"
        found = self.db.execute(query, values).fetchone()
        return int(found[0]) if found else self._insert(table, **values)

    def _insert(self, table: str, **values: object) -> int:
        query = f"INSERT INTO {table} ({', '.join(values)}) VALUES (:{', :'.join(values)})"
        return self.db.execute(query, values).lastrowid or 0


def _attach(message: EmailMessage, name: str, data: bytes, *, emptied: bool) -> None:
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    main_type, subtype = media_type.split("/")
    if main_type == "message":  # `email` would take it for a part, and not for a file's bytes.
        main_type = "application"
    headers = []
    if emptied:
        headers.append(f"X-Apple-Content-Length: {_encoded_size(data)}")
        data = b""
    message.add_attachment(data, main_type, subtype, filename=name, headers=headers)


def _encoded_size(data: bytes) -> int:
    """In base64, with its line breaks."""
    return len(data) * 137 // 100


def _flags(read: bool, color: int | None) -> int:
    flags = _USUAL_FLAGS
    if read:
        flags |= _READ
    if color is not None:
        flags |= _FLAGGED | color << _FLAG_COLOR_SHIFT
    return flags


def _size(mail: Mail) -> int:
    text = mail.raw or mail.body + mail.html
    return len(text) + sum(_encoded_size(data) for _, data in mail.files)


def _hash(message_id: str) -> int:
    digest = hashlib.md5(message_id.encode(), usedforsecurity=False).digest()
    return int.from_bytes(digest[:8], "little", signed=True) if message_id else 0


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
