"""The `mail` keyword: messages, and around them whatever else an answer holds."""

from __future__ import annotations

import re
import zlib

from mailspur.index.records import Message
from mailspur.launcher import rows
from mailspur.launcher.alfred import items, upkeep
from mailspur.launcher.alfred.actions import way_to_actions
from mailspur.launcher.alfred.items import Item, Screen
from mailspur.launcher.alfred.subtitles import message_subtitle
from mailspur.launcher.deferred import highlights
from mailspur.launcher.request import Request
from mailspur.launcher.upkeep import entrance
from mailspur.search.answer import Answer
from mailspur.search.find import find_messages, find_thread
from mailspur.text import display

PAGE = 20
_PAGE_MARK = re.compile(r"page:(?P<number>[0-9]{1,5})(?:\.(?P<check>[0-9a-f]{3}))?(?: |$)")


def mail_screen(request: Request, typed: str) -> Screen:
    if entrance.is_asked_for(typed):
        return upkeep.overview_screen(request, typed)
    page, query = split_page(typed)
    entrance.keep_removed(query)
    offset = (page - 1) * PAGE
    answer = find_messages(
        query,
        offset=offset,
        limit=PAGE,
        live=True,
        first=items.is_first(request),
        fold_threads=True,
        count=items.has_paused(request, typed),
    )
    entrance.add_to_help(query, answer)
    return _messages_screen(request, typed, answer)


def thread_screen(request: Request, typed: str) -> Screen:
    page, query = split_page(typed)
    id = request.variables.get("target", "")
    answer = find_thread(id, query, offset=(page - 1) * PAGE, limit=PAGE, live=True)
    return _messages_screen(request, typed, answer)


def split_page(typed: str) -> tuple[int, str]:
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


def _messages_screen(request: Request, typed: str, answer: Answer) -> Screen:
    messages = answer.messages + answer.near_messages
    if messages and items.has_paused(request, typed):
        highlights.add_excerpts(answer, with_previews=True)
    looks = {message.id: _look(message) for message in messages}
    return results_screen(request, typed, answer, looks)


def results_screen(request: Request, typed: str, answer: Answer, looks: dict[str, Item]) -> Screen:
    """`looks` has the title, subtitle and icon of each result, by id and best first."""
    page, query = split_page(typed)
    if looks:
        best = next(iter(looks.values()))
        if answer.dates:
            best["subtitle"] = f"[{', '.join(answer.dates)}] {best['subtitle']}"

    listed = [_item(row, looks, page, query) for row in rows.arrange(answer, shows_sections=False)]
    if looks and (proposals := answer.completions + answer.suggestions):
        listed[0].setdefault("autocomplete", proposals[0].query)
    if not listed:
        listed = [items.completion(f"There is no page {page}", "Back to the first", "more", query)]

    screen = items.screen(listed, rerun=answer.syncing)
    screen["variables"] = {"answered": items.signature(request, typed), "found_by": query}
    if looks and not items.has_paused(request, typed):
        screen["rerun"] = items.SOON
    return screen


def _item(row: rows.Row, looks: dict[str, Item], page: int, query: str) -> Item:
    if isinstance(row, rows.ResultRow):
        return {"uid": row.result.id, **looks[row.result.id], **_actions(row)}
    if isinstance(row, rows.ProposalRow):
        proposal = row.proposal
        return items.completion(proposal.title, f"⇥ {proposal.detail}", row.icon, proposal.query)
    if isinstance(row, rows.NoticeRow):
        return items.notice_item(row)
    next_page = f"page:{page + 1}.{_check_of(query)} {query}"
    subtitle = " · ".join(filter(None, [f"Page {page + 1}", row.total]))
    return items.completion("More results", subtitle, row.icon, next_page)


def _actions(row: rows.ResultRow) -> Item:
    listing = {"subtitle": "All actions", **way_to_actions(row.result)}
    return items.with_actions(row, **{items.ALL_ACTIONS: listing})


def _look(message: Message) -> Item:
    link = message.link
    text = {"copy": link or message.title, "largetype": message.title}
    look = items.item(message.title, message_subtitle(message), message.icon, text=text)
    if message.preview:
        look["quicklookurl"] = message.preview
    # What Universal Actions receive, since the row's own argument is empty.
    if link:
        look["action"] = {"url": link}
    elif message.preview:
        look["action"] = {"file": message.preview}
    return look
