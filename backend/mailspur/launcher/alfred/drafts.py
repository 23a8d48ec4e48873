"""The screens that lead to a draft, and what each starts from."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.drafts.listing import waiting
from mailspur.launcher.actions import Kind
from mailspur.launcher.alfred import composing, draft_rows, items
from mailspur.launcher.alfred.files import attach_anyway_screen
from mailspur.launcher.alfred.items import Item, Screen
from mailspur.launcher.alfred.plan import Plan
from mailspur.launcher.request import Request
from mailspur.messages import picking
from mailspur.search.answer import SetChangedError


def drafts_screen(_: Request, query: str) -> Screen:
    """The `draft` keyword: waiting drafts and files; after Tab on a file, its recipients."""
    if rows := composing.rows_after_path(Plan(), query):
        return items.screen(rows)
    if rows := draft_rows.restore_rows(query):
        return items.screen(rows)
    listing = waiting()
    mentioned = [draft for draft in listing.drafts if draft_rows.mentions(draft, query)]
    drafts = [draft_rows.waiting_row(draft) for draft in mentioned]
    files = []
    if query.strip() or not drafts:
        files = composing.file_rows(Plan(), query)
    asides = draft_rows.unreadable_rows(listing.notices)
    if not query.strip():
        asides += draft_rows.shelf_rows()
    # Return is for the first draft or, with none, the first file.
    if drafts:
        return items.screen(drafts + asides + files)
    return items.screen(files[:1] + asides + files[1:])


def recipients_screen(request: Request, query: str) -> Screen:
    plan = Plan.handed_over(request)
    if not plan.files:
        return drafts_screen(request, query)
    return _keeping(plan, composing.recipient_rows(plan, query))


def picker_screen(request: Request, query: str) -> Screen:
    plan = Plan.handed_over(request)
    return _keeping(plan, composing.picker_rows(plan, query.lstrip()))


def reply_screen(request: Request, query: str, *, to_all: bool = False) -> Screen:
    plan = Plan(reply_to=request.variables.get("target", ""), reply_all=to_all)
    return items.screen(composing.picker_rows(plan, query))


def pass_on_screen(request: Request, query: str) -> Screen:
    """Recipients for one received file, or for every match of a search."""
    if request.variables.get("files"):
        return recipients_screen(request, query)
    received = picking.key_of_received(request.variables.get("target", ""))
    try:
        plan = Plan(files=[received]).with_copies()
    except SetChangedError:
        return attach_anyway_screen(request)
    return _keeping(plan, composing.recipient_rows(plan, query))


# By their own name, or by the kind of the action that opens them.
SCREENS: dict[str, Callable[[Request, str], Screen]] = {
    "drafts": drafts_screen,
    composing.RECIPIENTS: recipients_screen,
    composing.PICKER: picker_screen,
    Kind.REPLY: reply_screen,
    Kind.REPLY_ALL: lambda request, query: reply_screen(request, query, to_all=True),
    Kind.DRAFT: pass_on_screen,
}


def _keeping(plan: Plan, rows: list[Item]) -> Screen:
    """The next keystroke gets the plan back, so received files are copied only once."""
    return items.screen(rows) | {"variables": plan.variables}
