"""A seeded state machine changes Mail's store at random, and syncs."""

import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from tests.support.mac import Mac
from tests.support.store import APRIL_2023, DUPONT, ME, mail

MAILS = [
    mail(
        f"Sujet {number % 3}",
        f"corps{number} commun",
        sender=ME if number % 4 == 0 else DUPONT,
        date=APRIL_2023 + number // 2,
        message_id=["", "shared@x.example", f"{number}@x.example"][min(number % 5, 2)],
        references=["shared@x.example"] if number % 2 else [],
        files=[("photo.jpg", b"%d" % number)] if number % 3 == 0 else [],
    )
    for number in range(8)
]
SAME_ID = [mail("Alerte", f"alerte{number} commun", message_id="") for number in range(3)]
SAME_ID += [
    mail("Scan", "scan commun", message_id="", files=[("scan.txt", b"page%d" % number)])
    for number in range(2)
]
some = st.integers(0, 99)
files = st.sampled_from(["whole", "partial", "hollow", "none"])
has_mail = precondition(lambda self: self.rows)


class Changes(RuleBasedStateMachine):
    @initialize(first_row=st.sampled_from([1, 996]))
    def open_mail(self, first_row):
        self.small_slices = mock.patch("mailspur.index.upkeep.NEWEST_SLICE", 1)
        self.small_slices.start()
        self.mac = mac = Mac(Path(tempfile.mkdtemp())).with_one_account()
        self.store = mac.store
        gmail = self.store.add_account("Gmail")
        self.all_mail = self.store.add_mailbox(gmail, "[Gmail]/All Mail", "all")
        self.labels = [
            self.store.add_mailbox(gmail, name, backing=self.all_mail)
            for name in ("INBOX", "Projets")
        ]
        self.boxes = [mac.inbox, mac.sent, mac.trash, self.all_mail]
        self.store.skip_to_row(first_row)
        self.rows = {}

    def pick(self, number):
        return sorted(self.rows)[number % len(self.rows)]

    @rule(message=st.sampled_from(MAILS + SAME_ID * 2), box=some, file=files)
    def receive(self, message, box, file):
        box = self.boxes[box % 4]
        self.rows[self.store.add(message, box, file=file)] = message, box

    @has_mail
    @rule(which=some)
    def remove(self, which):
        self.store.remove(row := self.pick(which))
        del self.rows[row]

    @has_mail
    @rule(which=some, box=some)
    def move(self, which, box):
        message, _ = self.rows.pop(row := self.pick(which))
        self.rows[self.store.move(row, self.boxes[box % 4])] = message, self.boxes[box % 4]

    @has_mail
    @rule(
        which=some,
        read=st.booleans(),
        color=st.none() | st.integers(0, 6),
        labels=st.integers(0, 2),
    )
    def change_state(self, which, read, color, labels):
        self.store.update(row := self.pick(which), read=read)
        self.store.set_flag(row, color)
        if self.rows[row][1] is self.all_mail:
            self.store.set_labels(row, *self.labels[:labels])

    @has_mail
    @rule(box=st.none() | some, rewrite=st.booleans(), batches=st.none() | st.integers(1, 2))
    def change_all_that_is_indexed(self, box, rewrite, batches):
        """Most of these messages are then followed without being read."""
        self.store.commit()
        self.mac.json("sync")
        for row in sorted(self.rows):
            self.store.db.execute("UPDATE messages SET read = NOT read WHERE ROWID = ?", (row,))
            if rewrite:
                self.store.rewrite_flags_in_file(row)
            if box is not None:
                self.move(0, box + row)
        if batches:
            self.mac.sync_killed_after(batches, batch_size=1)
        else:
            self.sync(compact=False)

    @has_mail
    @rule(which=some, file=files)
    def download_or_evict(self, which, file):
        self.store.remove_files(row := self.pick(which))
        self.store.write_file(*self.rows[row], row, file)

    @has_mail
    @rule()
    def renumber(self):
        self.rows = {new: self.rows[old] for old, new in self.store.renumber().items()}

    @has_mail
    @rule(batches=st.integers(0, 2))
    def renumber_and_kill_the_sync(self, batches):
        self.renumber()
        self.mac.sync_killed_after(batches, batch_size=1)

    @has_mail
    @rule()
    def empty_and_refill_the_database(self):
        self.sync(compact=False)
        indexed = self.mac.search("in:anywhere")
        with_files = [
            message for message in indexed if self.mac.run("show", message["id"]).status == 0
        ]
        forgotten = self.store.forget(self.rows)
        self.store.commit()
        self.mac.run("sync")
        if len(with_files) * 2 > len(indexed):
            assert self.mac.search("in:anywhere") == indexed
        self.store.refill(forgotten)

    @rule(compact=st.booleans())
    def sync(self, compact):
        self.store.commit()
        before = self.snapshot()
        self.mac.json("sync", *["--compact"] * compact)
        assert self.snapshot() == before
        self.mac.assert_equals_fresh_build()
        with_text = {
            message.body for row, (message, _) in self.rows.items() if self.store.files(row)
        }
        assert {found["excerpt"] for found in self.mac.search("in:anywhere commun")} == with_text

    def snapshot(self):
        """Every byte but the shared memory that SQLite's readers must write to."""
        paths = [
            path
            for folder in ("Mail", "Accounts")  # Apple's Python keeps its own cache beside them.
            for path in self.store.root.with_name(folder).rglob("*")
            if path.is_file() and "-shm" not in path.name
        ]
        return {path: path.read_bytes() for path in paths}

    def teardown(self):
        if hasattr(self, "mac"):
            try:
                self.sync(compact=False)
            finally:
                self.small_slices.stop()
            shutil.rmtree(self.mac.folder)


TestChanges = Changes.TestCase
# Shrinking a failure would take many minutes.
TestChanges.settings = settings(max_examples=10, stateful_step_count=30, phases=[Phase.generate])
