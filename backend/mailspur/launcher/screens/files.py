"""A search of attachments, as files."""

from __future__ import annotations

from pathlib import Path

from mailspur.documents.formats import format_of
from mailspur.launcher import catalog
from mailspur.launcher.screen import SOON, Offer, Reach, Request, Row, Screen
from mailspur.launcher.screens.results import is_counted, keep_removed, results_screen
from mailspur.messages.labels import file_facts
from mailspur.messages.previews import Previews
from mailspur.search.answer import EveryMatch, Extent
from mailspur.search.find import find_files
from mailspur.search.hits import FileHit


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
    hits = answer.hits + answer.near
    found = [_row(hit) for hit in hits]
    screen = results_screen(request, answer, found)
    if is_counted(request) and answer.hits and answer.extent and answer.extent.count > 1:
        screen.on_every_match = _on_every_match(request, answer.extent)
        for row in found[: len(answer.hits)]:
            row.offers += screen.on_every_match
    if hits and request.has_paused:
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
    facts = [str(file_facts(hit))]
    if hit.shortfall:
        facts.insert(0, str(hit.shortfall))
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
