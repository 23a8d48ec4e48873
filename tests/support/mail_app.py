"""What `message.applescript` is meant to make Mail do, done to the store."""

from urllib.parse import unquote

from tests.support.store import Store


def obey(library, verb, row, account, path, message_id, subject, *values):
    """Returns what `osascript` would write to stderr, if anything."""
    store, row = Store(library), int(row)
    boxes = {}
    for number, url in store.db.execute("SELECT ROWID, url FROM mailboxes"):
        uuid, _, name = unquote(url.partition("://")[2]).partition("/")
        boxes["" if url.startswith("local") else uuid, name] = number
    query = """SELECT coalesce(message_id_header, '<>') FROM messages m
               JOIN message_global_data g ON g.ROWID = global_message_id WHERE m.ROWID = ?1
               AND ?2 IN (SELECT mailbox UNION SELECT mailbox_id FROM labels WHERE labels.message_id = ?1)"""
    found = store.db.execute(query, (row, boxes.get((account, path)))).fetchone()
    if found != (f"<{message_id}>",):
        return f"1:2: execution error: Mail got an error ({9001 if found else -1728})"
    if verb == "mark":
        store.update(row, read=values[0] == "read")
    elif verb == "flag":
        store.set_flag(row, None if values[0] == "-1" else int(values[0]))
    elif verb == "move":
        store.move(row, store.box(boxes[values]))
    elif verb == "trash":
        store.move(row, store.box(boxes.get((account, "Trash")) or boxes[account, "Corbeille"]))
    store.close()
    return None
