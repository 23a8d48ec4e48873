"""Mail's format is undocumented, so what Mailspur assumes of it is tested before every sync."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass

from mailspur import settings
from mailspur.applemail import envelope, layout
from mailspur.applemail.emlx import read_message_id
from mailspur.applemail.mailboxes import URL
from mailspur.applemail.store import EARLIEST_DATE, Copy, Store
from mailspur.errors import MailspurError
from mailspur.model import TextEnum
from mailspur.text.display import count

_SAMPLED_ROWS = 60
_SAMPLED_FILES = 12
_LARGEST_SAMPLED_FILE = 1_000_000
_TOO_FEW_TO_JUDGE = 5
_MEMBERSHIP_SHARE = 0.1
_MEMBERSHIP_MESSAGES = 100
_YEAR = 365 * 86_400

# What Mail's triggers count: a folder's own rows, and a label's rows in its backing folder.
_MEMBERSHIP = """
    SELECT ROWID, CAST(coalesce(total_count, 0) AS INTEGER), CASE WHEN source IS NULL
        THEN (SELECT count(*) FROM messages WHERE mailbox = mailboxes.ROWID)
        ELSE (SELECT count(*) FROM labels JOIN messages ON messages.ROWID = labels.message_id
              WHERE mailbox_id = mailboxes.ROWID AND +messages.mailbox = mailboxes.source) END
    FROM mailboxes
"""
_EVENLY_SPREAD = """
    WITH RECURSIVE steps(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM steps WHERE n + 1 < :rows),
    span(first, last) AS
        (SELECT (SELECT min(ROWID) FROM messages), (SELECT max(ROWID) FROM messages))
    SELECT DISTINCT (SELECT min(ROWID) FROM messages
                     WHERE ROWID >= first + (last - first) * n / (:rows - 1))
    FROM steps, span WHERE first NOT NULL
