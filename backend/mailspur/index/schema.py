"""The index format, which docs/contributing/index-format.md explains.

A change here needs a step in migrations.py that makes the same change to an existing index.
"""

from __future__ import annotations

FORMAT = 3
APPLICATION_ID = 0x4D537072  # "MSpr"

# A message's key, `seq`, is its date in seconds or the next free number. An attachment's key is its
# message's `seq` shifted left by this many bits, plus its position in the message.
FILE_SHIFT = 10
# The rows of Mail's database that share a fingerprint: as many as share a folder in Mail's store.
ROWS_PER_BLOCK = 1000

# Tokens that folding never produces, so that no query can type them.
# MARK is in every row, since FTS5's NOT needs a match to subtract from. It also follows each text,
# so that a phrase cannot run from one into the next.
MARK = "¤"
ADDRESS_MARK = "§"

# Their lengths. Two letters are sought as the few prefixes of three that they begin: an index of
# their own would make the whole a quarter larger. An index first made in format 1 still has one.
INDEXED_PREFIXES = (1, 3)

_TEXT_SETTINGS = {
    "hashsize": 16_000_000,  # FTS5 gathers so many bytes in memory before it writes a segment.
    # `upkeep.py` says when to merge segments, which writes less than merging as they come.
    "automerge": 0,
    "crisismerge": 100,
}

FIELD_SEPARATOR = "\x1f"
RECORD_SEPARATOR = "\x1e"

# The body comes first because FTS5 spends no bytes on naming the first column.
# `documents` is the text of attachments; `direct`, `copied` and `blind` are To, Cc and Bcc.
COLUMNS = ("body", "documents", "subject", "sender", "direct", "copied", "blind", "filenames")
HEADER_COLUMNS = ("subject", "sender", "filenames")
# Each kind of full-text table: its columns, and the shift from its rowids to a message's `seq`.
TEXT_TABLES = {
    "message_text": (COLUMNS, 0),
    "header_text": (HEADER_COLUMNS, 0),
    "file_text": (COLUMNS, FILE_SHIFT),
    "name_text": (("filenames",), FILE_SHIFT),
    "own_text": (("body",), 0),  # Of a message that quotes or has a signature, all but those.
}


def address_token(address: str) -> str:
    """A whole address as one token, so that it cannot be confused with a longer one."""
    return ADDRESS_MARK + address.encode().hex()


def files_of_seq(seq: str) -> str:
    """A condition on `attachments`: that they are those of the message that this SQL names."""
    return f"file BETWEEN {seq} << {FILE_SHIFT} AND ({seq} + 1 << {FILE_SHIFT}) - 1"


def json_list(parameter: str) -> str:
    """For `IN`. With its numbers bound as JSON, a statement is prepared once for any list."""
    return f"(SELECT value FROM json_each({parameter}))"


TABLES = """
CREATE TABLE slices (first INTEGER PRIMARY KEY, messages, unmerged);
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE mailboxes (
    mailbox INTEGER PRIMARY KEY, account_id, account, path, name, role, data_folder
);
CREATE TABLE places (place INTEGER, mailbox INTEGER, PRIMARY KEY (place, mailbox)) WITHOUT ROWID;

CREATE TABLE messages (
    seq INTEGER PRIMARY KEY, date, size, place, unread, flag, discarded, has_files, is_bulk,
    has_links, has_own_text, is_automatic, length, is_newsletter, is_from_a_person, is_draft,
    conversation INTEGER
);
CREATE INDEX by_conversation ON messages (conversation);
CREATE INDEX by_place ON messages (place);
CREATE INDEX by_size ON messages (size);
CREATE INDEX unread ON messages (seq) WHERE unread;
CREATE INDEX flagged ON messages (seq) WHERE flag NOT NULL;

CREATE TABLE details (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, id_hash, message_id, subject,
    sender_name, sender_address, filenames, topic, sender_words, file_words, sent,
    body, digest, recipients, submitter
);
CREATE INDEX by_id_hash ON details (id_hash);
CREATE INDEX by_topic ON details (topic);
CREATE INDEX outdated ON details (seq) WHERE digest IS NULL;

CREATE TABLE attachments (file INTEGER PRIMARY KEY, part, name, size, state, digest);
CREATE INDEX waiting ON attachments (file) WHERE state = 'waiting';
CREATE INDEX unread_files ON attachments (state) WHERE state <> 'indexed';
CREATE INDEX by_digest ON attachments (digest) WHERE digest NOT NULL;

CREATE TABLE links (link INTEGER, seq INTEGER, own, PRIMARY KEY (link, seq, own)) WITHOUT ROWID;
CREATE INDEX links_of ON links (seq);
CREATE TABLE conversations (conversation INTEGER PRIMARY KEY, last, size, latest, to_answer);

CREATE TABLE people (
    address TEXT, name TEXT, words, messages, written_to, written_as, PRIMARY KEY (address, name)
) WITHOUT ROWID;
CREATE INDEX own ON people (address) WHERE written_as;

CREATE TABLE copies (
    row INTEGER PRIMARY KEY, id TEXT, signature, mailbox, labels, source, checksum, unread
);
CREATE INDEX copies_of ON copies (id);
CREATE TABLE blocks (block INTEGER PRIMARY KEY, fingerprint);
CREATE TABLE awaited (id TEXT, path TEXT, changed_at, PRIMARY KEY (id, path)) WITHOUT ROWID;
CREATE TABLE mac_readings (
    digest, reader, state, failures, due_at, text, PRIMARY KEY (digest, reader)
);
CREATE INDEX due ON mac_readings (reader, due_at) WHERE due_at NOT NULL;
CREATE TABLE tombstones (seq INTEGER PRIMARY KEY, since);
"""


def slice_statements(first: int) -> list[str]:
    """Those that make an empty slice, which starts at this `seq`."""
    prefixes = " ".join(map(str, INDEXED_PREFIXES))
    options = f"content='', columnsize=0, tokenize='ascii', prefix='{prefixes}'"
    statements = [f"INSERT INTO slices VALUES ({first}, 0, 0)"]
    for kind, (columns, _) in TEXT_TABLES.items():
        table = f"{kind}_{first}"
        statements += [
            f"CREATE VIRTUAL TABLE {table} USING fts5({', '.join(columns)}, {options})",
            f"CREATE VIRTUAL TABLE {table}_terms USING fts5vocab({table}, row)",
            f"CREATE VIRTUAL TABLE {table}_instances USING fts5vocab({table}, instance)",
        ]
        for name, value in _TEXT_SETTINGS.items():
            statements.append(f"INSERT INTO {table} ({table}, rank) VALUES ('{name}', {value})")
    return statements


def creation_script() -> str:
    return f"""
        PRAGMA auto_vacuum = INCREMENTAL;
        PRAGMA journal_mode = WAL;
        BEGIN; {TABLES} {"; ".join(slice_statements(0))};
        PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT};
        COMMIT;
    """
