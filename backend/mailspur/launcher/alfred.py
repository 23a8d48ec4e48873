"""Screens as Alfred draws them, and the workflow's scripts as requests.

Every item has, in its variables, its action's `effect` and name (`command`), a `target` and a
`value`. The workflow's graph branches on the effect, and on nothing else.
"""

from __future__ import annotations

import json
import os
import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mailspur.index.reader import Index
from mailspur.launcher import catalog, rows
from mailspur.launcher.screen import (
    PERFORMS,
    SHOWS_A_SCREEN,
    Action,
    Effect,
    Offer,
    Outcome,
    Reach,
    Request,
    Row,
    RowKind,
    Screen,
    Text,
)
from mailspur.search.hits import title_of, who_of
from mailspur.system.log import explain
from mailspur.system.pacing import AbandonedError
from mailspur.text import display
from mailspur.text.folding import starts_words, words

Item = dict[str, Any]

# What one script hands to the next. Alfred passes them in the environment.
VARIABLES = ("command", "target", "value", "answered", "found_by")
PAGE = 20
ALL_ACTIONS = "shift"  # The modifier that lists a row's actions.
_VARIANT = "cmd"  # In that list, the modifier for another way to do an action.
_LIST_ACTIONS = Action("actions", "All actions", "", Effect.LIST)
_WHILE_CHECKING = "Checking this Mac. The results come up in a few seconds."
_SYMBOLS = {"cmd": "⌘", "alt": "⌥", "ctrl": "⌃", "shift": "⇧", "fn": "fn "}
_PAGE_MARK = re.compile(r"page:(?P<number>[0-9]{1,5})(?:\.(?P<check>[0-9a-f]{3}))?(?: |$)")


class _Search(NamedTuple):
    """The last one shown. Alfred has no way back to a screen, so it is opened anew."""

    command: str
    target: str
    typed: str


def main(arguments: list[str]) -> None:
    sys.stdout.write(respond(arguments, os.environ))


def respond(
    arguments: Sequence[str], variables: Mapping[str, str], reach: Reach = Reach.ANYTHING
) -> str:
    """What a script of the workflow prints, whatever goes wrong.

    `screen NAME QUERY` is a Script Filter's, and `prepare NAME` makes a slow list for it. What
    `run NAME` prints is a notification, and what `read NAME` prints goes to the Text View.
    `take files PATH...` starts a draft from the selection, and `show list` goes back to a search.
    """
    script, name, *given = arguments
    request = Request(variables.get("target", ""), variables.get("value", ""), reach=reach)
    if script == "screen":
        drawn = _script_filter(name, request, "".join(given), variables.get("answered", ""))
        return json.dumps(drawn, separators=(",", ":"), check_circular=False)
    request.require(Reach.ANYTHING)
    if script == "take":
        return _take_files(given)
    if script == "show":
        listed = _Search(*json.loads(variables["listed"]))
        return _for_next_screen(listed.command, target=listed.target, query=listed.typed)
    if script == "prepare":
        return _for_next_screen(name, _pack_rows(_prepare(name, request).rows))
    try:
        if script == "read":
            request.query = variables.get("found_by", "")
            text: Text = catalog.named(name, Effect.READ).answer(request)
            return "".join(piece for piece, _ in text.pieces)
        outcome: Outcome = catalog.named(name, *PERFORMS).answer(request)
    except Exception as failure:  # noqa: BLE001 - the edge of the program
        outcome = Outcome(notices=[explain(failure)])
    notices = [f"{notice.message} {notice.hint}" for notice in outcome.notices]
    return " ".join(filter(None, [outcome.summary, *notices]))


def key_label(modifiers: str) -> str:
    return "".join(_SYMBOLS[modifier] for modifier in modifiers.split("+")) + "↩"


# From a script to a screen


def _script_filter(name: str, request: Request, typed: str, answered: str) -> Item:
    """A search asks to be run again, and that second run is how a pause in typing is known."""
    page, request.query = _split_page(typed)
    request.offset, request.limit = (page - 1) * PAGE, PAGE
    asked = f"{name}:{typed}"  # Variables carry over from one screen to the next.
    asked_again = f"again {asked}"
    request.is_first, request.pauses = not answered, {asked: 1, asked_again: 2}.get(answered, 0)
    try:
        screen = _screen(name, request)
        items = _items(screen, page, request.query)
    except AbandonedError:
        raise
    except Exception as failure:  # noqa: BLE001 - Alfred would show an empty list, and not why
        screen = rows.failure_screen(failure)
        items = _items(screen, page, request.query)

    # With `skipknowledge`, Alfred keeps our order, and the selection over a rerun.
    drawn: Item = {"items": items, "skipknowledge": True}
    if screen.again_after:
        drawn["rerun"] = screen.again_after
    if screen.is_search:
        drawn["variables"] = {
            "answered": asked_again if request.pauses else asked,
            "found_by": request.query,
            "listed": json.dumps(_Search(name, request.target, typed)),
        }
    elif screen.kept:
        drawn["variables"] = {"value": screen.kept}
    return drawn


