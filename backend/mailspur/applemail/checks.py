"""Mail's format is undocumented, so what Mailspur assumes of it is tested before every sync."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mailspur.applemail import layout
from mailspur.applemail.content import read_content
from mailspur.applemail.mailboxes import URL
from mailspur.applemail.store import EARLIEST_DATE, Copy, Store
from mailspur.display import count
from mailspur.errors import MailspurError

Verdict = Literal["ok", "warn", "fail"]

_SAMPLED_ROWS = 60
_SAMPLED_FILES = 12
_LARGEST_SAMPLED_FILE = 1_000_000
_TOO_FEW_TO_JUDGE = 5
_MEMBERSHIP_SHARE = 0.1
_MEMBERSHIP_MESSAGES = 100
_YEAR = 365 * 86_400

# What Mail's triggers count: a folder's own rows, and a label's rows that lie in its backing folder.
_MEMBERSHIP = """
    SELECT ROWID, total_count, CASE WHEN source IS NULL
        THEN (SELECT count(*) FROM messages WHERE mailbox = mailboxes.ROWID)
        ELSE (SELECT count(*) FROM labels JOIN messages ON messages.ROWID = labels.message_id
              WHERE mailbox_id = mailboxes.ROWID AND +messages.mailbox = mailboxes.source) END
    FROM mailboxes
"""
_EVENLY_SPREAD = """
    WITH RECURSIVE steps(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM steps WHERE n + 1 < :rows),
    span(first, last) AS (SELECT (SELECT min(ROWID) FROM messages), (SELECT max(ROWID) FROM messages))
    SELECT DISTINCT (SELECT min(ROWID) FROM messages WHERE ROWID >= first + (last - first) * n / (:rows - 1))
    FROM steps, span WHERE first NOT NULL
"""


class Check(NamedTuple):
    name: str
    status: Verdict
    detail: str


def run_checks(store: Store) -> list[Check]:
    schema = _schema(store)
    if schema.status == "fail":
        return [schema]
    with store.database.snapshot() as connection:
        membership = connection.execute(_MEMBERSHIP).fetchall()
        rows = [row for (row,) in connection.execute(_EVENLY_SPREAD, {"rows": _SAMPLED_ROWS})]
        sampled = ",".join(map(str, rows))
        dates = connection.execute(
            f"SELECT CAST(coalesce(date_received, date_sent, 0) AS INTEGER) FROM messages WHERE ROWID IN ({sampled})"
        ).fetchall()
    # Some accounts keep only recent bodies, so the newest rows are looked at too.
    copies = store.copies(rows + store.newest_rows(_SAMPLED_ROWS // 4))
    return [
        schema,
        _mailbox_urls(store, {row: found for row, _, found in membership}),
        _files(copies),
        _membership([(expected or 0, found) for row, expected, found in membership if row in store.mailboxes]),
        *_contents(store, copies),
        _dates([date for (date,) in dates]),
    ]


def refusal(checks: list[Check]) -> MailspurError | None:
    """Why a sync must not run, if an assumption is broken."""
    for check in checks:
        if check.status == "fail":
            return MailspurError(
                "check_failed",
                f"Mail’s store is not as expected ({check.name}): {check.detail}.",
                "The index is left as it was. If Mail is rebuilding, wait; else report what `mailspur check` says.",
            )
    return None


def _judge(bad: int, total: int) -> Verdict:
    """A few odd rows are normal; an assumption is broken when most rows contradict it."""
    if bad * 2 > total >= _TOO_FEW_TO_JUDGE:
        return "fail"
    return "warn" if bad else "ok"


def _schema(store: Store) -> Check:
    if store.envelope.missing:
        return Check("tables and columns", "fail", f"missing {', '.join(store.envelope.missing)}")
    source = "the database" if store.envelope.has_message_ids else "the files only"
    return Check("tables and columns", "ok", f"all present in {store.folder.name}; Message-IDs are in {source}")


def _mailbox_urls(store: Store, sizes: dict[int, int]) -> Check:
    name = "mailbox URLs"
    strange = [row for row, url in store.urls.items() if not URL.fullmatch(url or "")]
    if strange:
        lost = sum(sizes.get(row, 0) for row in strange)
        verdict: Verdict = "fail" if lost * 2 > sum(sizes.values()) else "warn"
        return Check(name, verdict, f"{len(strange)} not understood, such as “{store.urls[strange[0]]}”")
    if any(sizes.values()) and not any(sizes.get(row) for row in store.mailboxes):
        return Check(name, "fail", "no account that has mail has a folder on disk")
    removed = len(store.urls) - len(store.mailboxes)
    return Check(name, "ok", f"{len(store.mailboxes)} in use, {removed} of removed accounts left out")


def _files(copies: list[Copy]) -> Check:
    name = "ids map to files"
    missing = [copy for copy in copies if not copy.file]
    found = len(copies) - len(missing)
    detail = f"{found} of {count(len(copies), 'sampled row')} have a file"
    if len(missing) > found and (misplaced := _count_misplaced(missing)) > found:
        return Check(name, "fail", f"{detail}, and {misplaced} have one in an unexpected folder")
    if not found and len(copies) >= _TOO_FEW_TO_JUDGE:
        return Check(name, "fail", detail)
    return Check(name, "warn" if missing else "ok", detail)


def _count_misplaced(missing: list[Copy]) -> int:
    wanted = {f"{copy.row}{suffix}" for copy in missing for suffix in layout.MESSAGE_SUFFIXES}
    folders = {copy.mailboxes[0].data_folder for copy in missing} - {""}
    return sum(len(wanted.intersection(names)) for folder in folders for _, _, names in os.walk(folder))


def _membership(counts: list[tuple[int, int]]) -> Check:
    expected = sum(expected for expected, _ in counts)
    off = sum(abs(expected - found) for expected, found in counts)
    broken = off > _MEMBERSHIP_MESSAGES and off > _MEMBERSHIP_SHARE * expected
    verdict: Verdict = "fail" if broken else "warn" if off else "ok"
    return Check("membership", verdict, f"off by {off:,} from Mail’s own count of {expected:,}")


def _contents(store: Store, copies: list[Copy]) -> Iterator[Check]:
    with_files = [copy for copy in copies if copy.file]
    tally: Counter[str] = Counter()
    for copy in with_files[:: max(1, len(with_files) // _SAMPLED_FILES)]:
        try:
            if os.path.getsize(copy.file) > _LARGEST_SAMPLED_FILE:
                continue
            found = read_content(copy.file).message_id
        except Exception:  # noqa: BLE001 - one bad message is counted, whatever is wrong with it
            store.require_access()
            tally["unreadable"] += 1
            continue
        tally["read"] += 1
        if copy.id_hash:
            tally["with id"] += 1
            tally["wrong id"] += not found or copy.message_id not in ("", found)
    read, files = tally["read"], tally["read"] + tally["unreadable"]
    ids, wrong = tally["with id"], tally["wrong id"]
    yield Check("Message-IDs", _judge(wrong, ids), f"{ids - wrong} of {count(ids, 'sampled file')} have theirs")
    yield Check("bodies", _judge(files - read, files), f"{read} of {count(files, 'sampled file')} can be read")


def _dates(dates: list[int]) -> Check:
    odd = sum(not EARLIEST_DATE <= date <= time.time() + _YEAR for date in dates)
    return Check("dates", _judge(odd, len(dates)), f"{len(dates) - odd} of {len(dates)} sampled are plausible")
