"""A search of attachments, as files, and what is asked before acting on every match."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from mailspur.documents.formats import format_of
from mailspur.launcher import catalog
from mailspur.launcher.screen import SOON, Action, Offer, Reach, Request, Row, Screen
from mailspur.launcher.screens.results import is_counted, keep_removed, results_screen
from mailspur.messages.previews import Previews
from mailspur.search.answer import EveryMatch, Extent
from mailspur.search.find import find_files
from mailspur.search.hits import FileHit, file_facts, remarks


def search(request: Request) -> Screen:
    keep_removed(request.query)
    answer = find_files(
        request.query,
        offset=request.offset,
        limit=request.limit,
        account=request.account,
        live=True,
        first=request.is_first,
        count=is_counted(request),
    )
    hits = answer.rows
    found = [_row(hit) for hit in hits]
    screen = results_screen(request, answer, found)
    if is_counted(request) and answer.hits and answer.extent and answer.extent.count > 1:
        screen.on_every_match = _on_every_match(request, answer.extent)
    for row, hit in zip(found, hits):
        if screen.on_every_match and not hit.shortfall:
            row.offers += screen.on_every_match
        else:
            row.withheld += [catalog.SAVE_ALL, catalog.ATTACH_ALL]
    if hits and request.pauses:
        previews = Previews([hit.file for hit in hits])
        if previews.missing:
            request.require(Reach.ANYTHING)
            if previews.copy_missing():
                screen.again_after = SOON
        for row in found:
            row.preview = str(previews.paths.get(row.id, ""))
    return screen


def _row(hit: FileHit) -> Row:
    file = hit.file
    facts = [*remarks(hit), file_facts(hit)]
    if file.message.subject not in ("", file.name, Path(file.name).stem):
        facts.append(file.message.subject)
    format = format_of(file.name)
    row = Row(
        file.id,
        file.name,
        f"file-{format.kind}",
        facts,
        can_be_copied=True,
        file_type=format.type_identifier,
        link=file.message.link,
    )
    row.offer_each(catalog.ON_FILES, hit)
    return row


def _on_every_match(request: Request, extent: Extent) -> list[Offer]:
    """Their target holds a mark of the files counted, so that they act on those or on none."""
    target = EveryMatch(request.query, request.account, extent.mark).id
    save = catalog.SAVE_MANY if extent.is_large else catalog.SAVE_ALL
    return [
        Offer(action, target, own_title=f"{action.title} ({extent})")
        for action in (save, catalog.ATTACH_ALL)
    ]


def save_many(request: Request) -> Screen:
    from mailspur.messages.attachments import save_folder  # Too slow to import while typing.

    return _matches_now(request, catalog.SAVE_ALL, "Save", f"To {save_folder()}")


def attach_anyway(request: Request) -> Screen:
    """In place of the draft, when Attach All finds other files than its row showed."""
    return _matches_now(request, catalog.ATTACH_ALL, "Attach", "The matches are not those shown")


def _matches_now(request: Request, action: Action, verb: str, detail: str) -> Screen:
    """Its row offers the action on the set that it shows, which may be newer than the target's."""
    from mailspur.messages.attachments import matching

    shown = EveryMatch.named_by(request.target)
    assert shown, "Only the row of a search leads here."
    extent = matching(replace(shown, mark="")).extent
    offer = Offer(action, replace(shown, mark=extent.mark).id)
    row = Row(action.name, f"{verb} {extent}", action.icon, [detail], [offer])
    return Screen([row], is_question=True)
