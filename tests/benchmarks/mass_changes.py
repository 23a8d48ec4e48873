"""Every message marked read, then moved, in a hard-linked copy of the store."""

import json
import os
import shutil
import time
from contextlib import closing
from pathlib import Path

from mailspur.demo.store_writer import Account
from tests.benchmarks import costs
from tests.benchmarks.stores import LargeStore

# A sync does not trust a folder that changed a moment ago, and would look at it again.
_SETTLING_SECONDS = 3


def report(bench, *, rewrite=False):
    """With `rewrite`, each message file is also written anew, as Mail has been seen to do."""
    build = costs.first_build(bench)
    bench.sync()
    with bench.scratch() as folder:
        library = folder / "Library"
        shutil.copytree(
            bench.folder / "Library",
            library,
            ignore=shutil.ignore_patterns("resident"),
            copy_function=_link_unless_database,
        )
        env = {"HOME": str(folder)}

        def measure(name):
            store.commit()
            files = list(library.rglob("*.emlx"))
            _mark_as_never_read(files)
            time.sleep(_SETTLING_SECONDS)
            cost = costs.of_sync(bench, **env)
            read = sum(path.stat().st_atime > 0 for path in files)
            print(
                f"{name}: {cost.processor / build.processor:.0%} of a build's processor time "
                f"({cost.processor:.1f} of {build.processor:.1f} s), {read:,} message files read, "
                f"{cost.written / 1e6:,.0f} MB written, peak {cost.peak / 1e6:.0f} MB"
            )

        def finds(query):
            _, output = bench.run(bench.cli("search", "--json", "--", query), **env)
            return bool(json.loads(output)["results"])

        with closing(_WholeStore(library)) as store:
            store.mark_all(read=False)
            store.commit()
            time.sleep(_SETTLING_SECONDS)
            costs.of_sync(bench, **env)
            assert finds("is:unread") and not finds("-is:unread")
            measure("Nothing changed")

            suffix = ", files rewritten" if rewrite else ""
            store.mark_all(read=True)
            if rewrite:
                store.rewrite_all()
            measure(f"Every message marked read{suffix}")
            assert finds("-is:unread") and not finds("is:unread")

            store.move_all("Moved")
            if rewrite:
                store.rewrite_all()
            measure(f"Every message moved{suffix}")
            assert finds("in:moved") and not finds("-in:moved")


def _link_unless_database(source, copy):
    if "MailData" in source or "Mailspur" in Path(source).parent.name:
        shutil.copy2(source, copy)
    else:
        os.link(source, copy)


def _mark_as_never_read(files):
    """Reading a file then moves its access time, whichever process does it."""
    for path in files:
        os.utime(path, ns=(0, path.stat().st_mtime_ns))
    files[0].read_bytes()
    assert files[0].stat().st_atime > 0, "this disk does not record access times"
    os.utime(files[0], ns=(0, files[0].stat().st_mtime_ns))


class _WholeStore(LargeStore):
    def mark_all(self, *, read):
        self.db.execute("UPDATE messages SET read = ?1, flags = flags & ~1 | ?1", (read,))

    def move_all(self, name):
        """Within each account. A move gives a new row, but in Gmail it only changes labels."""
        mailboxes = self.db.execute("SELECT ROWID, url FROM mailboxes WHERE source IS NULL")
        targets = {}
        for mailbox, url in mailboxes.fetchall():
            scheme, _, uuid, *_ = url.split("/")
            account = Account(uuid, scheme.rstrip(":"))
            if account not in targets:
                backing = self.box(mailbox) if "Gmail" in url else None
                targets[account] = self.add_mailbox(account, name, backing=backing)
            target = targets[account]
            rows = self.db.execute("SELECT ROWID FROM messages WHERE mailbox = ?", (mailbox,))
            for (row,) in rows.fetchall():
                if target.backing:
                    self.set_labels(row, target)
                else:
                    self.move(row, target)

    def rewrite_all(self):
        for path in list(self.folder.rglob("*.emlx")):
            content = path.read_bytes()
            path.unlink()  # It is also the original store's file.
            path.write_bytes(content)