def _screen(name: str, request: Request) -> Screen:
    if name == _LIST_ACTIONS.name:
        return _all_actions(request)
    action = catalog.named(name, *SHOWS_A_SCREEN)
    if action.effect is Effect.SLOW_LIST:
        screen = Screen(_unpack_rows(request.value))
    else:
        screen = action.answer(request)
    if action.effect is not Effect.SCREEN:
        screen.rows = rows.narrowed(screen.rows, request.query)
    return screen


def _prepare(name: str, request: Request) -> Screen:
    try:
        screen: Screen = catalog.named(name, Effect.SLOW_LIST).answer(request)
    except Exception as failure:  # noqa: BLE001 - the list that follows is where it can be shown
        return rows.failure_screen(failure)
    return screen


def _all_actions(request: Request) -> Screen:
    """Alfred has no panel of actions, so a row's are the rows of a screen."""
    about_row, packed = json.loads(request.value)
    offers = _unpack_offers(request.target, packed)
    # On the row of a conversation, the message taken differs from one action to the next.
    taken = {offer.target for offer in offers if offer.action in catalog.ON_MESSAGES}
    about_messages = {id: _about_message(id) for id in taken}
    idle = catalog.IDLE.answer(request)["names"] if taken else []
    starts = words(request.query)
    offers = [offer for offer in offers if offer.action.name not in idle]
    named = {each.action.name: each for each in offers if starts_words(starts, words(each.title))}
    listed = []
    for name, offer in named.items():
        if offer.action.variant_of in named:
            continue
        keys = offer.action.alfred
        facts = [f"{key_label(keys)} on its row"] if keys else []
        row = Row(name, offer.title, offer.action.icon, facts, [offer])
        for variant in offers:
            if variant.action.variant_of == name:
                facts.append(f"{key_label(_VARIANT)} {variant.title}")
                row.offers.append(replace(variant, action=replace(variant.action, alfred=_VARIANT)))
        facts += about_row if offer.own_title else about_messages.get(offer.target, about_row)
        listed.append(row)
    return Screen(listed)


def _about_message(id: str) -> list[str]:
    with Index() as index:
        message = index.message(id)
    place = str(message.mailboxes[0])
    return [who_of(message), display.when(message.date), title_of(message), place]


def _take_files(selection: list[str]) -> str:
    """They move to a variable, since the next screen takes the argument as its query."""
    from mailspur.launcher.draft_plan import DraftPlan  # A search has no use for its imports.

    paths = []
    for selected in selection:
        # A hotkey may join them with tabs.
        paths += [selected] if os.path.lexists(selected) else selected.split("\t")
    files = [os.path.normpath(path) for path in paths if path.startswith("/")]
    if not files:
        return _for_next_screen("drafts")
    return _for_next_screen(catalog.COMPOSE.name, DraftPlan(files).packed())


def _for_next_screen(command: str, value: str = "", *, target: str = "", query: str = "") -> str:
    variables = {"command": command, "target": target, "value": value}
    return json.dumps({"alfredworkflow": {"arg": query, "variables": variables}})


def _pack_rows(listed: list[Row]) -> str:
    return json.dumps([vars(row) | {"offers": row.packed_offers()} for row in listed])


def _unpack_rows(packed: str) -> list[Row]:
    listed = []
    for saved in json.loads(packed):
        offers = _unpack_offers(saved["id"], saved.pop("offers"))
        listed.append(Row(kind=RowKind(saved.pop("kind")), offers=offers, **saved))
    return listed


def _unpack_offers(row_id: str, packed: list[str | list[str]]) -> list[Offer]:
    offers = []
    for each in packed:
        name, *rest = [each, row_id] if isinstance(each, str) else each
        offers.append(Offer(catalog.BY_NAME[name], *rest))
    return offers


# Pages


def _split_page(typed: str) -> tuple[int, str]:
    """`page:2.4f0` goes in front of the query, so that the last word can still be typed on.

    What follows the dot is a check of the query. Once that is edited, the first page is shown.
    """
    mark = _PAGE_MARK.match(typed)
    if not mark:
        return 1, typed
    query = typed[mark.end() :]
    is_edited = mark["check"] and mark["check"] != _check_of(query)
    return 1 if is_edited else max(1, int(mark["number"])), query


def _check_of(query: str) -> str:
    # Composed, since Alfred may hand back the same text with its accents decomposed.
    return f"{zlib.crc32(ascii(display.composed(query)).encode()) % 4096:03x}"


def _next_page_row(page: int, query: str, total: str) -> Row:
    detail = " · ".join(filter(None, [f"Page {page + 1}", total]))
    next_page = f"page:{page + 1}.{_check_of(query)} {query}"
    return rows.proposal_row("More results", detail, "more", next_page)


# From a screen to items


