"""The list of drafts, and the form for a new one."""

from __future__ import annotations

from dataclasses import asdict

from mailspur.launcher import actions, rows
from mailspur.launcher.actions.on_drafts import RESTORE
from mailspur.launcher.deferred import folder, listing, picking
from mailspur.launcher.raycast.draft_form import draft_form
from mailspur.launcher.raycast.replies import (
    Reply,
    Requests,
    action_json,
    action_values,
    notice_json,
)
from mailspur.launcher.request import Request


def _drafts(_: Request, shelf: str) -> Reply:
    found = listing.chosen(only_discarded=shelf == "discarded", only_sent=shelf == "sent")
    offered = actions.ON_DRAFTS if shelf == "waiting" else (RESTORE,)
    return {
        "drafts": [_draft(draft, offered) for draft in found.drafts],
        "actions": [action_json(action) for action in offered],
        "notices": [notice_json(rows.notice_row(notice)) for notice in found.notices],
    }


def _draft(draft: listing.Summary, offered: tuple[actions.Action, ...]) -> Reply:
    values = action_values(offered, draft)
    return draft.to_json() | {"id": draft.path, "title": draft.title, "actions": values}


def _whole_draft(_: Request, path: str) -> Reply:
    return {"draft": folder.load_any(path).to_json()}


def _candidates(_: Request, query: str) -> Reply:
    found, notices = picking.candidates(query)
    return {
        "files": [asdict(file) | {"is_on_disk": file.is_on_disk} for file in found],
        "notices": [notice_json(rows.notice_row(notice)) for notice in notices],
    }


def _picked(_: Request, key: str) -> Reply:
    paths, notices = picking.paths_of([key])
    return {"paths": paths, "notices": [notice.to_json() for notice in notices]}


def _passed_on(request: Request, target: str) -> Reply:
    return _picked(request, picking.key_of_received(target))


OTHERS: Requests = {
    "drafts": _drafts,
    "draft": _whole_draft,
    "draft-form": draft_form,
    "candidates": _candidates,
    "picked": _picked,
    "passed-on": _passed_on,
}
