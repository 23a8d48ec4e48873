-- The part of Mail's database that Mailspur reads, with the columns that macOS 26 has.
PRAGMA journal_mode = WAL;

CREATE TABLE messages (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, message_id INTEGER, global_message_id INTEGER,
    sender INTEGER, subject_prefix TEXT, subject INTEGER, date_sent INTEGER, date_received INTEGER,
    mailbox INTEGER, flags INTEGER, read INTEGER, flagged INTEGER, deleted INTEGER DEFAULT 0, size INTEGER,
    conversation_id INTEGER, list_id_hash INTEGER, unsubscribe_type INTEGER,
    automated_conversation INTEGER DEFAULT 0, flag_color INTEGER, is_urgent INTEGER DEFAULT 0
);
CREATE INDEX messages_by_date ON messages (date_received);
CREATE INDEX messages_by_mailbox ON messages (mailbox, date_received);
CREATE INDEX messages_by_deleted ON messages (deleted);

CREATE TABLE mailboxes (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT UNIQUE, source INTEGER,
    total_count INTEGER DEFAULT 0, deleted_count INTEGER DEFAULT 0
);
CREATE TABLE labels (message_id INTEGER, mailbox_id INTEGER, PRIMARY KEY (message_id, mailbox_id)) WITHOUT ROWID;
CREATE INDEX labels_by_mailbox ON labels (mailbox_id);

CREATE TABLE subjects (ROWID INTEGER PRIMARY KEY, subject TEXT COLLATE RTRIM UNIQUE);
CREATE TABLE addresses (
    ROWID INTEGER PRIMARY KEY, address TEXT COLLATE NOCASE, comment TEXT, UNIQUE (address, comment)
);
CREATE TABLE recipients (ROWID INTEGER PRIMARY KEY, message INTEGER, address INTEGER, type INTEGER, position INTEGER);
CREATE INDEX recipients_by_message ON recipients (message, position, type, address);
CREATE TABLE attachments (ROWID INTEGER PRIMARY KEY, message INTEGER, attachment_id TEXT, name TEXT);
CREATE INDEX attachments_by_message ON attachments (message, name);
CREATE TABLE message_global_data (
    ROWID INTEGER PRIMARY KEY, message_id INTEGER UNIQUE, download_state INTEGER, message_id_header TEXT
);
