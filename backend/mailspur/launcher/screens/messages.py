"""Lists of messages: a search, and a conversation."""

from __future__ import annotations

from dataclasses import replace

from mailspur.index.records import GMAIL_FOLDERS
from mailspur.launcher import catalog, rows
from mailspur.launcher.screen import SOON, Request, Row, RowKind, Screen
from mailspur.launcher.screens.results import is_counted, keep_removed, results_screen
from mailspur.model import Role
from mailspur.people import Correspondent
from mailspur.query.operators import ESSENTIALS
from mailspur.search.answer import FIRST_SCREEN, Answer, Proposal, ProposalKind
from mailspur.search.find import find_messages, find_thread
from mailspur.search.hits import Hit, heading, remarks, title_of, who_of
from mailspur.search.listed import Verb
from mailspur.text import display

_UPKEEP_MARK = ">"
_LONGEST_NAME = 24
_LONGEST_FILENAME = 32
_LATEST_START_OF_MATCH = 72  # A launcher cuts a row's facts after about ninety characters.
_PLACES_NAMED = 2


def search(request: Request) -> Screen:
    if request.query.lstrip().startswith(_UPKEEP_MARK):
        return _upkeep(request)
    keep_removed(request.query)
    answer = find_messages(
        request.query,
        offset=request.offset,
        limit=request.limit,
        account=request.account,
        live=True,
        first=request.is_first,
        fold_threads=True,
        count=is_counted(request),
    )
    if request.query.strip() == "?":
        detail = "The status, Check This Mac, Refresh, Rebuild, Equivalents and more"
        way_in = Proposal(ProposalKind.OPERATOR, f"{_UPKEEP_MARK} ", _UPKEEP_MARK, detail)
        answer.completions.insert(len(ESSENTIALS), way_in)
    return _listing(request, answer)


def thread(request: Request) -> Screen:
    answer = find_thread(
        request.target,
        request.query,
        offset=request.offset,
        limit=request.limit,
        account=request.account,
        live=True,
    )
    return _listing(request, answer)


def _upkeep(request: Request) -> Screen:
    typed = request.query.lstrip().removeprefix(_UPKEEP_MARK).strip()
    screen: Screen = catalog.MANAGE.answer(request)
    screen.rows = rows.narrowed(screen.rows, typed)
    if not screen.rows:  # It may be a quotation from a message.
        screen.rows = [rows.proposal_row(rows.NOTHING_NAMED, "Search mail for it", "search", typed)]
    return screen


def _listing(request: Request, answer: Answer[Hit]) -> Screen:
    hits = answer.rows
    # The first pause is for the rows in sight, and the second for the others.
    quoted = hits[:FIRST_SCREEN] if request.pauses == 1 else hits
    if hits and request.pauses:
        from mailspur.messages import highlights  # It imports `email`, too slow for typing.

        highlights.add_excerpts(answer, quoted, with_previews=True)
    for hit in hits:
        hit.listed = replace(
            hit.listed, within=answer.mailboxes, query=request.query, account=request.account
        )
    found = [_row(hit, request) for hit in hits]
    screen = results_screen(request, answer, found, [*map(_person_row, answer.people)])
    if len(quoted) < len(hits):
        screen.again_after = SOON
    return screen


def _row(hit: Hit, request: Request) -> Row:
    message = hit.message
    link = message.link
    row = Row(message.id, title_of(message), _icon(hit), _facts(hit), preview=hit.preview)
    row.link = row.copied = link
    row.offer_each(catalog.ON_MESSAGES, hit)
    if request.has_room:
        row.fields = _fields(hit)
    return row


def _person_row(person: Correspondent) -> Row:
    current, *others = person.addresses
    facts = [current, f"also {', '.join(others)}"] if others else [current]
    row = Row(f"person {current}", person.name or current, "person", facts, kind=RowKind.PROPOSAL)
    row.completion, row.copied = f"{person.query} ", current
    row.offer_each(catalog.ON_PEOPLE, person)
    return row


def _icon(hit: Hit) -> str:
    parts = ["unread" if hit.listed.count(Verb.READ) else "message"]
    if hit.message.flag:
        parts.append("flag")
    if hit.message.filenames:
        parts.append("clip")
    return "-".join(parts)


def _facts(hit: Hit) -> list[str]:
    """Why the message matched comes before where it is. Unread and flagged are left to its icon."""
    message, latest = hit.message, hit.latest
    facts = [*remarks(hit), _shortened(who_of(latest), _LONGEST_NAME), display.when(latest.date)]
    if hit.thread_size > 1:
        facts.append(f"{hit.thread_size} messages")
    if message.id != latest.id:  # The row then opens another message than it seems to.
        sender = "" if who_of(message) == who_of(latest) else f"{who_of(message)}, "
        facts.append(f"match: {sender}{display.when(message.date)}")
    if hit.matched_file:
        facts.append(_files(hit.matched_file, hit))
    if hit.excerpt_lead is not None:
        used = len(" · ".join([*facts, ""]))
        facts.append(_excerpt(hit.excerpt, hit.excerpt_lead, _LATEST_START_OF_MATCH - used))
    facts.append(_place(hit))
    if message.filenames and not hit.matched_file:
        facts.append(_files(message.filenames[0], hit))
    if hit.excerpt and hit.excerpt_lead is None:
        facts.append(hit.excerpt)
    return facts


def _fields(hit: Hit) -> dict[str, str]:
    fields = {}
    if hit.thread_size > 1:
        latest = f"{who_of(hit.latest)}, {display.when(hit.latest.date)}"
        fields["Conversation"] = f"{hit.thread_size} messages. Latest: {latest}"
    if hit.matched_file:
        fields["Found In"] = hit.matched_file
    fields |= heading(hit.message)
    del fields["Subject"]  # It is the pane's title.
    return fields


def _excerpt(text: str, lead: int, room: int) -> str:
    """Without as many of the words before the match as would push it out of sight."""
    if lead <= room:
        return text
    space = text.find(" ", lead - max(0, room), lead)
    return "…" + text[space + 1 if space >= 0 else lead :]


def _place(hit: Hit) -> str:
    """In the account that the list is about, if any. Gmail's All Mail and Important say nothing."""
    everywhere = hit.message.mailboxes
    first = next((box for box in everywhere if box.key in hit.listed.within), everywhere[0])
    own = [box for box in everywhere if box.account_id == first.account_id]
    telling = [box for box in own if box.role is not Role.ALL and not box.is_gmails_choice]
    names = [
        box.name.partition("/")[2] if box.name.startswith(GMAIL_FOLDERS) else box.name
        for box in telling[:_PLACES_NAMED] or own[:1]
    ]
    return f"{first.account} ▸ {', '.join(names)}"


def _files(name: str, hit: Hit) -> str:
    others = len(hit.message.filenames) - 1
    return f"📎 {_shortened(name, _LONGEST_FILENAME)}" + (f" and {others} more" if others else "")


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
