"""A store that tests can change the way Mail does."""

import shutil
import sqlite3
from collections import defaultdict
from urllib.parse import unquote

from mailspur.demo.store_writer import STORE_UUID, Box, Mail, StoreWriter
from mailspur.index.schema import TEXT_TABLES
from mailspur.index.slices import read_slices

ME = "Camille Roux <camille@atelier.example>"
DUPONT = "Jean Dupont <jean.dupont@toitures.example>"
APRIL_2023 = 1_681_200_000
DAY = 86_400


def mail(subject="Devis", body="Bonjour", *, sender=DUPONT, to=(ME,), date=APRIL_2023, **more):
    return Mail(subject, sender, list(to), date, body, **more)


class Store(StoreWriter):
    def box(self, row):
        """The mailbox with this row, for a store that was written elsewhere."""
        url, source = self.db.execute(
            "SELECT url, source FROM mailboxes WHERE ROWID = ?", (row,)
        ).fetchone()
        account, *pieces = url.partition("://")[2].split("/")
        folder = self.folder.joinpath(account, *(f"{unquote(piece)}.mbox" for piece in pieces))
        return Box(row, folder / STORE_UUID / "Data", source and self.box(source))

    def files(self, row, box=None):
        """A row's message file and folder of attachments, where they exist."""
        folder = box.data if box else self.folder
        return [*folder.glob(f"**/Messages/{row}.*emlx"), *folder.glob(f"**/Attachments/{row}")]

    def remove_files(self, row, box=None):
        for path in self.files(row, box):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def remove(self, row, box=None):
        """Like Mail, this leaves the recipients behind."""
        self.remove_files(row, box)
        self.db.execute("DELETE FROM messages WHERE ROWID = ?", (row,))
        self.db.execute("DELETE FROM labels WHERE message_id = ?", (row,))
        self.db.execute("DELETE FROM attachments WHERE message = ?", (row,))

    def update(self, row, **columns):
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        self.db.execute(
            f"UPDATE messages SET {assignments} WHERE ROWID = :row", {**columns, "row": row}
        )

    def set_flag(self, row, color):
        self.update(row, flagged=color is not None, flags=1 << 33 | (color or 0) << 39)

    def rewrite_flags_in_file(self, row):
        """Mail sometimes does, in the property list after the message."""
        for path in self.files(row):
            if path.is_file():
                data = path.read_bytes().replace(b"</integer>\n</dict>", b"1</integer>\n</dict>")
                path.unlink()
                path.write_bytes(data)

    def set_labels(self, row, *labels):
        self.db.execute("DELETE FROM labels WHERE message_id = ?", (row,))
        self.db.executemany(
            "INSERT INTO labels VALUES (?, ?)", [(row, label.row) for label in labels]
        )

    def move(self, row, box):
        """A move gives the message a new row."""
        (last,) = self.db.execute(
            "SELECT seq FROM sqlite_sequence WHERE name = 'messages'"
        ).fetchone()
        self._renumber(row, last + 1, box.backing or box)
        self.set_labels(last + 1, *([box] if box.backing else []))
        self.db.execute("UPDATE sqlite_sequence SET seq = ? WHERE name = 'messages'", (last + 1,))
        return last + 1

    def renumber(self):
        """As after a rebuild: the same numbers, for other messages. Returns new rows by old."""
        boxes = dict(self.db.execute("SELECT ROWID, mailbox FROM messages ORDER BY ROWID"))
        new_rows = dict(zip(boxes, reversed(boxes)))
        for row, box in boxes.items():
            self._renumber(row, 10**6 + row, self.box(box))
        for row, box in boxes.items():
            self._renumber(10**6 + row, new_rows[row], self.box(box))
        return new_rows

    def forget(self, rows):
        """As while Mail rebuilds: the rows go and the files stay. Returns what `refill` takes."""
        listed = ",".join(map(str, rows))
        forgotten = self.db.execute(f"SELECT * FROM messages WHERE ROWID IN ({listed})").fetchall()
        self.db.execute(f"DELETE FROM messages WHERE ROWID IN ({listed})")
        return forgotten

    def refill(self, forgotten):
        for row in forgotten:
            self.db.execute(f"INSERT INTO messages VALUES ({','.join('?' * len(row))})", row)

    def skip_to_row(self, row):
        self.db.execute("DELETE FROM sqlite_sequence WHERE name = 'messages'")
        self.db.execute("INSERT INTO sqlite_sequence VALUES ('messages', ?)", (row - 1,))

    def reshape(self, macos):
        dropped = {
            13: "messages.flag_color messages.is_urgent message_global_data.message_id_header"
            " messages.unsubscribe_type messages.automated_conversation",
            15: "messages.is_urgent message_global_data.message_id_header",
            26: "",
            27: "message_global_data.download_state",
        }[macos]
        for name in dropped.split():
            self.db.execute("ALTER TABLE {} DROP COLUMN {}".format(*name.split(".")))

    def _renumber(self, row, new, box):
        shelf = box.data.joinpath(*str(new // 1000 or "")[::-1])
        for path in self.files(row):
            target = shelf / path.parent.name / path.name.replace(str(row), str(new), 1)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)
        self.db.execute(
            "UPDATE messages SET ROWID = ?, mailbox = ? WHERE ROWID = ?", (new, box.row, row)
        )
        for table, column in (
            ("recipients", "message"),
            ("attachments", "message"),
            ("labels", "message_id"),
        ):
            self.db.execute(f"DELETE FROM {table} WHERE {column} = ?", (new,))
            self.db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, row))


def index_contents(path):
    """All that an index says, free of the row numbers that depend on its history."""
    db = sqlite3.connect(path)
    ids = dict(db.execute("SELECT seq, id FROM details"))
    members = defaultdict(set)
    for seq, conversation in db.execute("SELECT seq, conversation FROM messages"):
        members[conversation].add(ids[seq])
    columns = db.execute("SELECT name FROM pragma_table_info('messages')").fetchall()
    described = ", ".join(name for (name,) in columns if name != "conversation")
    contents = {
        table: {(ids[seq], *rest) for seq, *rest in db.execute(query)}
        for table, query in {
            "messages": f"SELECT {described} FROM messages",
            "details": "SELECT * FROM details",
            "links": "SELECT seq, link, own FROM links",
            "attachments": """SELECT file >> 10, file & 1023, part, name, size, state, digest
                FROM attachments""",
        }.items()
    }
    for table in ("mailboxes", "places", "people", "copies"):
        contents[table] = set(db.execute(f"SELECT * FROM {table}"))
    contents["totals"] = set(
        db.execute("SELECT * FROM state WHERE name IN ('messages', 'with_body') AND value")
    )
    contents["user"] = set(
        db.execute("SELECT * FROM state WHERE name IN ('accounts', 'own_addresses')")
    )
    contents["conversations"] = {
        (frozenset(members[name]), size, ids[latest], ids[to_answer])
        for name, _, size, latest, to_answer in db.execute("SELECT * FROM conversations")
    }
    contents["in_conversations"] = set(map(frozenset, members.values()))
    for kind, (_, shift) in TEXT_TABLES.items():
        contents[kind] = set()
        for each in read_slices(db):
            in_slice = [seq for seq in ids if each.first <= seq <= each.last]
            assert each.messages == len(in_slice)
            query = f"""SELECT doc >> {shift}, doc & {(1 << shift) - 1}, term, col, offset
                FROM {each.table(kind)}_instances"""
            for seq, *rest in db.execute(query):
                assert each.first <= seq <= each.last
                if seq in ids:
                    contents[kind].add((ids[seq], *rest))
    db.close()
    return contents
