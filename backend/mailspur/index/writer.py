"""The only code that changes what the index says of messages."""

from __future__ import annotations

import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from mailspur.applemail.layout import ROWS_PER_BLOCK
from mailspur.applemail.mailboxes import Mailbox
from mailspur.applemail.store import digest
from mailspur.folding import words
from mailspur.index.entries import Entry
from mailspur.index.records import pack_recipients, unpack_recipients
from mailspur.index.schema import COLUMNS, FIELD_SEPARATOR, FILE_SHIFT, HEADER_COLUMNS, MARK
from mailspur.people import Person

_OF_MESSAGE = f"file BETWEEN :seq << {FILE_SHIFT} AND (:seq + 1 << {FILE_SHIFT}) - 1"

TextRow = tuple[object, ...]


class Document(NamedTuple):
    state: str
    text: str
    digest: bytes | None


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def set_state(db: sqlite3.Connection, **values: object) -> None:
    db.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", values.items())


def save_mailboxes(db: sqlite3.Connection, mailboxes: Iterable[Mailbox]) -> None:
    rows = [(_key(b.url), b.account_id, b.account, b.path, b.name, b.role, b.data_folder) for b in mailboxes]
    db.executemany("INSERT OR REPLACE INTO mailboxes VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def drop_unused_mailboxes(db: sqlite3.Connection, mailboxes: Iterable[Mailbox]) -> None:
    db.execute("DELETE FROM places WHERE NOT EXISTS (SELECT 1 FROM messages WHERE place = places.place)")
    current = ",".join(str(_key(mailbox.url)) for mailbox in mailboxes)
    db.execute(
        f"DELETE FROM mailboxes WHERE mailbox NOT IN ({current}) AND mailbox NOT IN (SELECT mailbox FROM places)"
    )


def write(db: sqlite3.Connection, ids: Iterable[str], entries: list[Entry]) -> None:
    """Bring the messages `ids` up to date, inside a transaction. Those without an entry are gone."""
    batch = _Batch(db)
    found = {entry.lead.id: entry for entry in entries}
    for id in ids:
        batch.replace(id, found.get(id))
    batch.finish()


def add_documents(db: sqlite3.Connection, batch: list[tuple[int, Entry, list[Document]]]) -> set[int]:
    """Add the text of attachments to messages that wait for it. Returns those that have changed meanwhile."""
    changed = set()
    before: dict[str, list[TextRow]] = {"message_text": [], "file_text": []}
    after: dict[str, list[TextRow]] = {"message_text": [], "file_text": []}
    for seq, entry, documents in batch:
        waits = f"EXISTS (SELECT 1 FROM attachments WHERE {_OF_MESSAGE} AND state = 'waiting')"
        query = f"SELECT 1 FROM details WHERE seq = :seq AND digest = :digest AND {waits}"
        if not db.execute(query, {"seq": seq, "digest": entry.digest}).fetchone():
            changed.add(seq)
            # No path has this stamp, so the next sync reads the message again.
            db.execute("INSERT OR REPLACE INTO awaited SELECT id, '', 0 FROM details WHERE seq = ?", (seq,))
            continue
        files = [(d.state, d.digest, (seq << FILE_SHIFT) + position) for position, d in enumerate(documents)]
        db.executemany("UPDATE attachments SET state = ?, digest = ? WHERE file = ?", files)
        _watch_damaged_files(db, seq, entry)
        texts = [document.text for document in documents] + [""] * (len(entry.files) - len(documents))
        if any(texts):
            old, new = _text_rows(seq, entry, [""] * len(texts)), _text_rows(seq, entry, texts)
            for table in before:
                before[table] += old[table]
                after[table] += new[table]
    # The digest vouches that this is the very text that was indexed, so FTS5 can delete it and no tombstone is needed.
    for table in before:
        _insert_text(db, table, before[table], "'delete'")
        _insert_text(db, table, after[table])
    return changed


def _watch_damaged_files(db: sqlite3.Connection, seq: int, entry: Entry) -> None:
    """A file that looks damaged may only be half downloaded."""
    query = f"SELECT file % {1 << FILE_SHIFT} FROM attachments WHERE {_OF_MESSAGE} AND state = 'damaged'"
    for (position,) in db.execute(query, {"seq": seq}).fetchall():
        if position in entry.beside:
            db.execute("INSERT OR REPLACE INTO awaited VALUES (?, ?, ?)", (entry.lead.id, *entry.beside[position]))


def _text_rows(seq: int, entry: Entry, documents: list[str]) -> dict[str, list[TextRow]]:
    text = entry.text._replace(documents=f" {MARK} ".join(filter(None, documents)))
    return {
        "message_text": [(seq, *text)],
        "header_text": [(seq, *(getattr(text, column) for column in HEADER_COLUMNS))],
        "file_text": [
            ((seq << FILE_SHIFT) + position, *text._replace(body=MARK, documents=document, filenames=name + MARK))
            for position, (name, document) in enumerate(zip(text.filenames.split(MARK), documents))
        ],
    }


def _insert_text(db: sqlite3.Connection, table: str, rows: list[TextRow], command: str = "NULL") -> None:
    # FTS5 writes out a new segment whenever a rowid is lower than the one before it.
    columns = HEADER_COLUMNS if table == "header_text" else COLUMNS
    query = f"INSERT INTO {table} ({table}, rowid, {', '.join(columns)}) VALUES ({command}, ?{', ?' * len(columns)})"
    db.executemany(query, sorted(rows))


class _Batch:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._text: dict[str, list[TextRow]] = {}
        self._totals: Counter[str] = Counter()
        self._people: dict[Person, list[int]] = {}
        self._changed_rows: set[int] = set()
        self._last_seq: dict[int, int] = {}  # By date.
        (self._spill,) = db.execute("SELECT coalesce(max(value), 0) FROM state WHERE name = 'spill'").fetchone()

    def replace(self, id: str, entry: Entry | None) -> None:
        old = self._db.execute("SELECT seq, digest FROM details WHERE id = ?", (id,)).fetchone()
        same_text = bool(old and entry and old[1] == entry.digest)
        self._replace_copies(id, entry)
        if old:
            self._forget(id, old[0])
            if not same_text:
                self._bury(old[0])
        if entry:
            seq = old[0] if same_text else self._add_text(entry)
            self._describe(seq, entry)
            if same_text:
                _watch_damaged_files(self._db, seq, entry)

    def finish(self) -> None:
        db = self._db
        set_state(db, spill=self._spill)
        blocks = {(row // ROWS_PER_BLOCK,) for row in self._changed_rows}
        db.executemany("DELETE FROM blocks WHERE block = ?", blocks)
        db.executemany(
            "INSERT INTO state VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value",
            self._totals.items(),
        )
        people = [(p.address, p.name, _person_words(p), *n) for p, n in self._people.items() if any(n)]
        db.executemany(
            """INSERT INTO people VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
               messages = messages + excluded.messages, written_to = written_to + excluded.written_to,
               written_as = written_as + excluded.written_as""",
            people,
        )
        db.executemany("DELETE FROM people WHERE address = ? AND name = ? AND NOT messages", (p[:2] for p in people))
        # Last, because FTS5 also writes out a segment before most statements on other tables.
        for table, rows in self._text.items():
            _insert_text(db, table, rows)

    def _replace_copies(self, id: str, entry: Entry | None) -> None:
        old = set(self._db.execute("SELECT * FROM copies WHERE id = ?", (id,)))
        new = set()
        for copy, signature in zip(entry.copies, entry.signatures) if entry else ():
            folder, *labels = (_key(mailbox.url) for mailbox in copy.mailboxes)
            new.add((copy.row, id, signature, folder, " ".join(map(str, labels))))
        self._db.executemany("DELETE FROM copies WHERE row = ?", [copy[:1] for copy in old - new])
        self._db.executemany("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?)", new - old)
        self._changed_rows.update(copy[0] for copy in old ^ new)

    def _forget(self, id: str, seq: int) -> None:
        """Remove all that `_describe` adds."""
        query = "SELECT sender_name, sender_address, recipients, sent, body FROM details WHERE seq = ?"
        name, address, recipients, sent, body = self._db.execute(query, (seq,)).fetchone()
        self._count(-1, Person((name, address)), unpack_recipients(recipients), sent, body)
        for table in ("messages", "details", "links"):
            self._db.execute(f"DELETE FROM {table} WHERE seq = ?", (seq,))
        self._db.execute("DELETE FROM awaited WHERE id = ?", (id,))

    def _bury(self, seq: int) -> None:
        """A contentless row cannot be deleted without its text. It stays, unreachable, until compaction."""
        self._db.execute("INSERT INTO tombstones VALUES (?, ?)", (seq, int(time.time())))
        self._db.execute(f"DELETE FROM attachments WHERE {_OF_MESSAGE}", {"seq": seq})

    def _add_text(self, entry: Entry) -> int:
        seq = self._free_seq(entry.date)
        for table, rows in _text_rows(seq, entry, [""] * len(entry.files)).items():
            self._text.setdefault(table, []).extend(rows)
        files = [((seq << FILE_SHIFT) + position, *file) for position, file in enumerate(entry.files)]
        self._db.executemany("INSERT INTO attachments VALUES (?, ?, ?, ?, ?, NULL)", files)
        return seq

    def _free_seq(self, date: int) -> int:
        """Spare bits for a counter would make every full-text entry a byte longer, so a taken second spills over."""
        taken = "SELECT 1 FROM messages WHERE seq = ?1 UNION ALL SELECT 1 FROM tombstones WHERE seq = ?1"
        seq = self._last_seq.get(date, date)
        if date not in self._last_seq and self._db.execute(taken, (seq,)).fetchone():
            last = "SELECT coalesce(max(seq), ?1) FROM messages WHERE seq BETWEEN ?1 AND ?1 + ?2 AND date = ?1"
            (seq,) = self._db.execute(last, (date, self._spill)).fetchone()
        while self._db.execute(taken, (seq,)).fetchone():
            seq += 1
        self._last_seq[date] = seq
        self._spill = max(self._spill, seq - date)
        return seq

    def _describe(self, seq: int, entry: Entry) -> None:
        db, lead, copies = self._db, entry.lead, entry.copies
        mailboxes = {mailbox for copy in copies for mailbox in copy.mailboxes}
        keys = sorted(_key(mailbox.url) for mailbox in mailboxes)
        place = digest(keys)
        db.executemany("INSERT OR IGNORE INTO places VALUES (?, ?)", [(place, key) for key in keys])

        kept = [copy for copy in copies if not copy.discarded]
        unread = any(copy.unread for copy in kept or copies)
        flag = min((copy.flag for copy in kept or copies if copy.flag is not None), default=None)
        db.execute(
            "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (seq, entry.date, lead.size, place, unread, flag, not kept, bool(entry.files)),
        )

        sent = any(mailbox.role == "sent" for mailbox in mailboxes)
        filenames = FIELD_SEPARATOR.join(file.name for file in entry.files)
        shown = (lead.id, lead.id_hash, entry.message_id, lead.subject, *lead.sender, filenames)
        file_words = " ".join(entry.text.filenames.split())
        ranked = (entry.topic, _person_words(lead.sender), file_words, entry.length, lead.bulk)
        db.execute(
            f"INSERT INTO details VALUES (?{', ?' * 16})",
            (seq, *shown, *ranked, sent, entry.body_state, entry.digest, pack_recipients(entry.recipients)),
        )
        db.executemany("INSERT INTO links VALUES (?, ?, ?)", [(link, seq, own) for link, own in entry.links])
        db.executemany("INSERT INTO awaited VALUES (?, ?, ?)", [(lead.id, *each) for each in entry.awaited.items()])
        self._count(1, lead.sender, entry.recipients, sent, entry.body_state)

    def _count(self, step: int, sender: Person, recipients: list[tuple[str, Person]], sent: bool, body: str) -> None:
        self._totals["messages"] += step
        self._totals["with_body"] += step * (body == "indexed")
        for field, person in [("from", sender), *recipients]:
            if person.address:
                counts = self._people.setdefault(person, [0, 0, 0])
                counts[0] += step
                counts[2 if field == "from" else 1] += step * sent


@lru_cache(maxsize=20_000)
def _person_words(person: Person) -> str:
    return " ".join(words(" ".join(person)))


@lru_cache(maxsize=20_000)
def _key(url: str) -> int:
    return digest(url)