"""


class Verdict(TextEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "fail"


@dataclass(frozen=True)
class Check:
    name: str
    status: Verdict
    detail: str

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "status": self.status, "detail": self.detail}


def run_checks(store: Store) -> list[Check]:
    schema = _schema(store)
    if not store.envelope.is_readable:
        return [schema]
    with store.database.snapshot() as connection:
        membership = store.envelope.select(connection, _MEMBERSHIP).fetchall()
        rows = [row for (row,) in connection.execute(_EVENLY_SPREAD, {"rows": _SAMPLED_ROWS})]
        date = "CAST(coalesce(date_received, date_sent, 0) AS INTEGER)"
        dates = store.envelope.select(
            connection, f"SELECT {date} FROM messages WHERE ROWID {envelope.among(rows)}"
        ).fetchall()
    # Some accounts keep only recent bodies, so the newest rows are looked at too.
    copies = store.copies(rows + store.newest_rows(_SAMPLED_ROWS // 4))
    return [
        schema,
        _mailbox_urls(store, {row: found for row, _, found in membership}),
        _files(copies),
        _membership(
            store,
            [(expected, found) for row, expected, found in membership if row in store.mailboxes],
        ),
        *_contents(store, copies),
        _dates([date for (date,) in dates]),
    ]


def failed(checks: list[Check]) -> list[Check]:
    return [check for check in checks if check.status == Verdict.FAIL]


def refusal(checks: list[Check]) -> MailspurError | None:
    """Why a sync must not run, if an assumption is broken."""
    broken = failed(checks)
    if not broken:
        return None
    return MailspurError(
        "check_failed",
        f"Mail’s store is not as expected ({broken[0].name}): {broken[0].detail}.",
        f"The index is left as it was. If Mail is rebuilding, wait. {how_to_go_on()}",
    )


def how_to_go_on() -> str:
    if settings.launcher() == settings.ASSISTANT:
        return "Otherwise, if the user agrees, `sync` with `force` goes on anyway."
    if settings.in_launcher():
        return "Otherwise, sync anyway."
    return "Otherwise, `mailspur sync --force` goes on anyway."


def _judge(bad: int, total: int) -> Verdict:
    """A few odd rows are normal; an assumption is broken when most rows contradict it."""
    if bad * 2 > total >= _TOO_FEW_TO_JUDGE:
        return Verdict.FAIL
    return Verdict.WARN if bad else Verdict.OK


def _schema(store: Store) -> Check:
    name = "tables and columns"
    if store.envelope.missing:
        return Check(name, Verdict.FAIL, f"missing {', '.join(store.envelope.missing)}")
    source = "the database" if store.envelope.has_message_ids else "the files only"
    detail = f"all present in {store.folder.name}; Message-IDs are in {source}"
    return Check(name, Verdict.OK, detail)


def _mailbox_urls(store: Store, sizes: dict[int, int]) -> Check:
    name = "mailbox URLs"
    strange = [row for row, url in store.urls.items() if not URL.fullmatch(url)]
    if strange:
        lost = sum(sizes.get(row, 0) for row in strange)
        verdict = Verdict.FAIL if lost * 2 > sum(sizes.values()) else Verdict.WARN
        return Check(
            name, verdict, f"{len(strange)} not understood, such as “{store.urls[strange[0]]}”"
        )
    if any(sizes.values()) and not any(sizes.get(row) for row in store.mailboxes):
        return Check(name, Verdict.FAIL, "no account that has mail has a folder on disk")
    removed = len(store.urls) - len(store.mailboxes)
    return Check(
        name, Verdict.OK, f"{len(store.mailboxes)} in use, {removed} of removed accounts left out"
    )


def _files(copies: list[Copy]) -> Check:
    name = "ids map to files"
    missing = [copy for copy in copies if not copy.file]
    found = len(copies) - len(missing)
    detail = f"{found} of {count(len(copies), 'sampled row')} have a file"
    if len(missing) > found and (misplaced := _count_misplaced(missing)) > found:
        return Check(
            name, Verdict.FAIL, f"{detail}, and {misplaced} have one in an unexpected folder"
        )
    return Check(name, Verdict.WARN if missing else Verdict.OK, detail)


def _count_misplaced(missing: list[Copy]) -> int:
    wanted = {f"{copy.row}{suffix}" for copy in missing for suffix in layout.MESSAGE_SUFFIXES}
    folders = {copy.mailboxes[0].data_folder for copy in missing} - {""}
    return sum(
        len(wanted.intersection(names)) for folder in folders for _, _, names in os.walk(folder)
    )


def _membership(store: Store, counts: list[tuple[int, int]]) -> Check:
    if not store.envelope.has_counters:
        return Check("membership", Verdict.WARN, "Mail keeps no count to compare with")
    expected = sum(expected for expected, _ in counts)
    off = sum(abs(expected - found) for expected, found in counts)
    if off > _MEMBERSHIP_MESSAGES and off > _MEMBERSHIP_SHARE * expected:
        verdict = Verdict.FAIL
    else:
        verdict = Verdict.WARN if off else Verdict.OK
    return Check("membership", verdict, f"off by {off:,} from Mail’s own count of {expected:,}")


def _contents(store: Store, copies: list[Copy]) -> Iterator[Check]:
    """The only checks that open message files."""
    with_files = [copy for copy in copies if copy.file]
    read = unreadable = ids = wrong = 0
    for copy in with_files[:: max(1, len(with_files) // _SAMPLED_FILES)]:
        try:
            if os.path.getsize(copy.file) > _LARGEST_SAMPLED_FILE:
                continue
            found = read_message_id(copy.file)
        except Exception:  # noqa: BLE001 - one bad message is counted, whatever is wrong with it
            store.require_access()
            unreadable += 1
            continue
        read += 1
        if copy.id_hash:
            ids += 1
            if not found or copy.message_id not in ("", found):
                wrong += 1
    files = read + unreadable
    yield Check(
        "Message-IDs",
        _judge(wrong, ids),
        f"{ids - wrong} of {count(ids, 'sampled file')} have theirs",
    )
    yield Check(
        "bodies",
        _judge(unreadable, files),
        f"{read} of {count(files, 'sampled file')} can be read",
    )


def _dates(dates: list[int]) -> Check:
    odd = sum(not EARLIEST_DATE <= date <= time.time() + _YEAR for date in dates)
    return Check(
        "dates",
        _judge(odd, len(dates)),
        f"{len(dates) - odd} of {len(dates)} sampled are plausible",
    )
