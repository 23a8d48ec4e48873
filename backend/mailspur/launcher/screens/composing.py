"""Putting a draft together: picking its files, and then a form or a line for the rest."""

from __future__ import annotations

import os
from dataclasses import replace

from mailspur import settings
from mailspur.documents.formats import format_of
from mailspur.drafts import folder
from mailspur.drafts.disk_search import on_disk
from mailspur.drafts.draft import Draft, DraftFields
from mailspur.launcher import catalog, rows
from mailspur.launcher.draft_plan import DraftPlan, sender_facts
from mailspur.launcher.field_line import TO_MARK, starts_with_mark
from mailspur.launcher.screen import Reach, Request, Row, Screen
from mailspur.launcher.screens import recipient_line
from mailspur.launcher.screens.files import attach_anyway
from mailspur.messages import picking
from mailspur.search.answer import SetChangedError


def compose(request: Request) -> Screen:
    """The files are chosen, and the rest is to be filled in."""
    return _rest(request, _planned(request))


def pass_on(request: Request) -> Screen:
    """The same, for one received file or for every match of a search."""
    if request.value:
        return compose(request)
    try:
        plan = DraftPlan([picking.key_of_received(request.target)]).with_copies()
    except SetChangedError:
        return attach_anyway(request)
    return _rest(request, plan)


def reply(request: Request) -> Screen:
    return _start(request, DraftPlan(fields=DraftFields(reply_to=request.target)))


def reply_all(request: Request) -> Screen:
    return _start(request, DraftPlan(fields=DraftFields(reply_to=request.target, reply_all=True)))


def add_files(request: Request) -> Screen:
    return _start(request, DraftPlan(add_to=request.target, stays_closed=True))


def picker(request: Request) -> Screen:
    plan = _planned(request)
    screen = _picker(replace(request, query=request.query.lstrip()), plan)
    screen.kept = plan.packed()
    return screen


def _planned(request: Request) -> DraftPlan:
    plan = DraftPlan.unpack(request.value)
    if plan.needs_copies:
        request.require(Reach.ANYTHING)
    return plan.with_copies()


def _start(request: Request, plan: DraftPlan) -> Screen:
    """A form has a field for files. Without one, they are picked first."""
    return _form(plan) if request.has_room else _picker(request, plan)


def _rest(request: Request, plan: DraftPlan) -> Screen:
    if request.has_room:
        return _form(plan)
    # The next keystroke gets the plan back, so received files are copied only once.
    return Screen(recipient_line.rows_for(plan, request.query), kept=plan.packed())


def _form(plan: DraftPlan) -> Screen:
    is_new = not (plan.add_to or plan.fields.reply_to)
    waiting = folder.listed()[0] if is_new else []
    drafts = [{"path": draft.path, "title": draft.title} for draft in waiting]
    return Screen(form={"plan": plan.to_json(), "drafts": drafts})


def _picker(request: Request, plan: DraftPlan) -> Screen:
    if screen := after_path(request, plan):
        return screen
    if not plan.files or request.has_room:
        return Screen(file_rows(request, plan))
    if starts_with_mark(request.query) and not plan.add_to:
        return Screen(recipient_line.rows_for(plan, request.query, earlier=f"{plan.line} "))
    listed = file_rows(request, plan)
    if not request.query:
        onwards = plan.finishing() if plan.add_to else plan.offer(catalog.ATTACH, plan.line)
        hint = "Or type to find another file, on disk or in mail"
        listed.insert(
            0, Row("continue", f"Continue with {plan.files_label}", "draft", [hint], [onwards])
        )
    return Screen(listed)


def file_rows(request: Request, plan: DraftPlan) -> list[Row]:
    found, notices = picking.candidates(request.query)
    sender = sender_facts(Draft(sender=plan.reply_sender())) if plan.fields.reply_to else []
    if not found and not notices:
        places = f"Looked in {settings.FILE_FOLDERS.text()}, and in indexed mail."
        hint = f"Type words of a file’s name, or a path. {places}"
        return [rows.nothing_row("No such file", hint)]
    listed = [
        _file_row(request, plan, file, sender) for file in found if file.key not in plan.files
    ]
    listed += [rows.notice_row(notice, section="") for notice in notices]
    return listed or [rows.nothing_row("Already attached", "Type the name of another file.")]


def _file_row(request: Request, plan: DraftPlan, file: picking.Candidate, sender: list[str]) -> Row:
    with_it = plan.adding(file.key)
    format = format_of(file.name)
    row = Row(file.key, file.name, f"file-{format.kind}", file_type=format.type_identifier)
    if file.is_on_disk:
        row.preview = file.key
        short = picking.short_path(file.key)
        row.completion = f"{short}/" if os.path.isdir(file.key) else f"{short} "
    onwards = with_it.offer(catalog.ATTACH, plan.line)
    another = with_it.offer(catalog.PICK_ANOTHER)
    row.offers = [onwards, another]
    if request.has_room:
        row.facts = [file.origin]
        return row

    others = f" and {plan.files_label}" if plan.files else ""
    row.facts = [f"{plan.purpose} with this file{others}", *sender, file.origin, "⌘↩ picks more"]
    onwards.own_title = "Recipients, cc: and subject:"
    # A draft or a reply has its recipients already, so Return can finish.
    if plan.add_to:
        row.offers = [with_it.finishing(), another]
    elif plan.fields.reply_to and not plan.line:
        row.offers = [with_it.finishing(), another, onwards]
    return row


def after_path(request: Request, plan: DraftPlan) -> Screen | None:
    """After Tab on a file, the query is its path, a space, and recipients."""
    path = _leading_path(request.query)
    if not path or plan.add_to or request.has_room:
        return None
    lead = f"{path} "
    typed = request.query.removeprefix(lead)
    if TO_MARK.startswith(typed) and typed != TO_MARK:
        typed = ""
    earlier = f"{plan.line} {TO_MARK} " if plan.line else ""
    plan = plan.adding(on_disk(path))
    return Screen(recipient_line.rows_for(plan, typed, lead=lead, earlier=earlier))


def _leading_path(query: str) -> str:
    """The file whose whole path, then a space, the query starts with."""
    if not query.startswith(("/", "~/")):
        return ""
    path = query
    while path := path.rpartition(" ")[0]:
        full_path = on_disk(path)
        if os.path.exists(full_path) and not os.path.isdir(full_path):
            return path
    return ""
