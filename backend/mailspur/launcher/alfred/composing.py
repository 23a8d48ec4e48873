"""The two screens that put a draft together: one picks files, the other takes recipients."""

from __future__ import annotations

import os
from dataclasses import replace

from mailspur.documents.formats import format_of
from mailspur.drafts import senders, sizes
from mailspur.drafts.draft import Draft
from mailspur.drafts.finder import on_disk
from mailspur.drafts.listing import waiting
from mailspur.errors import MailspurError
from mailspur.launcher.actions.on_drafts import ADD_TO_DRAFT, NEW_DRAFT
from mailspur.launcher.alfred import addressing, draft_rows, items
from mailspur.launcher.alfred.addressing import Addressing
from mailspur.launcher.alfred.items import Item
from mailspur.launcher.alfred.plan import Plan
from mailspur.messages import picking
from mailspur.model import Person
from mailspur.text import display

PICKER, RECIPIENTS = "picker", "recipients"  # The names of the screens.
_TO_MARK = "to:"
_PEOPLE_SHOWN = 6


def picker_rows(plan: Plan, query: str) -> list[Item]:
    if rows := rows_after_path(plan, query):
        return rows
    if plan.files and addressing.starts_with_mark(query):
        return recipient_rows(plan, query, earlier=f"{plan.line} ")
    if plan.files and not query.strip():
        done = items.item(
            f"Continue with {plan.files_label}",
            "Or type to find another file, on disk or in mail",
            NEW_DRAFT.icon,
            **plan.going_to(RECIPIENTS, plan.line),
        )
        return [done, *file_rows(plan, query)]
    return file_rows(plan, query)


def file_rows(plan: Plan, query: str) -> list[Item]:
    found, notices = picking.candidates(query)
    sender = _from(Draft(sender=plan.sender())) if plan.reply_to else []
    rows = [_file_row(plan, file, sender) for file in found if file.key not in plan.files]
    rows += [items.notice(notice) for notice in notices]
    return rows or [_already_attached()]


def rows_after_path(plan: Plan, query: str) -> list[Item]:
    """After Tab on a file, the query is its path, a space, and recipients. Empty otherwise."""
    path = _leading_path(query)
    if not path:
        return []
    lead = f"{path} "
    typed = query.removeprefix(lead)
    if _TO_MARK.startswith(typed) and typed != _TO_MARK:
        typed = ""
    plan = plan.adding(on_disk(path)).with_copies()
    earlier = f"{plan.line} {_TO_MARK} " if plan.line else ""
    return recipient_rows(plan, typed, lead=lead, earlier=earlier)


def recipient_rows(plan: Plan, typed: str, *, lead: str = "", earlier: str = "") -> list[Item]:
    """The query is `lead`, which Tab must keep, then `typed`. `earlier` is from a screen before."""
    line = earlier + typed
    size = sizes.measure(plan.files)
    sender = plan.sender()
    people = []
    offers = addressing.offers(line, _PEOPLE_SHOWN)
    names = [offer.completion.contact.person.name for offer in offers]
    for offer, name in zip(offers, names):
        if row := _person_row(plan, offer, sender, has_namesake=names.count(name) > 1):
            people.append(row | {"autocomplete": lead + offer.line.removeprefix(earlier)})
    add_to = [
        draft_rows.action_row(ADD_TO_DRAFT, draft, files=plan.variables["files"])
        for draft in ([] if plan.reply_to else waiting().drafts)
        if draft_rows.mentions(draft, line.removeprefix(_TO_MARK))
    ]
    try:
        made = _outcome_row(plan, addressing.read(line), size)
    except MailspurError as error:
        listed = [*people, *add_to] or [items.notice(error)]
    else:
        listed = [made, *add_to, *people]
    another = {"subtitle": "Attach another file", **replace(plan, line=line).going_to(PICKER, " ")}
    listed = [row | {"mods": {"cmd": another}} if "variables" in row else row for row in listed]
    notices = [*plan.left_out, *sizes.warnings(sizes.encoded(size))]
    return listed[:1] + [items.notice(notice) for notice in notices] + listed[1:]


