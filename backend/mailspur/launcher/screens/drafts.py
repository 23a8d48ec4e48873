"""The drafts that wait or can be restored, and the files that a new one could start from."""

from __future__ import annotations

from mailspur.drafts import DAYS_RESTORABLE, folder
from mailspur.drafts.draft import Summary
from mailspur.drafts.folder import PUT_AWAY, Shelf
from mailspur.errors import Notice
from mailspur.launcher import catalog, rows
from mailspur.launcher.draft_plan import DraftPlan
from mailspur.launcher.screen import Action, Offer, Request, Row, Screen
from mailspur.launcher.screens import composing

_SHELF_ICONS = {Shelf.WAITING: "draft", Shelf.SENT: "message", Shelf.DISCARDED: "trash"}


def search(request: Request) -> Screen:
    """`sent:` or `discarded:` lists those. After a file's path come its recipients."""
    query = request.query
    if screen := composing.after_path(request, DraftPlan()):
        return screen
    for shelf in PUT_AWAY:
        if query.startswith(f"{shelf}:"):
            return _put_away(shelf, query.removeprefix(f"{shelf}:"))

    summaries, unreadable = folder.listed()
    drafts = [
        _row(draft, Shelf.WAITING, catalog.ON_DRAFTS)
        for draft in summaries
        if draft.mentions(query)
    ]
    files = composing.file_rows(request, DraftPlan()) if query.strip() or not drafts else []
    asides = _unreadable_rows(unreadable)
    if not query.strip():
        asides += _ways_on()
    if drafts:
        return Screen(drafts + asides + files)
    # With no draft, Return is for the first file. But a form can pick files itself, so where there
    # is one, Return is for New Draft until something is typed.
    if request.has_room and not query.strip():
        return Screen(asides + files)
    return Screen(files[:1] + asides + files[1:])


def _put_away(shelf: Shelf, typed: str) -> Screen:
    summaries, unreadable = folder.listed(shelf)
    actions = (catalog.RESTORE, catalog.READ_DRAFT)
    listed = [_row(draft, shelf, actions) for draft in summaries if draft.mentions(typed)]
    for row in listed:
        row.title = f"Restore “{row.title}”"
        row.withheld += [action for action in catalog.ON_DRAFTS if action not in actions]
    if not listed:
        hint = f"A draft is kept for {DAYS_RESTORABLE} days after it is {shelf}."
        listed.append(rows.nothing_row(f"No such {shelf} draft", hint))
    return Screen(listed + _unreadable_rows(unreadable))


def _row(draft: Summary, shelf: Shelf, actions: tuple[Action, ...]) -> Row:
    fields = {
        "From": str(draft.sender or "Left to Mail"),
        **{name.title(): ", ".join(map(str, people)) for name, people in draft.recipients.items()},
        "Attachments": ", ".join(file.name for file in draft.attachments),
        "Warning": " ".join(warning.message for warning in draft.notices),
    }
    row = Row(
        draft.path,
        draft.title,
        _SHELF_ICONS[shelf],
        [draft.describe()],
        fields={name: text for name, text in fields.items() if text},
        preview=draft.path,
        can_be_dragged=shelf is Shelf.WAITING,
        copied=draft.path,
    )
    row.offer_each(actions, draft)
    return row


def _ways_on() -> list[Row]:
    new = catalog.COMPOSE
    listed = [Row(new.name, new.title, new.icon, ["Start with the recipients"], [Offer(new)])]
    detail = f"Restore one. They are kept for {DAYS_RESTORABLE} days."
    for shelf in filter(folder.has_any, PUT_AWAY):
        title = f"{shelf.value.title()} drafts"
        listed.append(rows.proposal_row(title, detail, _SHELF_ICONS[shelf], f"{shelf}:"))
    return listed


def _unreadable_rows(notices: list[Notice]) -> list[Row]:
    listed = [rows.notice_row(notice, section="") for notice in notices]
    for row in listed:
        row.id = row.title  # They share a code.
    return listed
