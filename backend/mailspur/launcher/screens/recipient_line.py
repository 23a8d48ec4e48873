"""Recipients and a subject typed on one line, for a launcher that has no forms.

    dupont, martin cc:compta subject:Solde du lot 4

A field runs until the next mark. A mark between double quotes is only text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

from mailspur.drafts import attaching, compose, folder
from mailspur.drafts.draft import Draft, DraftFields
from mailspur.drafts.recipients import RecipientCompletion, complete_names, complete_recipients
from mailspur.errors import MailspurError
from mailspur.launcher import catalog
from mailspur.launcher.draft_plan import DraftPlan, sender_facts
from mailspur.launcher.rows import notice_row
from mailspur.launcher.screen import Row
from mailspur.model import Person
from mailspur.text import display

TO_MARK = "to:"
_MARK = re.compile(r"(?<![^\s,;])(to|cc|bcc|subject):", re.IGNORECASE)
_PEOPLE_SHOWN = 6


@dataclass(frozen=True)
class _Field:
    name: str
    text: str
    start: int  # Of the text, in the line.


def starts_with_mark(line: str) -> bool:
    return bool(_MARK.match(line.lstrip()))


def read_line(line: str) -> DraftFields:
    """Names before the last mark, which Tab can no longer complete, become current addresses."""
    *earlier, last = _fields(line)
    filled = DraftFields()
    for field in earlier:
        text = field.text if field.name == "subject" else complete_names(field.text)[0]
        filled = _adding(filled, field.name, text)
    return _adding(filled, last.name, last.text)


def _fields(line: str) -> list[_Field]:
    fields, name, start = [], "to", 0
    for mark in _MARK.finditer(line):
        opening = line[start : mark.start()]
        is_in_quotes = opening.count('"') % 2 == 1 and '"' in line[mark.end() :]
        if not is_in_quotes:
            fields.append(_Field(name, opening, start))
            name, start = mark[1].lower(), mark.end()
    return [*fields, _Field(name, line[start:], start)]


def _adding(filled: DraftFields, name: str, text: str) -> DraftFields:
    text = normalize("NFC", text).strip()  # Alfred decomposes accents.
    if name == "subject" and re.fullmatch(r'"[^"]*"', text):
        text = text[1:-1]
    separator = " " if name == "subject" else "; "
    joined = separator.join(filter(None, [getattr(filled, name), text]))
    change: dict[str, Any] = {name: joined}
    return replace(filled, **change)


def _completed_lines(line: str) -> list[tuple[RecipientCompletion, str]]:
    """For the last name typed or, first, for an earlier one that has several addresses in use."""
    *earlier, last = _fields(line)
    for field in earlier:
        _, choices = complete_names(field.text) if field.name != "subject" else ("", [])
        before, after = line[: field.start], line[field.start + len(field.text) :]
        if choices:
            return [(each, f"{before}{each.text.rstrip()} {after}") for each in choices]
    if last.name == "subject":
        return []
    completions = complete_recipients(last.text, _PEOPLE_SHOWN)
    return [(each, line[: last.start] + each.text) for each in completions]


def rows_for(plan: DraftPlan, typed: str, *, lead: str = "", earlier: str = "") -> list[Row]:
    """The query is `lead`, which Tab must keep, then `typed`. `earlier` is from a screen before."""
    line = earlier + typed
    size = attaching.measure(plan.files)
    people = _people_rows(plan, line)
    for row in people:
        row.completion = lead + row.completion.removeprefix(earlier)
    add_to = _add_to_rows(plan, line.removeprefix(TO_MARK))
    try:
        listed = [_outcome_row(plan, read_line(line), size), *add_to, *people]
    except MailspurError as error:
        listed = [*people, *add_to]
        if not listed:
            listed = [notice_row(error)]
    another = replace(plan, line=line).offer(catalog.PICK_ANOTHER)
    another.own_title = "Attach another file"
    for row in listed:
        if row.offers:
            row.offers.append(another)
    notices = [*plan.left_out, *attaching.size_warnings(attaching.encoded_size(size))]
    return [listed[0], *map(notice_row, notices), *listed[1:]]


def _filled_in(plan: DraftPlan, typed: DraftFields) -> DraftPlan:
    fields = replace(typed, reply_to=plan.fields.reply_to, reply_all=plan.fields.reply_all)
    return replace(plan, fields=fields)


def _outcome_row(plan: DraftPlan, typed: DraftFields, size: int) -> Row:
    plan = _filled_in(plan, typed)
    draft, _ = compose.preview(plan.fields)
    title = plan.purpose
    if draft.to:
        joint = ": " if plan.fields.reply_all else " to "
        title += joint + ", ".join(person.label for person in draft.to)
    facts = _facts(draft, by_address=False)
    if plan.files:
        facts.append(f"With {plan.files_label} ({display.size(size)})")
    if typed == DraftFields():
        facts.append("Type recipients, cc: or subject:")
    return Row("outcome", title, "draft", [*facts, "⌘↩ adds a file"], [plan.finishing()])


def _add_to_rows(plan: DraftPlan, typed: str) -> list[Row]:
    if plan.fields.reply_to or not plan.files:
        return []
    listed = []
    for draft in folder.listed()[0]:
        if draft.mentions(typed):
            offers = [replace(plan, add_to=draft.path).finishing()]
            title = f"Add to “{draft.title}”"
            listed.append(
                Row(draft.path, title, "attach", [draft.describe()], offers, preview=draft.path)
            )
    return listed


def _people_rows(plan: DraftPlan, line: str) -> list[Row]:
    completed = _completed_lines(line)
    names = [completion.contact.person.name for completion, _ in completed]
    sender = plan.reply_sender()
    listed = []
    for completion, whole_line in completed:
        person = completion.contact.person
        if completion.question:
            facts = [fact for fact in (completion.question, completion.last_used) if fact]
            row = Row(person.address, str(person), "person", facts)
        else:
            typed = read_line(whole_line.rstrip(", "))
            last_used = completion.last_used if names.count(person.name) > 1 else ""
            try:
                facts = _person_facts(typed, sender, last_used)
            except MailspurError:  # Another field holds a name that is nobody's.
                continue
            row = Row(
                person.address, person.label, "person", facts, [_filled_in(plan, typed).finishing()]
            )
        row.completion = whole_line
        listed.append(row)
    return listed


def _person_facts(typed: DraftFields, sender: Person | None, last_used: str) -> list[str]:
    draft, _ = compose.preview(typed)
    draft.sender = sender
    addresses = ", ".join(person.address for person in draft.to)
    facts = [addresses, last_used, *_facts(draft, by_address=True), "↩ drafts, ⇥ adds another"]
    return [fact for fact in facts if fact]


def _facts(draft: Draft, *, by_address: bool) -> list[str]:
    facts = []
    for field, people in (("Cc", draft.cc), ("Bcc", draft.bcc)):
        if people:
            names = [person.address if by_address else person.label for person in people]
            facts.append(f"{field} {', '.join(names)}")
    facts += sender_facts(draft)
    if draft.subject:
        facts.append(f"“{draft.subject}”")
    return facts