def _outcome_row(plan: Plan, typed: Addressing, size: int) -> Item:
    draft = plan.outline(typed)
    title = plan.purpose
    if draft.to:
        joint = ": " if plan.reply_all else " to "
        title += joint + ", ".join(person.label for person in draft.to)
    details = _details(draft, by_address=False)
    details.append(f"With {plan.files_label} ({display.size(size)})")
    if typed == Addressing():
        details.append("Type recipients, cc: or subject:")
    details.append("⌘↩ adds a file")
    return items.item(title, " · ".join(details), NEW_DRAFT.icon, **plan.carried_out(typed))


def _person_row(
    plan: Plan, offer: addressing.Offer, sender: Person | None, *, has_namesake: bool
) -> Item | None:
    """None while another field holds a name that is nobody's."""
    completion = offer.completion
    if completion.question:
        subtitle = " · ".join(filter(None, [completion.question, completion.last_used]))
        return items.item(str(completion.contact.person), subtitle, "person", valid=False)
    typed = addressing.read(offer.line.rstrip(", "))
    try:
        draft = replace(Plan().outline(typed), sender=sender)
    except MailspurError:
        return None
    details = [
        ", ".join(person.address for person in draft.to),
        completion.last_used if has_namesake else "",
        *_details(draft, by_address=True),
        "↩ drafts, ⇥ adds another",
    ]
    subtitle = " · ".join(filter(None, details))
    return items.item(
        completion.contact.person.label, subtitle, "person", **plan.carried_out(typed)
    )


def _from(draft: Draft) -> list[str]:
    """Nothing for a user who has a single address."""
    sender = senders.choose(draft)
    if sender.is_only_one:
        return []
    return [f"From {sender.person.address}" if sender.person else "Mail chooses the sender"]


def _details(draft: Draft, *, by_address: bool) -> list[str]:
    """The people come first, since Alfred cuts a long subtitle."""
    details = []
    for field, people in (("Cc", draft.cc), ("Bcc", draft.bcc)):
        if people:
            names = [person.address if by_address else person.label for person in people]
            details.append(f"{field} {', '.join(names)}")
    details += _from(draft)
    if draft.subject:
        details.append(f"“{draft.subject}”")
    return details


def _file_row(plan: Plan, file: picking.Candidate, sender: list[str]) -> Item:
    with_it = plan.adding(file.key)
    # A space stands for an empty query, which Alfred might replace with the row's own.
    another = {"subtitle": "Attach this, and pick another", **with_it.going_to(PICKER, " ")}
    onwards = with_it.going_to(RECIPIENTS, plan.line)
    # A reply has its recipients already, so Return can finish it.
    finishes = plan.reply_to and not plan.line
    others = f" and {plan.files_label}" if plan.files else ""
    details = [f"{plan.purpose} with this file{others}", *sender, file.origin, "⌘↩ picks more"]
    return {
        "title": file.name,
        "subtitle": " · ".join(details),
        "mods": {"cmd": another, "alt": {"subtitle": "Recipients, cc: and subject:", **onwards}},
        **_file_look(file),
        **(with_it.carried_out(Addressing()) if finishes else onwards),
    }


def _file_look(file: picking.Candidate) -> Item:
    if not file.is_on_disk:
        return {"icon": {"type": "filetype", "path": format_of(file.name).type_identifier}}
    short = picking.short_path(file.key)
    return {
        "icon": {"type": "fileicon", "path": file.key},
        "quicklookurl": file.key,
        "autocomplete": f"{short}/" if os.path.isdir(file.key) else f"{short} ",
    }


def _already_attached() -> Item:
    return items.item("Already attached", "Type the name of another file.", "attach", valid=False)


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
