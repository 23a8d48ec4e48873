"""The accounts, mailboxes and messages of the test store, as objects of Mail's dictionary."""

from functools import cached_property, partial
from urllib.parse import unquote

from tests.support.mail_app import Thing

_MESSAGES = """
    SELECT m.ROWID, coalesce(message_id_header, '<>'), coalesce(subject_prefix, '') || s.subject
    FROM messages m JOIN message_global_data g ON g.ROWID = global_message_id JOIN subjects s ON s.ROWID = m.subject
    WHERE ?1 IN (SELECT mailbox UNION SELECT mailbox_id FROM labels WHERE labels.message_id = m.ROWID)
"""


class Mailboxes:
    def __init__(self, library, desktop):
        self.library, self.desktop = library, desktop

    @cached_property
    def store(self):
        from tests.support.store import Store  # Slow to import, and most scripts never need it.

        return Store(self.library)

    @cached_property
    def rows(self):
        """Each mailbox's row, by account and path. On My Mac is the account ""."""
        rows = {}
        for row, url in self.store.db.execute("SELECT ROWID, url FROM mailboxes"):
            account, _, path = unquote(url.partition("://")[2]).partition("/")
            rows["" if url.startswith("local") else account, path] = row
        return rows

    def close(self):
        if "store" in vars(self):
            self.store.close()

    def accounts(self):
        ids = {
            account for account, _ in self.rows if account and account not in self.desktop.unlisted
        }
        return [
            Thing({"id": id, **self._servers(id)}, {"mailbox": partial(self.of, id)}) for id in ids
        ]

    def _servers(self, account):
        """Like an Exchange account, unless a test has arranged more."""
        names = ("email addresses", "server name", "port", "user name", "delivery account")
        known = dict.fromkeys(names) | self.desktop.servers.get(account, {})
        outgoing = known["delivery account"]
        return known | {"delivery account": outgoing and Thing(outgoing)}

    def of(self, account):
        """Nested ones too, each named by the last part of its path alone."""
        paths = [
            path
            for owner, path in self.rows
            if owner == account and path not in self.desktop.unlisted
        ]
        return [self._mailbox(account, path) for path in paths]

    def move(self, message, mailbox):
        self.store.move(message.read("id"), self.store.box(mailbox.read("row")))

    def _mailbox(self, account, path):
        row = self.rows.get((account, path))
        parent, _, name = path.rpartition("/")
        properties = {"name": name, "row": row, "class": "«class mbxp»" if row else "«class mbxc»"}
        if path not in self.desktop.unnameable:
            properties["path"] = path
        if parent:
            properties["container"] = self._mailbox(account, parent)
        elif account:
            properties["container"] = Thing({"name": "An account", "class": "«class iact»"})
        return Thing(properties, {"«class mssg»": partial(self._messages, row)})

    def _messages(self, mailbox):
        return [
            Thing(
                {"id": row, "message id": header[1:-1], "subject": subject},
                setters={
                    "read status": partial(self._set, row, "read"),
                    "flagged status": partial(self._set, row, "flagged"),
                    "flag index": partial(self._set_color, row),
                },
            )
            for row, header, subject in self.store.db.execute(_MESSAGES, (mailbox,))
        ]

    def _set(self, row, column, value):
        self.store.update(row, **{column: value})

    def _set_color(self, row, index):
        self.store.update(row, flags=1 << 33 | max(index, 0) << 39)
