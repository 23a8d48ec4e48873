"""The `mailfile` keyword: attachments as files."""

from __future__ import annotations

from pathlib import Path
from typing import cast

from mailspur.documents.formats import format_of
from mailspur.index.records import File
from mailspur.launcher.actions.on_file_sets import ATTACH_ALL, ON_FILE_SETS
from mailspur.launcher.alfred import items, results
from mailspur.launcher.alfred.items import Item, Screen
from mailspur.launcher.deferred import attachments, previews
from mailspur.launcher.request import Request
from mailspur.launcher.upkeep import entrance
from mailspur.search.answer import EveryMatch, Extent
from mailspur.search.find import find_files
from mailspur.text import display


def files_screen(request: Request, typed: str) -> Screen:
    page, query = results.split_page(typed)
    entrance.keep_removed(query)
    has_paused = items.has_paused(request, typed)
    answer = find_files(
        query,
        offset=(page - 1) * results.PAGE,
        limit=results.PAGE,
        live=True,
        first=items.is_first(request),
        count=has_paused,
    )
    files = answer.files + answer.near_files
    if not (files and has_paused):
        looks = {file.id: _look(file, copy=None) for file in files}
        return results.results_screen(request, typed, answer, looks)

    copies = previews.Previews(files)
    are_unfinished = False
    if copies.missing:
        request.require_own_process()
        are_unfinished = attachments.copy_missing(copies)
    looks = {file.id: _look(file, copies.paths.get(file.id)) for file in files}
    screen = results.results_screen(request, typed, answer, looks)
    if answer.files and answer.extent and answer.extent.count > 1:
        search = EveryMatch(query, mark=answer.extent.mark)
        _offer_every_match(screen, search, answer.extent, answer.files)
    if are_unfinished:
        screen["rerun"] = items.SOON
    return screen


def attach_anyway_screen(request: Request) -> Screen:
    """In place of the recipients, when Attach All finds other files than its row showed."""
    target = request.variables.get("target", "")
    return items.screen(
        [
            items.item(option.title, option.detail, ATTACH_ALL.icon)
            | items.takes(ATTACH_ALL, option.value, "")
            for option in ATTACH_ALL.options_matching(request, target, "")
        ]
    )


def _offer_every_match(
    screen: Screen, search: EveryMatch, extent: Extent, matches: list[File]
) -> None:
    """As modifiers on the row of each match, and as last rows that teach those modifiers."""
    listed = cast("list[Item]", screen["items"])
    ids = {file.id for file in matches}
    mods_of_matches = [cast("Item", row["mods"]) for row in listed if row.get("uid") in ids]
    for action in ON_FILE_SETS:
        value = action.value(extent)
        if value is None:
            continue
        title = f"{action.title} ({extent})"
        effect = items.takes(action, search.id, value)
        for mods in mods_of_matches:
            mods[action.alfred] = {"subtitle": title, **effect}
        keys = "".join(items.MODIFIERS[name] for name in action.alfred.split("+"))
        subtitle = f"{keys}↩ on any match"
        listed.append(items.item(title, subtitle, action.icon, uid=action.name, **effect))


def _look(file: File, copy: Path | None) -> Item:
    look: Item = {
        "title": file.name,
        "subtitle": _subtitle(file),
        "icon": {"type": "filetype", "path": format_of(file.name).type_identifier},
        "text": {"copy": file.name, "largetype": file.name},
    }
    # `action` is what Universal Actions receive, since the row's own argument is empty.
    if copy:
        look["quicklookurl"] = str(copy)
        look["icon"] = {"type": "fileicon", "path": str(copy)}
        look["action"] = {"file": str(copy)}
    elif link := file.message.link:
        look["action"] = {"url": link}
    return look


def _subtitle(file: File) -> str:
    details = [file.who, display.when(file.first_message.date)]
    if file.shortfall:
        details.insert(0, str(file.shortfall))
    if file.history:
        details.append(file.copies_label)
    details.append(file.size_label)
    if file.message.subject not in ("", file.name, Path(file.name).stem):
        details.append(file.message.subject)
    return " · ".join(details)
