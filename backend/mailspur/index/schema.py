"""The index format. docs/index-format.md explains it; a change here needs a new FORMAT and a migration."""

from __future__ import annotations

FORMAT = 1
APPLICATION_ID = 0x4D537072  # "MSpr"

# A message's `seq` is its date in seconds, or the next free number. A file's is that, shifted, plus its position.
FILE_SHIFT = 10

# Tokens that folding never produces, so that no query can type them.
MARK = "¤"  # In every row, to give NOT something to subtract from, and after each text, to end phrases.
_ADDRESS_MARK = "§"

INDEXED_PREFIXES = (1, 2, 3)  # Their lengths.

FIELD_SEPARATOR = "\x1f"
RECORD_SEPARATOR = "\x1e"

# The body comes first because FTS5 spends no bytes on naming the first column.
COLUMNS = ("body", "documents", "subject", "sender", "direct", "copied", "blind", "filenames")
HEADER_COLUMNS = ("subject", "sender", "filenames")
# Each full-text table: its columns, and the shift from its rowids to a message's `seq`.
TEXT_TABLES = {"message_text": (COLUMNS, 0), "header_text": (HEADER_COLUMNS, 0), "file_text": (COLUMNS, FILE_SHIFT)}


def address_token(address: str) -> str:
    """A whole address as one token, so that it cannot be confused with a longer one."""
    return _ADDRESS_MARK + address.encode().hex()


TABLES = """
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE mailboxes (mailbox INTEGER PRIMARY KEY, account_id, account, path, name, role, data_folder);
CREATE TABLE places (place INTEGER, mailbox INTEGER, PRIMARY KEY (place, mailbox)) WITHOUT ROWID;

CREATE TABLE messages (seq INTEGER PRIMARY KEY, date, size, place, unread, flag, discarded, has_files);
CREATE INDEX by_place ON messages (place);
CREATE INDEX by_size ON messages (size);
CREATE INDEX unread ON messages (seq) WHERE unread;
CREATE INDEX flagged ON messages (seq) WHERE flag NOT NULL;

CREATE TABLE details (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, id_hash, message_id, subject, sender_name, sender_address,
    filenames, topic, sender_words, file_words, length, bulk, sent, body, digest, recipients
);
CREATE INDEX by_id_hash ON details (id_hash);
CREATE INDEX by_topic ON details (topic);

CREATE TABLE attachments (file INTEGER PRIMARY KEY, part, name, size, state, digest);
CREATE INDEX waiting ON attachments (file) WHERE state = 'waiting';

CREATE TABLE links (link INTEGER, seq INTEGER, own, PRIMARY KEY (link, seq, own)) WITHOUT ROWID;
CREATE INDEX links_of ON links (seq);

CREATE TABLE people (
    address TEXT, name TEXT, words, messages, written_to, written_as, PRIMARY KEY (address, name)
) WITHOUT ROWID;
CREATE INDEX own ON people (address) WHERE written_as;

CREATE TABLE copies (row INTEGER PRIMARY KEY, id TEXT, signature, mailbox, labels);
CREATE INDEX copies_of ON copies (id);
CREATE TABLE blocks (block INTEGER PRIMARY KEY, fingerprint);
CREATE TABLE awaited (id TEXT, path TEXT, changed_at, PRIMARY KEY (id, path)) WITHOUT ROWID;
CREATE TABLE tombstones (seq INTEGER PRIMARY KEY, since);
"""


def creation_script() -> str:
    options = f"content='', columnsize=0, tokenize='ascii', prefix='{' '.join(map(str, INDEXED_PREFIXES))}'"
    text_tables = "".join(
        f"CREATE VIRTUAL TABLE {table} USING fts5({', '.join(columns)}, {options});"
        f"CREATE VIRTUAL TABLE {table}_terms USING fts5vocab({table}, row);"
        f"CREATE VIRTUAL TABLE {table}_instances USING fts5vocab({table}, instance);"
        f"INSERT INTO {table} ({table}, rank) VALUES ('hashsize', 32000000);"  # Room for a whole batch.
        for table, (columns, _) in TEXT_TABLES.items()
    )
    return f"""
        PRAGMA auto_vacuum = INCREMENTAL;
        PRAGMA journal_mode = WAL;
        BEGIN; {TABLES} {text_tables}
        PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT};
        COMMIT;
    """
