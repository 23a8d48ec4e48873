"""Screens as JSON for the Raycast extension. The two ship together, so none of this is public."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

from mailspur.errors import Notice
from mailspur.launcher import catalog, rows
from mailspur.launcher.screen import (
    PERFORMS,
    SHOWS_A_SCREEN,
    Action,
    Effect,
    Outcome,
    Reach,
    Request,
    Row,
    Screen,
    Text,
)
from mailspur.system.log import explain
from mailspur.system.pacing import AbandonedError

Reply = dict[str, Any]


def main(arguments: list[str]) -> None:
    sys.stdout.write(respond(arguments))


def respond(arguments: Sequence[str], reach: Reach = Reach.ANYTHING) -> str:
    """The reply to `VERB NAME REQUEST`, whatever goes wrong. REQUEST is a `Request` in JSON."""
    try:
        verb, name, asked = arguments
        reply = _VERBS[verb](name, Request(**json.loads(asked), has_room=True, reach=reach))
    except AbandonedError:
        raise
    except Exception as failure:  # noqa: BLE001 - the edge of the program
        reply = {"error": _notice(explain(failure))}
    return json.dumps(reply, check_circular=False)


def _screen(name: str, request: Request) -> Reply:
    screen: Screen = catalog.named(name, *SHOWS_A_SCREEN).answer(request)
    # Each action is sent once, and rows name it.
    offered = {offer.action for row in screen.rows for offer in row.offers}
    return {
        "rows": [_row(row) for row in screen.rows],
        "actions": {action.name: _action(action) for action in offered},
        "form": screen.form,
        "again_after": screen.again_after,
        "is_question": screen.is_question,
        "has_more": screen.has_more,
        "summary": ", ".join(filter(None, [screen.total, *screen.dates])),
        "accounts": screen.accounts,
    }


def _run(name: str, request: Request) -> Reply:
    outcome: Outcome = catalog.named(name, *PERFORMS).answer(request)
    return {"summary": outcome.summary, "notices": [_notice(each) for each in outcome.notices]}


def _read(name: str, request: Request) -> Reply:
    text: Text = catalog.named(name, Effect.READ).answer(request)
    return vars(text)


def _data(name: str, request: Request) -> Reply:
    reply: Reply = catalog.named(name, Effect.DATA).answer(request)
    return reply


_VERBS: dict[str, Callable[[str, Request], Reply]] = {
    "screen": _screen,
    "run": _run,
    "read": _read,
    "data": _data,
}


def _row(row: Row) -> Reply:
    return {
        "id": row.id,
        "kind": row.kind,
        "section": row.section,
        "title": row.title,
        "subtitle": row.subtitle,
        "icon": row.icon,
        "offers": row.packed_offers(),
        "completion": row.completion,
        "fields": row.fields,
        "preview": row.preview,
        "can_be_copied": row.can_be_copied,
        "is_file": bool(row.file_type),
    }


def _action(action: Action) -> Reply:
    return {
        "name": action.name,
        "title": action.title,
        "icon": action.icon,
        "effect": action.effect,
        "shortcut": action.raycast,
        "question": action.question,
        "note": action.note,
        "variant_of": action.variant_of,
    }


def _notice(notice: Notice) -> Reply:
    """For a toast or an empty view, which have no screen to name its remedy from."""
    row = rows.notice_row(notice)
    remedies = [
        _action(offer.action) | {"title": offer.title, "value": offer.value, "query": offer.query}
        for offer in row.offers
    ]
    shown = {"code": notice.code, "message": row.title, "hint": row.subtitle, "icon": row.icon}
    return shown | {"remedies": remedies}