def _items(screen: Screen, page: int, query: str) -> list[Item]:
    """What another launcher shows around its list, Alfred must show in rows."""
    listed = list(screen.rows)
    best = next((row for row in listed if row.kind is RowKind.ITEM), None)
    if best and screen.dates:
        best.facts = [f"[{', '.join(screen.dates)}] {best.subtitle}"]
    if screen.has_more:
        listed.append(_next_page_row(page, query, screen.total))
    for offer in screen.on_every_match:
        keys = f"{key_label(offer.action.alfred)} on any match"
        listed.append(Row(offer.action.name, offer.title, offer.action.icon, [keys], [offer]))
    if not listed and page > 1:
        title = f"There is no page {page}"
        listed.append(rows.proposal_row(title, "Back to the first", "more", query))
    if not listed:
        listed.append(rows.nothing_row(rows.NOTHING_NAMED, "Type less."))
    items = [_item(row) for row in listed]
    for item, row in zip(items, listed):
        # These are drawn again by themselves. Elsewhere, a keystroke must select the first row.
        if screen.is_search or row.kind is RowKind.NOTICE:
            item["uid"] = row.id
    return items


def _item(row: Row) -> Item:
    item = {"title": row.title, "subtitle": _subtitle(row), **_look(row)}
    if row.completion:
        item["autocomplete"] = row.completion
    if not _leads_on(row):
        return item | {"valid": False}  # Return then does what Tab does.
    item |= _leading_to(row.offers[0])
    if row.can_be_dragged:
        item |= {"type": "file:skipcheck", "arg": row.preview}
    if len(row.offers) > 1:
        item["mods"] = _mods(row, has_arg=bool(item["arg"]))
    return item


def _leads_on(row: Row) -> bool:
    """Only Tab sets the query, and on a notice it must not replace what was typed."""
    return bool(row.offers) and row.offers[0].action.effect is not Effect.SET_QUERY


def _subtitle(row: Row) -> str:
    """Alfred does not say what Return does, so a row says it where that is not plain."""
    if row.kind is RowKind.PROPOSAL and not _leads_on(row):
        return f"⇥ {row.subtitle}"
    if row.kind is RowKind.NOTICE and _leads_on(row):
        remedy = row.offers[0]
        if remedy.action is not catalog.READ_IN_FULL and remedy.title != row.title:
            return f"↩ {remedy.title}. {row.subtitle}"
    return row.subtitle


def _look(row: Row) -> Item:
    """Its icon, and what ⌘C, Large Type, Quick Look and Universal Actions get from it."""
    look: Item = {"icon": {"path": f"icons/{row.icon}.png"}}
    if row.file_type and row.preview:
        look["icon"] = {"type": "fileicon", "path": row.preview}
    elif row.file_type:
        look["icon"] = {"type": "filetype", "path": row.file_type}

    if row.kind is RowKind.NOTICE:
        in_full = f"{row.title}\n{row.subtitle}"
        look["text"] = {"copy": row.copied or in_full, "largetype": in_full}
    else:
        look["text"] = {"copy": row.copied or row.title, "largetype": row.title}

    if row.preview:
        look["quicklookurl"] = row.preview
    if row.preview and (row.file_type or not row.link):
        look["action"] = {"file": row.preview}
    elif row.link:
        look["action"] = {"url": row.link}
    return look


def _mods(row: Row, *, has_arg: bool) -> dict[str, Item]:
    """What Return does with each modifier held."""
    mods: dict[str, Item] = {}
    for action in row.withheld:
        if action.alfred:
            mods[action.alfred] = {"valid": False, "subtitle": f"{action.title}: not for this one"}
    for offer in row.offers:
        if offer.action.alfred:
            subtitle = f"{offer.title}. {offer.action.note}" if offer.action.note else offer.title
            mods[offer.action.alfred] = {"subtitle": subtitle, **_leading_to(offer)}
    about_row = [row.title]
    if row.file_type:  # Its name alone may be that of many files.
        about_row.append(row.subtitle)
    value = json.dumps([about_row, row.packed_offers()])
    mods[ALL_ACTIONS] = _leading_to(Offer(_LIST_ACTIONS, row.id, value))
    mods[ALL_ACTIONS]["subtitle"] = _LIST_ACTIONS.title
    if has_arg:  # Alfred may use the item's in place of a modifier's empty one.
        for mod in mods.values():
            mod["arg"] = mod.get("arg") or " "
    return mods


def _leading_to(offer: Offer) -> Item:
    """The `arg` is for the graph's own objects: a query, a text to copy or show, a notification."""
    action = offer.action
    effect = action.effect
    variables = {"effect": effect, "command": action.name, "target": offer.target, "value": ""}
    if effect in (Effect.COPY, Effect.SHOW):
        return {"arg": offer.value, "variables": variables}
    if effect is Effect.SLOW_LIST:
        return {"arg": _WHILE_CHECKING, "variables": variables}
    if effect is Effect.READ:
        variables["after_reading"] = action.after_reading
    variables["value"] = offer.value
    return {"arg": offer.query, "variables": variables}
