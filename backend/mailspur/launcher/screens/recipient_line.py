"""The rows under the line of recipients and subject, on the way to a new draft."""

from __future__ import annotations

from dataclasses import replace

from mailspur.drafts import attaching, compose, folder
from mailspur.drafts.draft import Draft, DraftFields
from mailspur.errors import MailspurError
from mailspur.launcher import catalog
from mailspur.launcher.draft_plan import DraftPlan, sender_facts
from mailspur.launcher.field_line import TO_MARK, completed_lines, read_line
from mailspur.launcher.rows import notice_row
from mailspur.launcher.screen import Row
from mailspur.model import Person
from mailspur.text import display


def rows_for(plan: DraftPlan, typed: str, *, lead: str = "", earlier: str = "") -> list[Row]:
    """The query is `lead`, which Tab must keep, then `typed`. `earlier` is from a screen before."""
    line = earlier + typed
    size = attaching.measure(plan.files)
    people = _people_rows(plan, line)
    for row in people:
        row.completion = lead + row.completion.removeprefix(earlier)
    listed = people + _add_to_rows(plan, line.removeprefix(TO_MARK))
    try:
        listed.insert(0, _outcome_row(plan, read_line(line), size))
    except MailspurError as error:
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
    completed = completed_lines(line)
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
