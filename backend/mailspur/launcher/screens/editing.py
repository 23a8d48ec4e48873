"""Correcting a draft that waits: in a form or, without one, on a line."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict

from mailspur.drafts import body, folder, senders
from mailspur.drafts.attaching import told_apart
from mailspur.drafts.draft import DraftChanges, StoredDraft, Summary
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError
from mailspur.launcher import catalog, rows
from mailspur.launcher.field_line import completed_lines, read_changes, written_field
from mailspur.launcher.screen import Offer, Request, Row, Screen
from mailspur.model import Person
from mailspur.text import display


def edit(request: Request) -> Screen:
    if request.has_room:
        return Screen(form={"draft": _for_a_form(folder.load(request.target))})
    if request.query.strip():
        return Screen(_line_rows(request.target, request.query))
    draft = folder.load(request.target).summary
    return Screen([*_field_rows(draft), *_choice_rows(draft)])


def _for_a_form(stored: StoredDraft) -> dict[str, object]:
    draft = stored.draft
    return {
        "path": str(stored.path),
        "recipients": {field: _addresses(people) for field, people in draft.recipients.items()},
        "sender": draft.sender.address if draft.sender else "",
        "subject": draft.subject,
        "body": body.own_words(draft.body, draft.signature),
        "signature": draft.signature is not None,
        "files": told_apart([file.name for file in draft.attachments]),
    }


def _field_rows(draft: Summary) -> list[Row]:
    """Each puts a field on the line, as it is now."""
    listed = []
    for field, people in draft.recipients.items():
        title = f"{field.title()}: {', '.join(person.label for person in people) or 'nobody'}"
        line = f"{field}:{_addresses(people)}"
        listed.append(rows.proposal_row(title, "Change who gets it", "person", line))
    line = written_field("subject", draft.subject)
    return [*listed, rows.proposal_row(f"Subject: {draft.title}", "Change it", "draft", line)]


def _choice_rows(draft: Summary) -> list[Row]:
    def row(title: str, icon: str, fact: str, changes: DraftChanges) -> Row:
        return Row(title, title, icon, [fact], [_saving(draft.path, changes)])

    names = told_apart([file.name for file in draft.attachments])
    listed = [
        row(f"Take off “{name}”", "attach", display.size(file.size), DraftChanges(remove=[name]))
        for name, file in zip(names, draft.attachments)
    ]
    current = draft.sender.address.lower() if draft.sender else ""
    instead = f"In place of {current or 'the one that Mail would choose'}"
    listed += [
        row(f"From {address}", "account", instead, DraftChanges(sender=address))
        for address in senders.available()
        if address != current
    ]
    title = "Take off the signature" if draft.is_signed else "Add the signature"
    signing = DraftChanges(signature=not draft.is_signed)
    return [*listed, row(title, "draft", "The account’s own, from Mail", signing)]


def _line_rows(path: str, line: str) -> list[Row]:
    people = []
    for completion, whole_line in completed_lines(line):
        person = completion.contact.person
        row = Row(person.address, str(person), "person", completion=whole_line)
        row.facts = [fact for fact in (completion.question, completion.last_used) if fact]
        with suppress(MailspurError):  # Another name has still to be settled.
            changes = read_changes(whole_line)
            row.facts = [_described(changes), *row.facts, "↩ saves, ⇥ adds another"]
            row.offers = [_saving(path, changes)]
        people.append(row)
    changes = read_changes(line)
    try:
        title = _described(changes)
    except MailspurError as error:
        return people or [rows.notice_row(error)]
    facts = ["↩ saves this, and leaves the rest as it is"]
    return [Row("outcome", title, "draft", facts, [_saving(path, changes)]), *people]


def _described(changes: DraftChanges) -> str:
    """Raises unless every recipient is an address."""
    said = [
        f"{field.title()}: {_addresses(parse_recipients(typed)) or 'nobody'}"
        for field, typed in changes.recipients.items()
    ]
    if changes.subject is not None:
        said.append(f"Subject: “{changes.subject}”")
    return " · ".join(said)


def _addresses(people: list[Person]) -> str:
    return ", ".join(person.address for person in people)


def _saving(path: str, changes: DraftChanges) -> Offer:
    return Offer(catalog.CHANGE_DRAFT, path, json.dumps(asdict(changes)))
