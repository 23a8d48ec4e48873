"""What keeping the index up to date costs, with mail that is added for the occasion."""

import random
import shutil
import statistics
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

from tests.benchmarks import corpus, costs, stores
from tests.support.mac_readers import MacReaders
from tests.support.store import mail

_INBOX, _ARCHIVE = 2, 3  # Rows of the store's mailboxes.
_SYNCS_A_DAY, _NEW_EACH_TIME, _DELETED_A_DAY = 20, 5, 30


@contextmanager
def _changing(bench):
    """The store, which is as it was afterwards."""
    bench.sync()
    with closing(stores.LargeStore(bench.folder / "Library")) as store:
        try:
            yield store
        finally:
            added = store.db.execute("SELECT ROWID FROM messages WHERE ROWID > ?", (bench.size,))
            for (row,) in added.fetchall():
                store.remove(row)


def report_new_message(bench, title="One new message", **env):
    empty, syncs = [], []
    with _changing(bench) as store:
        for _ in range(9):
            store.add(mail(date=int(time.time())), store.box(_INBOX))
            store.commit()
            time.sleep(0.1)
            empty += [bench.run(bench.empty)[0] for _ in range(5)]
            syncs.append(bench.sync(**env))
    seconds = statistics.median(syncs)
    print(
        f"{title}: {seconds:.2f} s, {seconds / statistics.median(empty):.0f}× the empty interpreter"
    )


def report_day(bench):
    """New mail comes, and is then read. Some is flagged, some archived and some deleted."""
    chance = random.Random(0)
    composer = stores.Composer(chance)
    with _changing(bench) as store:
        bench.sync("--compact")
        day, inbox = [], []
        for number in range(_SYNCS_A_DAY):
            for row in inbox:
                store.update(row, read=True)
            if inbox:
                store.set_flag(chance.choice(inbox), 0)
                store.move(inbox.pop(0), store.box(_ARCHIVE))
            for _ in range(2 if 0 < number <= _DELETED_A_DAY / 2 else 0):
                store.remove(inbox.pop())
            for place in range(_NEW_EACH_TIME):
                new = composer.mail(int(time.time()), bench.size + number * _NEW_EACH_TIME + place)
                inbox.append(store.add(new, store.box(_INBOX), read=False))
            store.commit()
            time.sleep(0.1)
            day.append(costs.of_sync(bench))
        print(f"A day of {_SYNCS_A_DAY} syncs: {costs.total(day)}")
        print(f"Erasing its {_DELETED_A_DAY} messages: {costs.of_sync(bench, '--compact')}")


def report_old_mail(bench):
    with _changing(bench) as store:
        bench.sync("--compact")
        row = store.add(mail(date=int(time.time()) - corpus.YEARS), store.box(_INBOX))
        store.commit()
        print(f"A message that arrives fourteen years late: {costs.of_sync(bench)}")
        store.remove(row)
        store.commit()
        print(f"Erasing it: {costs.of_sync(bench, '--compact')}")


def report_mac_readers(bench):
    """On a copy of the index. The stand-ins find a few words in every picture, and take no time."""
    bench.sync()
    with bench.scratch() as folder:
        mac = SimpleNamespace(folder=bench.folder, bin=folder / "bin")
        mac.bin.mkdir()
        (mac.bin / "osascript").touch()
        shutil.rmtree(bench.folder / "readers", ignore_errors=True)
        readers = MacReaders(mac)
        readers.teach_any_file("Chantier rue des Lilas, lot 4827")
        shutil.copy(bench.index, folder)
        env = {"MAILSPUR_HOME": str(folder), "PATH": f"{mac.bin}:{bench.alfred.env['PATH']}"}

        readers.draw_from("Battery Power")
        bench.sync(**env)
        report_new_message(bench, "One new message, with scans to read on battery", **env)
        readers.draw_from("AC Power")
        readers.calls()
        cost = costs.of_sync(bench, **env)
        print(f"A sync in which macOS reads {len(readers.calls()):,} files: {cost}")
