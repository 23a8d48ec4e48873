"""One result: its text, an action's options, and performing an action."""

from __future__ import annotations

import json

from mailspur.launcher import actions, rows
from mailspur.launcher.actions import Job
from mailspur.launcher.raycast.replies import (
    Reply,
    Requests,
    notice_json,
)
from mailspur.launcher.request import Request
from mailspur.text import display


def _choices(request: Request, name: str, target: str, typed: str) -> Reply:
    options = actions.named(name).options_matching(request, target, typed)
    return {
        "choices": [
            {"value": each.value, "title": each.title, "detail": each.detail} for each in options
        ]
    }


def _read(request: Request, name: str, target: str, query: str) -> Reply:
    action = actions.named(name)
    if action.kind is not actions.Kind.READ:
        raise actions.unknown("text to read", name)
    if not action.is_text_preview:
        request.require_own_process()
    if action.marked_text:
        pieces = action.marked_text(target, query)
    else:
        pieces = [(display.printable(action.perform(Job(target, query=query)).summary), False)]
    return {"pieces": [{"text": text, "marked": marked} for text, marked in pieces]}


def _perform(_: Request, name: str, target: str, value: str, form: str = "{}") -> Reply:
    """`form` is a JSON object: `files`, and the fields of a new draft."""
    fields = json.loads(form)
    files = fields.pop("files", [])
    outcome = actions.named(name).perform(Job(target, value, files=files, form=fields))
    notices = [notice_json(rows.notice_row(notice)) for notice in outcome.notices]
    return {"summary": outcome.summary, "notices": notices}


RESIDENT: Requests = {"choices": _choices, "read": _read}
OTHERS: Requests = {"perform": _perform}
