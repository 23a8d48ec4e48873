"""What replies of every kind are made of."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.launcher import rows
from mailspur.launcher.actions import Action

Reply = dict[str, object]
Requests = dict[str, Callable[..., Reply]]


def notice_json(row: rows.NoticeRow) -> Reply:
    remedy = action_json(row.remedy.action) if row.remedy else None
    return {**row.notice.to_json(), "icon": row.icon, "remedy": remedy}


def action_json(action: Action) -> Reply:
    return {
        "name": action.name,
        "title": action.title,
        "icon": action.icon,
        "kind": action.kind,
        "shortcut": action.raycast,
        "question": action.question,
        "note": action.note,
    }


def action_values(table: tuple[Action, ...], subject: object) -> Reply:
    """The actions that apply, each with its value."""
    values = {action.name: action.value(subject) for action in table}
    return {name: value for name, value in values.items() if value is not None}
