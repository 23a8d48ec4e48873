"""Lists of messages: a search, and a conversation."""

from __future__ import annotations

from mailspur.launcher import catalog, rows
from mailspur.launcher.screen import SOON, Request, Row, Screen
from mailspur.launcher.screens.results import is_counted, keep_removed, results_screen
from mailspur.model import Role
from mailspur.search.answer import FIRST_SCREEN, Answer, Proposal, ProposalKind
from mailspur.search.find import find_messages, find_thread
from mailspur.search.hits import Hit, heading, remarks, title_of, who_of
from mailspur.text import display

_UPKEEP_MARK = ">"
_LONGEST_NAME = 24
_LONGEST_FILENAME = 32
_LATEST_START_OF_MATCH = 72  # A launcher cuts a row's facts after about ninety characters.
_GMAIL_FOLDERS = ("[Gmail]/", "[Google Mail]/")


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
        answer.completions.insert(0, way_in)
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
    screen = results_screen(request, answer, [_row(hit, request) for hit in hits])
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


def _icon(hit: Hit) -> str:
    parts = ["unread" if hit.unread_ids else "message"]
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
    if hit.excerpt:
        used = len(" · ".join([*facts, ""]))
        facts.append(_excerpt(hit, lead_room=_LATEST_START_OF_MATCH - used))
    facts.append(_place(hit))
    if message.filenames and not hit.matched_file:
        facts.append(_files(message.filenames[0], hit))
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


def _excerpt(hit: Hit, lead_room: int) -> str:
    """Without as many of the words before the match as would push it out of sight."""
    if hit.excerpt_lead <= lead_room:
        return hit.excerpt
    earliest = hit.excerpt_lead - max(0, lead_room)
    space = hit.excerpt.find(" ", earliest, hit.excerpt_lead)
    return "…" + hit.excerpt[space + 1 if space >= 0 else hit.excerpt_lead :]


def _place(hit: Hit) -> str:
    # Every message of a Gmail account is in All Mail, which therefore says nothing.
    everywhere = hit.message.mailboxes
    mailboxes = [box for box in everywhere if box.role is not Role.ALL] or everywhere
    name = mailboxes[0].name
    for folder in _GMAIL_FOLDERS:
        name = name.removeprefix(folder)
    return _one_of(f"{mailboxes[0].account} ▸ {name}", len(mailboxes))


def _files(name: str, hit: Hit) -> str:
    return _one_of(f"📎 {_shortened(name, _LONGEST_FILENAME)}", len(hit.message.filenames))


def _one_of(name: str, count: int) -> str:
    return f"{name} +{count - 1}" if count > 1 else name


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
