"""`mail >`: the status, and the actions of upkeep. It starts no sync and makes no folder."""

from __future__ import annotations

from mailspur.launcher import catalog
from mailspur.launcher.rows import upkeep_action_row, upkeep_notice_row, upkeep_row
from mailspur.launcher.screen import Request, Row, Screen
from mailspur.maintenance import removal
from mailspur.sync import guarding, status
from mailspur.system import places
from mailspur.system.log import explain
from mailspur.text import display

_STATUS = "Status"
_DETAILS = "Status in Detail"
_WHILE_SYNCING = 1  # Seconds. Counting by account costs more than a search.


def overview(_: Request) -> Screen:
    now = status.overview()
    first, last = [], []
    if now.counts:
        headline = now.counts.headline(syncing=now.syncing)
        icon = "progress" if now.syncing else "message"
        first.append(upkeep_row("headline", _STATUS, *headline, icon))
        for position, account in enumerate(now.counts.of_accounts()):
            last.append(upkeep_row(f"account {position}", _DETAILS, *account, "account"))
        last.append(upkeep_row("attachments", _DETAILS, *now.counts.of_attachments(), "attach"))
    first += [upkeep_notice_row(notice, _STATUS) for notice in [*now.notices, *guarding.warnings()]]
    notes = {catalog.INDEX_ACCESS: guarding.summary()}
    actions = [
        upkeep_action_row(each, "Upkeep", detail=notes.get(each, "")) for each in catalog.UPKEEP
    ]
    again_after = _WHILE_SYNCING if now.syncing else 0
    return Screen([*first, _sizes(), *actions, *last], again_after)


def _sizes() -> Row:
    try:
        found = removal.belongings()
    except OSError as error:
        return upkeep_notice_row(explain(error), _STATUS)
    sizes = {
        "Index": removal.size(found.index),
        "Cache": removal.size(found.cache),
        "Drafts": removal.size(found.drafts),
        "Log and state": removal.size(found.state),
    }
    parts = {name: display.size(size) for name, size in sizes.items()}
    if places.obstacle() and places.has_index():
        parts["Index"] = "out of reach"
    detail = " · ".join(f"{name} {size}" for name, size in parts.items())
    title = f"{display.size(sum(sizes.values()))} on disk"
    return upkeep_row("sizes", _STATUS, title, detail, "save")
