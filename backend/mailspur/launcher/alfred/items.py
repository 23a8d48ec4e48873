"""The Script Filter items that any screen may need."""

from __future__ import annotations

from mailspur.errors import Notice
from mailspur.launcher import rows
from mailspur.launcher.actions import Action, Kind
from mailspur.launcher.request import Request
from mailspur.model import TextEnum

Item = dict[str, object]
Screen = dict[str, object]

MODIFIERS = {"cmd": "⌘", "alt": "⌥", "ctrl": "⌃", "shift": "⇧", "fn": "fn "}
ALL_ACTIONS = "shift"
# Seconds before Alfred runs a screen again.
SOON = 0.1
WHILE_SYNCING = 0.5

NOTHING_NAMED = Notice("no_match", "Nothing has that name", "Type less.")


class Route(TextEnum):
    """The branches of the workflow's graph."""

    RUN = "run"
    SCREEN = "screen"
    READ = "read"
    COPY = "copy"
    SHOW = "show"
    CHECK = "check"


_ROUTES = {
    Kind.RUN: Route.RUN,
    Kind.COPY: Route.COPY,
    Kind.READ: Route.READ,
    Kind.CHOOSE: Route.SCREEN,
    Kind.CHOOSE_TO_COPY: Route.SCREEN,
    Kind.THREAD: Route.SCREEN,
    Kind.SEARCH: Route.SCREEN,
    Kind.REPLY: Route.SCREEN,
    Kind.REPLY_ALL: Route.SCREEN,
    Kind.DRAFT: Route.SCREEN,
    Kind.CONFIRM: Route.SCREEN,
    Kind.CHECK: Route.CHECK,
    Kind.PREFERENCES: Route.RUN,  # launch.sh opens them, so that it works without Python.
}


def screen(items: list[Item], *, rerun: bool = False) -> Screen:
    # With `skipknowledge`, Alfred keeps our order, and the selection over a rerun.
    drawn: Screen = {"items": items, "skipknowledge": True}
    if rerun:
        drawn["rerun"] = WHILE_SYNCING
    return drawn


def filtered_screen(listed: list[Item]) -> Screen:
    """For a list that typing narrows, and so may leave empty."""
    return screen(listed or [notice(NOTHING_NAMED)])


def item(title: str, subtitle: str, icon: str, **more: object) -> Item:
    return {"title": title, "subtitle": subtitle, "icon": {"path": f"icons/{icon}.png"}, **more}


def leads_to(route: Route, command: str, target: str = "", arg: str = "", **variables: str) -> Item:
    """What choosing an item, or a modifier on it, does. A screen opens with `arg` as its query."""
    return {
        "arg": arg,
        "variables": {"route": route, "command": command, "target": target, **variables},
    }


def takes(action: Action, target: str, value: str, **variables: str) -> Item:
    route = _ROUTES[action.kind]
    if route is Route.SCREEN:
        variables["files"] = ""  # Those of an earlier screen would carry over.
    if route is Route.READ:
        variables["after_reading"] = action.after_reading
    if route is Route.CHECK:
        value = "Checking this Mac. The results come up in a few seconds."  # A notification.
    return leads_to(route, action.name, target, arg=value, **variables)


def modifiers(actions: tuple[Action, ...], subject: object, target: str) -> dict[str, Item]:
    """What Return does to a message, an attachment or a draft with each modifier held."""
    mods: dict[str, Item] = {}
    for action in actions:
        if not action.alfred:
            continue
        value = action.value(subject)
        if value is None:
            mods[action.alfred] = {"valid": False, "subtitle": f"{action.title}: not for this one"}
        else:
            subtitle = f"{action.title}. {action.note}" if action.note else action.title
            mods[action.alfred] = {"subtitle": subtitle, **takes(action, target, value)}
    return mods


def with_actions(row: rows.ResultRow, **other_mods: Item) -> Item:
    mods = dict(other_mods)
    for action in row.actions:
        if action.alfred:
            mods |= modifiers((action,), row.result, action.target_in(row.result).id)
    # Alfred may use the item's `arg` in place of a modifier's empty one, and a screen would open
    # with that as its query. So the item's is empty too, and the id travels only as `target`.
    return {**takes(row.actions[0], row.result.id, ""), "mods": mods}


def notice(notice: Notice) -> Item:
    return notice_item(rows.notice_row(notice))


def notice_item(row: rows.NoticeRow) -> Item:
    code, message, hint = row.notice.code, row.notice.message, row.notice.hint
    text = {"copy": f"{message} {hint}", "largetype": f"{message}\n{hint}"}
    if row.remedy and row.remedy.action.kind in _ROUTES:
        subtitle = f"↩ {row.remedy.effect}. {hint}"
        remedy = takes(row.remedy.action, target="", value="")
        return item(message, subtitle, row.icon, uid=code, text=text, **remedy)
    return item(message, hint, row.icon, uid=code, text=text, valid=False)


def completion(title: str, subtitle: str, icon: str, query: str) -> Item:
    """An item that Tab or Return turns into `query`."""
    return item(title, subtitle, icon, uid=f"complete {query}", valid=False, autocomplete=query)


def is_first(request: Request) -> bool:
    """Whether no search has been answered since Alfred was opened."""
    return not request.variables.get("answered")


def has_paused(request: Request, query: str) -> bool:
    """Whether this run is Alfred's rerun of a query that has been answered once."""
    return request.variables.get("answered") == signature(request, query)


def signature(request: Request, query: str) -> str:
    """It names the screen too, since variables carry over from one screen to the next."""
    return f"{request.variables.get('command', '')}:{query}"
