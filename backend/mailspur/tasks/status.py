"""What the index covers, and whether Mail's store is as expected."""

from __future__ import annotations

import os
from contextlib import closing
from typing import NamedTuple

from mailspur import settings
from mailspur.applemail.checks import Check, run_checks
from mailspur.applemail.store import Store
from mailspur.errors import Notice
from mailspur.index import coverage
from mailspur.index.freshness import Freshness
from mailspur.index.reader import Index, index_path, prominence
from mailspur.index.records import Mailbox
from mailspur.index.schema import FORMAT


class Status(NamedTuple):
    coverage: dict[str, object]
    notices: list[Notice]
    accounts: list[coverage.AccountCoverage]
    attachments: dict[str, int]
    index_bytes: int

    def to_json(self) -> dict[str, object]:
        return {
            "coverage": self.coverage,
            "notices": [notice.to_json() for notice in self.notices],
            "accounts": [account._asdict() for account in self.accounts],
            "attachments": self.attachments,
            "index": {"path": index_path(), "bytes": self.index_bytes, "format": FORMAT},
        }


def status() -> Status:
    with Index() as index:
        freshness = Freshness(index.state, refresh=False)
        return Status(
            freshness.coverage(),
            freshness.notices(),
            coverage.by_account(index),
            coverage.attachment_states(index),
            os.path.getsize(index_path()),
        )


def mailboxes() -> list[Mailbox]:
    with Index() as index:
        return sorted(index.mailboxes.values(), key=lambda mailbox: (mailbox.account, prominence(mailbox)))


def check_store() -> list[Check]:
    with closing(Store(settings.MAIL_ROOT.path())) as store:
        return run_checks(store)
