"""`mail >`, and the screens that it leads to."""

from __future__ import annotations

import json

from mailspur.launcher.actions import named
from mailspur.launcher.alfred import items
from mailspur.launcher.alfred.items import Item, Route, Screen
from mailspur.launcher.deferred import pages
from mailspur.launcher.request import Request
from mailspur.launcher.upkeep import entrance
from mailspur.launcher.upkeep.lines import Line, matching

_WHILE_SYNCING = 1  # Seconds. Counting by account costs more than a search.


def overview_screen(request: Request, query: str) -> Screen:
    request.require_own_process()
    page = pages.first()
    typed = entrance.filter_in(query)
    listed = [_item(line) for line in matching(page.lines, typed)]
    if not listed:  # It may be a quotation from a message.
        title = items.NOTHING_NAMED.message
        listed = [items.completion(title, "⇥ Search mail for it", "search", typed)]
    screen = items.screen(listed)
    if page.syncing:
        screen["rerun"] = _WHILE_SYNCING
    return screen


def question_screen(action: str, query: str) -> Screen:
    return _screen(pages.opened_by(action).lines, query)


def run_checks(action: str) -> str:
    """The lines, as a variable that `checks_screen` reads at each keystroke."""
    lines = pages.opened_by(action).lines
    return json.dumps([vars(line) | {"action": line.action and line.action.name} for line in lines])


def checks_screen(request: Request, query: str) -> Screen:
    saved = json.loads(request.variables.get("checks") or "[]")
    lines = [Line(**line | {"action": line["action"] and named(line["action"])}) for line in saved]
    return _screen(lines, query)


def _screen(lines: list[Line], query: str) -> Screen:
    listed = [_item(line) for line in matching(lines, query)]
    return items.filtered_screen(listed)


def _item(line: Line) -> Item:
    in_full = items.leads_to(Route.SHOW, "", arg=line.in_full)
    subtitle = " ".join(line.detail.split())
    effect = in_full
    if line.action:
        effect = items.takes(line.action, target="", value=line.value)
        if line.action.title != line.title:
            subtitle = f"↩ {line.action.title}. {subtitle}"
    return items.item(
        line.title,
        subtitle,
        line.icon,
        uid=line.key,
        text={"copy": line.value or line.in_full, "largetype": line.in_full},
        mods={"cmd": {"subtitle": "Read in full", **in_full}},
        **effect,
    )
