"""Manage Mailspur, and `>` in Search Mail."""

from __future__ import annotations

from mailspur.launcher.deferred import pages
from mailspur.launcher.raycast.replies import Reply, Requests, action_json
from mailspur.launcher.request import Request
from mailspur.launcher.upkeep import entrance
from mailspur.launcher.upkeep.lines import Line, matching


def in_place_of_results(query: str) -> Reply:
    """The first list, in the shape of a search's reply."""
    page = pages.first()
    typed = entrance.filter_in(query)
    rows = [_row(line) for line in matching(page.lines, typed)]
    if not rows:  # It may be a quotation from a message.
        proposal = {
            "query": typed,
            "title": "Nothing has that name",
            "detail": "Search mail for it",
        }
        rows = [{"type": "proposal", "section": "Suggestions", "icon": "search", **proposal}]
    no_results: Reply = {"results": [], "actions": [], "accounts": [], "summary": ""}
    return {"rows": rows, "syncing": page.syncing, **no_results}


def _lines(_: Request, opened_by: str = "") -> Reply:
    page = pages.opened_by(opened_by) if opened_by else pages.first()
    return {"rows": [_row(line) for line in page.lines], "syncing": page.syncing}


def _row(line: Line) -> Reply:
    return {
        "type": "line",
        "id": f"line {line.key}",
        "section": line.section,
        "title": line.title,
        "detail": line.detail,
        "icon": line.icon,
        "action": action_json(line.action) if line.action else None,
        "value": line.value,
    }


OTHERS: Requests = {"lines": _lines}
