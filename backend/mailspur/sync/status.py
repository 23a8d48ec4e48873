"""What the index covers, and whether Mail's store is as expected."""

from __future__ import annotations

import os
from dataclasses import dataclass

from mailspur import settings
from mailspur.applemail.checks import Check, run_checks
from mailspur.applemail.store import Store
from mailspur.errors import MailspurError, Notice
from mailspur.index.coverage import AccountCoverage, attachment_states, by_account
from mailspur.index.reader import Index, prominence
from mailspur.index.records import Mailbox
from mailspur.index.schema import FORMAT
from mailspur.model import FileState
from mailspur.sync.freshness import Freshness
from mailspur.system.log import explain
from mailspur.system.places import index_access, index_path


@dataclass(frozen=True)
class Status:
    coverage: dict[str, object]
    notices: list[Notice]
    accounts: list[AccountCoverage]
    attachments: dict[FileState, int]
    index_bytes: int

    def to_json(self) -> dict[str, object]:
        return {
            "coverage": self.coverage,
            "notices": [notice.to_json() for notice in self.notices],
            "accounts": [account.to_json() for account in self.accounts],
            "attachments": {state.value: count for state, count in self.attachments.items()},
            "index": {
                "path": index_path(),
                "access": index_access(),
                "bytes": self.index_bytes,
                "format": FORMAT,
            },
        }


def status() -> Status:
    with Index() as index:
        freshness = Freshness(index, refresh=False)
        return Status(
            coverage=freshness.coverage(),
            notices=freshness.notices(),
            accounts=by_account(index),
            attachments=attachment_states(index),
            index_bytes=os.path.getsize(index_path()),
        )


def mailboxes() -> list[Mailbox]:
    with Index() as index:
        return sorted(
            index.mailboxes.values(), key=lambda mailbox: (mailbox.account, prominence(mailbox))
        )


def obstacle_to_building() -> MailspurError | None:
    """Why no index could be built now, if Mail's store is out of reach."""
    try:
        with Store(settings.MAIL_ROOT.path()):
            return None
    except Exception as error:  # noqa: BLE001 - a store that trips us must not block a removal
        return explain(error)


def check_store() -> list[Check]:
    with Store(settings.MAIL_ROOT.path()) as store:
        return run_checks(store)
